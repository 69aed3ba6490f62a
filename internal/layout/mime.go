package layout

import (
	"encoding/base64"
	"encoding/hex"
	"io"
	"mime"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/lexspace/lexspace/internal/char"
)

// part is a message, or a MIME part of one. Package mime/multipart gives no
// offsets, and net/mail links the C library into a program, so parts are found here.
type part struct {
	fields     map[string]string // those about its content, by their names in lower case
	start, end int               // of the body
}

// partAt reads the header at offset start, of a part that ends at end.
func (t lines) partAt(start, end int) part {
	t.text = t.text[:end]
	fields, l := map[string]string{}, t.lineAt(start)
	for name := fieldOf(l); name != ""; name = fieldOf(l) {
		from, to := l.start+strings.IndexByte(l.text, ':')+1, l.end()
		for l = t.lineAt(l.next); l.indent > 0 && !l.blank(); l = t.lineAt(l.next) {
			to = l.end()
		}
		if strings.HasPrefix(name, "content-") && fields[name] == "" {
			fields[name] = oneLine(t.text[from:to])
		}
	}
	return part{fields, l.from, end}
}

// textPart returns the first part of p that has a media type and is no attachment.
func (t lines) textPart(p part, want string, depth int) (part, bool) {
	const maxDepth = 5
	mediaType, parameters, _ := mime.ParseMediaType(p.fields["content-type"])
	if !strings.HasPrefix(mediaType, "multipart/") || depth == maxDepth {
		attached := strings.HasPrefix(strings.ToLower(p.fields["content-disposition"]), "attachment")
		empty := depth > 0 && char.SkipSpace(t.text[:p.end], p.start) == p.end // beside the HTML that has it all
		return p, !attached && !empty && (mediaType == want || mediaType == "" && want == "text/plain")
	}
	start, boundary := -1, "--"+parameters["boundary"]
	t.text = t.text[:p.end]
	for l := t.lineAt(p.start); ; l = t.lineAt(l.next) {
		last := l.from == p.end || l.text == boundary+"--"
		if l.text != boundary && !last {
			continue
		}
		if start >= 0 {
			if found, ok := t.textPart(t.partAt(start, l.from), want, depth+1); ok {
				return found, true
			}
		}
		if last {
			return p, false
		}
		start = l.next
	}
}

// isEncoded reports whether the body of p is still in parts or in base64. A mail
// that was copied from a program may keep its header and not be.
func (t lines) isEncoded(p part) bool {
	_, parameters, _ := mime.ParseMediaType(p.fields["content-type"])
	boundary := parameters["boundary"]
	return boundary != "" && strings.Contains(t.text[p.start:p.end], "--"+boundary) ||
		strings.EqualFold(p.fields["content-transfer-encoding"], "base64")
}

// decode replaces the input by its first bytes, up to headerEnd, and then the
// body of p as UTF-8.
func (d *draft) decode(headerEnd int, p part) {
	encoding := strings.ToLower(p.fields["content-transfer-encoding"])
	_, parameters, _ := mime.ParseMediaType(p.fields["content-type"])
	header := d.text[:headerEnd]
	if encoding == "base64" && d.newline == '\r' { // Its lines must end as those of the body will.
		header = strings.ReplaceAll(header, "\r", "\n")
	}
	d.replace(header, 0, headerEnd)
	switch encoding {
	case "base64":
		d.decodeBase64(p.start, p.end)
	case "quoted-printable":
		d.decodeQuotedPrintable(p.start, p.end)
	default:
		d.copy(p.start, p.end)
		if !strings.Contains(d.text[p.start:p.end], "\x1b") {
			d.restart()
			return // The caller's text is UTF-8 already, unless it shifts as ISO-2022 does.
		}
	}
	d.restart()
	charset, err := htmlindex.Get(parameters["charset"])
	if err != nil {
		charset, _ = htmlindex.Get("utf-8")
	}
	d.copy(0, headerEnd)
	decoder := charset.NewDecoder()
	for start := headerEnd; start < len(d.text) && d.err == nil; { // A word at a time keeps the offsets close.
		end := len(d.text)
		if i := strings.IndexAny(d.text[start:], " \n"); i >= 0 {
			end = start + max(i, 1)
		}
		word, _ := decoder.String(d.text[start:end]) // What is invalid becomes U+FFFD.
		d.replace(word, start, end)
		start = end
	}
	d.restart()
}

func (d *draft) decodeBase64(start, end int) {
	d.space("\n")
	t := lines{d.text[:end], d.newline}
	for l := t.lineAt(start); l.from < end && d.err == nil; l = t.lineAt(l.next) {
		decoded, err := base64.StdEncoding.DecodeString(l.text)
		if err != nil {
			decoded = []byte(l.text + "\n") // Mailing lists add their footers as they are.
		}
		d.replace(string(decoded), l.start, max(l.end(), min(l.start+1, end)))
	}
}

func (d *draft) decodeQuotedPrintable(start, end int) {
	for start < end && d.err == nil {
		plain, rest, found := strings.Cut(d.text[start:end], "=")
		d.copy(start, start+len(plain))
		start += len(plain)
		if !found {
			return
		}
		decoded, err := hex.DecodeString(rest[:min(len(rest), 2)])
		size := 1
		switch {
		case err == nil && len(decoded) == 1:
			size = len("=20")
		case strings.HasPrefix(rest, "\r\n"):
			size = len("=\r\n")
		case char.HasAnyPrefix(rest, "\n", "\r"):
			size = len("=\n")
		default:
			decoded = []byte("=")
		}
		d.replace(string(decoded), start, start+size)
		start += size
	}
}

// decodeWords reads the "=?charset?Q?words?=" of headers.
func decodeWords(s string) string {
	if decoded, err := wordDecoder.DecodeHeader(s); err == nil {
		return strings.ToValidUTF8(decoded, "\ufffd")
	}
	return s
}

var wordDecoder = &mime.WordDecoder{CharsetReader: func(name string, r io.Reader) (io.Reader, error) {
	charset, err := htmlindex.Get(name)
	if err != nil {
		return nil, err
	}
	return charset.NewDecoder().Reader(r), nil
}}

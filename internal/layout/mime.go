package layout

import (
	"encoding/base64"
	"encoding/hex"
	"io"
	"mime"
	"net/mail"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/lexspace/lexspace/internal/char"
)

// part is a message, or a MIME part of one. Package mime/multipart gives no
// offsets, so parts are found here.
type part struct {
	header     mail.Header
	start, end int // of the body
}

// partAt reads the header at offset start, of a part that ends at end.
func (t lines) partAt(start, end int) part {
	t.text = t.text[:end]
	var header strings.Builder
	l := t.lineAt(start)
	for ; fieldOf(l) != "" || l.indent > 0 && !l.blank() && header.Len() > 0; l = t.lineAt(l.next) {
		header.WriteString(t.text[l.from:l.end()] + "\n")
	}
	message, err := mail.ReadMessage(strings.NewReader(header.String() + "\n"))
	if err != nil {
		return part{mail.Header{}, l.from, end}
	}
	return part{message.Header, l.from, end}
}

// textPart returns the first part of p that has a media type and is no attachment.
func (t lines) textPart(p part, want string, depth int) (part, bool) {
	const maxDepth = 5
	mediaType, parameters, _ := mime.ParseMediaType(p.header.Get("Content-Type"))
	if !strings.HasPrefix(mediaType, "multipart/") || depth == maxDepth {
		attached := strings.HasPrefix(strings.ToLower(p.header.Get("Content-Disposition")), "attachment")
		return p, !attached && (mediaType == want || mediaType == "" && want == "text/plain")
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

// decode replaces the input by its first bytes, up to headerEnd, and then the
// body of p as UTF-8.
func (d *draft) decode(headerEnd int, p part) {
	encoding := strings.ToLower(p.header.Get("Content-Transfer-Encoding"))
	_, parameters, _ := mime.ParseMediaType(p.header.Get("Content-Type"))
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

// wordDecoder reads the "=?charset?Q?words?=" of headers.
var wordDecoder = &mime.WordDecoder{CharsetReader: func(name string, r io.Reader) (io.Reader, error) {
	charset, err := htmlindex.Get(name)
	if err != nil {
		return nil, err
	}
	return charset.NewDecoder().Reader(r), nil
}}

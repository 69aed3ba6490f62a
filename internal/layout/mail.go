package layout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/char"
)

// The names of fields, as mail programs show them in several languages.
var (
	fromFields    = strings.Fields("from von de da van från fra от")
	subjectFields = strings.Fields("subject betreff objet asunto oggetto assunto onderwerp ämne emne тема")
	sentFields    = strings.Fields("sent gesendet envoyé enviado inviato verzonden skickat sendt отправлено")
	otherFields   = strings.Fields("to cc date an à para aan till til кому datum received message-id mime-version")
)

// fieldOf returns the name, in lower case, of the header field that a line starts.
func fieldOf(l line) string {
	name, _, found := strings.Cut(l.text[:min(len(l.text), maxLabel)], ":")
	name = strings.TrimRight(name, " \u00a0")
	if !found || l.quoted || l.indent > 0 || strings.ContainsAny(name, " \t") {
		return ""
	}
	return strings.ToLower(name)
}

// header describes the fields that start at a line.
type header struct {
	end   line // the first after them
	valid bool // they are those of a mail
	sent  bool // they are as Outlook writes them above a quoted message

	forwards bool // the subject starts as "Fwd:" does
}

func (t lines) headerAt(l line) (h header) {
	if strings.HasPrefix(l.text, "From ") && strings.Contains(l.text, ":") && fieldOf(t.lineAt(l.next)) != "" {
		l = t.lineAt(l.next) // A mailbox starts each message so.
	}
	known, named := 0, false
	for first := l.from; fieldOf(l) != "" || l.indent > 0 && !l.blank() && l.from > first; l = t.lineAt(l.next) {
		name := fieldOf(l)
		isFrom, isSent := slices.Contains(fromFields, name), slices.Contains(sentFields, name)
		isSubject := slices.Contains(subjectFields, name)
		if isFrom || isSent || isSubject || slices.Contains(otherFields, name) {
			known++
		}
		h.forwards = h.forwards || isSubject && forwardSubject().MatchString(l.text)
		named, h.sent = named || isSubject || isFrom && strings.Contains(l.text, "@"), h.sent || isSent
	}
	h.end, h.valid = l, known >= 2 && named
	return h
}

// isMail reports whether the text starts with a header, is a reply without one, or
// has both a greeting and a farewell.
func isMail(text string) bool {
	const maxLines = 60
	t, count, greets, above := linesOf(text), 0, false, ""
	for l := range t.written() {
		h := t.headerAt(l)
		if h.valid && (count == 0 || h.sent || isForwardRule(above)) || isOriginalRule(l.text) {
			return true
		}
		above = l.text
		greets = greets || count == 0 && isSalutation(l.text) && strings.ContainsAny(l.text, ",!:")
		if greets && isFarewell(l.text) {
			return !isMarkdown(text)
		}
		if t.isAttribution(l) && addressOrTime().MatchString(l.text) || count > 0 && namesWriter(l) {
			return !isMarkdown(text)
		}
		count++
		if count == maxLines {
			break
		}
	}
	return false
}

// isAttribution reports whether l is as "On 3 May, Ann wrote:", above a quotation.
func (t lines) isAttribution(l line) bool {
	if l.quoted || !strings.HasSuffix(l.text, ":") || !char.Fits(l.text, maxWidth) {
		return false
	}
	next := t.lineBelow(l)
	return next.quoted && (strings.ContainsAny(l.text, "@0123456789") || strings.HasSuffix(l.text, "wrote:"))
}

// lineBelow returns the line after l, passing over one blank line that is not quoted.
func (t lines) lineBelow(l line) line {
	next := t.lineAt(l.next)
	if next.blank() && !next.quoted {
		next = t.lineAt(next.next)
	}
	return next
}

// namesWriter reports whether l is as "On 3 May, Ann <ann@example.com> wrote:". What
// follows is then a quotation, even if copying has lost its marks.
func namesWriter(l line) bool {
	return !l.quoted && strings.HasSuffix(l.text, ":") && char.Fits(l.text, maxWidth) && writer().MatchString(l.text)
}

var (
	writer         = pattern(`\d.*<[^<>@ ]+@[^<> ]+>[^<>]{0,20}:$`)
	forwardSubject = pattern(`(?i)^[^:]*:\s*(?:fwd?|wg|tr|rv|enc):`)
	addressOrTime  = pattern(`\w@\w|\d:\d\d\b`)
	originalRule   = pattern(`(?i)^-{3,} ?(?:original message|ursprüngliche nachricht|message d'origine|` +
		`mensaje original) ?-{3,}$`)
)

func isOriginalRule(s string) bool {
	return strings.HasPrefix(s, "---") && originalRule().MatchString(s)
}

func isForwardRule(s string) bool {
	return char.HasAnyPrefix(strings.TrimLeft(s, "- "), "Begin forwarded", "Forwarded message")
}

// readMail reads one message, or a thread of them whose senders are the speakers.
func readMail(d *draft) {
	first := d.lineAt(char.SkipSpace(d.text, 0))
	if h := d.headerAt(first); h.valid {
		if fieldOf(first) == "" {
			first = d.lineAt(first.next)
		}
		message := d.partAt(first.from, len(d.text))
		if body, ok := d.textPart(message, "text/plain", 0); ok {
			d.decode(h.end.from, body)
		} else if body, ok := d.textPart(message, "text/html", 0); ok {
			d.decode(h.end.from, body)
			d.header(d.lineAt(0), h.end.from)
			d.html(min(h.end.from, len(d.text)), len(d.text))
			d.markNotices()
			return
		} else if d.isEncoded(message) { // It has only attachments.
			d.header(first, h.end.from)
			return
		}
	}
	senders, sender := 0, ""
	forwards := d.headerAt(d.lineAt(0)).forwards // What it passes on is then what it says.
	for l := d.lineAt(0); l.from < len(d.text) && d.step(0); {
		h := d.headerAt(l)
		if isOriginalRule(l.text) && forwards {
			l = d.lineAt(l.next)
			continue
		}
		if isOriginalRule(l.text) || h.valid && h.sent && len(d.blocks) > 0 && !forwards {
			d.addBlock(Quotation, l.start, len(d.text))
			break
		}
		if h.valid {
			sender, l = d.header(l, h.end.from), h.end
			senders++
		}
		l = d.message(l, sender)
	}
	for i := 0; i < len(d.blocks) && senders < 2; i++ {
		d.blocks[i].speaker = ""
	}
}

func (d *draft) addBlock(kind Kind, start, end int) {
	d.open(kind, "")
	d.copy(start, end)
}

// header adds the subject of the header from line l to offset end, and returns
// the name of the sender.
func (d *draft) header(l line, end int) (sender string) {
	for l.from < min(end, len(d.text)) && d.step(0) {
		name, start := fieldOf(l), l.start+strings.IndexByte(l.text, ':')+1
		stop := l.end()
		for l = d.lineAt(l.next); l.from < end && l.indent > 0; l = d.lineAt(l.next) {
			stop = l.end()
		}
		start = char.SkipSpace(d.text[:stop], start)
		value := oneLine(d.text[start:stop])
		switch {
		case slices.Contains(subjectFields, name):
			d.open(Heading, "")
			d.replace(decodeWords(value), start, stop)
		case slices.Contains(fromFields, name):
			sender = senderOf(value)
		}
	}
	return sender
}

// senderOf returns the name in `"Lee, Ann" <ann@example.com>`, in "ann@example.com
// (Ann Lee)" or in Outlook's "Ann Lee [mailto:ann@example.com]", or else the address.
func senderOf(from string) string {
	name, _, _ := strings.Cut(from, "<")
	name, _, _ = strings.Cut(name, "[mailto:")
	if address, comment, found := strings.Cut(name, " ("); found && strings.Contains(address, "@") {
		name = strings.TrimSuffix(comment, ")")
	}
	return decodeWords(cmp.Or(strings.Trim(name, ` "`), strings.Trim(from, ` "<>`)))
}

// markNotices marks the blocks of a mail in HTML that a program added to it.
func (d *draft) markNotices() {
	for i := range d.blocks {
		text := strings.TrimSpace(d.blockText(i))
		if d.blocks[i].kind.isRunningText() && (isDisclaimer(text) || isWarning(text)) {
			d.blocks[i].kind = Byline
		}
	}
}

// message adds the body that starts at line l, and returns the line after it.
func (d *draft) message(l line, sender string) line {
	current, signed, said, warned := dropped, false, false, false
	for first, fields := l.from, l.from; l.from < len(d.text) && d.step(0); l = d.lineAt(l.next) {
		if l.from >= fields { // Each run of fields is tried once.
			h := d.headerAt(l)
			if l.from > first && (h.valid || isOriginalRule(l.text)) {
				break
			}
			fields = h.end.from
		}
		if said && namesWriter(l) && !d.isAttribution(l) {
			d.addBlock(Quotation, l.start, len(d.text))
			return d.lineAt(len(d.text))
		}
		signed = !isPostscript(l.text) && !l.quoted && (signed || d.startsSignature(l, said))
		warned = !l.blank() && (warned || !said && isWarning(l.text))
		kind := unparsed
		switch {
		case l.quoted, d.isAttribution(l), strings.HasPrefix(l.text, "On ") && d.wrapsAttribution(l):
			kind = Quotation
		case l.blank():
			kind = current
		case isPicture(l.text):
			kind = Markup
		case signed, warned, !said && isGreeting(l.text), isForwardRule(l.text):
			kind = Byline
		default:
			said = true
		}
		if kind != current {
			current = kind
			d.open(kind, sender)
		}
		if kind == unparsed {
			d.copy(l.from, l.next)
		} else {
			d.copy(l.start, l.next)
		}
	}
	return l
}

func (t lines) wrapsAttribution(l line) bool {
	return !char.EndsInStop(l.text) && t.isAttribution(t.lineAt(l.next))
}

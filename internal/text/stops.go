package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The widths up to which a quotation, and an aside in brackets or a span of
// code, are kept in one sentence.
const maxQuotation, maxAside = 80, 160

// maxColumnBytes is more bytes than a column of real text takes.
const maxColumnBytes = 8

// notable holds the bytes that may start a stop, a quotation or an aside.
var notable = func() (set [256]bool) {
	for _, b := range []byte(".!?([\"`\xc2\xd6\xd8\xdb\xe0\xe1\xe2\xe3\xef") {
		set[b] = true
	}
	return set
}()

func findNotable(s string, i int) int {
	for ; i+4 <= len(s); i += 4 {
		if b := s[i : i+4]; notable[b[0]] || notable[b[1]] || notable[b[2]] || notable[b[3]] {
			break
		}
	}
	for i < len(s) && !notable[s[i]] {
		i++
	}
	return i
}

// junction is a place where a sentence may end. Its fields are offsets in text,
// which ends where the paragraph does.
type junction struct {
	text      string
	firstWord int // of the sentence so far
	stop      int // the first of a run of stops
	closers   int // the end of that run
	end       int // the end of the closing marks
	next      int // the end of the white space
	nextWord  int
}

// split cuts the running text from start to end into sentences.
func (p *splitter) split(start, end int, kind Kind) {
	s := p.text[:end]
	j := junction{text: s, firstWord: findWord(s, start)}
	if j.firstWord == end {
		p.emit(start, end, Markup)
		return
	}
	asideEnd := 0
	for i := findNotable(s, start); i < end; i = findNotable(s, i) {
		r, size := utf8.DecodeRuneInString(s[i:])
		if !isStop(r) || i < j.firstWord {
			bracket := r == '(' || r == '[' || r == '（'
			if bracket && i < j.firstWord {
				i += size // Whole sentences in brackets are cut like any others.
				continue
			}
			inside, closer := skipEnclosed(s, i, r, size)
			if i = inside; bracket {
				asideEnd = closer
			}
			continue
		}
		p.measure(&j, i)
		if j.nextWord == end {
			break
		}
		if p.ends(&j, i < asideEnd) {
			p.emit(start, j.end, kind)
			start, j.firstWord = j.next, j.nextWord
		}
		i = j.end
	}
	p.emit(start, end, kind)
}

// skipEnclosed looks at the character r at s[i]. If that opens a short
// quotation or aside, it returns the offset of the closing mark, and as resume
// that of any stops just before it. Otherwise both are the offset after r.
func skipEnclosed(s string, i int, r rune, size int) (resume, closer int) {
	from := i + size
	closing, limit := closerOf(r)
	if closing == "" || r == '"' && (i > 0 && !isSpace(lastRune(s[:i])) && s[i-1] != '(' || isSpace(firstRune(s[from:]))) {
		return from, from
	}
	inside := s[from:min(len(s), from+limit*maxColumnBytes)]
	// Stopping at the next mark of the same kind reads no byte twice.
	if opening := s[i:from]; opening != closing {
		inside, _, _ = strings.Cut(inside, opening)
	}
	inside, _, closed := strings.Cut(inside, closing)
	switch {
	case !closed || !fits(inside, limit), r == '»' && isSpace(firstRune(inside)), r == '“' && isSpace(firstRune(inside)):
		return from, from
	case r == '`':
		return from + len(inside) + 1, from
	}
	body := strings.TrimRightFunc(trimSpaceRight(inside), func(r rune) bool { return isStop(r) || isCloser(r) })
	if !strings.ContainsFunc(inside[len(body):], isStop) {
		return from + len(inside) + len(closing), from
	}
	return from + len(body), from + len(inside)
}

// closerOf returns the mark that closes r, if any, and the width up to which
// the two keep a sentence whole.
func closerOf(r rune) (string, int) {
	switch r {
	case '(':
		return ")", maxAside
	case '[':
		return "]", maxAside
	case '（':
		return "）", maxAside
	case '`':
		return "`", maxAside
	case '"':
		return `"`, maxQuotation
	case '“':
		return "”", maxQuotation
	case '„':
		return "“", maxQuotation
	case '«':
		return "»", maxQuotation
	case '»':
		return "«", maxQuotation
	case '「':
		return "」", maxQuotation
	case '『':
		return "』", maxQuotation
	}
	return "", 0
}

// measure moves the junction to the stop at offset i.
func (p *splitter) measure(j *junction, i int) {
	s := j.text
	j.stop, j.closers = i, skip(s, i, isStop)
	if isFirmStop(firstRune(s[i:])) {
		j.end = skip(s, j.closers, func(r rune) bool { return isWideCloser(r) || isStop(r) })
		if end := skip(s, j.end, isCloser); end == len(s) || isSpace(firstRune(s[end:])) {
			j.end = end
		}
	} else {
		j.end = skipClosers(s, j.closers)
	}
	j.next = skipSpace(s, j.end)
	for j.next < len(s) && s[j.next] == '>' && p.breaksLine(j.end, j.next) {
		j.next = skip(s, j.next, func(r rune) bool { return r == '>' || isSpace(r) })
	}
	// Many stops may share a next word, which is sought only once.
	if j.nextWord < j.next {
		j.nextWord = findWord(s, j.next)
	}
}

// skipClosers returns the end of the closing marks at s[i:], with notes such
// as "[2]" and the spaced guillemet of French.
func skipClosers(s string, i int) int {
	for i < len(s) {
		if s[i] == ' ' && i+1 < len(s) && isGraphicASCII(s[i+1]) {
			break
		}
		from := i
		i = skip(s, i, isCloser)
		if strings.HasPrefix(s[i:], "[") {
			if end := skip(s, i+1, func(r rune) bool { return isDigit(r) || r == '^' }); strings.HasPrefix(s[end:], "]") {
				i = end + 1
			}
		}
		if rest, ok := strings.CutPrefix(s[skipSpace(s, i):], "»"); ok && !isAlphanumeric(firstRune(rest)) {
			i = len(s) - len(rest)
		}
		if i == from {
			break
		}
	}
	return i
}

func (p *splitter) breaksLine(start, end int) bool {
	return strings.IndexByte(p.text[start:end], p.newline) >= 0
}

// ends reports whether the sentence ends at the junction, which may close an
// aside in the middle of it.
func (p *splitter) ends(j *junction, aside bool) bool {
	s := j.text
	stops, after, word := s[j.stop:j.closers], firstRune(s[j.next:]), s[j.nextWord:]
	switch {
	case after == ',' || after == ';' || after == ':' || after == '、' || after == '，':
		return false
	case isStop(after) && (j.next == j.end || !isAlphanumeric(firstRune(s[j.next+1:]))):
		return false // The last of the stops decides.
	case aside:
		return j.next > j.end && isAlphanumeric(lastRune(s[:j.stop])) && !p.usage.capitalNouns && p.opens(word, false)
	case isFirmStop(firstRune(stops)), j.next == j.end && isWide(after) && (stops != "." || isWide(lastRune(s[:j.stop]))):
		return j.endsFirmly()
	case j.next == j.end:
		return p.runsTogether(j)
	}

	lowerCase := unicode.IsLower(firstRune(s[j.firstWord:]))
	ownLine := j.next-j.end > 1 || s[j.end] != ' '
	ownLine = ownLine && p.breaksLine(j.end, j.next) && !p.wrap.wrapped
	quoted := j.end > j.closers
	switch {
	case stops == "." && !strings.HasSuffix(s[:j.stop], ". "):
		return p.endsAtFullStop(j, lowerCase, ownLine)
	case ownLine:
		return true
	case strings.Trim(stops, ".…") == "":
		// An ellipsis is as often a pause.
		if p.usage.capitalNouns || strings.HasPrefix(word, "I ") {
			return p.usage.capitalNouns && p.opens(word, false)
		}
		return !startsLower(word) && !isDigit(firstRune(word))
	case quoted && p.namesSpeaker(word):
		return false
	}
	return !startsLower(word) || lowerCase && !quoted
}

// endsFirmly is ends for a script with stops of its own.
func (j *junction) endsFirmly() bool {
	before, rest := lastRune(j.text[:j.stop]), j.text[j.end:]
	if j.text[j.stop:j.closers] == "．" && unicode.IsDigit(before) && unicode.IsDigit(firstRune(rest)) {
		return false
	}
	// A Japanese quotation goes on with a particle. A decomposed ど starts as と does.
	particle := strings.HasPrefix(rest, "と") && !isAttached(firstRune(rest[len("と"):])) || strings.HasPrefix(rest, "って")
	return j.end == j.closers || !particle
}

// runsTogether reports whether a space was lost between two sentences, as in
// "the end.The next", and the stop is not part of an address or a name in code.
func (p *splitter) runsTogether(j *junction) bool {
	if j.next != j.nextWord || !isCapital(firstRune(j.text[j.next:])) {
		return false
	}
	before := j.wordBefore()
	if word, rest := p.fold(j.text[j.next:]); len(word) < 3 || !isSpace(firstRune(rest)) {
		return false
	}
	return !fits(before, 2) && !strings.Contains(before, ".") && isSpace(lastRune(j.text[:j.stop-len(before)])) &&
		p.is(j.text[j.next:], opener) && p.abbreviation(before, false) == 0
}

// namesSpeaker reports whether s starts as "Li asked" and "Ana Li asked" do.
func (p *splitter) namesSpeaker(s string) bool {
	if p.opens(s, false) && !strings.HasPrefix(s, "I ") {
		return false
	}
	for range 2 {
		_, rest := p.fold(s)
		if !isCapital(firstRune(s)) || !isSpace(firstRune(rest)) {
			break
		}
		if s = rest[skipSpace(rest, 0):]; p.is(s, speech) {
			return true
		}
	}
	return false
}

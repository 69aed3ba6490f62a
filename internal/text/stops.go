package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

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
	start     int // of the sentence
	firstWord int
	stop      int // the first of a run of stops
	closers   int // the end of that run
	end       int // the end of the closing marks
	next      int // the end of the white space
	nextWord  int
}

// split cuts the running text from start to end into sentences.
func (p *splitter) split(start, end int, kind Kind) {
	s := p.text[:end]
	j := junction{text: s, start: start, firstWord: findWord(s, start)}
	if j.firstWord == end {
		p.emit(start, end, Markup)
		return
	}
	asideEnd := 0
	for i := findNotable(s, start); i < end && !p.cancelled; i = findNotable(s, i) {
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
			p.emit(j.start, j.end, kind)
			j.start, j.firstWord = j.next, j.nextWord
		}
		i = j.end
	}
	p.emit(j.start, end, kind)
}

// placeQuote gives a straight quotation mark to the sentence that it belongs
// to, where it has a space on both sides or on neither.
func (j *junction) placeQuote() {
	switch s := j.text; {
	case s[j.closers] == '"' && isCapital(firstRune(s[j.next:])) && !closesQuotation(s, j.closers, j.start):
		j.end, j.next = j.closers, j.closers
	case s[j.closers] == ' ' && s[j.next] == '"' && !opensQuotation(s, j.next, j.next+1) && closesQuotation(s, j.next, j.start):
		j.end = j.next + 1
		j.next = skipSpace(s, j.end)
	}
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
	if j.next == j.closers+1 && j.next < len(s) {
		j.placeQuote()
	}
	if j.next < len(s) && s[j.next] == '>' && p.breaksLine(j.end, j.next) {
		j.next = skip(s, j.next, func(r rune) bool { return r == '>' || isSpace(r) })
	}
	// Many stops may share a next word, which is sought only once.
	if j.nextWord < j.next {
		j.nextWord = findWord(s, j.next)
	}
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
	s, next := j.text, j.text[j.nextWord:]
	quoted := s[j.closers] == '"' && j.nextWord == j.closers+1
	if !quoted && j.nextWord != j.closers || !isCapital(firstRune(next)) {
		return false
	}
	before := j.wordBefore()
	if p.abbreviation(before, false)&^counting != 0 || strings.Contains(before, ".") {
		return false
	}
	if quoted {
		return true
	}
	if _, rest := p.fold(next); !isSpace(firstRune(rest)) || before != "" && !isSpace(lastRune(s[:j.stop-len(before)])) {
		return false
	}
	// Many English stop words are names in code too: errors.Is, slices.All.
	return p.opens(next, p.usage.language.code == "en") && !isAllCapitals(next[:skip(next, 0, isAlphanumeric)])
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

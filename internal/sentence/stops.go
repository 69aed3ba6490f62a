package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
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

// Split passes the offsets of each sentence of a paragraph to yield, until that
// returns false. The paragraph must hold a word.
func (p *Splitter) Split(paragraph Paragraph, yield func(start, end int) bool) {
	p.paragraph = paragraph
	s, start, end := paragraph.Text, paragraph.Start, len(paragraph.Text)
	j := junction{text: s, start: start, firstWord: char.FindWord(s, start)}
	asideEnd := 0
	for i := findNotable(s, start); i < end; i = findNotable(s, i) {
		r, size := utf8.DecodeRuneInString(s[i:])
		if !char.IsStop(r) || i < j.firstWord {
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
			if !yield(j.start, j.end) {
				return
			}
			j.start, j.firstWord = j.next, j.nextWord
		}
		i = j.end
	}
	yield(j.start, end)
}

// placeQuote gives a straight quotation mark to the sentence that it belongs
// to, where it has a space on both sides or on neither.
func (j *junction) placeQuote() {
	switch s := j.text; {
	case s[j.closers] == '"' && char.IsCapital(char.FirstRune(s[j.next:])) && !closesQuotation(s, j.closers, j.start):
		j.end, j.next = j.closers, j.closers
	case s[j.closers] == ' ' && s[j.next] == '"' && !opensQuotation(s, j.next, j.next+1) && closesQuotation(s, j.next, j.start):
		j.end = j.next + 1
		j.next = char.SkipSpace(s, j.end)
	}
}

// measure moves the junction to the stop at offset i.
func (p *Splitter) measure(j *junction, i int) {
	s := j.text
	j.stop, j.closers = i, char.Skip(s, i, char.IsStop)
	if char.IsFirmStop(char.FirstRune(s[i:])) {
		j.end = char.Skip(s, j.closers, func(r rune) bool { return char.IsWideCloser(r) || char.IsStop(r) })
		if end := char.Skip(s, j.end, char.IsCloser); end == len(s) || char.IsSpace(char.FirstRune(s[end:])) {
			j.end = end
		}
	} else {
		j.end = skipClosers(s, j.closers)
	}
	j.next = char.SkipSpace(s, j.end)
	if j.next == j.closers+1 && j.next < len(s) {
		j.placeQuote()
	}
	if j.next < len(s) && s[j.next] == '>' && p.breaksLine(j.end, j.next) {
		j.next = char.Skip(s, j.next, func(r rune) bool { return r == '>' || char.IsSpace(r) })
	}
	// Many stops may share a next word, which is sought only once.
	if j.nextWord < j.next {
		j.nextWord = char.FindWord(s, j.next)
	}
}

func (p *Splitter) breaksLine(start, end int) bool {
	return strings.IndexByte(p.paragraph.Text[start:end], p.paragraph.Newline) >= 0
}

// ends reports whether the sentence ends at the junction, which may close an
// aside in the middle of it.
func (p *Splitter) ends(j *junction, aside bool) bool {
	s := j.text
	stops, after, word := s[j.stop:j.closers], char.FirstRune(s[j.next:]), s[j.nextWord:]
	switch {
	case after == ',' || after == ';' || after == ':' || after == '、' || after == '，':
		return false
	case char.IsStop(after) && (j.next == j.end || !token.StartsWord(char.FirstRune(s[j.next+1:]))):
		return false // The last of the stops decides.
	case aside:
		return j.next > j.end && token.StartsWord(char.LastRune(s[:j.stop])) && !p.Punctuation.CapitalNouns && p.Opens(word, false)
	case char.IsFirmStop(char.FirstRune(stops)), j.next == j.end && char.IsWide(after) && (stops != "." || char.IsWide(char.LastRune(s[:j.stop]))):
		return j.endsFirmly()
	case j.next == j.end:
		return p.runsTogether(j)
	}

	lowerCase := unicode.IsLower(char.FirstRune(s[j.firstWord:]))
	ownLine := j.next-j.end > 1 || s[j.end] != ' '
	ownLine = ownLine && p.breaksLine(j.end, j.next) && !p.paragraph.Wrapped
	quoted := j.end > j.closers
	switch {
	case stops == "." && !strings.HasSuffix(s[:j.stop], ". "):
		return p.endsAtFullStop(j, lowerCase, ownLine)
	case ownLine:
		return true
	case strings.Trim(stops, ".…") == "":
		// An ellipsis is as often a pause.
		if p.Punctuation.CapitalNouns || strings.HasPrefix(word, "I ") {
			return p.Punctuation.CapitalNouns && p.Opens(word, false)
		}
		return !char.StartsLower(word) && !char.IsDigit(char.FirstRune(word))
	case quoted && p.namesSpeaker(word):
		return false
	}
	return !char.StartsLower(word) || lowerCase && !quoted
}

// endsFirmly is ends for a script with stops of its own.
func (j *junction) endsFirmly() bool {
	before, rest := char.LastRune(j.text[:j.stop]), j.text[j.end:]
	if j.text[j.stop:j.closers] == "．" && unicode.IsDigit(before) && unicode.IsDigit(char.FirstRune(rest)) {
		return false
	}
	// A Japanese quotation goes on with a particle. A decomposed ど starts as と does.
	particle := strings.HasPrefix(rest, "と") && !char.IsAttached(char.FirstRune(rest[len("と"):])) || strings.HasPrefix(rest, "って")
	return j.end == j.closers || !particle
}

// runsTogether reports whether a space was lost between two sentences, as in
// "the end.The next", and the stop is not part of an address or a name in code.
func (p *Splitter) runsTogether(j *junction) bool {
	s, next := j.text, j.text[j.nextWord:]
	quoted := s[j.closers] == '"' && j.nextWord == j.closers+1
	if !quoted && j.nextWord != j.closers || !char.IsCapital(char.FirstRune(next)) {
		return false
	}
	before := j.wordBefore()
	if p.abbreviation(before, false)&^lang.Counting != 0 || strings.Contains(before, ".") {
		return false
	}
	if quoted {
		return true
	}
	if _, rest := p.Fold(next); !char.IsSpace(char.FirstRune(rest)) || before != "" && !char.IsSpace(char.LastRune(s[:j.stop-len(before)])) {
		return false
	}
	// Many English stop words are names in code too: errors.Is, slices.All.
	return p.Opens(next, p.Punctuation.Language.Code() == "en") && !char.IsAllCapitals(next[:char.Skip(next, 0, token.StartsWord)])
}

// namesSpeaker reports whether s starts as "Li asked" and "Ana Li asked" do.
func (p *Splitter) namesSpeaker(s string) bool {
	if p.Opens(s, false) && !strings.HasPrefix(s, "I ") {
		return false
	}
	for range 2 {
		_, rest := p.Fold(s)
		if !char.IsCapital(char.FirstRune(s)) || !char.IsSpace(char.FirstRune(rest)) {
			break
		}
		if s = rest[char.SkipSpace(rest, 0):]; p.Is(s, lang.Speech) {
			return true
		}
	}
	return false
}

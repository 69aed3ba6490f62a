package layout

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/token"
)

var (
	pageStart     = pattern(`(?i)^<(?:!doctype html|html|head|body)\b`)
	fragmentStart = pattern(`(?i)^<(?:p|div|h[1-6]|article|section|main|header|nav|ul|ol|table|blockquote|` +
		`meta|title|script|style)[\s>]`)
	// blockEnd matches a tag in use, and not one that the text talks about.
	blockEnd = pattern(`(?i)[^\s"'(` + "`" + `](?:</(?:p|div|li|h[1-6])>|<br ?/?>)|(?m)^\s*</(?:p|div|li)>`)
)

// isHTML reports whether the text is a page, or a part of one. Markdown may hold
// tags too, and even start with them.
func isHTML(text string) bool {
	s := sampleOf(text[char.SkipSpace(text, 0):])
	if strings.IndexByte(s, '<') < 0 {
		return false
	}
	for char.HasAnyPrefix(s, "<?xml", "<!--") {
		end := "-->"
		if s[1] == '?' {
			end = "?>"
		}
		_, s, _ = strings.Cut(s, end)
		s = strings.TrimSpace(s)
	}
	if pageStart().MatchString(s) {
		return true
	}
	if !strings.Contains(s, "</") && !strings.Contains(s, "<br") && !strings.HasPrefix(s, "<") {
		return false
	}
	enclosed := s[0] == '<' && strings.Contains(s, "</") && strings.HasSuffix(char.TrimSpaceRight(text), ">")
	tagged := enclosed || fragmentStart().MatchString(s) || len(blockEnd().FindAllStringIndex(s, 2)) == 2
	return tagged && !isMarkdown(s)
}

// element is what holds for the text inside an open tag.
type element struct {
	tag            atom.Atom
	kind           Kind
	hidden, inLink bool // hidden is set for scripts, menus and the like
	inMain         bool
}

// page is the state of reading HTML. The tokenizer gives offsets, which the
// parser does not, so the open elements are kept here.
type page struct {
	*draft
	stack   []element
	opened  map[atom.Atom]int
	hasMain bool
	outside []int // the blocks that are not in the main element
	// words and linked are the bytes of the current block, and those in links.
	words, linked int
}

func readHTML(d *draft) { d.html(0, len(d.text)) }

// html adds the text that a reader of the page in d.text[start:end] came for.
func (d *draft) html(start, end int) {
	p := page{draft: d, stack: []element{{kind: Prose}}, opened: map[atom.Atom]int{}}
	d.open(Prose, "")
	tokens := html.NewTokenizer(strings.NewReader(d.text[start:end]))
	for previous := atom.Atom(0); d.step(0); {
		kind := tokens.Next()
		from := start
		start += len(tokens.Raw())
		switch kind {
		case html.ErrorToken:
			p.finish()
			return
		case html.TextToken:
			if p.addText(from, start) {
				previous = 0
			}
		case html.EndTagToken:
			name, _ := tokens.TagName()
			p.pop(atom.Lookup(name))
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := p.push(tokens, kind == html.SelfClosingTagToken)
			if tag == atom.Br && previous == atom.Br && p.top().kind != Code {
				p.endBlock(p.top())
			}
			previous = tag
		}
	}
}

func (p *page) top() element { return p.stack[len(p.stack)-1] }

// addText adds a run of text, and reports whether it is more than white space.
func (p *page) addText(start, end int) bool {
	e, size := p.top(), len(strings.TrimSpace(p.text[start:end]))
	if e.hidden || size == 0 && p.words == 0 {
		return false
	}
	p.unescape(start, end)
	p.words += size
	if e.inLink {
		p.linked += size
	}
	return size > 0
}

// push opens the element at which the tokenizer stands, and returns its tag.
func (p *page) push(tokens *html.Tokenizer, closed bool) atom.Atom {
	name, hasAttributes := tokens.TagName()
	tag := atom.Lookup(name)
	if top := p.top().tag; endsUnclosed(tag, top) {
		p.pop(top)
	}
	outer := p.top()
	e := outer
	e.tag = tag
	isBanner := tag == atom.Header && !e.inMain && p.opened[atom.Article] == 0
	e.hidden = e.hidden || isBanner || slices.Contains(hiddenTags, tag)
	isMain := tag == atom.Main
	for hasAttributes {
		var key, value []byte
		key, value, hasAttributes = tokens.TagAttr()
		e.hidden = e.hidden || tag != atom.Body && tag != atom.Html && hides(string(key), string(value))
		e.inLink = e.inLink || tag == atom.A && string(key) == "href"
		isMain = isMain || string(key) == "role" && string(value) == "main"
	}
	if isMain { // Its wrapper may be named for the menu beside it.
		e.hidden, e.inMain, p.hasMain = false, true, true
	}
	if kind, ok := tagKinds[tag]; ok && e.kind != Code {
		e.kind = kind
	}
	if tag == atom.Br {
		p.space("\n")
	}
	if !closed && !slices.Contains(voidTags, tag) && p.step(bytesPerEntry) {
		p.stack = append(p.stack, e)
		p.opened[tag]++
	}
	if slices.Contains(blockTags, tag) && outer.kind != Code {
		p.endBlock(outer)
	}
	return tag
}

// pop closes the innermost element with that tag, and those left open in it.
func (p *page) pop(tag atom.Atom) {
	for open := p.opened[tag]; open > 0 && p.opened[tag] == open; {
		e := p.top()
		p.stack = p.stack[:len(p.stack)-1]
		p.opened[e.tag]--
		if slices.Contains(blockTags, e.tag) && p.top().kind != Code {
			p.endBlock(e)
		}
	}
}

// endBlock gives the current block, the text of element e, its kind.
func (p *page) endBlock(e element) {
	if p.words == 0 || p.err != nil {
		return
	}
	last := len(p.blocks) - 1
	text := char.TrimSpaceRight(p.blockText(last))
	punctuated := char.EndsInStop(text) || strings.HasSuffix(text, ":")
	kind := e.kind
	switch {
	case kind == Heading || kind == Code:
	case 10*p.linked > 9*p.words || 2*p.linked > p.words && !punctuated:
		kind = dropped // a menu that does not say so
	case kind == Table && (punctuated || !char.Fits(text, maxTitle)):
		kind = Prose // Tables lay pages out too.
	case kind == Prose && !punctuated && char.Fits(text, maxTitle/2):
		kind = Byline
	}
	p.blocks[last].kind = kind
	if !e.inMain && e.tag != atom.Title {
		p.outside = append(p.outside, last)
	}
	p.words, p.linked = 0, 0
	p.open(Prose, "")
}

func (p *page) finish() {
	p.endBlock(p.top())
	if p.hasMain && len(p.blocks) > len(p.outside)+2 { // It has some of its own, beside the title and the end.
		for _, i := range p.outside {
			p.blocks[i].kind = dropped
		}
	}
}

// unescape adds a part of the input, with its entities decoded.
func (d *draft) unescape(start, end int) {
	for start < end && d.err == nil {
		plain, _, found := strings.Cut(d.text[start:end], "&")
		d.copy(start, start+len(plain))
		start += len(plain)
		if !found {
			return
		}
		stop := char.Skip(d.text[:end], start+1, inEntity)
		if strings.HasPrefix(d.text[stop:end], ";") {
			stop++
		}
		decoded := html.UnescapeString(d.text[start:stop])
		d.replace(invisibles.Replace(decoded), start, stop)
		start = stop
	}
}

func inEntity(r rune) bool { return r == '#' || r < utf8.RuneSelf && token.StartsWord(r) }

var invisibles = strings.NewReplacer("\u00a0", " ", "\u00ad", "")

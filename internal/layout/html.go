package layout

import (
	"bytes"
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
	region         int // 1 + its own place in page.regions, or 0
}

// page is the state of reading HTML. The tokenizer gives offsets, which the
// parser does not, so the open elements are kept here.
type page struct {
	*draft
	stack  []element
	opened map[atom.Atom]int

	firstBlock  int // of the page in the draft
	titleBlocks int // 1 if that is its title element
	read        extent
	regions     []region

	// Of the current block: its bytes, those in links, and where in the draft its
	// line starts.
	words, linked, lineStart int
	afterShortLine           bool
}

func readHTML(d *draft) { d.html(0, len(d.text)) }

// html adds the text that a reader of the page in d.text[start:end] came for.
func (d *draft) html(start, end int) {
	p := page{draft: d, stack: []element{{kind: Prose}}, opened: map[atom.Atom]int{}}
	d.open(Prose, "")
	p.firstBlock, p.lineStart = len(d.blocks)-1, d.out.Len()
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
	e, text := p.top(), char.TrimSpaceRight(p.text[char.SkipSpace(p.text[:end], start):end])
	size := len(text)
	if e.hidden || size == 0 && p.words == 0 {
		return false
	}
	if p.afterShortLine && char.IsCapital(token.FirstRune(text)) {
		p.endBlock(e)
	}
	p.afterShortLine = p.afterShortLine && size == 0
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
	e, role := p.elementAt(tokens, tag, hasAttributes)
	switch {
	case e.hidden:
	case tag == atom.Br:
		p.breakLine()
	case tag == atom.Img:
		p.space(" ")
	}
	if slices.Contains(blockTags, tag) && outer.kind != Code {
		p.endBlock(outer)
	}
	if closed || slices.Contains(voidTags, tag) || !p.step(2*bytesPerEntry) {
		return tag
	}
	if role != noRole {
		p.regions = append(p.regions, region{role: role, before: p.read})
		e.region = len(p.regions)
	}
	if tag == atom.H1 && !e.hidden {
		p.read.titles++
	}
	if role == mainElement {
		p.read.mains++
	}
	p.stack = append(p.stack, e)
	p.opened[tag]++
	return tag
}

// elementAt describes the element whose start tag the tokenizer has just read.
func (p *page) elementAt(tokens *html.Tokenizer, tag atom.Atom, hasAttributes bool) (element, role) {
	e := p.top()
	e.tag, e.region = tag, 0
	e.hidden = e.hidden || slices.Contains(hiddenTags, tag)
	var named names
	for hasAttributes && tag != atom.Body && tag != atom.Html {
		var key, value []byte
		key, value, hasAttributes = tokens.TagAttr()
		switch string(key) {
		case "id":
			named.id = string(value)
		case "class":
			named.class = string(value)
		case "role":
			named.role = string(value)
		case "href":
			isNote := p.opened[atom.Sup] > 0 && bytes.HasPrefix(value, []byte("#"))
			e.hidden, e.inLink = e.hidden || isNote, e.inLink || tag == atom.A
		default:
			e.hidden = e.hidden || hides(string(key), string(value))
		}
	}
	isBanner := tag == atom.Header && !e.inMain && p.opened[atom.Article] == 0
	isBoilerplate := !e.hidden && e.kind != Code &&
		(isBanner || tag == atom.Aside || tag == atom.Footer || named.areBoilerplate(tag))
	if kind, ok := tagKinds[tag]; ok && e.kind != Code {
		e.kind = kind
	}
	switch {
	case tag == atom.Main || named.role == "main": // A menu above it may have been left open.
		e.hidden, e.inMain = false, true
		return e, mainElement
	case isBoilerplate && slices.Contains(blockTags, tag):
		return e, named.boilerplateRole()
	case tag == atom.Article:
		return e, articleElement
	}
	e.hidden = e.hidden || isBoilerplate
	return e, noRole
}

// breakLine notes whether a br ends a line that is too short to have been wrapped,
// and has no mark at its end: a heading, or part of an address.
func (p *page) breakLine() {
	const minWrapped = 55 // columns
	last := strings.TrimSpace(p.out.String()[p.lineStart:])
	p.afterShortLine = p.top().kind != Code && char.Fits(last, minWrapped) && token.StartsWord(char.LastRune(last))
	p.space("\n")
	p.lineStart = p.out.Len()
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
		p.endRegion(e)
	}
}

func (p *page) endRegion(e element) {
	if e.region > 0 {
		r := &p.regions[e.region-1]
		r.holds = p.read.less(r.before)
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
	case 4*p.linked > 3*p.words || 2*p.linked > p.words && !punctuated:
		kind = dropped // a menu that does not say so
	case kind == Table && (punctuated || !char.Fits(text, maxTitle)):
		kind = Prose // Tables lay pages out too.
	case kind == Prose && !punctuated && char.Fits(text, maxTitle/2):
		kind = Byline
	}
	p.blocks[last].kind = kind
	if kind.isRunningText() {
		p.read.prose += p.words - p.linked
	}
	if e.tag == atom.Title && p.read.blocks == 0 {
		p.titleBlocks = 1
	}
	p.read.blocks++
	p.words, p.linked, p.lineStart, p.afterShortLine = 0, 0, p.out.Len(), false
	p.open(Prose, "")
}

func (p *page) finish() {
	p.endBlock(p.top())
	for _, e := range p.stack {
		p.endRegion(e)
	}
	if p.err == nil {
		p.dropBoilerplate()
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

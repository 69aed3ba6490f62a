package layout

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// This file tells a page's article from the boilerplate around it. Tags and classes
// are only hints, since a wrapper of the whole page may be named "sidebar-right".
// So such elements are read like any other, and judged at the end by what they hold.

// role is what an element claims to be.
type role int

const (
	noRole role = iota
	boilerplate
	comments
	articleElement
	mainElement
)

// extent counts what has been read of a page, or of one element.
type extent struct {
	blocks, prose int // the second in bytes, without links
	titles, mains int // h1 and main elements
}

func (a extent) less(b extent) extent {
	return extent{a.blocks - b.blocks, a.prose - b.prose, a.titles - b.titles, a.mains - b.mains}
}

// region is an element that has a role.
type region struct {
	role          role
	before, holds extent
}

// end returns the block after the last of r.
func (r region) end() int { return r.before.blocks + r.holds.blocks }

// holdsArticle reports whether r has the main element, the title with a good part
// of the page's prose, or most of that. Comments are often longer than their article.
func (r region) holdsArticle(page extent) bool {
	const withTitle, most, nearlyAll = 1.0 / 3, 2.0 / 3, 0.95
	share := float64(r.holds.prose) / float64(max(page.prose, 1))
	return r.holds.mains > 0 || r.holds.titles > 0 && share >= withTitle ||
		r.role != comments && share >= most || share >= nearlyAll
}

// dropBoilerplate drops the blocks that are no part of the article.
func (p *page) dropBoilerplate() {
	blocks := p.blocks[p.firstBlock:]
	drop := func(from, to int) {
		for i := from; i < to; i++ {
			blocks[i].kind = dropped
		}
	}
	// Regions are in order of their starts, so those inside a dropped one can be passed over.
	var unwanted []region
	done, left := 0, p.read.prose
	for _, r := range p.regions {
		if (r.role == boilerplate || r.role == comments) && r.before.blocks >= done && !r.holdsArticle(p.read) {
			unwanted, done, left = append(unwanted, r), r.end(), left-r.holds.prose
		}
	}
	for i := 0; i < len(unwanted) && left > 0; i++ { // Unless they are all that there is to read.
		drop(unwanted[i].before.blocks, unwanted[i].end())
	}
	if content, ok := p.content(); ok {
		drop(min(p.titleBlocks, content.before.blocks), content.before.blocks)
		drop(content.end(), len(blocks))
	}
}

// content returns the one article element that has the page's title, or else
// the main element with most prose.
func (p *page) content() (best region, ok bool) {
	for _, r := range p.regions {
		hasTitle := r.holds.titles > 0 && r.holds.titles == p.read.titles
		if r.role == articleElement && hasTitle && 2*r.holds.prose > p.read.prose {
			return r, true
		}
		if r.role == mainElement && r.holds.prose > best.holds.prose {
			best, ok = r, true
		}
	}
	return best, ok
}

// boilerplateNames are the roles, classes and ids of what stands around an article.
var boilerplateNames = strings.Fields(`nav navbar navigation navheader navfooter menu sidebar footer banner
	contentinfo complementary dialog breadcrumb breadcrumbs toc cookie cookies consent onetrust share sharing social
	related newsletter promo ad ads advert advertisement comments commentlist disqus bio byline meta skip headerlink sr-only
	visually-hidden screen-reader-text noprint mw-editsection hatnote gmail_quote gmail_signature`)

// names holds the attributes that name an element.
type names struct{ id, class, role string }

// areBoilerplate reports whether they are those of what stands around an article.
func (n names) areBoilerplate(tag atom.Atom) bool {
	isSection := tag == atom.Section || tagKinds[tag] == Heading
	for name := range strings.FieldsSeq(n.class) {
		if isBoilerplateName(name) {
			return true
		}
		isSection = isSection || name == "section"
	}
	// The id of a section is its title: "cookies", "related-work".
	return isBoilerplateName(n.role) || isBoilerplateName(n.id) && (!isSection || n.id == "comments")
}

func (n names) boilerplateRole() role {
	if strings.Contains(strings.ToLower(n.id+n.class), "comment") {
		return comments
	}
	return boilerplate
}

// isBoilerplateName goes by the first and last words of a name: "cookie-notice" and
// "pageFooter" are boilerplate, but not "with-sidebar" or "tag-social".
func isBoilerplateName(name string) bool {
	isListed := func(word string) bool { return slices.Contains(boilerplateNames, strings.ToLower(word)) }
	startsWord := func(r rune) bool { return r == '-' || r == '_' || unicode.IsUpper(r) }
	if strings.IndexFunc(name, startsWord) < 0 {
		return isListed(name)
	}
	first := name[:1+strings.IndexFunc(name[1:], startsWord)]
	last := strings.TrimLeft(name[strings.LastIndexFunc(name, startsWord):], "-_")
	return isListed(name) || isListed(first) || isListed(last) && !slices.Contains(qualifiers, first)
}

// qualifiers start the classes that say what an element has or is about.
var qualifiers = strings.Fields("has with without no is tag category")

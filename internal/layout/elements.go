package layout

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// What the elements of HTML mean to a reader.
var (
	blockTags = []atom.Atom{
		atom.P, atom.Div, atom.Li, atom.Td, atom.Th, atom.Tr, atom.Dd, atom.Dt, atom.Dl, atom.Ul, atom.Ol, atom.Table,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Title, atom.Pre, atom.Blockquote, atom.Hr,
		atom.Body, atom.Main, atom.Article, atom.Section, atom.Header, atom.Footer, atom.Nav, atom.Aside, atom.Form,
		atom.Figure, atom.Figcaption, atom.Caption, atom.Address, atom.Details, atom.Summary, atom.Center,
	}
	voidTags = []atom.Atom{
		atom.Br, atom.Img, atom.Hr, atom.Meta, atom.Link, atom.Input, atom.Area, atom.Base, atom.Col, atom.Embed,
		atom.Param, atom.Source, atom.Track, atom.Wbr,
	}
	hiddenTags = []atom.Atom{
		atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Iframe, atom.Object, atom.Video,
		atom.Audio, atom.Canvas, atom.Nav, atom.Menu, atom.Dialog, atom.Button, atom.Select,
		atom.Textarea, atom.Label, atom.Rt, atom.Rp, atom.Annotation, atom.Noframes, atom.Del,
	}
	tagKinds = map[atom.Atom]Kind{
		atom.Title: Heading, atom.H1: Heading, atom.H2: Heading, atom.H3: Heading, atom.H4: Heading, atom.H5: Heading,
		atom.H6: Heading, atom.Dt: Heading, atom.Summary: Heading, atom.Li: Item, atom.Pre: Code, atom.Td: Table,
		atom.Th: Table, atom.Figcaption: Byline, atom.Caption: Byline, atom.Address: Byline,
	}
)

// endsUnclosed reports whether a tag ends the open element, whose end tag may be left out.
func endsUnclosed(tag, open atom.Atom) bool {
	switch open {
	case atom.P:
		return slices.Contains(blockTags, tag)
	case atom.Li:
		return tag == atom.Li
	case atom.Dt, atom.Dd:
		return tag == atom.Dt || tag == atom.Dd
	case atom.Td, atom.Th:
		return tag == atom.Td || tag == atom.Th || tag == atom.Tr
	}
	return false
}

// hides reports whether an attribute keeps its element from the reader.
func hides(key, value string) bool {
	switch key {
	case "hidden":
		return true
	case "aria-hidden":
		return value == "true"
	case "style":
		for rule := range strings.SplitSeq(strings.ToLower(strings.ReplaceAll(value, " ", "")), ";") {
			if slices.Contains(hidingStyles, strings.TrimSuffix(rule, "!important")) {
				return true
			}
		}
	case "type":
		return value == "cite" // an earlier message in a mail
	}
	return false
}

var hidingStyles = []string{"display:none", "visibility:hidden", "max-height:0", "max-height:0px"}

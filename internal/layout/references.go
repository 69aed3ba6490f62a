package layout

import (
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/char"
)

// The headings of sections that are about a text, and not part of what it says.
var (
	bibliographies = strings.Split("references|reference list|bibliography|works cited|literature cited|sources|"+
		"further reading|external links|citation|citations|citing|cite|how to cite|literatur|literaturverzeichnis|"+
		"quellen|einzelnachweise|weblinks|références|bibliographie|referencias|bibliografía|referências|bibliografia|"+
		"referenties|referenser|kaynakça|литература|список литературы|参考文献|참고문헌|참고 문헌", "|")
	credits = strings.Split("license|licence|copyright|acknowledgments|acknowledgements|acknowledgment|"+
		"acknowledgement|authors|contributors|contributing|credits|funding|danksagung|remerciements|agradecimientos|致谢|謝辞", "|")

	source      = pattern(`\b(?:1[5-9]|20)\d\d[a-z]?\b|://|\bdoi\b|\bISBN\b`)
	citeRequest = pattern(`(?i)\b(?:please|kindly|consider|if you (?:use|find|publish))\b.{0,200}\bcit(?:e|ing)\b`)
)

// markReferences marks the running text that only points to other texts: a
// bibliography, a request to cite, or a link. Text holds all the sentences.
func markReferences(all []Sentence, text string) {
	hasLinks := strings.Contains(text, "://") || strings.Contains(text, "](")
	hasBody, examined := false, 0 // Each section is examined once.
	for i := range all {
		s := &all[i]
		if i >= examined && hasBody && (s.Kind == Heading || s.OpensParagraph) {
			examined = i + 1 + markSection(all[i:])
		}
		if s.Kind.isRunningText() && (hasLinks && isMostlyLinks(s.Text) || asksToCite(s.Text)) {
			s.Kind = Reference
		}
		hasBody = hasBody || s.Kind.isRunningText()
	}
}

// markSection marks a bibliography or credits that start with all[0], and
// returns how many sentences follow the heading in them.
func markSection(all []Sentence) int {
	const maxHeading, maxCredits, sentencesPerSource = 48, 8, 8
	if len(all[0].Text) > maxHeading {
		return 0
	}
	title := strings.ToLower(strings.Trim(all[0].Text, "0123456789.:* "))
	isBibliography := slices.Contains(bibliographies, title)
	if !isBibliography && !slices.Contains(credits, title) {
		return 0
	}
	section, sources := all[1:], 0
	for i, s := range section {
		// The lines of an entry can look like headings, but seldom follow a blank one.
		cites := source().MatchString(s.Text)
		if s.Kind == Heading && (s.OpensParagraph || !isBibliography) && !cites && !strings.Contains(s.Text, ",") {
			section = section[:i]
			break
		}
		if cites {
			sources++
		}
	}
	// A manual may explain references, and a contract grant a licence.
	kind := Reference
	if !isBibliography {
		kind = Byline
	}
	if isBibliography && sources*sentencesPerSource < len(section) || !isBibliography && len(section) > maxCredits {
		return len(section)
	}
	all[0].Kind = Heading
	for i := range section {
		if section[i].Kind.isRunningText() || section[i].Kind == Heading {
			section[i].Kind = kind
		}
	}
	return len(section)
}

func asksToCite(s string) bool {
	return (hasCiting(s, 'c') || hasCiting(s, 'C')) && citeRequest().MatchString(oneLine(s))
}

// hasCiting seeks "cite" and "citing" with that initial. Nearly every sentence is
// thus spared the pattern, which would take longer than all the rest.
func hasCiting(s string, initial byte) bool {
	for i := strings.IndexByte(s, initial); i >= 0; i = strings.IndexByte(s, initial) {
		s = s[i+1:]
		if strings.HasPrefix(s, "ite") || strings.HasPrefix(s, "iting") || strings.HasPrefix(s, "IT") {
			return true
		}
	}
	return false
}

// isMostlyLinks reports whether s has only a few words beside its addresses and
// the names of its links: "See https://example.com for more."
func isMostlyLinks(s string) bool {
	const minWords, longWord = 6, 8
	if !strings.Contains(s, "://") && !strings.Contains(s, "](") {
		return false
	}
	s = link().ReplaceAllString(image().ReplaceAllString(s, ""), "")
	words, hasAddress := 0, false
	for word := range strings.FieldsSeq(s) {
		if strings.Contains(word, "://") {
			hasAddress = true
		} else if char.FindWord(word, 0) < len(word) {
			words += max(1, char.Columns(word, maxWidth)/longWord) // Not every script has spaces.
		}
	}
	return words < minWords && hasAddress || words < minWords/2
}

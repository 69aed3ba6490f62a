package translate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"

	"github.com/lexspace/lexspace/internal/lang"
)

// languageCode returns the one name of a language, with its script and region if
// those are given: "en" for "english", and "zh-Hant" for "cmn_hant".
func languageCode(name string) (string, error) {
	tag, err := parseTag(name)
	return tag.String(), err
}

// parseTag is [lang.ParseTag], except that Bokmål stays apart from Norwegian as
// a whole, as Nynorsk does.
func parseTag(name string) (language.Tag, error) {
	tag, err := lang.ParseTag(name)
	if err == nil && slices.Contains([]string{"nb", "nob"}, firstSubtag(name)) {
		return language.Raw.Compose(tag, language.MustParseBase("nb"))
	}
	return tag, err
}

func firstSubtag(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	return name[:strings.IndexAny(name+"-", "-_.@")]
}

// sideOf returns the side that serves a language: the one of that very tag, or
// else the one that agrees with it best, if no other does as well.
func (s *Space) sideOf(name string) (*side, error) {
	if s == nil || s.sides == nil {
		return nil, errNoSpace
	}
	if name == "" {
		return nil, fmt.Errorf("the language is empty, want one of %s", strings.Join(s.Languages(), ", "))
	}
	var best []string
	if tag, err := parseTag(name); err == nil {
		most := 1
		for _, l := range s.sides {
			switch agreement := l.agreement(tag); {
			case l.code == name:
				return l, nil
			case agreement > most:
				best, most = []string{l.code}, agreement
			case agreement == most:
				best = append(best, l.code)
			}
		}
	}
	switch len(best) {
	case 0:
		return nil, fmt.Errorf("unknown language %.40q: the space has %s", name, strings.Join(s.Languages(), ", "))
	case 1:
		return s.sides[slices.Index(s.Languages(), best[0])], nil
	}
	return nil, fmt.Errorf("language %q is ambiguous: the space has %s", name, strings.Join(best, " and "))
}

// optionalSide is sideOf for a space that may be nil. Then no language need be
// named, but a name must be a language's.
func (s *Space) optionalSide(name string) (_ *side, err error) {
	if s != nil {
		return s.sideOf(name)
	}
	if name != "" {
		_, err = parseTag(name)
	}
	return nil, err
}

// agreement returns 0 if the side cannot serve a language, and otherwise more
// the more of their subtags agree.
func (l *side) agreement(tag language.Tag) (points int) {
	own, _ := parseTag(l.code)
	ownBase, _, ownRegion := own.Raw()
	base, _, region := tag.Raw()
	ownScript, script := scriptOf(own), scriptOf(tag)
	// Each of these outweighs all those after it.
	const sameTag, sameLanguage, sameScript, sameRegion, anyRegion, kindred = 32, 16, 8, 4, 2, 1
	switch {
	case own == tag:
		return sameTag
	case base == ownBase:
		points = sameLanguage
	case isNorwegian(base.String(), ownBase.String()), isNorwegian(ownBase.String(), base.String()):
		points = kindred
	default:
		return 0
	}
	switch {
	case script == "":
	case script == ownScript:
		points += sameScript
	case ownScript != "" || !l.mayBeIn(script):
		return 0
	}
	if region == ownRegion && region != (language.Region{}) {
		points += sameRegion
	} else if ownRegion == (language.Region{}) {
		points += anyRegion
	}
	return points
}

// isNorwegian reports whether one code is Norwegian's, and the other that of one
// of its written standards.
func isNorwegian(whole, part string) bool { return whole == "no" && (part == "nb" || part == "nn") }

// scriptOf returns the script that a tag names or that its region implies, as
// zh-TW does Hant, or "".
func scriptOf(tag language.Tag) string {
	base, script, region := tag.Raw()
	if script != (language.Script{}) {
		return script.String()
	}
	if region != (language.Region{}) && base.String() == "zh" {
		script, _ = tag.Script()
		return script.String()
	}
	return ""
}

// rivalScripts are those in which one language may be written in place of another.
var rivalScripts = map[string]*unicode.RangeTable{
	"Latn": unicode.Latin, "Cyrl": unicode.Cyrillic, "Arab": unicode.Arabic, "Deva": unicode.Devanagari,
	"Guru": unicode.Gurmukhi, "Mong": unicode.Mongolian, "Tfng": unicode.Tifinagh,
}

// mayBeIn tells from its terms whether a side whose tag names no script can be in
// the given one.
func (l *side) mayBeIn(script string) bool {
	table, ok := rivalScripts[script]
	if !ok {
		return true
	}
	const sample = 200
	terms := l.model.Vocabulary()
	inScript, step := 0, terms.Len()/sample+1
	for j := 0; j < terms.Len(); j += step {
		if strings.ContainsFunc(terms.Term(j), func(r rune) bool { return unicode.Is(table, r) }) {
			inScript += step
		}
	}
	return 2*inScript >= terms.Len()
}

// alignedTexts checks a set of aligned texts. It returns the codes of their
// languages in order, and the texts of each.
func alignedTexts(byName map[string][]string) (codes []string, texts [][]string, err error) {
	names := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		code, err := languageCode(name)
		if err != nil {
			return nil, nil, err
		}
		if other, ok := names[code]; ok {
			return nil, nil, fmt.Errorf("%q and %q are the same language", other, name)
		}
		names[code] = name
	}
	codes = slices.Sorted(maps.Keys(names))
	sizes := make([]int, len(codes))
	for i, code := range codes {
		texts = append(texts, byName[names[code]])
		sizes[i] = len(texts[i])
	}
	return codes, texts, checkAligned(codes, sizes)
}

// checkAligned returns an error unless the named sets have the same number of
// documents, and some.
func checkAligned(names []string, sizes []int) error {
	if len(names) == 0 {
		return errors.New("the aligned set is empty: it has no languages")
	}
	for i, n := range sizes {
		if n != sizes[0] {
			return fmt.Errorf("%s has %d documents but %s has %d: aligned sets must be of equal length",
				names[0], sizes[0], names[i], n)
		}
	}
	if sizes[0] == 0 {
		return errors.New("the aligned set is empty: it has no documents")
	}
	return nil
}

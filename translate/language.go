package translate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/lexspace/lexspace/internal/lang"
)

// languageCode returns the one name of a language that may have no stemmer:
// "en" for "english", and "zh" for "zh-CN".
func languageCode(name string) (string, error) {
	if l, _ := lang.Parse(name); l != nil {
		return l.Code(), nil
	}
	prefix, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(name), "_", "-"), "-")
	base, err := language.ParseBase(prefix)
	if err != nil || base == (language.Base{}) {
		return "", fmt.Errorf("unknown language %q: want an ISO 639 code, such as en, pl or zh", name)
	}
	return base.String(), nil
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

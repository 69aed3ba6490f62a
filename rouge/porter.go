package rouge

import (
	_ "embed"
	"strings"
	"sync"
	"unicode/utf8"
)

// Both tools stem with Porter's algorithm (An algorithm for suffix stripping,
// 1980), each with changes of its own. Words have at least four letters here.

// nltkStem is the stemmer of rouge-score: NLTK's, in its default mode.
func nltkStem(word string) string {
	switch word {
	case "skies":
		return "sky"
	case "dying", "lying", "tying":
		return word[:1] + "ie"
	case "innings", "outings", "cannings":
		return word[:len(word)-1]
	case "news", "inning", "outing", "canning", "howe", "proceed", "exceed", "succeed":
		return word
	}
	return porter{nltk: true}.stem(word)
}

// perlStem is the stemmer of ROUGE-1.5.5. An irregular form becomes its base
// form, which is not stemmed further.
func perlStem(word string, exceptions bool) string {
	if exceptions {
		if base, ok := irregularForms()[word]; ok {
			return base
		}
	}
	return porter{}.stem(word)
}

//go:embed wordnet/exceptions.txt
var exceptionTable string

var irregularForms = sync.OnceValue(func() map[string]string {
	forms := make(map[string]string, strings.Count(exceptionTable, "\n"))
	for line := range strings.Lines(exceptionTable) {
		form, base, _ := strings.Cut(strings.TrimSpace(line), " ")
		forms[form] = base
	}
	return forms
})

// porter is NLTK's form of the algorithm, or else the script's.
type porter struct{ nltk bool }

func (p porter) stem(w string) string {
	w = p.finalY(p.participle(p.plural(w)))
	w = p.compoundSuffix(w)
	w = replaceSuffix(w, step3, 1)
	if p.nltk {
		w = replaceSuffix(w, step4, 2)
	} else {
		w = perlStep4(w)
	}
	if stem, ok := strings.CutSuffix(w, "e"); ok {
		if m := measure(stem); m > 1 || m == 1 && !p.endsShort(stem) {
			w = stem
		}
	}
	if strings.HasSuffix(w, "ll") && measure(w) > 1 {
		w = w[:len(w)-1]
	}
	return w
}

// plural is step 1a.
func (p porter) plural(w string) string {
	switch n := len(w); {
	case w[n-1] != 's' || w[n-2] == 's':
		return w
	case strings.HasSuffix(w, "sses"), strings.HasSuffix(w, "ies") && (!p.nltk || n > 4):
		return w[:n-2]
	default:
		return w[:n-1]
	}
}

// participle is step 1b.
func (p porter) participle(w string) string {
	n := len(w)
	switch {
	case p.nltk && w[1:] == "ied", strings.HasSuffix(w, "eed") && measure(w[:n-3]) > 0:
		return w[:n-1]
	case p.nltk && strings.HasSuffix(w, "ied"):
		return w[:n-2]
	case strings.HasSuffix(w, "eed"):
		return w
	}
	stem, ok := strings.CutSuffix(w, "ed")
	if !ok {
		stem, ok = strings.CutSuffix(w, "ing")
	}
	if !ok || !hasVowel(stem) {
		return w
	}
	n = len(stem)
	last := stem[n-1]
	doubleConsonant := n > 1 && stem[n-2] == last && last < utf8.RuneSelf && !isVowel(stem, n-1)
	switch {
	case strings.HasSuffix(stem, "at"), strings.HasSuffix(stem, "bl"), strings.HasSuffix(stem, "iz"):
		return stem + "e"
	case doubleConsonant && (last == 'l' || last == 's' || last == 'z'):
		return stem
	case doubleConsonant && (p.nltk || last != 'y'):
		return stem[:n-1]
	case measure(stem) == 1 && p.endsShort(stem):
		return stem + "e"
	}
	return stem
}

// finalY is step 1c.
func (p porter) finalY(w string) string {
	stem, ok := strings.CutSuffix(w, "y")
	if ok && (p.nltk && len(stem) > 1 && !isVowel(stem, len(stem)-1) || !p.nltk && hasVowel(stem)) {
		return stem + "i"
	}
	return w
}

// compoundSuffix is step 2.
func (p porter) compoundSuffix(w string) string {
	if n := len(w); p.nltk {
		switch {
		case strings.HasSuffix(w, "alli") && measure(w[:n-4]) > 0:
			w = w[:n-2]
		case strings.HasSuffix(w, "fulli") && measure(w[:n-5]) > 0:
			return w[:n-2]
		case strings.HasSuffix(w, "logi") && measure(w[:n-3]) > 0:
			return w[:n-1]
		}
	}
	return replaceSuffix(w, step2, 1)
}

// perlStep4 strips up to three suffixes where Porter strips one.
func perlStep4(w string) string {
	last := len(step4) - 1
	w = replaceSuffix(w, step4[:last-3], 2)
	w = replaceSuffix(w, step4[last-3:last-2], 2)
	return replaceSuffix(w, step4[last-2:], 2)
}

// rule replaces a suffix. Of the rules that fit a word, the longest is listed
// first.
type rule struct{ suffix, by string }

var (
	step2 = []rule{
		{"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"}, {"anci", "ance"}, {"izer", "ize"}, {"bli", "ble"},
		{"alli", "al"}, {"entli", "ent"}, {"eli", "e"}, {"ousli", "ous"}, {"ization", "ize"}, {"ation", "ate"},
		{"ator", "ate"}, {"alism", "al"}, {"iveness", "ive"}, {"fulness", "ful"}, {"ousness", "ous"},
		{"aliti", "al"}, {"iviti", "ive"}, {"biliti", "ble"}, {"logi", "log"},
	}
	step3 = []rule{
		{"icate", "ic"}, {"alize", "al"}, {"iciti", "ic"}, {"ical", "ic"},
		{"ative", ""}, {"ful", ""}, {"ness", ""},
	}
	// perlStep4 relies on the order of the last four.
	step4 = []rule{
		{"al", ""}, {"ance", ""}, {"ence", ""}, {"er", ""}, {"ic", ""}, {"able", ""}, {"ible", ""}, {"ant", ""},
		{"ement", ""}, {"ou", ""}, {"ism", ""}, {"ate", ""}, {"iti", ""}, {"ous", ""}, {"ive", ""}, {"ize", ""},
		{"ment", ""}, {"ent", ""}, {"sion", "s"}, {"tion", "t"},
	}
)

// replaceSuffix applies the first rule that fits, if the stem has at least the
// given measure.
func replaceSuffix(w string, rules []rule, least int) string {
	last := w[len(w)-1]
	for _, r := range rules {
		if r.suffix[len(r.suffix)-1] != last || !strings.HasSuffix(w, r.suffix) {
			continue
		}
		n := len(w) - len(r.suffix)
		by := r.by
		if len(by) == 1 && by != "e" { // The s or t before -ion is part of the stem.
			n, by = n+1, ""
		}
		switch {
		case measure(w[:n]) < least:
			return w
		case strings.HasPrefix(r.suffix, by):
			return w[:n+len(by)]
		}
		return w[:n] + by
	}
	return w
}

// vowel reports whether a letter is one, given whether a consonant precedes it.
func vowel(letter byte, afterConsonant bool) bool {
	return letter == 'a' || letter == 'e' || letter == 'i' || letter == 'o' || letter == 'u' ||
		letter == 'y' && afterConsonant
}

func isVowel(w string, i int) bool {
	is := false
	for j := range i + 1 {
		is = vowel(w[j], j > 0 && !is)
	}
	return is
}

func hasVowel(w string) bool { return measure(w) > 0 || isVowel(w, len(w)-1) }

// measure counts the vowels that a consonant follows.
func measure(w string) (m int) {
	was := false
	for i := range len(w) {
		is := vowel(w[i], i > 0 && !was)
		if was && !is {
			m++
		}
		was = is
	}
	return m
}

// endsShort reports whether w ends in consonant, vowel, consonant.
func (p porter) endsShort(w string) bool {
	n := len(w)
	if n < 2 || isVowel(w, n-1) || !isVowel(w, n-2) {
		return false
	}
	if n == 2 {
		return p.nltk
	}
	return !isVowel(w, n-3) && w[n-1] != 'w' && w[n-1] != 'x' && w[n-1] != 'y'
}

package sheet

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lexspace/lexspace/internal/decimal"
)

// grouped matches a number whose thousands are set apart, once its decimal mark
// has become a point and the other mark a comma.
var grouped = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,'’ \x{a0}\x{202f}]\d{3})+(\.\d*)?$`)
})

// Number returns the finite number that text spells with a decimal point or
// comma, or NaN and false.
func Number(text string, comma bool) (float64, bool) {
	if v, ok := smallCount(text); ok {
		return v, true
	}
	if rest, ok := strings.CutPrefix(text, "−"); ok {
		text = "-" + rest
	}
	if v, ok := quickNumber(text); ok && !comma {
		return v, true
	}
	// Failing to parse is slow, and most words fail here.
	if text == "" || text[0] > '9' {
		return math.NaN(), false
	}
	if comma {
		text = swapMarks(text)
	}
	v, err := strconv.ParseFloat(text, 64)
	if err != nil && grouped().MatchString(text) {
		v, err = strconv.ParseFloat(strings.Map(func(r rune) rune {
			if strings.ContainsRune("+-.0123456789", r) {
				return r
			}
			return -1
		}, text), 64)
	}
	// Go's syntax would also take labels such as 1_2.
	if err != nil || math.IsInf(v, 0) || math.IsNaN(v) || strings.IndexByte(text, '_') >= 0 {
		return math.NaN(), false
	}
	return v, true
}

// smallCount reads a few digits, which is most of a table of abundances.
func smallCount(text string) (float64, bool) {
	const mostDigits = 4
	count := 0
	for k := range min(len(text), mostDigits) {
		digit := text[k] - '0'
		if digit > 9 {
			return 0, false
		}
		count = 10*count + int(digit)
	}
	return float64(count), text != "" && len(text) <= mostDigits
}

// quickNumber reads a plain number with a decimal point. The parser looks past
// the end of one, so it gets a padded copy.
func quickNumber(text string) (float64, bool) {
	var padded [64]byte
	copy(padded[:32], text)
	v, end, ok := decimal.Parse(padded[:], 0)
	return v, ok && end == len(text)
}

func swapMarks(text string) string {
	swapped := []byte(text)
	for k, c := range swapped {
		if c == '.' || c == ',' {
			swapped[k] = '.' + ',' - c
		}
	}
	return string(swapped)
}

// Spells reports whether [Number] succeeds.
func Spells(text string, comma bool) bool {
	_, ok := Number(text, comma)
	return ok
}

// IsNumber reports whether a cell is a number with either decimal mark.
func IsNumber(text string) bool { return Spells(text, false) || Spells(text, true) }

// IsWhole reports whether a cell is nothing but digits.
func IsWhole(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

var missingMarks = []string{"", "NA", "NaN", "-NaN", "N/A", "#N/A", "<NA>", "null", "None", "-", "–", "—", ".", "?"}

// IsMissing reports whether a cell is empty or says that it has no value.
func IsMissing(text string) bool {
	return slices.ContainsFunc(missingMarks, func(mark string) bool { return strings.EqualFold(mark, text) })
}

// IsValue reports whether a cell holds a number or says that one is missing.
func IsValue(text string) bool { return text != "" && (IsNumber(text) || IsMissing(text)) }

// IsWord reports whether a cell holds something else.
func IsWord(text string) bool { return text != "" && !IsValue(text) }

// isSignificance reports whether a cell is such as papers print across the
// diagonal from their distances: **, <0.001, 0.02* or n.s.
func isSignificance(text string) bool {
	rest := strings.Trim(text, "*+<> ")
	return rest == "" || IsNumber(rest) || strings.EqualFold(strings.ReplaceAll(rest, ".", ""), "ns")
}

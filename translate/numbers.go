package translate

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/token"
)

// number is a quantity that a text writes in digits, up to a power of 1,000: its
// value is brought into [1, 1000) and counted in units of 1/numberUnit. So it
// does not matter whether the stop in "1.500" groups digits or starts the
// decimals, and "1.5 billion" equals "15亿" and "1,500,000,000".
type number uint64

const (
	numberUnit = 1e11
	// maxDigits fit in a number. A longer run of digits counts as several.
	maxDigits = 12
)

const noon, midnight = 12, 24

func newNumber(value float64) number {
	const nearlyOne = 1 - 1e-14 // Dividing by 1,000 rounds.
	for value >= 1000*nearlyOne {
		value /= 1000
	}
	for value > 0 && value < nearlyOne {
		value *= 1000
	}
	return number(math.Round(value * numberUnit))
}

// multipliers are the words after digits that need not be powers of 1,000.
var multipliers = []struct {
	word  string
	value float64
}{
	{"百", 1e2}, {"백", 1e2}, {"千", 1e3}, {"천", 1e3}, {"万", 1e4}, {"萬", 1e4}, {"만", 1e4},
	{"亿", 1e8}, {"億", 1e8}, {"억", 1e8}, {"兆", 1e12}, {"조", 1e12},
	{"लाख", 1e5}, {"करोड", 1e7}, {"lakh", 1e5}, {"crore", 1e7},
}

// numbersOf returns the distinct numbers of a text in NFKC, in rising order.
func numbersOf(text string) []number {
	var numbers []number
	for {
		start := strings.IndexFunc(text, unicode.IsDigit)
		if start < 0 {
			slices.Sort(numbers)
			return slices.Compact(numbers)
		}
		text = text[start:]
		for listed := false; startsWithDigit(text); listed = true {
			var value float64
			value, text = cutQuantity(text, listed)
			numbers = append(numbers, newNumber(value))
			_, text = cutSeparator(text, decimalMarks)
		}
	}
}

// cutQuantity reads a numeral with its multipliers and the lesser numerals that
// follow them, as in "3万5000".
func cutQuantity(text string, listed bool) (sum float64, rest string) {
	for below := math.Inf(1); startsWithDigit(text); {
		value, rest := cutNumeral(text, listed)
		scale, rest := cutMultipliers(rest)
		if value*scale >= below {
			break
		}
		sum, text, below = sum+value*scale, rest, scale
		if scale == 1 {
			break
		}
		text = strings.TrimPrefix(text, " ")
	}
	return sum, text
}

func cutMultipliers(text string) (scale float64, rest string) {
	scale = 1
	for _, m := range multipliers {
		if after, ok := strings.CutPrefix(strings.TrimPrefix(text, " "), m.word); ok {
			scale, text = scale*m.value, after
		}
	}
	return scale, text
}

const (
	groupMarks   = ".,'’ ٬،"
	decimalMarks = ".,:٫"
)

// cutNumeral reads digits, their groups of three and their decimals. The parts
// of a list, such as the date "12.03.2020", have no decimals.
func cutNumeral(text string, listed bool) (value float64, rest string) {
	value, digits, text := cutDigits(text)
	for total := digits; digits <= 3 && total <= maxDigits; total += 3 {
		mark, after := cutSeparator(text, groupMarks)
		group, n, after := cutDigits(after)
		if mark == 0 || n != 3 {
			break
		}
		value, text = 1000*value+group, after
	}
	mark, after := cutSeparator(text, decimalMarks)
	decimals, n, after := cutDigits(after)
	if next, _ := cutSeparator(after, decimalMarks); mark == 0 || next != 0 || listed {
		return value, text
	}
	if mark == ':' && value > noon && value <= midnight { // "20:30" is "8:30 p.m."
		value -= noon
	}
	return value + decimals/math.Pow10(n), after
}

// cutSeparator reads one of the marks, if a digit follows it.
func cutSeparator(text, marks string) (mark rune, rest string) {
	mark, size := utf8.DecodeRuneInString(text)
	if strings.ContainsRune(marks, mark) && startsWithDigit(text[size:]) {
		return mark, text[size:]
	}
	return 0, text
}

func cutDigits(text string) (value float64, n int, rest string) {
	for ; n < maxDigits && startsWithDigit(text); n++ {
		digit, size := utf8.DecodeRuneInString(text)
		value, text = 10*value+float64(token.DigitValue(digit)), text[size:]
	}
	return value, n, text
}

func startsWithDigit(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsDigit(first)
}

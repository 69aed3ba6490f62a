package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lexspace/lexspace/examples/internal/cli"
)

// Mark is a decimal mark.
type Mark int

// The decimal marks.
const (
	Either Mark = iota
	Point
	Comma
)

var markNames = []string{"auto", "point", "comma"}

// MarshalText returns "auto", "point" or "comma".
func (m Mark) MarshalText() ([]byte, error) { return []byte(markNames[m]), nil }

// UnmarshalText sets m from its name.
func (m *Mark) UnmarshalText(name []byte) error { return cli.Choose(m, name, markNames) }

// grouped matches a number whose thousands are set apart, once its decimal mark
// has become a point and the other mark a comma.
var grouped = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,'’ \x{a0}\x{202f}]\d{3})+(\.\d*)?$`)
})

// parseNumber returns the finite number that text spells, or NaN and false.
func parseNumber(text string, decimal Mark) (float64, bool) {
	if text == "" {
		return math.NaN(), false
	}
	if rest, ok := strings.CutPrefix(text, "−"); ok {
		text = "-" + rest
	}
	if decimal == Comma {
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

func swapMarks(text string) string {
	swapped := []byte(text)
	for k, c := range swapped {
		if c == '.' || c == ',' {
			swapped[k] = '.' + ',' - c
		}
	}
	return string(swapped)
}

func spells(text string, decimal Mark) bool {
	_, ok := parseNumber(text, decimal)
	return ok
}

func isNumber(text string) bool { return spells(text, Point) || spells(text, Comma) }

func isMissing(text string) bool {
	return text == "" || slices.ContainsFunc([]string{"NA", "NaN", "N/A", "#N/A", "<NA>", "null", "None", "-", "–", "—", ".", "?"},
		func(mark string) bool { return strings.EqualFold(mark, text) })
}

// isValue reports whether a cell holds a number or says that one is missing.
func isValue(text string) bool { return text != "" && (isMissing(text) || isNumber(text)) }

// decimalMark returns the mark of the first number that can be read in only one
// way. If there is none, a number such as 1,234 may be in doubt.
func (g *grid) decimalMark(delimiter rune) (Mark, error) {
	mark, doubtful, whole := Point, [2]int{-1}, false
	for i, r := range g.rows {
		for j, text := range r.cells[min(g.firstValue, len(r.cells)):] {
			if !strings.ContainsAny(text, ".,") {
				whole = whole || text != "0" && !isMissing(text)
				continue
			}
			switch point, comma := spells(text, Point), spells(text, Comma); {
			case point && !comma:
				return Point, nil
			case comma && !point:
				return Comma, nil
			case point && doubtful[0] < 0:
				if doubtful = [2]int{i, j}; strings.Contains(text, ",") {
					mark = Comma
				}
			}
		}
	}
	// Without whole numbers beside them, the two readings differ only in scale.
	// A point sets thousands apart only where semicolons separate cells.
	if doubtful[0] >= 0 && whole && (mark == Comma || delimiter == ';') {
		i, j := doubtful[0], doubtful[1]
		return Either, g.cellError(i, j, "is %q, which may have decimals or thousands: use -decimal point or -decimal comma", g.cell(i, j))
	}
	return mark, nil
}

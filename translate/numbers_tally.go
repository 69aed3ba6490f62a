package translate

import (
	"slices"

	"github.com/lexspace/lexspace/internal/scalar"
)

// numberTally compares the numbers of two texts.
type numberTally struct {
	shared int
	// only counts those that the source alone has, and the target alone.
	only, onlyPrecise [2]int
}

func tallyNumbers(source, target []number) (t numberTally) {
	var room [2][16]number
	only := [2][]number{room[0][:0], room[1][:0]}
	for len(source) > 0 && len(target) > 0 {
		switch {
		case source[0] < target[0]:
			only[0], source = append(only[0], source[0]), source[1:]
		case source[0] > target[0]:
			only[1], target = append(only[1], target[0]), target[1:]
		default:
			source, target, t.shared = source[1:], target[1:], t.shared+1
		}
	}
	only[0], only[1] = append(only[0], source...), append(only[1], target...)
	// Among many numbers some would fit by chance, and a few differences matter little.
	if len(only[0]) <= len(room[0]) && len(only[1]) <= len(room[1]) {
		for k := range only {
			for i := len(only[k]) - 1; i >= 0 && len(only[1-k]) > 0; i-- {
				if rest, ok := only[k][i].cutFrom(only[1-k]); ok {
					only[k], only[1-k], t.shared = slices.Delete(only[k], i, i+1), rest, t.shared+1
				}
			}
		}
	}
	for k, numbers := range only {
		t.only[k] = len(numbers)
		for _, n := range numbers {
			t.onlyPrecise[k] += scalar.OneIf[int](n.isPrecise())
		}
	}
	return t
}

// cutFrom takes out of some numbers another way of writing n, if they have one. What
// looks like decimals may be a time, a score or a date: "2:35 p.m." is also "14.35" and
// "14h35", "3:1" is "3-1", and "12.3." is "12/3".
func (n number) cutFrom(others []number) (rest []number, ok bool) {
	const minute, afternoon = numberUnit / 100, noon * numberUnit
	whole, decimals := n/numberUnit*numberUnit, n%numberUnit
	if decimals == 0 {
		return others, false
	}
	isTime := whole <= afternoon && decimals%minute == 0 && decimals < 60*minute
	if i := slices.Index(others, n+afternoon); i >= 0 && isTime {
		return slices.Delete(others, i, i+1), true
	}
	first := slices.IndexFunc(others, func(m number) bool { return m == whole || isTime && m == whole+afternoon })
	if first < 0 {
		return others, false
	}
	for decimals%10 == 0 {
		decimals /= 10
	}
	for _, value := range [...]number{decimals, 10 * decimals} { // A last zero has been lost.
		if second := slices.Index(others, newNumber(float64(value))); second >= 0 && second != first {
			a, b := others[first], others[second]
			return slices.DeleteFunc(others, func(m number) bool { return m == a || m == b }), true
		}
	}
	return others, false
}

// isPrecise reports whether a number has three significant digits or more. A
// translator may spell out, round or convert the others.
func (n number) isPrecise() bool {
	for n >= 100 && n%10 == 0 {
		n /= 10
	}
	return n >= 100
}

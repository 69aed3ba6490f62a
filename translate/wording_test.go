package translate

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/internal/testkit"
)

func surfaceOfText(text string) surface { return surfaceOf(text, new(soundFinder)) }

func TestNumbersAsLanguagesWriteThem(t *testing.T) {
	classes := [][]string{
		{"4711", "4,711", "4.711", "4 711", "4\u202f711", "4'711", "٤٧١١", "४७११", "４７１１", "No. 4711.", "x4711"},
		{"1.5 billion", "1,5 Mrd.", "15亿", "1,500,000,000", "150 करोड़"},
		{"35,000", "3万5000", "3만 5천", "3.5万"},
		{"1,234.56", "1.234,56", "1234.56"},
		{"8:30 p.m.", "20:30", "8.30"},
		{"12.03.2020", "2020-03-12", "3/12/2020"},
		{"in 2018 300 came", "300 in 2018"},
		{"3.14"}, {"14.3"}, {"47"}, {"470"}, {"0"}, {"no number"},
		{"1234567890123456789"}, {"1234567890123456788"},
	}
	for k, class := range classes {
		for _, text := range class {
			for other := range classes {
				got, want := surfaceOfText(text).numbers, surfaceOfText(classes[other][0]).numbers
				if slices.Equal(got, want) != (k == other) {
					t.Errorf("%q has the numbers %v, and %q has %v", text, got, classes[other][0], want)
				}
			}
		}
	}
	for text, want := range map[string]bool{"4711": true, "1.05": true, "250": false, "7": false, "0": false, "12,000": false} {
		if got := surfaceOfText(text).numbers[0].isPrecise(); got != want {
			t.Errorf("isPrecise(%s) is %v", text, got)
		}
	}
}

func TestTimesScoresAndDatesAgree(t *testing.T) {
	for _, c := range []struct {
		a, b      string
		different int
	}{
		{"14:35", "14.35 Uhr", 0}, {"2:35 p.m.", "14.35", 0}, {"2:30 p.m.", "14 h 30", 0}, {"9:05", "9時5分", 0},
		{"3:1", "3-1", 0}, {"21:14", "21–14", 0}, {"am 12.3.", "on 12/3", 0}, {"March 12,2020", "12. März 2020", 0},
		{"14:35", "14.45", 2}, {"3:1", "3-2", 3}, {"2.75", "14.75", 2}, {"3", "15", 2}, {"3.3", "3", 2}, {"4711", "4712", 2},
	} {
		a, b := surfaceOfText(c.a).numbers, surfaceOfText(c.b).numbers
		for _, got := range []numberTally{tallyNumbers(a, b), tallyNumbers(b, a)} {
			if got.only[0]+got.only[1] != c.different {
				t.Errorf("%q and %q give %+v, want %d numbers that differ", c.a, c.b, got, c.different)
			}
		}
	}
}

func TestNamesSoundAlikeInEveryScript(t *testing.T) {
	var want []sound
	for _, run := range []string{"0357", "3572", "5727"} { // KLNTN
		s, err := strconv.ParseUint(run, 8, 16)
		testkit.OK(t, err)
		want = append(want, sound(s))
	}
	names := "Clinton CLÍNTON Ｃｌｉｎｔｏｎ Клинтон Κλίντον Քլինթոն კლინტონი קלינטון كلينتون क्लिंटन கிளிண்டன் คลินตัน ክሊንተን 클린턴 クリントン氏は"
	for name := range strings.FieldsSeq(names + " " + norm.NFD.String(names)) {
		if got := surfaceOfText(name).sounds; !slices.Equal(got, want) {
			t.Errorf("%s has the sounds %o, want %o", name, got, want)
		}
	}
}

func TestStops(t *testing.T) {
	for text, want := range map[string]surface{
		"A title":                              {},
		"He said “It is done.” ":               {stopped: true},
		"Dr. Lee paid 3.50 at example.com.":    {stopped: true},
		"It rained. We left! Did they stay?\r": {innerStops: 2, stopped: true},
		"下雨了。我们走了。":                            {innerStops: 1, stopped: true},
	} {
		if got := surfaceOfText(text); got.innerStops != want.innerStops || got.stopped != want.stopped {
			t.Errorf("%q has %d inner stops, and stopped is %v", text, got.innerStops, got.stopped)
		}
	}
}

func FuzzSurface(f *testing.F) {
	f.Add("1,234.5万 12:30:1 c \xff힣ヿ.")
	f.Add(strings.Repeat("9", 400) + strings.Repeat(",000", 200) + "百千万亿兆0兆0.0")
	f.Fuzz(func(t *testing.T, text string) {
		s := surfaceOfText(text)
		if slices.ContainsFunc(s.numbers, func(n number) bool { return n > 1000*numberUnit }) || !slices.IsSorted(s.numbers) {
			t.Errorf("the numbers are %v", s.numbers)
		}
	})
}

package table

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lexspace/lexspace/internal/testkit"
)

// parse reads text in which / ends a line.
func parse(t testing.TB, name, text string, opts Options) (*Table, error) {
	return Parse(t.Context(), name, strings.Split(text, "/"), opts)
}

func upper(m *mat.Dense) (pairs []float64) {
	for i := range m.RawMatrix().Rows {
		pairs = append(pairs, m.RawRowView(i)[i+1:]...)
	}
	return pairs
}

// forms are ways to write one matrix, with the labels that each gives it.
var forms = []struct{ name, labels, text string }{
	{"plain", "", "0,1.5,2,7/1.5,0,4,5/2,4,0,6/7,5,6,0"},
	{"spaces after commas", "", "0, 1.5, 2, 7/1.5, 0, 4, 5/2, 4, 0, 6/7, 5, 6, 0"},
	{"savetxt", "a b c d", "# a b c d/0 1.5e+00 2 7/1.5 0 4 5/2 4 0 6/7 5 6 0"},
	{"write.csv", "a b c d", `"","a","b","c","d"/"a",0,1.5,2,7/"b",1.5,0,4,5/"c",2,4,0,6/"d",7,5,6,0`},
	{"write.csv, no names", "1 2 3 4", `"","1","2","3","4"/"1",0,1.5,2,7/"2",1.5,0,4,5/"3",2,4,0,6/"4",7,5,6,0`},
	{"write.csv, V names", "1 2 3 4", `"","V1","V2","V3","V4"/"1",0,1.5,2,7/"2",1.5,0,4,5/"3",2,4,0,6/"4",7,5,6,0`},
	{"write.csv, respelt names", "9 8 c-1 d", `"","X9","X8","c.1","d"/"9",0,1.5,2,7/"8",1.5,0,4,5/"c-1",2,4,0,6/"d",7,5,6,0`},
	{"write.csv2", "a b c d", `"";"a";"b";"c";"d"/"a";0;1,5;2;7/"b";1,5;0;4;5/"c";2;4;0;6/"d";7;5;6;0`},
	{"write.table", "a b c d", `"a" "b" "c" "d"/"a" 0 1.5 2 7/"b" 1.5 0 4 5/"c" 2 4 0 6/"d" 7 5 6 0`},
	{"write.table, no names", "1 2 3 4", `"1" "2" "3" "4"/"1" 0 1.5 2 7/"2" 1.5 0 4 5/"3" 2 4 0 6/"4" 7 5 6 0`},
	{"printed dist", "a b c d", "    a   b   c/b 1.5/c 2.0 4.0/d 7.0 5.0 6.0"},
	{"printed dist, no names", "1 2 3 4", "    1   2   3/2 1.5/3 2.0 4.0/4 7.0 5.0 6.0"},
	{"pandas", "0 1 2 3", ",0,1,2,3/0,0,1.5,2,7/1,1.5,0,4,5/2,2,4,0,6/3,7,5,6,0"},
	{"pandas, no index", "0 1 2 3", "0,1,2,3/0,1.5,2,7/1.5,0,4,5/2,4,0,6/7,5,6,0"},
	{"pandas, no header", "0 1 2 3", "0,0,1.5,2,7/1,1.5,0,4,5/2,2,4,0,6/3,7,5,6,0"},
	{"pandas, named index", "30 10 20 40", "site,30,10,20,40/30,0,1.5,2,7/10,1.5,0,4,5/20,2,4,0,6/40,7,5,6,0"},
	{"pandas, counted columns", "a b c d", ",0,1,2,3/a,0,1.5,2,7/b,1.5,0,4,5/c,2,4,0,6/d,7,5,6,0"},
	{"QIIME", "a b c d", "# Bray-Curtis/\ta\tb\tc\td/a\t0\t1.5\t2\t7/b\t1.5\t0\t4\t5/c\t2\t4\t0\t6/d\t7\t5\t6\t0"},
	{"PHYLIP", "a b c d", "   4/a  0 1.5 2 7/b  1.5 0 4 5/c  2 4 0 6/d  7 5 6 0"},
	{"PHYLIP, lower", "a b c d", "4/a/b\t1.5/c\t2\t4/d\t7\t5\t6"},
	{"PHYLIP, lower, numbers", "5 6 7 8", "4/5/6 1.5/7 2 4/8 7 5 6"},
	{"header only", "a b c d", "a,b,c,d/0,1.5,2,7/1.5,0,4,5/2,4,0,6/7,5,6,0"},
	{"shuffled columns", "a b c d", ",d,a,b,c/a,7,0,1.5,2/b,5,1.5,0,4/c,6,2,4,0/d,0,7,5,6"},
	{"spreadsheet", "a b c d", "sep=;/Distances, in km;;;/Year;2024/;;;/;;a;b;c;d;/;a;0;1,5;2;7;/;b;1,5;0;4;5;//;c;2;4;0;6;/;d;7;5;6;0;/;;;/Source: survey"},
	{"title with a year", "", "Year,2024/0,1.5,2,7/1.5,0,4,5/2,4,0,6/7,5,6,0"},
	{"quoted decimal commas", "", `0,"1,5",2,7/"1,5",0,4,5/2,4,0,6/7,5,6,0`},
	{"empty diagonal", "", ",1.5,2,7/1.5,,4,5/2,4,,6/7,5,6,"},
	{"dashed diagonal", "", "-,1.5,2,7/1.5,-,4,5/2,4,-,6/7,5,6,-"},
	{"lower", "", "1.5/2,4/7,5,6"},
	{"lower, header", "a b c d", "a,b,c,d/1.5/2,4/7,5,6"},
	{"lower, diagonal", "", "0/1.5,0/2,4,0/7,5,6,0"},
	{"lower, similarities", "", "9/1.5,9/2,4,9/7,5,6,9"},
	{"lower, labels", "a b c d", "Title/a,0/b,1.5,0/c,2,4,0/d,7,5,6,0"},
	{"lower, variances", "a b c d", ",a,b,c,d/a,3/b,1.5,8/c,2,4,9/d,7,5,6,8"},
	{"lower, padded", "a b c d", ",a,b,c,d/a,,,,/b,1.5,,,/c,2,4,,/d,7,5,6,"},
	{"lower, padded, numbers", "1 2 3 4", ",1,2,3,4/1,,,,/2,1.5,,,/3,2,4,,/4,7,5,6,"},
	{"lower, NA", "", "NA,NA,NA,NA/1.5,NA,NA,NA/2,4,NA,NA/7,5,6,NA"},
	{"lower, zeros", "", "0,0,0,0/1.5,0,0,0/2,4,0,0/7,5,6,0"},
	{"upper", "", ",1.5,2,7/,,4,5/,,,6/,,,"},
	{"upper, diagonal", "a b c d", ",a,b,c,d/a,0,1.5,2,7/b,,0,4,5/c,,,0,6/d,,,,0"},
	{"upper, labels", "a b c d", ",a,b,c,d/a,,1.5,2,7/b,,,4,5/c,,,,6/d,,,,"},
}

func TestForms(t *testing.T) {
	for _, form := range forms {
		t.Run(form.name, func(t *testing.T) {
			got, err := parse(t, "m", form.text, Options{})
			testkit.OK(t, err)
			want := []float64{1.5, 2, 7, 4, 5, 6}
			if !slices.Equal(upper(got.Values), want) || !slices.Equal(upper(mat.DenseCopyOf(got.Values.T())), want) {
				t.Errorf("got\n%v", mat.Formatted(got.Values))
			}
			if labels := strings.Join(got.Labels, " "); labels != form.labels {
				t.Errorf("got labels %q, want %q", labels, form.labels)
			}
		})
	}
}

func TestNumbers(t *testing.T) {
	for _, c := range []struct {
		text string
		opts Options
		want []float64
	}{
		{"1,234.5/−2\t1,000", Options{}, []float64{1234.5, -2, 1000}},
		{"1.234/2,5;1 000,5", Options{}, []float64{1234, 2.5, 1000.5}},
		{"1,234/2,345;3,456", Options{}, []float64{1.234, 2.345, 3.456}},
		{"1,234/850;3,456", Options{Decimal: Point}, []float64{1234, 850, 3456}},
		{"1,234/850;3,456", Options{Decimal: Comma}, []float64{1.234, 850, 3.456}},
		{"1.234/850,3.456", Options{}, []float64{1.234, 850, 3.456}},
		{"1/2,1/3,2,1", Options{}, []float64{1, 2, 3, 1, 2, 1}},
		{"0,NA,2/NA,0,3/2,3,0", Options{Missing: true}, []float64{math.NaN(), 2, 3}},
	} {
		got, err := parse(t, "m", c.text, c.opts)
		testkit.OK(t, err)
		if slices.Compare(upper(got.Values), c.want) != 0 {
			t.Errorf("%q gives %v, want %v", c.text, upper(got.Values), c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                                           "m: found no rows of numbers",
		"just/words":                                 "m: found no rows of numbers",
		"0,1,2/1,0,x/2,3,0":                          `m:2: column 3 is "x"`,
		"0,5,2/o,0,3/2,3,0":                          `m:2: column 1 is "o"`,
		"0,1,Inf/1,0,3/2,3,0":                        `m:1: column 3 is "Inf"`,
		"0,8,2/8,0/2,3,0":                            "m:2: column 3 has no value",
		",a,b,c/a,0,1,2/b,NA,0,3/c,2,3,0":            "m:3: column 2 has no value",
		"0,1,2,3/1,0,4,5/2,4,0,6":                    "m:1: the 3 rows from here to line 3, the last with 4 values",
		"0,8,2/8,0,4/2,4,0/3,5,6":                    "neither a square nor a triangle",
		"0,1,2/1,0,3,9,9/2,3,0":                      "m:2: the row has 5 cells and most have 3",
		"0,1,2/1,0,3,9/2,3,0":                        "m:2: the row has 4 cells and most have 3",
		"1/2/3/4/5/6":                                "neither a square nor a triangle",
		"1,234/850;3,456":                            `m:1: column 1 is "1,234", which may have decimals or thousands`,
		"0;1.5;2/1,5;0;3/2;3;0":                      `m:2: column 1 is "1,5"`,
		"a,0,1,2/b,1,0,3/a,2,3,0":                    `the label "a" is used twice`,
		",b,a,x/a,0,1,2/b,1,0,3/c,2,3,0":             `m:2: "a" is row 1 but column 2`,
		"0/1,0/2,3/4,5,6,0/1,2,3,4,0":                "m:3: column 3 has no value",
		"0,1,2/1,0,3/2,3,0/Second/0,4,5/4,0,6/5,6,0": "m:5: a matrix starts here",
		"a,b,1/a,c,2/b,c,3/a,d,4/b,d,5/c,d,6":        "neither a square nor a triangle",
	} {
		t.Run(text, func(t *testing.T) {
			_, err := parse(t, "m", text, Options{})
			testkit.Fails(t, err, want)
		})
	}
}

func TestAlign(t *testing.T) {
	const abc, cab, plain = "a,0,1,2/é,1,0,3/c,2,3,0", "c,0,2,3/a,2,0,1/e\u0301,3,1,0", "0,1,2/1,0,3/2,3,0"
	const fromZero, fromOne = "0,1,2/" + plain, "1,2,3/" + plain
	for _, c := range []struct {
		texts []string
		want  string
	}{
		{[]string{abc, cab}, ""},
		{[]string{plain, abc}, ""},
		{[]string{fromZero, fromOne}, ""},
		{[]string{fromOne, abc}, ""},
		{[]string{fromOne, "3,0,2,3/1,2,0,1/2,3,1,0"}, ""},
		{[]string{fromOne, "3,0,2,3/1,2,0,1/4,3,1,0"}, `x has the label "2" and y does not`},
		{[]string{abc, "a,0,1,2/b,1,0,3/c,2,3,0"}, `x has the label "é" and y does not`},
		{[]string{plain, abc, cab}, "x has no labels to say which it follows"},
	} {
		var tables []*Table
		for k, text := range c.texts {
			table, err := parse(t, "xyz"[k:k+1], text, Options{})
			testkit.OK(t, err)
			tables = append(tables, table)
		}
		if err := Align(tables); c.want != "" {
			testkit.Fails(t, err, c.want)
		} else if err != nil || !mat.Equal(tables[0].Values, tables[1].Values) {
			t.Errorf("%q: error %v, or the matrices differ", c.texts, err)
		}
	}
}

func TestByLabel(t *testing.T) {
	named, other := &Table{Labels: []string{"a", "b"}}, &Table{Labels: []string{"0", "1"}}
	if !ByLabel([]*Table{named, named}) || ByLabel([]*Table{named, other}) || ByLabel([]*Table{{}, named}) {
		t.Error("only tables with the same labels are matched by label")
	}
}

func FuzzParse(f *testing.F) {
	for _, form := range forms {
		f.Add(form.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := parse(t, "m", text, Options{})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "m:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		rows, cols := got.Values.Dims()
		if rows != cols || got.Labels != nil && len(got.Labels) != rows {
			t.Fatalf("got %d×%d values and %d labels", rows, cols, len(got.Labels))
		}
		if slices.ContainsFunc(upper(got.Values), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
			t.Fatalf("got\n%v", mat.Formatted(got.Values))
		}
		testkit.OK(t, Align([]*Table{got, got}))
	})
}

package mantel

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
)

// parse reads text in which / ends a line.
func parse(name, text string, opts ReadOptions) (*Labeled, error) {
	opts.Name = name
	return Read(strings.NewReader(strings.ReplaceAll(text, "/", "\n")), opts)
}

func upper(matrix mat.Matrix) (pairs []float64) {
	m := mat.DenseCopyOf(matrix)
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
	{"PHYLIP, lower, from 0", "0 1 2 3", "4/0/1 1.5/2 2 4/3 7 5 6"},
	{"PHYLIP, lower, diagonal", "a b c d", "4/a 0/b 1.5 0/c 2 4 0/d 7 5 6 0"},
	{"PHYLIP, upper", "a b c d", "4/a 1.5 2 7/b 4 5/c 6/d"},
	{"PHYLIP, upper, diagonal", "5 6 7 8", "4/5 0 1.5 2 7/6 0 4 5/7 0 6/8 0"},
	{"PHYLIP, wrapped", "1 2 3 4", "4/1 0 1.5 2/ 7/2 1.5 0 4/ 5/3 2 4 0/ 6/4 7 5 6/ 0"},
	{"PHYLIP, spaces", "Po 1 Po 2 Po 3 Po 4", "4/Po 1/Po 2      1.5/Po 3      2 4/Po 4      7 5 6"},
	{"PHYLIP, numbered words", "a 1 b 2 c 3 d 4", "4/a 1/b 2       1.5/c 3       2 4/d 4       7 5 6"},
	{"PHYLIP, touching", "abcdefghi1 b c abcdefghi4", "4/abcdefghi10 1.5 2 7/b         1.5 0 4 5/c         2 4 0 6/abcdefghi47 5 6 0"},
	{"PHYLIP, lower, touching", "abcdefghi1 abcdefghi2 abcdefghi3 abcdefghi4", "4/abcdefghi1/abcdefghi21.5/abcdefghi32 4/abcdefghi47 5 6"},
	{"PHYLIP, long labels", "population_1 population_2 c d", "Title/4/population_1/population_2 1.5/c 2 4/d 7 5 6"},
	{"count, no labels", "", "4/0/1.5 0/2 4 0/7 5 6 0"},
	{"count, no labels or diagonal", "", "4/1.5/2 4/7 5 6"},
	{"count and header", "1 2 3 4", "4/id,1,2,3,4/1,0,1.5,2,7/2,1.5,0,4,5/3,2,4,0,6/4,7,5,6,0"},
	{"blocks", "a b c d", "Title/  a b c/a 0 1.5 2/b 1.5 0 4/c 2 4 0/d 7 5 6//  d/a 7/b 5/c 6/d 0"},
	{"one block", "Po a Po b c d", "           Po a Po b c d/Po a       0 1.5 2 7/Po b       1.5 0 4 5/c          2 4 0 6/d          7 5 6 0"},
	{"year", "", "2024/0,1.5,2,7/1.5,0,4,5/2,4,0,6/7,5,6,0"},
	{"pairs", "a b c d", "a b 1.5/a c 2/b c 4/d a 7/b d 5/c d 6"},
	{"pairs, header", "a b c d", "Title/from,to,km/a,a,0/a,b,1.5/b,a,1.5/a,c,2/b,c,4/d,a,7/b,d,5/c,d,6/A note"},
	{"pairs, numbers", "1 2 3 4", "1 2 1.5/1 3 2/1 4 7/2 3 4/2 4 5/3 4 6"},
	{"pairs, numbered rows", "a b c d", ",x,y,d/1,a,b,1.5/2,a,c,2/3,b,c,4/4,d,a,7/5,b,d,5/6,c,d,6"},
	{"upper, flush", "", "1.5 2 7/4 5/6"},
	{"upper, flush, diagonal", "a b c d", "a b c d/a 0 1.5 2 7/b 0 4 5/c 0 6/d 0"},
	{"upper, flush, labels", "a b c d", "a 1.5 2 7/b 4 5/c 6/d"},
	{"carriage returns", "", "\ufeff0,1.5,2,7\r1.5,0,4,5\r/2,4,0,6\r7,5,6,0\r"},
	{"bars", "a b c d", "a|0|1.5|2|7/b|1.5|0|4|5/c|2|4|0|6/d|7|5|6|0"},
	{"UTF-16", "", "\xff\xfe" + strings.Join(strings.Split("1.5\n2,4\n7,5,6", ""), "\x00") + "\x00"},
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
			got, err := parse("m", form.text, ReadOptions{})
			testkit.OK(t, err)
			want := []float64{1.5, 2, 7, 4, 5, 6}
			if !slices.Equal(upper(got), want) || !slices.Equal(upper(got.T()), want) {
				t.Errorf("got\n%v", mat.Formatted(got))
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
		opts ReadOptions
		want []float64
	}{
		{"1,234.5/−2\t1,000", ReadOptions{}, []float64{1234.5, -2, 1000}},
		{"1.234/2,5;1 000,5", ReadOptions{}, []float64{1234, 2.5, 1000.5}},
		{"1,234/2,345;3,456", ReadOptions{}, []float64{1.234, 2.345, 3.456}},
		{"1,234/850;3,456", ReadOptions{Decimal: DecimalPoint}, []float64{1234, 850, 3456}},
		{"1,234/850;3,456", ReadOptions{Decimal: DecimalComma}, []float64{1.234, 850, 3.456}},
		{"1.234/850,3.456", ReadOptions{}, []float64{1.234, 850, 3.456}},
		{"1/2,1/3,2,1", ReadOptions{}, []float64{1, 2, 3, 1, 2, 1}},
		{"0/67 0/72 9.5 0/79 8.5 4.5 0", ReadOptions{}, []float64{67, 72, 79, 9.5, 8.5, 4.5}},
		{"4/67/72 9.5/79 8.5 4.5", ReadOptions{}, []float64{67, 72, 79, 9.5, 8.5, 4.5}},
		{"0 1 2 3/1/2 9/9 7 1", ReadOptions{}, []float64{1, 2, 9, 9, 7, 1}},
		{"0,NA,2/NA,0,3/2,3,0", ReadOptions{Missing: true}, []float64{math.NaN(), 2, 3}},
	} {
		got, err := parse("m", c.text, c.opts)
		testkit.OK(t, err)
		if slices.Compare(upper(got), c.want) != 0 {
			t.Errorf("%q gives %v, want %v", c.text, upper(got), c.want)
		}
	}
}

func TestReadRefusals(t *testing.T) {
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
		"a,b,1/a,c,2/b,c,3/a,d,4/b,d,5":              `the pair of "c" and "d" is not listed (set ReadOptions.Missing to true)`,
		"a,b,1/a,c,2/b,c,3/a,b,4":                    "m:4: the pair was given before, as 1",
		"a,b,x/a,c,2/b,c,3/c,a,2":                    `m:1: column 3 is "x"`,
		"a,b,1/a,c,x/b,c,3/c,a,2":                    `m:2: column 3 is "x"`,
		"a,b,1/a,c,2/b,c,3/a,d,1O":                   `m:4: column 3 is "1O"`,
		"a b 900 .1/a c 900 .2/b c 900 .3":           "m:1: the pair has 2 values (set ReadOptions.Column to 3 or 4",
		"5/1,6/2,3,7/1,2,4,8":                        "may be the diagonal of 4 objects or pairs of 5 (set ReadOptions.Layout to lower-diagonal or lower)",
		"b,1.5/c,2,4/d,7,5,6":                        "may be the diagonal of 3 objects or pairs of 4",
		"1/2 3/3 56 35/4 10 47 47/5 8 9 7 6":         "m:1: the first column may be labels or values",
		"412/87 30/305 56 35/96 10 47 47":            "m:1: the first column may be labels or values (set ReadOptions.Labels to rows or none)",
		"412 30 56 10/87 35 47/305 48/96":            "m:1: the row and the first column may each be labels or values",
		"a,1,2/b,3,4/c,5,6/d,7,8/e,9,0":              "a table of variables needs its distances taken first",
		"a,0,5,2/b,5,0,3/c,2,3,0/Total,7,8,5":        `m:4: "Total" is no object`,
		"a,0,1,2,ok/b,1,0,3,ok/c,2,3,0,ok":           `m:1: column 5 holds words, such as "ok"`,
		"9,7,8,3/,1.5,2.5,7.5/,,4.5,5.5/,,,6.5":      "m:1: the row may be labels or values",
		"1 2 3 4/1.5 2 7/4 5/6":                      "m:1: the row may be labels or values (set ReadOptions.Labels to columns or none)",
		"5/a/b 1/c 2 4/d 7 5 6":                      "m:1: the count is 5, but the matrix has 4 objects",
		"3/a/b 1/c 2 4/3/a/b 1/c 2 5":                "m:5: more numbers follow the 3 objects of line 1",
		"3/a/b 0.100000/c -1.000000 0.400000":        "m:4: column 2 has no value",
		"0,1,2/1,0,3/2,\xe9,0":                       "m:3: the text is not UTF-8",
	} {
		t.Run(text, func(t *testing.T) {
			_, err := parse("m", text, ReadOptions{})
			testkit.Fails(t, err, want)
		})
	}
}

func TestMatch(t *testing.T) {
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
		var tables []*Labeled
		for k, text := range c.texts {
			table, err := parse("xyz"[k:k+1], text, ReadOptions{})
			testkit.OK(t, err)
			tables = append(tables, table)
		}
		if tables, err := Match(tables...); c.want != "" {
			testkit.Fails(t, err, c.want)
		} else if err != nil || !mat.Equal(tables[0], tables[1]) {
			t.Errorf("%q: error %v, or the matrices differ", c.texts, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, form := range forms {
		f.Add(form.text, uint8(0), uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, layout, labels uint8) {
		got, err := parse("m", text, ReadOptions{Layout: Layout(layout % 9), Labels: Labeling(labels % 5)})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "mantel: m:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		rows, cols := got.Dims()
		if rows != cols || got.Labels != nil && len(got.Labels) != rows {
			t.Fatalf("got %d×%d values and %d labels", rows, cols, len(got.Labels))
		}
		if slices.ContainsFunc(upper(got), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
			t.Fatalf("got\n%v", mat.Formatted(got))
		}
		_, err = Match(got, got)
		testkit.OK(t, err)
	})
}

func readFile(t *testing.T, name string) *Labeled {
	t.Helper()
	file, err := os.Open("testdata/matrices/" + name)
	testkit.OK(t, err)
	defer file.Close()
	m, err := Read(file, ReadOptions{Name: name})
	testkit.OK(t, err)
	return m
}

func TestFilesOfOtherPrograms(t *testing.T) {
	for _, c := range []struct{ name, same, first, last string }{
		{"dnadist_num_lt.txt", "dnadist_plain_sq.txt", "101", "112"},
		{"dnadist_space_sq.txt", "dnadist_plain_sq.txt", "Pond no A", "Pond no L"},
		{"mash_dist.tab", "mash_tri.txt", "g00.fa", "g11.fa"},
		{"plink_p_rel.rel", "plink_p_relsq.rel", "", ""},
		{"plink_q_rel.rel", "plink_q_relsq.rel", "", ""},
	} {
		got := readFile(t, c.name)
		if n, _ := got.Dims(); n != 12 || !mat.Equal(got, readFile(t, c.same)) {
			t.Errorf("%s has %d objects, or differs from %s", c.name, n, c.same)
		}
		if c.first != "" && (got.Labels[0] != c.first || got.Labels[11] != c.last) {
			t.Errorf("%s has the labels %q", c.name, got.Labels)
		}
	}
	blocks, square := readFile(t, "dnadist_blocks.txt"), readFile(t, "dnadist_long_sq.txt")
	if !mat.Equal(blocks, square) || !slices.Equal(blocks.Labels, square.Labels) || len(blocks.Labels) != 14 {
		t.Errorf("the blocks, with the labels %q, differ from the square", blocks.Labels)
	}
	result := mustTest(t, readFile(t, "plink_p_rel.rel"), readFile(t, "plink_q_rel.rel"), Options{})
	testkit.Near(t, "r of unrelated data", result.R, -0.038, 5e-4)
}

func TestOptionsSettleDoubts(t *testing.T) {
	const both = ",a,b,c/a,-,<0.001,n.s./b,.1,-,**/c,.2,.3,-"
	for _, c := range []struct {
		text string
		opts ReadOptions
		want []float64
	}{
		{"5/1,6/2,3,7", ReadOptions{Layout: LowerDiagonal}, []float64{1, 2, 3}},
		{"5/1,6/2,3,7", ReadOptions{Layout: Lower}, []float64{5, 1, 2, 6, 3, 7}},
		{"0/1 .1/2 .2 .4/3 .3 .5 .6", ReadOptions{}, []float64{.1, .2, .3, .4, .5, .6}},
		{"7/8 1/9 2 4", ReadOptions{Labels: RowLabels}, []float64{1, 2, 4}},
		{"1 2 3 4/1.5 2 7/4 5/6", ReadOptions{Labels: ColumnLabels}, []float64{1.5, 2, 7, 4, 5, 6}},
		{"7,9,8/3,1,2/1,4,6/2,6,5", ReadOptions{Labels: ColumnLabels}, []float64{1, 2, 6}},
		{"9,7,8,3/,1.5,2,7/,,4,5/,,,6", ReadOptions{Labels: ColumnLabels}, []float64{1.5, 2, 7, 4, 5, 6}},
		{"  a b c/a 9 1 2/b 1 8 4/c 2 4 7", ReadOptions{Layout: Blocks}, []float64{1, 2, 4}},
		{both, ReadOptions{Triangle: LowerTriangle}, []float64{.1, .2, .3}},
		{"0,1,2/7,0,3/8,9,0", ReadOptions{Triangle: UpperTriangle}, []float64{1, 2, 3}},
		{"a b 900 .1/a c 900 .2/b c 900 .3", ReadOptions{Column: 4}, []float64{.1, .2, .3}},
		{"1 2 .1/1 3 .2", ReadOptions{Layout: PairList, Missing: true}, []float64{.1, .2, math.NaN()}},
		{"3/a/b 0.100000/c -1.000000 0.400000", ReadOptions{Missing: true}, []float64{.1, math.NaN(), .4}},
		{"3/a/b -0.100000/c -1.000000 0.400000", ReadOptions{}, []float64{-.1, -1, .4}},
	} {
		got, err := parse("m", c.text, c.opts)
		testkit.OK(t, err)
		if slices.Compare(upper(got), c.want) != 0 || slices.Compare(upper(got.T()), c.want) != 0 {
			t.Errorf("%q gives %v, want %v", c.text, upper(got), c.want)
		}
	}
	for want, opts := range map[string]ReadOptions{
		`m:2: column 3 is "<0.001"`:        {},
		"fit the layout square, not lower": {Layout: Lower},
		"found no count":                   {Layout: Phylip},
		"no list of pairs":                 {Column: 3},
		"ReadOptions.Layout is 99":         {Layout: 99},
	} {
		_, err := parse("m", both, opts)
		testkit.Fails(t, err, want)
	}
	_, err := parse("m", "1.5/2,4/7,5,6", ReadOptions{Triangle: UpperTriangle})
	testkit.Fails(t, err, "the upper triangle is empty")
	_, err = Read(nil, ReadOptions{})
	testkit.Fails(t, err, "the reader is nil")
	_, err = Read(io.MultiReader(strings.NewReader("1\n2,3\n"), iotest.ErrReader(io.ErrUnexpectedEOF)), ReadOptions{})
	testkit.Fails(t, err, "unexpected EOF")
}

// Whatever the layout and the labels, a file is read rightly or its doubt is
// named, and then the option settles it.
func TestEveryLayoutIsReadRightlyOrQueried(t *testing.T) {
	property.Check(t, func(rt *rapid.T) {
		random := seeded(rapid.Uint64().Draw(rt, "seed"))
		n, layout, labels := 5+random.IntN(8), Square+Layout(random.IntN(5)), random.IntN(4)
		wholeShare := float64(random.IntN(3)) / 2
		m := symmetric(n, func() float64 {
			if random.Float64() < wholeShare {
				return float64(1 + random.IntN(999))
			}
			return float64(10*random.IntN(999)+1+random.IntN(9)) / 100
		})
		names := make([]string, n)
		for i, code := range random.Perm(900)[:n] {
			names[i] = []string{"", fmt.Sprint("s", i), fmt.Sprint(i), fmt.Sprint(100 + code)}[labels]
		}
		counted, separator := random.IntN(2) == 0, []string{",", "\t", " ", ";"}[random.IntN(4)]
		inHeader := labels > 0 && !counted && random.IntN(2) == 0
		var text strings.Builder
		if counted {
			fmt.Fprintln(&text, n)
		}
		if inHeader {
			fmt.Fprintln(&text, strings.Join(names, separator))
		}
		for i := range n {
			cells := slices.Repeat(names[i:i+1], one(labels > 0 && !inHeader))
			for j, end := layout.span(i, n); j < end; j++ {
				cells = append(cells, fmt.Sprint(m.At(i, j)))
			}
			fmt.Fprintln(&text, strings.Join(cells, separator))
		}
		got, err := Read(strings.NewReader(text.String()), ReadOptions{})
		if doubt, ok := errors.AsType[*ReadError](err); ok && doubt.Option != "" {
			opts := ReadOptions{Layout: layout, Labels: labelsOn(labels > 0 && !inHeader, inHeader)}
			got, err = Read(strings.NewReader(text.String()), opts)
		}
		if err != nil || !mat.Equal(got, m) || (got.Labels != nil) != (labels > 0) {
			rt.Fatalf("error %v, or a wrong matrix, for\n%s", err, &text)
		}
	})
}

// PHYLIP's ten columns would make "s2 241 155" a label here, and leave a level diagonal.
func TestSpacedValuesAreNoPartOfALabel(t *testing.T) {
	got, err := parse("m", "s0 0 450 241 479 861/s1 450 0 155 879 164/s2 241 155 0 839 982/"+
		"s3 479 879 839 0 590/s4 861 164 982 590 0", ReadOptions{})
	testkit.OK(t, err)
	if labels := strings.Join(got.Labels, " "); labels != "s0 s1 s2 s3 s4" {
		t.Errorf("got the labels %q", got.Labels)
	}
}

func TestMatchShared(t *testing.T) {
	five, errFive := parse("five", "a/b 1/c 2 3/d 4 5 6/e 7 8 9 10", ReadOptions{})
	four, errFour := parse("four", "e/a 7/d 10 4/b 8 1 5", ReadOptions{})
	testkit.OK(t, errors.Join(errFive, errFour))
	if _, err := Test(t.Context(), five, four, Options{}); !errors.Is(err, ErrLabels) {
		t.Errorf("got error %v", err)
	}
	matched, err := MatchShared(five, four)
	testkit.OK(t, err)
	if !mat.Equal(matched[0], matched[1]) || !slices.Equal(matched[1].Labels, []string{"a", "b", "d", "e"}) {
		t.Errorf("got the labels %q, or different matrices", matched[1].Labels)
	}
	testkit.Near(t, "r, matched by the test itself", mustTest(t, matched[0], four, Options{}).R, 1, 1e-15)
	_, err = MatchShared(five, four, &Labeled{Matrix: four.Matrix, Name: "bare"})
	testkit.Fails(t, err, "bare has no labels")
	_, err = Match(five, &Labeled{Matrix: four.Matrix, Labels: []string{"a"}})
	testkit.Fails(t, err, "matrices[1] has 4 objects and 1 labels")
	_, err = Match(five, nil)
	testkit.Fails(t, err, "matrices[1] is nil")
}

func TestReorderedMatricesKeepTheirSymmetry(t *testing.T) {
	const n = 40
	x, order := symmetric(n, seeded(1).Float64), seeded(2).Perm(n)
	lopsided := mat.DenseCopyOf(x)
	lopsided.Set(order[n-1], order[0], 9)
	for _, m := range []mat.Matrix{x, mat.DenseCopyOf(x), lopsided} {
		for _, kept := range []int{n, n - 1} {
			view, y := reordered{m, order[:kept], true}, symmetric(kept, seeded(3).Float64)
			got, want := mustTest(t, view, y, Options{}), mustTest(t, mat.DenseCopyOf(view), y, Options{})
			if got.R != want.R || got.Asymmetric != (m == lopsided && kept == n) {
				t.Errorf("%d objects of a %T: got %v, want %v", kept, m, got, want)
			}
		}
	}
}

func parseTable(text string, opts ReadOptions) (*Table, error) {
	opts.Name = "m"
	return ReadTable(strings.NewReader(strings.ReplaceAll(text, "/", "\n")), opts)
}

var tableForms = []struct {
	text, labels, columns string
	given                 Labeling
}{
	{"5,1.5/0,2/9,4", "", "", 0},
	{"u,v/5,1.5/0,2/9,4", "", "u v", 0},
	{"a,5,1.5/b,0,2/c,9,4", "a b c", "", 0},
	{`"","u","v"/"18",5,1.5/"15",0,2/"24",9,4`, "18 15 24", "u v", 0},
	{`"u" "v"/"18" 5 1.5/"15" 0 2/"24" 9 4`, "18 15 24", "u v", 0},
	{",0,1/0,5,1.5/1,0,2/2,9,4", "0 1 2", "0 1", 0},
	{"Site ID,2001,2002/7,5,1.5/3,0,2/5,9,4", "7 3 5", "2001 2002", 0},
	{"# u v/5 1.5/0 2/9 4", "", "u v", 0},
	{"Survey;;;/Year;2024/;pond;u;v/;a;5;1,5//;b;0;2/;c;9;4/Source: none", "a b c", "u v", 0},
	{"pond,u,v/1,5,1.5/2,0,2/3,9,4", "1 2 3", "u v", BothLabels},
	{`"u/x",v/5,1.5/0,2/9,4`, "", "u\nx v", 0},
	{"Survey/5\t1.5/0\t2/9\t4", "", "", 0},
	{"3,4/5,1.5/0,2/9,4", "", "3 4", ColumnLabels},
}

func TestReadTable(t *testing.T) {
	for _, c := range tableForms {
		t.Run(c.text, func(t *testing.T) {
			got, err := parseTable(c.text, ReadOptions{Labels: c.given})
			testkit.OK(t, err)
			if !mat.Equal(got, mat.NewDense(3, 2, []float64{5, 1.5, 0, 2, 9, 4})) ||
				strings.Join(got.Labels, " ") != c.labels || strings.Join(got.Columns, " ") != c.columns {
				t.Errorf("got %q, %q and\n%v", got.Labels, got.Columns, mat.Formatted(got))
			}
		})
	}
	for text, want := range map[string]string{
		"pond,u,v/1,5,1/2,0,2/3,9,4":        "m:2: the first column may be labels or a variable (set ReadOptions.Labels to both or columns)",
		"0,1,2/5,1,7/0,2,7/9,4,1":           "m:1: the row may be a header or values",
		"id,u,v/a,5/b,0,2/c,9,4/d,1,1":      "m:2: column 3 has no value",
		"id,u,v/a,5,1/b,0,2/c,9,4/d,1":      "m:5: column 3 has no value",
		"id,u,v/a,5,1/b,0,2/c,9,4/d,x,y":    `m:5: column 2 is "x"`,
		"id,u,v/a,x,y/b,0,2/c,9,4/d,1,1":    `m:2: column 2 is "x"`,
		"id,u/a,5/b,0/c,9/d,1O":             `m:5: column 2 is "1O"`,
		"id,u,v/a,5,1/b,0,2,7/c,9,4":        "m:3: the row has 4 cells and most have 3",
		"id,u,v/a,5,1/b,0,2/Total,5,3":      `"Total" would count`,
		"id,kind,u/a,wet,1/b,dry,2/c,wet,4": `m:2: column 2 is "wet"`,
		"id,u,v/a,5,1/b,0,2/a,9,4":          `the label "a" is used twice`,
	} {
		t.Run(text, func(t *testing.T) {
			_, err := parseTable(text, ReadOptions{})
			testkit.Fails(t, err, want)
		})
	}
}

func FuzzReadTable(f *testing.F) {
	for _, form := range tableForms {
		f.Add(form.text, uint8(form.given))
	}
	f.Fuzz(func(t *testing.T, text string, labels uint8) {
		got, err := parseTable(text, ReadOptions{Labels: Labeling(labels % 5)})
		if err != nil {
			testkit.Fails(t, err, "mantel: m:")
			return
		}
		rows, cols := got.Dims()
		if got.Labels != nil && len(got.Labels) != rows || got.Columns != nil && len(got.Columns) != cols {
			t.Fatalf("got %d×%d values, %q and %q", rows, cols, got.Labels, got.Columns)
		}
		if slices.ContainsFunc(mat.DenseCopyOf(got).RawMatrix().Data, math.IsNaN) {
			t.Fatalf("got\n%v", mat.Formatted(got))
		}
	})
}

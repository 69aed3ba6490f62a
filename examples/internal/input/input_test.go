package input_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/internal/property"
	"github.com/lexspace/lexspace/internal/testkit"
)

func gzipped(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(s)) // A buffer takes everything.
	_ = w.Close()
	return b.String()
}

func utf16(order unicode.Endianness, bom unicode.BOMPolicy, s string) string {
	encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(s)
	return encoded
}

func TestLinesAsPeopleSaveThem(t *testing.T) {
	const clean = "été 𠀀\n\nlast\n"
	for name, content := range map[string]string{
		"clean.txt":    clean,
		"bom.txt":      "\ufeff" + clean,
		"crlf.txt":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"cr.txt":       strings.ReplaceAll(clean, "\n", "\r"),
		"unended.txt":  strings.TrimSuffix(clean, "\n"),
		"trailing.txt": clean + "\n \t\n\n",
		"little.txt":   utf16(unicode.LittleEndian, unicode.UseBOM, clean),
		"big.txt":      utf16(unicode.BigEndian, unicode.UseBOM, clean),
		"packed.GZ":    gzipped("\ufeff" + clean),
	} {
		if got, err := input.Lines(testkit.File(t, name, content)); err != nil || !slices.Equal(got, []string{"été 𠀀", "", "last"}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestFaultsNameFileAndLine(t *testing.T) {
	packed := gzipped("one\ntwo\nthr")
	for _, c := range []struct{ name, content, want string }{
		{"a.txt", "one\r\ncaf\xe9\n", "a.txt:2: invalid UTF-8"},
		{"a.txt", "\ufeffone\rtwo\r\xc3", "a.txt:3: invalid UTF-8"},
		{"a.txt", utf16(unicode.LittleEndian, unicode.IgnoreBOM, "one\n"), "a.txt:1: a zero byte"},
		{"a.gz", "not packed at all", "a.gz: not a gzip file"},
		{"a.gz", packed[:len(packed)-4], "a.gz:3: unexpected EOF"},
	} {
		path := testkit.File(t, c.name, c.content)
		_, err := input.Lines(path)
		testkit.Fails(t, err, c.want)
		_, err = input.Text(path)
		testkit.Fails(t, err, c.want)
		_, err = streamed(path, path)
		testkit.Fails(t, err, c.want)
	}
	if _, err := input.Text(filepath.Join(t.TempDir(), "absent")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got error %v for a missing file", err)
	}
	if _, err := input.Lines(t.TempDir()); err == nil {
		t.Error("a folder was read as a file")
	}
}

func TestStandardInput(t *testing.T) {
	file, err := os.Open(testkit.File(t, "piped", "one\n\xff"))
	testkit.OK(t, err)
	defer file.Close()
	defer func(old *os.File) { os.Stdin = old }(os.Stdin)
	os.Stdin = file
	_, err = input.Lines("-")
	testkit.Fails(t, err, "standard input:2:")
	_, err = streamed("-", "-")
	testkit.Fails(t, err, "standard input is named twice")
}

func checkLines(t testkit.Fataler, path, content string) {
	want := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content), "\n")
	if want[len(want)-1] == "" {
		want = want[:len(want)-1]
	}
	var got []string
	for line, err := range input.AllLines(path) {
		testkit.OK(t, err)
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %d lines, want %d: %.80q", len(got), len(want), content)
	}
}

func TestLineEndsAcrossBuffers(t *testing.T) {
	for _, size := range []int{4096, 16 << 10, 1 << 20} {
		for n := size - 2; n <= size; n++ {
			for _, end := range []string{"\r\né", "\r\r\n", "\r", "é\n"} {
				content := strings.Repeat("x", n) + end
				checkLines(t, testkit.File(t, "long.txt", content), content)
			}
		}
	}
}

func FuzzLines(f *testing.F) {
	f.Add("a\r\n\rb\n\né")
	f.Add("\xff\xfea\x00\r\x00\x00\xd8")
	path := filepath.Join(f.TempDir(), "fuzz.txt")
	f.Fuzz(func(t *testing.T, content string) {
		testkit.OK(t, os.WriteFile(path, []byte(content), 0o600))
		text, err := input.Text(path)
		if err == nil {
			checkLines(t, path, text)
		} else if _, same := input.Lines(path); same == nil || same.Error() != err.Error() {
			t.Fatalf("Text fails with %v, Lines with %v", err, same)
		}
	})
}

func TestJSONLines(t *testing.T) {
	type item struct{ N int }
	positive := func(v item) error {
		if v.N <= 0 {
			return errors.New("not positive")
		}
		return nil
	}
	got, err := input.JSONLines(testkit.File(t, "a.jsonl", "{\"n\":1}\r\n\n{\"n\":2}"), positive)
	if testkit.OK(t, err); !slices.Equal(got, []item{{1}, {2}}) {
		t.Errorf("got %v", got)
	}
	for content, want := range map[string]string{"{\"n\":1}\n\n{}": "a.jsonl:3: not positive", "\n{": "a.jsonl:2: ", "\n\xff": "a.jsonl:2: invalid UTF-8"} {
		_, err = input.JSONLines(testkit.File(t, "a.jsonl", content), positive)
		testkit.Fails(t, err, want)
	}
}

// streamed collects AlignedSeq by file.
func streamed(paths ...string) ([][]string, error) {
	files := make([][]string, len(paths))
	for row, err := range input.AlignedSeq(paths...) {
		if err != nil {
			return nil, err
		}
		for i, line := range row {
			files[i] = append(files[i], line)
		}
	}
	return files, nil
}

func TestAligned(t *testing.T) {
	a := testkit.File(t, "a.txt", "one\n\nthree\n\n\n\n")
	got, err := input.Aligned(t.Context(), a, testkit.File(t, "b.txt", "\n\n\nquatre"))
	if testkit.OK(t, err); !reflect.DeepEqual(got, [][]string{{"one", "", "three", ""}, {"", "", "", "quatre"}}) {
		t.Errorf("got %q", got)
	}
	_, err = input.Aligned(t.Context(), a, testkit.File(t, "b.txt", "un\ndeux\n"))
	testkit.Fails(t, err, "b.txt has 2 lines but "+a+" has 3")
}

func TestAlignedSeqIsAligned(t *testing.T) {
	dir := t.TempDir()
	property.Check(t, func(r *rapid.T) {
		paths := make([]string, rapid.IntRange(1, 3).Draw(r, "files"))
		for i := range paths {
			lines := rapid.SliceOfN(rapid.SampledFrom([]string{"\n", "\n", "a\n", "b\n"}), 2, 5).Draw(r, "lines")
			paths[i] = filepath.Join(dir, strconv.Itoa(i))
			testkit.OK(r, os.WriteFile(paths[i], []byte(strings.Join(lines, "")), 0o600))
		}
		want, wantErr := input.Aligned(t.Context(), paths...)
		got, err := streamed(paths...)
		if (err == nil) != (wantErr == nil) || !slices.EqualFunc(got, want, slices.Equal) ||
			err != nil && len(paths) == 2 && err.Error() != wantErr.Error() {
			r.Fatalf("got %q, %v, want %q, %v", got, err, want, wantErr)
		}
	})
}

func TestCorpus(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) {
		testkit.OK(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	write("ids.txt", "1\n2\n3\n")
	_, _, err := input.Corpus(t.Context(), dir)
	testkit.Fails(t, err, "no file named for a language")

	write("French.txt.gz", gzipped("un\n"))
	write("en.txt", "one\n")
	write("zh.txt", "一\n")
	languages, texts, err := input.Corpus(t.Context(), dir)
	if testkit.OK(t, err); !slices.Equal(languages, []string{"en", "fr", "zh"}) || !slices.Equal(texts["fr"], []string{"un"}) {
		t.Errorf("got %q and %q", languages, texts)
	}
	languages, _, err = input.Corpus(t.Context(), dir, "FR", "english")
	if testkit.OK(t, err); !slices.Equal(languages, []string{"fr", "en"}) {
		t.Errorf("got %q", languages)
	}

	write("fr.txt", "un\n")
	for want, asked := range map[string][]string{"has no de.txt": {"de"}, "en is named twice": {"en", "en-GB"}, "are both in fr": {"fr"}} {
		_, _, err = input.Corpus(t.Context(), dir, asked...)
		testkit.Fails(t, err, want)
	}
}

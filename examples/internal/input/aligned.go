package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/vsm"
)

// Aligned returns the lines of files that match line by line. An empty line
// keeps its place; only those after the last text of every file are dropped.
func Aligned(ctx context.Context, paths ...string) ([][]string, error) {
	if err := checkStandardInput(paths); err != nil {
		return nil, err
	}
	files := make([][]string, len(paths))
	err := cli.Each(ctx, len(paths), func(i int) (err error) {
		files[i], err = collect(AllLines(paths[i]))
		return err
	})
	if err != nil {
		return nil, err
	}
	n, longest := 0, 0
	for i, lines := range files {
		if m := withoutTrailingBlanks(lines); m > n {
			n, longest = m, i
		}
	}
	for i, lines := range files {
		if len(lines) < n {
			return nil, misaligned(paths[i], len(lines), paths[longest], n)
		}
		files[i] = lines[:n]
	}
	return files, nil
}

func checkStandardInput(paths []string) error {
	if i := slices.Index(paths, "-"); i >= 0 && slices.Contains(paths[i+1:], "-") {
		return errors.New("standard input is named twice")
	}
	return nil
}

func misaligned(shorter string, lines int, longer string, n int) error {
	return fmt.Errorf("%s has %d lines but %s has %d", Name(shorter), lines, Name(longer), n)
}

// AlignedSeq is [Aligned] as a stream. It yields a line of each file in one
// reused slice, or ends with an error. Lines that are blank in every file come
// empty.
func AlignedSeq(paths ...string) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		if err := checkStandardInput(paths); err != nil {
			yield(nil, err)
			return
		}
		files := make([]*lineReader, len(paths))
		for i, path := range paths {
			r, done, err := Open(path)
			if err != nil {
				yield(nil, err)
				return
			}
			defer done()
			files[i] = newLineReader(path, r)
		}
		if err := eachRow(files, func(row []string) bool { return yield(row, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

func eachRow(files []*lineReader, yield func([]string) bool) error {
	row := make([]string, len(files))
	given := 0
	var shorter, longer *lineReader // a file that has ended, and the last with text
	for n := 0; ; {
		ended, before := 0, n
		for _, f := range files {
			switch {
			case f.next():
				if !blank(f.line) && f.count > n {
					n, longer = f.count, f
				}
			case f.err != nil:
				return f.err
			default:
				ended, shorter = ended+1, cmp.Or(shorter, f)
			}
		}
		switch {
		case ended == len(files) && given < n:
			return misaligned(shorter.path, shorter.count, longer.path, n)
		case ended == len(files):
			return nil
		case shorter != nil || n == before:
			continue // Only count, or hold back a row that may be trailing.
		}
		for ; given < n; given++ {
			if clear(row); given == n-1 {
				for i, f := range files {
					row[i] = f.line
				}
			}
			if !yield(row) {
				return nil
			}
		}
	}
}

func withoutTrailingBlanks(lines []string) int {
	n := len(lines)
	for n > 0 && blank(lines[n-1]) {
		n--
	}
	return n
}

// Corpus reads a folder of <language>.txt[.gz] files, aligned by line. It
// returns the languages asked for, or else all that it finds in alphabetical
// order, each by its code, and their texts. Where files differ only in script or
// region, the tag that asks for one of them is its code.
func Corpus(ctx context.Context, dir string, languages ...string) ([]string, map[string][]string, error) {
	found, err := corpusFiles(dir)
	if err != nil {
		return nil, nil, err
	}
	if len(languages) == 0 {
		// Other lists lie beside the texts, such as ids.txt or readme.txt.
		isOther := func(name string) bool { return !languageTag().MatchString(name) }
		languages = slices.DeleteFunc(slices.Sorted(maps.Keys(found)), isOther)
	}
	if len(languages) == 0 {
		return nil, nil, fmt.Errorf("%s has no file named for a language, such as en.txt", dir)
	}
	codes, paths := make([]string, len(languages)), make([]string, len(languages))
	for i, name := range languages {
		codes[i] = Code(name)
		files := found[codes[i]]
		// Several files may be in one language, as zh-Hans.txt and zh-Hant.txt are.
		named := slices.DeleteFunc(slices.Clone(files), func(path string) bool { return !isNamed(path, name) })
		if len(files) > 1 && len(named) == 1 && strings.ContainsAny(name, "-_") {
			codes[i], files = name, named
		}
		switch {
		case slices.Contains(codes[:i], codes[i]):
			return nil, nil, fmt.Errorf("language %s is named twice", codes[i])
		case len(files) == 0:
			return nil, nil, fmt.Errorf("%s has no %s.txt or %[2]s.txt.gz", dir, codes[i])
		case len(files) > 1:
			return nil, nil, fmt.Errorf("%s and %s are both in %s", files[0], files[1], codes[i])
		default:
			paths[i] = files[0]
		}
	}
	lines, err := Aligned(ctx, paths...)
	if err != nil {
		return nil, nil, err
	}
	texts := make(map[string][]string, len(codes))
	for i, c := range codes {
		texts[c] = lines[i]
	}
	return codes, texts, nil
}

// isNamed reports whether a file of a corpus is named for that very tag.
func isNamed(path, tag string) bool {
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	return strings.EqualFold(strings.ReplaceAll(stem, "_", "-"), strings.ReplaceAll(tag, "_", "-"))
}

func languageTag() *regexp.Regexp { return regexp.MustCompile(`^[a-z]{2}([-_][a-z0-9]+)*$`) }

// Code returns the code of a known language, and any other name in lower case.
func Code(name string) string {
	if code, _ := vsm.LanguageCode(name); code != "" {
		return code
	}
	return strings.ToLower(strings.TrimSpace(name))
}

func corpusFiles(dir string) (map[string][]string, error) {
	entries, err := os.ReadDir(dir)
	found := map[string][]string{}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(strings.TrimSuffix(strings.ToLower(entry.Name()), ".gz"), ".txt"); ok {
			found[Code(name)] = append(found[Code(name)], filepath.Join(dir, entry.Name()))
		}
	}
	return found, err
}

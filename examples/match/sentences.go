package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/translate"
)

// sampleGap is the passage that the sample's translation lacks.
const sampleGap = 3

func (j job) sentenceOptions(ctx context.Context) (translate.SentenceOptions, error) {
	space, err := j.reference(ctx)
	return translate.SentenceOptions{
		Space: space, SourceLanguage: j.from, TargetLanguage: j.to, Progress: cli.Progress("aligning"),
	}, err
}

func (j job) alignSentences(ctx context.Context, out io.Writer) error {
	texts, err := j.lines([2]string{"sentences", "sentences"})
	if err != nil {
		return err
	}
	if len(j.files) == 0 {
		texts[1] = slices.Delete(texts[1], sampleGap, sampleGap+1)
	}
	opts, err := j.sentenceOptions(ctx)
	if err != nil {
		return err
	}
	beads, err := translate.AlignSentences(ctx, texts[0], texts[1], opts)
	if err != nil {
		return err
	}
	return printBeads(j, out, beads, func(b translate.Bead) ([2][]string, float64) {
		var sides [2][]string
		for k, indexes := range [2][]int{b.Source, b.Target} {
			for _, i := range indexes {
				sides[k] = append(sides[k], texts[k][i])
			}
		}
		return sides, b.Confidence
	})
}

func (j job) alignText(ctx context.Context, out io.Writer, fromGiven, toGiven bool) error {
	texts, err := j.wholeTexts()
	if err != nil {
		return err
	}
	opts, err := j.sentenceOptions(ctx)
	if err != nil {
		return err
	}
	if opts.Space == nil && !fromGiven {
		opts.SourceLanguage = ""
	}
	if opts.Space == nil && !toGiven {
		opts.TargetLanguage = ""
	}
	beads, err := translate.AlignText(ctx, texts[0], texts[1], opts)
	if err != nil {
		return err
	}
	return printBeads(j, out, beads, func(b translate.TextBead) ([2][]string, float64) {
		var sides [2][]string
		for k, sentences := range [2][]translate.Sentence{b.Source, b.Target} {
			for _, s := range sentences {
				sides[k] = append(sides[k], s.Text)
			}
		}
		return sides, b.Confidence
	})
}

// wholeTexts returns the contents of both files, or the sample.
func (j job) wholeTexts() (texts [2]string, err error) {
	if len(j.files) == 0 {
		passages, err := j.sample()
		if err != nil {
			return texts, err
		}
		passages[1] = slices.Delete(passages[1], sampleGap, sampleGap+1)
		return [2]string{strings.Join(passages[0], "\n\n"), strings.Join(passages[1], "\n\n")}, nil
	}
	for k, path := range j.files {
		if texts[k], err = input.Text(path); err != nil {
			return texts, err
		}
		if strings.TrimSpace(texts[k]) == "" {
			return texts, fmt.Errorf("%s has no sentences", input.Name(path))
		}
	}
	return texts, nil
}

// printBeads prints either kind of bead, given the sentences and confidence of each.
func printBeads[B any](j job, out io.Writer, beads []B, content func(B) ([2][]string, float64)) error {
	switch {
	case j.json:
		for _, b := range beads {
			if err := cli.JSON(out, b); err != nil {
				return err
			}
		}
		return nil
	case j.writesPairs():
		w := j.newPairWriter(out)
		for _, b := range beads {
			sides, confidence := content(b)
			w.write(join(sides[0]), join(sides[1]), confidence)
		}
		w.finish()
		return nil
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "index\tsource\tconfidence\tindex\ttarget")
	var next [2]int
	for _, b := range beads {
		sides, confidence := content(b)
		var cells [2]string
		for k, sentences := range sides {
			cells[k] = indexRange(next[k], len(sentences)) + "\t" + cli.Excerpt(join(sentences), width)
			next[k] += len(sentences)
		}
		fmt.Fprintf(table, "%s\t%.2f\t%s\n", cells[0], confidence, cells[1])
	}
	return table.Flush()
}

func indexRange(first, n int) string {
	switch n {
	case 0:
		return "-"
	case 1:
		return strconv.Itoa(first)
	}
	return fmt.Sprintf("%d-%d", first, first+n-1)
}

// join puts a space between sentences, unless they are Chinese or Japanese.
func join(sentences []string) string {
	var text strings.Builder
	for _, s := range sentences {
		s = strings.TrimSpace(s)
		last, _ := utf8.DecodeLastRuneInString(text.String())
		if s != "" && text.Len() > 0 && !isUnspaced(last) {
			text.WriteByte(' ')
		}
		text.WriteString(s)
	}
	return text.String()
}

func isUnspaced(r rune) bool {
	const stops = "。！？；：」』）"
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune(stops, r)
}

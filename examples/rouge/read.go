package main

import (
	"fmt"
	"iter"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/rouge"
)

// item is a pair as a file gives it.
type item struct {
	rouge.Pair
	label
}

// label is what passes through from an item to its scores.
type label struct {
	id, group value
}

var sample = [][]string{
	{"The council approved a new ferry on Monday.", "On Monday the town council approved plans for a new ferry."},
	{"Heavy rain closed two roads.", "Two roads were closed by heavy rain.", "Floods closed two roads."},
	{"Le musée rouvre en mai après des travaux.", "Après deux ans de travaux, le musée rouvre en mai."},
	{"Поезда снова ходят по расписанию.", "С утра поезда ходят по расписанию."},
}

// items yields the pairs in the files, or ends with an error.
func (s *settings) items(files []string) iter.Seq2[item, error] {
	switch {
	case s.jsonl:
		return s.fields.jsonItems(files[0])
	case s.csv:
		return s.fields.csvItems(files[0])
	case len(files) > 0:
		return lineItems(files)
	}
	return func(yield func(item, error) bool) {
		for _, texts := range sample {
			if !yield(itemOf(append([]string(nil), texts...)), nil) {
				return
			}
		}
	}
}

func itemOf(texts []string) item {
	return item{Pair: rouge.Pair{Candidate: texts[0], References: texts[1:]}}
}

func lineItems(files []string) iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		for lines, err := range input.AlignedSeq(files...) {
			if err != nil {
				yield(item{}, err)
			} else if !yield(itemOf(lines), nil) {
				return
			}
		}
	}
}

// survey is what has been seen of the texts of a corpus.
type survey struct {
	separator string

	pairs               int
	separated, hasBreak bool
}

// prepare turns the separators of a pair into line feeds.
func (v *survey) prepare(pair *rouge.Pair) {
	v.pairs++
	v.prepareText(&pair.Candidate)
	for i := range pair.References {
		v.prepareText(&pair.References[i])
	}
}

func (v *survey) prepareText(text *string) {
	if v.separator != "" && strings.Contains(*text, v.separator) {
		*text, v.separated = strings.ReplaceAll(*text, v.separator, "\n"), true
	}
	v.hasBreak = v.hasBreak || strings.IndexByte(*text, '\n') >= 0 && strings.Contains(strings.TrimSpace(*text), "\n")
}

// check is for when all the files have been read.
func (v *survey) check(files []string) error {
	switch {
	case v.pairs == 0:
		return fmt.Errorf("%s has no text", input.Name(files[0]))
	case v.separator != "" && !v.separated:
		return fmt.Errorf("-separator is %q, which no text has", v.separator)
	}
	return nil
}

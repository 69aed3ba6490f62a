package main

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/rouge"
)

var sample = []rouge.Pair{
	{Candidate: "The council approved a new ferry on Monday.", References: []string{"On Monday the town council approved plans for a new ferry."}},
	{Candidate: "Heavy rain closed two roads.", References: []string{"Two roads were closed by heavy rain.", "Floods closed two roads."}},
	{Candidate: "Le musée rouvre en mai après des travaux.", References: []string{"Après deux ans de travaux, le musée rouvre en mai."}},
	{Candidate: "Поезда снова ходят по расписанию.", References: []string{"С утра поезда ходят по расписанию."}},
}

// pairs yields the pairs in the files. If it has to stop, it sets *failed.
func (s *settings) pairs(files []string, failed *error) iter.Seq[rouge.Pair] {
	if len(files) == 0 {
		return slices.Values(sample)
	}
	read := linePairs
	if s.jsonl {
		read = jsonPairs
	}
	return func(yield func(rouge.Pair) bool) {
		*failed = fmt.Errorf("%s has no text", input.Name(files[0]))
		for pair, err := range read(files) {
			if *failed = err; err != nil {
				return
			}
			if s.separator != "" {
				pair.Candidate = strings.ReplaceAll(pair.Candidate, s.separator, "\n")
				for i, reference := range pair.References {
					pair.References[i] = strings.ReplaceAll(reference, s.separator, "\n")
				}
			}
			if !yield(pair) {
				return
			}
		}
	}
}

func linePairs(files []string) iter.Seq2[rouge.Pair, error] {
	return func(yield func(rouge.Pair, error) bool) {
		for lines, err := range input.AlignedSeq(files...) {
			if err != nil {
				yield(rouge.Pair{}, err)
			} else if !yield(rouge.Pair{Candidate: lines[0], References: lines[1:]}, nil) {
				return
			}
		}
	}
}

// record is a rouge.Pair that can tell an empty text from a missing one.
type record struct {
	Candidate  *string
	References []*string
}

func (r record) check() error {
	switch {
	case r.Candidate == nil:
		return errors.New(`no "candidate"`)
	case len(r.References) == 0:
		return errors.New(`no "references"`)
	case slices.Contains(r.References, nil):
		return errors.New(`a null in "references"`)
	}
	return nil
}

func jsonPairs(files []string) iter.Seq2[rouge.Pair, error] {
	return func(yield func(rouge.Pair, error) bool) {
		for r, err := range input.JSONSeq(files[0], record.check) {
			if err != nil {
				yield(rouge.Pair{}, err)
				return
			}
			pair := rouge.Pair{Candidate: *r.Candidate}
			for _, reference := range r.References {
				pair.References = append(pair.References, *reference)
			}
			if !yield(pair, nil) {
				return
			}
		}
	}
}

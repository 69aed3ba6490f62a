package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/lexspace/lexspace/examples/internal/input"
	"github.com/lexspace/lexspace/examples/internal/sample"
)

// corpus holds aligned texts by language.
type corpus map[string][]string

func (c corpus) languages() []string { return slices.Sorted(maps.Keys(c)) }

func read(ctx context.Context, folders, languages []string) (corpus, error) {
	if len(folders) > 1 {
		return nil, errors.New("want one folder (see -h)")
	}
	if len(folders) == 1 {
		_, texts, err := input.Corpus(ctx, folders[0], languages...)
		return texts, err
	}
	known, all := sample.Passages()
	if len(languages) == 0 {
		return all, nil
	}
	texts := corpus{}
	for _, name := range languages {
		code := input.Code(name)
		if texts[code] = all[code]; all[code] == nil {
			return nil, fmt.Errorf("the sample has no %q: its languages are %v", name, known)
		}
	}
	return texts, nil
}

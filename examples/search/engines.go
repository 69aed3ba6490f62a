package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/vsm"
)

// engine answers queries, from several goroutines at once.
type engine interface {
	search(ctx context.Context, query string, k int) ([]vsm.Match, error)
	// explain returns the terms that add most to a match, greatest first.
	explain(ctx context.Context, query string, m vsm.Match) ([]vsm.Term, error)
}

// collection is the engine for BM25.
type collection struct{ *vsm.Collection }

// id pads an index, so that ties, which go by ID, go to the earlier line.
func id(index int) string { return fmt.Sprintf("%010d", index) }

func newCollection(ctx context.Context, opts vsm.Options, docs *corpus) (engine, error) {
	const batchDocuments, batchBytes = 1 << 16, 64 << 20
	c, err := vsm.NewCollection(opts)
	if err != nil {
		return nil, err
	}
	var batch []vsm.Document
	n, size := 0, 0
	for line := range docs.lines {
		batch = append(batch, vsm.Document{ID: id(n), Text: line})
		n, size = n+1, size+len(line)
		if len(batch) == batchDocuments || size >= batchBytes || ctx.Err() != nil {
			if err := c.Put(ctx, batch...); err != nil {
				return nil, err
			}
			batch, size = batch[:0], 0
		}
	}
	if n == 0 {
		return nil, errors.New("no documents to search")
	}
	return collection{c}, c.Put(ctx, batch...)
}

func (c collection) search(ctx context.Context, query string, k int) ([]vsm.Match, error) {
	hits, err := c.Search(ctx, vsm.Query{Text: query}, k)
	matches := make([]vsm.Match, len(hits))
	for i := 0; i < len(hits) && err == nil; i++ {
		matches[i].Score = hits[i].Score
		matches[i].Index, err = strconv.Atoi(hits[i].ID)
	}
	return matches, err
}

func (c collection) explain(ctx context.Context, query string, m vsm.Match) ([]vsm.Term, error) {
	return c.Explain(ctx, vsm.Query{Text: query}, id(m.Index))
}

// index is the engine for the other weightings, and for expanded documents.
type index struct {
	*vsm.Index
	model *vsm.Model
}

func newIndex(ctx context.Context, opts vsm.Options, docs *corpus) (engine, error) {
	return fit(ctx, opts, docs)
}

func fit(ctx context.Context, opts vsm.Options, docs *corpus) (index, error) {
	counts, err := vsm.NewCounts(opts)
	if err != nil {
		return index{}, err
	}
	if err := counts.AddSeq(ctx, docs.lines); err != nil {
		return index{}, err
	}
	model, rows, err := counts.Fit(ctx)
	return index{vsm.NewIndex(rows), model}, err
}

func newExpandedIndex(ctx context.Context, opts vsm.Options, docs *corpus) (engine, error) {
	texts := slices.Collect(docs.lines)
	model, _, err := vsm.Fit(ctx, texts, opts)
	if err != nil {
		return nil, err
	}
	expanded, err := dsir.Expand(ctx, model, texts, dsir.ExpandOptions{})
	return index{vsm.NewIndex(expanded), model}, err
}

func (x index) search(ctx context.Context, query string, k int) ([]vsm.Match, error) {
	row, err := x.model.Transform(ctx, []string{query})
	if err != nil {
		return nil, err
	}
	matches, err := x.Search(ctx, row, k)
	if err != nil {
		return nil, err
	}
	return matches[0], nil
}

func (x index) explain(ctx context.Context, query string, m vsm.Match) ([]vsm.Term, error) {
	row, err := x.model.Transform(ctx, []string{query})
	if err != nil {
		return nil, err
	}
	return x.Explain(row, 0, m.Index, termsShown)
}

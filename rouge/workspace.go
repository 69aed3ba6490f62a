package rouge

import (
	"context"

	"github.com/lexspace/lexspace/internal/analysis"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/ngram"
	"github.com/lexspace/lexspace/internal/sentence"
)

// workspace is the memory that one goroutine scores in. Words are terms here:
// numbers in its dictionary, or for a short pair on its slate. After a panic in a
// caller's tokenizer it is not used again.
type workspace struct {
	*Scorer
	dictionary *analysis.Dictionary
	slate      *analysis.Slate // nil if the options rule it out
	onSlate    bool            // the texts at hand are numbered there
	tables     sentence.Tables

	candidate  document
	references []document
	prepared   *References // what references holds, if it came from there
	overlaps   []overlap   // with each reference

	// Indexed by term, and all zero between uses.
	masks, tally []uint64

	// Buffers that grow with the length of a text.
	flags          []uint8
	columns, marks []uint64
	resume         []int
	counter        ngram.Counter
	groups         [2]groups
	row, rows      []cell
	weights        runWeights

	ctx       context.Context // nil if the work can be neither cancelled nor refused
	steps     int             // since the last poll
	textBytes float64         // what the documents of this pair take
	reserved  float64         // the bytes that need no further charge to ctx
	err       error
}

func (s *Scorer) workspace() *workspace {
	if w, ok := s.workspaces.Get().(*workspace); ok {
		return w
	}
	w := &workspace{Scorer: s, dictionary: s.analyzer.NewDictionary()}
	if s.opts.Tokenizer == nil {
		w.slate = s.analyzer.NewSlate()
	}
	return w
}

// release gives the workspace back for reuse, unless an unusually long text has
// left it large.
func (w *workspace) release() {
	const maxTokens = 1 << 18 // With their buffers, about 10 MB.
	references := w.references[:cap(w.references)]
	held := cap(w.candidate.tokens) + cap(w.candidate.uncut.tokens) + len(references)
	for i := range references {
		held += cap(references[i].tokens) + cap(references[i].uncut.tokens)
	}
	if held > maxTokens || w.err != nil {
		return
	}
	w.trim()
	w.dictionary.Scanner.Reset("")
	w.ctx, w.onSlate = nil, false
	w.workspaces.Put(w)
}

// trim bounds the dictionary. Call it between pairs.
func (w *workspace) trim() {
	terms := w.dictionary.Terms.Len()
	w.dictionary.Trim()
	if w.dictionary.Terms.Len() < terms {
		w.prepared, w.masks, w.tally = nil, nil, nil
	}
}

// sizeTables gives the tables an entry for every term.
func (w *workspace) sizeTables() {
	terms := w.dictionary.Terms.Len()
	if w.onSlate {
		terms = w.slate.Terms()
	}
	if terms > len(w.masks) {
		w.masks, w.tally = memory.Zeros[uint64](2*terms), memory.Zeros[uint64](2*terms)
	}
}

// finish scores the texts that were read, and releases the workspace.
func (w *workspace) finish() Scores {
	scores := w.score(make([]Score, len(w.opts.Metrics)))
	w.release()
	return scores
}

// interrupted notes that some steps of work were done, and reports whether to
// give up. The result of work that was given up means nothing.
func (w *workspace) interrupted(steps int) bool {
	const stepsPerPoll = 1 << 20 // some milliseconds
	w.steps += steps
	return w.steps >= stepsPerPoll && !w.reserve(0) || w.err != nil
}

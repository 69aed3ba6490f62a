package translate

import (
	"cmp"
	"context"
	"slices"

	"github.com/lexspace/lexspace/internal/bead"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// SentenceOptions configure [AlignSentences], [AlignBitexts] and [AlignText]. The
// zero value learns from the documents themselves, and suits any two languages.
type SentenceOptions struct {
	// Space, if not nil, adds its lexicon to what is learnt, which helps most on
	// short documents. One of the [Paper] method or of format version 1 has none,
	// and is an error.
	Space *Space `json:"-"`
	// SourceLanguage and TargetLanguage name two languages of Space. Without a
	// Space they are not needed, but tell AlignText which abbreviations to expect.
	SourceLanguage, TargetLanguage string
	// Workers limits the goroutines. Zero means the limit of the space, or else
	// GOMAXPROCS.
	Workers int
	// Progress, if not nil, is told how many passes over the text are done.
	Progress func(done, total int) `json:"-"`
}

// Bead is some consecutive sentences and those that translate them, or a sentence
// that has no counterpart.
type Bead struct {
	// Source and Target list the sentences by their indexes. One may be empty, and
	// neither is nil.
	Source []int `json:"source"`
	Target []int `json:"target"`
	// Confidence estimates the probability that the two documents are translations
	// and that this is exactly one of their beads.
	Confidence float64 `json:"confidence"`
}

// Bitext is the sentences of a document and those of its translation.
type Bitext struct{ Source, Target []string }

// AlignSentences lines up the sentences of a document with those of its
// translation. The beads are in order on both sides, and every sentence is in
// exactly one. A bead joins up to five sentences with one, or six in all.
//
// It needs no dictionary. It starts from lengths, names and numbers, learns which
// words translate which from the beads that those give, and aligns again. A passage
// that one side lacks, however long, gets a bead for each sentence. So does one that
// was moved. If the documents are unrelated, no bead has much confidence.
//
// Blank sentences do not change the others' beads. Each has a bead of its own,
// unless it lies inside another. If a side is empty, all beads are single
// sentences. It is an error if a sentence is not valid UTF-8.
//
// Time and memory are linear in the text: about 3 kB for each sentence of either side.
func AlignSentences(ctx context.Context, source, target []string, opts SentenceOptions) (beads []Bead, err error) {
	defer fault.Prefix("translate", &err)
	bitext := Bitext{source, target}
	if err := bitext.check(ctx); err != nil {
		return nil, err
	}
	all, err := alignBitexts(ctx, []Bitext{bitext}, opts)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// AlignBitexts is [AlignSentences] for several documents in the same two languages.
// It returns the beads of each. What is learnt from one serves all, so short
// documents fare much better together than one by one.
func AlignBitexts(ctx context.Context, bitexts []Bitext, opts SentenceOptions) (beads [][]Bead, err error) {
	defer fault.Prefix("translate", &err)
	for k, bitext := range bitexts {
		if err := bitext.check(ctx); err != nil {
			return nil, fault.At(err, "bitext %d", k)
		}
	}
	return alignBitexts(ctx, bitexts, opts)
}

func (b Bitext) check(ctx context.Context) error {
	return cmp.Or(checkEncoding(ctx, "source", b.Source), checkEncoding(ctx, "target", b.Target))
}

func alignBitexts(ctx context.Context, bitexts []Bitext, opts SentenceOptions) ([][]Bead, error) {
	const sentenceBytes = 160 // in the lists and in the result
	if err := fault.NotNegative("SentenceOptions.Workers", opts.Workers); err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(opts.Space.limit(ctx, opts.Workers))
	defer budget.Close()
	prior, err := opts.Space.lexiconNamed(ctx, "SentenceOptions", opts.SourceLanguage, opts.TargetLanguage)
	if err != nil {
		return nil, err
	}
	n := len(bitexts)
	for _, b := range bitexts {
		n += len(b.Source) + len(b.Target)
	}
	if err := memory.Charge(ctx, sentenceBytes*float64(n), "the beads of %d sentences", n); err != nil {
		return nil, err
	}
	var sources, targets sentenceList
	documents := make([]bead.Document, len(bitexts))
	for k, b := range bitexts {
		documents[k] = bead.Document{Source: sources.add(b.Source), Target: targets.add(b.Target)}
	}
	progress := parallel.NewProgress(opts.Progress, bead.Rounds)
	found, err := bead.Align(ctx, sources.texts, targets.texts, documents, prior, progress)
	if err != nil {
		return nil, err
	}
	beads := make([][]Bead, len(bitexts))
	for k, b := range bitexts {
		beads[k] = withBlanks(found[k], sources, targets, b)
	}
	return beads, nil
}

// sentenceList holds one side's sentences of all the documents, blanks apart.
type sentenceList struct {
	texts   []string
	indexes []int // of each in its document
}

func (l *sentenceList) add(document []string) bead.Span {
	start := len(l.texts)
	for i, sentence := range document {
		if !isBlank(sentence) {
			l.texts, l.indexes = append(l.texts, sentence), append(l.indexes, i)
		}
	}
	return bead.Span{Start: start, End: len(l.texts)}
}

// inDocument returns where some of the sentences are in their document. If they
// are none, it returns the empty span at next.
func (l sentenceList) inDocument(s bead.Span, next int) bead.Span {
	if s.Len() == 0 {
		return bead.Span{Start: next, End: next}
	}
	return bead.Span{Start: l.indexes[s.Start], End: l.indexes[s.End-1] + 1}
}

// withBlanks returns the beads of a bitext, given those of its sentences that are
// not blank. A blank is as sure as the surest of those.
func withBlanks(found []bead.Bead, sources, targets sentenceList, bitext Bitext) []Bead {
	blank := 1.0
	if len(found) > 0 {
		byConfidence := func(a, b bead.Bead) int { return cmp.Compare(a.Confidence, b.Confidence) }
		blank = slices.MaxFunc(found, byConfidence).Confidence
	}
	x, y := upTo(len(bitext.Source)), upTo(len(bitext.Target))
	beads := make([]Bead, 0, len(found))
	var i, j int
	take := func(sources, targets int, confidence float64) {
		beads = append(beads, Bead{slices.Clip(x[i : i+sources]), slices.Clip(y[j : j+targets]), confidence})
		i, j = i+sources, j+targets
	}
	takeBlanks := func(sourceEnd, targetEnd int) {
		for i < sourceEnd {
			take(1, 0, blank)
		}
		for j < targetEnd {
			take(0, 1, blank)
		}
	}
	for _, b := range found {
		source, target := sources.inDocument(b.Source, i), targets.inDocument(b.Target, j)
		takeBlanks(source.Start, target.Start)
		take(source.Len(), target.Len(), b.Confidence)
	}
	takeBlanks(len(x), len(y))
	return beads
}

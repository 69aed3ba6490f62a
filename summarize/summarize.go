package summarize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/parallel"
)

// Text summarises a text, which may be in any [Format]. Only one with nothing
// to read gives an empty summary. Invalid UTF-8 is an error, and so is a PDF file.
//
// Memory is linear in the text, and so is time apart from sorting the
// sentences. A text is summarised on one goroutine.
func Text(ctx context.Context, text string, opts Options) (Summary, error) {
	return Together(ctx, []string{text}, opts)
}

// Together makes one summary of several texts in one language, such as reports
// of the same event. [Sentence.Source] says which text a sentence is from. If
// no language is given, that of the longest text is taken.
func Together(ctx context.Context, texts []string, opts Options) (summary Summary, err error) {
	defer fault.Prefix(packageName, &err)
	reading, err := opts.check()
	if err != nil {
		return Summary{}, err
	}
	return summarizeTexts(ctx, texts, reading, &opts)
}

func summarizeTexts(ctx context.Context, texts []string, reading reading, opts *Options) (Summary, error) {
	w := newWorkspace(ctx)
	defer w.release()
	d := &w.document
	if _, isAdaptive := opts.Scorer.(Adaptive); isAdaptive || builtIn(opts.Scorer) == nil {
		d = new(Document) // The caller's scorer may keep it.
	}
	d.reading = reading
	if err := w.splitTexts(d, texts); err != nil {
		return Summary{}, err
	}
	// These two methods need terms only to tell repeats, which are rare.
	if (opts.Scorer == Scorer(Lead) || opts.Scorer == Scorer(Random)) && opts.Query == "" {
		hasty := *opts
		hasty.KeepRepeats = true
		if summary, err := w.summarize(d, &hasty); err != nil || opts.KeepRepeats || !w.hasRepeats(d, summary) {
			return summary, err
		}
	}
	if err := w.analyze(d); err != nil {
		return Summary{}, err
	}
	return w.summarize(d, opts)
}

// hasRepeats analyses only the sentences that a summary takes from d.
func (w *workspace) hasRepeats(d *Document, summary Summary) bool {
	chosen := &Document{reading: d.reading}
	for _, c := range summary.Sentences {
		chosen.add(d.sentences[c.Index], new(placement))
	}
	if w.analyze(chosen) != nil {
		return true
	}
	for i, l := range chosen.placements {
		if int(l.original) != i {
			return true
		}
	}
	return false
}

// Summarize is [Text] for a prepared document. Options.Language must be empty
// or that of the document. The other options for reading a text are not used, so
// that one value serves here and for [NewDocumentWith].
func (d *Document) Summarize(ctx context.Context, opts Options) (summary Summary, err error) {
	defer fault.Prefix(packageName, &err)
	if err := d.checkOptions(&opts); err != nil {
		return Summary{}, err
	}
	w := newWorkspace(ctx)
	defer w.release()
	return w.summarize(d, &opts)
}

func (d *Document) checkOptions(opts *Options) error {
	reading, err := opts.check()
	switch {
	case err != nil:
		return err
	case d == nil:
		return errNilDocument
	case reading.language != nil && reading.language != d.language:
		return fmt.Errorf("Options.Language is %q but the document was prepared as %q", opts.Language, d.Language())
	}
	return nil
}

var errNilDocument = errors.New("the document is nil")

// TextAll summarises every text on its own, in parallel. The results are those of
// [Text], in order; an error names the first text that fails.
func TextAll(ctx context.Context, texts []string, opts Options) (results []Summary, err error) {
	defer fault.Prefix(packageName, &err)
	reading, err := opts.check()
	if err != nil {
		return nil, err
	}
	ctx, budget := memory.Open(ctx)
	defer budget.Close()
	summaries, err := memory.Make[Summary](ctx, len(texts), "the summaries")
	if err != nil {
		return nil, err
	}
	progress := parallel.NewProgress(opts.Progress, len(texts))
	err = parallel.For(parallel.Limit(ctx, opts.Workers), len(texts), func(i int) (err error) {
		summaries[i], err = summarizeTexts(ctx, texts[i:i+1], reading, &opts)
		if err != nil {
			return atIndex(err, "text", i)
		}
		progress.Add(1)
		return memory.Charge(ctx, summaries[i].bytes(), "the summaries")
	})
	if err != nil {
		return nil, err
	}
	return summaries, nil
}

// TextSeq is [TextAll] for a stream of any length. It reads about half a
// megabyte or eight texts ahead for each worker, and yields the summaries in
// order. An error is yielded in the place of the text that caused it, and the
// sequence goes on if the loop does, unless the context is done.
//
// When the stream pauses, the summaries so far are yielded. For that it is read
// in another goroutine, so guard any variable that it shares with the loop's
// body. If the loop ends during a pause, the stream is stopped at its next text.
func TextSeq(ctx context.Context, texts iter.Seq[string], opts Options) iter.Seq2[Summary, error] {
	if texts == nil {
		return QuerySeq(ctx, nil, opts)
	}
	return QuerySeq(ctx, func(yield func(text, query string) bool) {
		texts(func(text string) bool { return yield(text, "") })
	}, opts)
}

// QuerySeq is [TextSeq] for a stream that yields each text and then its query. An
// empty one leaves Options.Query in force.
func QuerySeq(ctx context.Context, texts iter.Seq2[string, string], opts Options) iter.Seq2[Summary, error] {
	reading, err := opts.check()
	if texts == nil {
		err = errors.New("the sequence of texts is nil")
	}
	if fault.Prefix(packageName, &err); err != nil {
		return func(yield func(Summary, error) bool) { yield(Summary{}, err) }
	}
	const batchBytes, textBytes = 64 << 10, 512 // Even an empty text is some work.
	type request struct{ text, query string }
	step := func(ctx context.Context, b parallel.Batch[request]) ([]Summary, error) {
		summaries, own := make([]Summary, 0, len(b.Items)), opts
		for i, r := range b.Items {
			if err := checkInput([]string{r.query}, ""); err != nil {
				return summaries, atIndex(fault.At(err, "its query"), "text", b.First+i)
			}
			own.Query = cmp.Or(r.query, opts.Query)
			summary, err := summarizeTexts(ctx, []string{r.text}, reading, &own)
			if err != nil {
				return summaries, atIndex(err, "text", b.First+i)
			}
			summaries = append(summaries, summary)
		}
		return summaries, nil
	}
	size := func(r request) int { return len(r.text) + len(r.query) + textBytes }
	stream := parallel.Stream[request, Summary]{Package: packageName, Full: batchBytes, Size: size, Step: step}
	return stream.Map(parallel.Limit(ctx, opts.Workers), func(yield func(request) bool) {
		texts(func(text, query string) bool { return yield(request{text, query}) })
	})
}

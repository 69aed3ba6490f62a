package summarize_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/summarize"
)

const article = `The island ferry will stay in the harbour until Friday, because a storm has damaged its landing stage. ` +
	`Waves tore three planks from the stage on Monday night. Nobody was hurt.

The ferry is the only link between the island and the mainland. It carries the post as well as passengers. ` +
	`Until the landing stage is repaired, a fishing boat will take food and medicine to the island.

Engineers expect to repair the storm damage in two days. The harbour office is open as usual. ` +
	`All tickets for this week will be refunded.`

var ctx = context.Background()

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	summary, err := summarize.Text(context.Background(), article, summarize.Options{Words: 40})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary)
	// Output:
	// The island ferry will stay in the harbour until Friday, because a storm has damaged its landing stage.
	// Until the landing stage is repaired, a fishing boat will take food and medicine to the island.
}

func ExampleText() {
	summary, err := summarize.Text(ctx, article, summarize.Options{Sentences: 2, Scorer: summarize.ERBS})
	check(err)
	fmt.Println(summary.Language, summary.Words)
	for _, s := range summary.Sentences {
		fmt.Printf("rank %d, score %.2f, bytes %d to %d: %.23s\n", s.Rank, s.Score, s.Start, s.End, s.Text)
	}
	// Output:
	// en 35
	// rank 0, score 2.42, bytes 0 to 102: The island ferry will s
	// rank 1, score 0.37, bytes 284 to 378: Until the landing stage
}

func ExampleText_query() {
	summary, err := summarize.Text(ctx, article, summarize.Options{Sentences: 1, Query: "ticket refunds"})
	check(err)
	fmt.Println(summary)
	// Output: All tickets for this week will be refunded.
}

func ExampleTogether() {
	bulletin := "A storm has closed the harbour, and the island ferry is not sailing. The island school will stay shut until the ferry returns."
	summary, err := summarize.Together(ctx, []string{article, bulletin}, summarize.Options{Sentences: 2, Query: "ferry on Friday, school"})
	check(err)
	for _, s := range summary.Sentences {
		fmt.Println(s.Source, s.Text)
	}
	// Output:
	// 0 The island ferry will stay in the harbour until Friday, because a storm has damaged its landing stage.
	// 1 The island school will stay shut until the ferry returns.
}

func ExampleTextAll() {
	texts := []string{article, "Le pont est fermé à cause des travaux. Il pleut. Les travaux du pont dureront un mois."}
	summaries, err := summarize.TextAll(ctx, texts, summarize.Options{Sentences: 1})
	check(err)
	for _, s := range summaries {
		fmt.Println(s.Language, s)
	}
	// Output:
	// en The island ferry will stay in the harbour until Friday, because a storm has damaged its landing stage.
	// fr Le pont est fermé à cause des travaux.
}

func ExampleTextSeq() {
	texts := slices.Values([]string{article, "The bridge is closed."})
	for summary, err := range summarize.TextSeq(ctx, texts, summarize.Options{Words: 20}) {
		check(err)
		fmt.Println(summary)
	}
	// Output:
	// The island ferry will stay in the harbour until Friday, because a storm has damaged its landing stage.
	// The bridge is closed.
}

func ExampleSummary_String() {
	summary, err := summarize.Text(ctx, article, summarize.Options{Words: 22, Truncate: true, Scorer: summarize.Lead})
	check(err)
	fmt.Println(summary.String())
	// Output:
	// The island ferry will stay in the harbour until Friday, because a storm has damaged its landing stage.
	// Waves tore three planks…
}

func ExampleSplit() {
	sentences, err := summarize.Split(ctx, "# Fruit\n\nBring fruit, e.g. pears. Dr. Li left the U.S. in May.\n\n- Pack 2.5 kg.", "en")
	check(err)
	for _, s := range sentences {
		fmt.Println(s.Kind, s.Start, s.End, s.Text)
	}
	// Output:
	// heading 2 7 Fruit
	// prose 9 33 Bring fruit, e.g. pears.
	// prose 34 62 Dr. Li left the U.S. in May.
	// item 66 78 Pack 2.5 kg.
}

func ExampleCountWords() {
	fmt.Println(summarize.CountWords("It isn't well-known."), summarize.CountWords("猫在睡觉。"))
	// Output: 3 4
}

func ExampleNewDocument() {
	d, err := summarize.NewDocument(ctx, "# Ferry news\n\n"+article, "")
	check(err)
	fmt.Println(d.Language(), d.Len(), d.Sentences()[2].Text)
	// Output: en 9 Nobody was hurt.
}

func ExampleFromSentences() {
	d, err := summarize.FromSentences(ctx, []string{"rain fell", "cats nap", "dogs run", "cats chase dogs"}, "en")
	check(err)
	summary, err := d.Summarize(ctx, summarize.Options{Sentences: 1, Scorer: summarize.LexRank})
	check(err)
	fmt.Println(summary.Sentences[0].Index, summary)
	// Output: 3 cats chase dogs
}

// pets returns a document of four sentences.
func pets() *summarize.Document {
	d, err := summarize.NewDocument(ctx, "Cats chase dogs. Dogs chase balls and dogs dig. Cats nap. The rain fell.", "en")
	check(err)
	return d
}

func ExampleDocument_Summarize() {
	d, err := summarize.NewDocument(ctx, article, "en")
	check(err)
	for _, method := range []summarize.Method{summarize.Lead, summarize.ERBS, summarize.Luhn} {
		summary, err := d.Summarize(ctx, summarize.Options{Sentences: 2, Scorer: method})
		check(err)
		fmt.Println(method, summary.Sentences[0].Index, summary.Sentences[1].Index)
	}
	// Output:
	// lead 0 1
	// erbs 0 5
	// luhn 0 6
}

func ExampleDocument_Len() {
	fmt.Println(pets().Len())
	// Output: 4
}

func ExampleDocument_Language() {
	d, err := summarize.NewDocument(ctx, "Die Fähre bleibt bis Freitag im Hafen, weil der Steg beschädigt ist.", "")
	check(err)
	fmt.Println(d.Language())
	// Output: de
}

func ExampleDocument_Sentences() {
	for _, s := range pets().Sentences()[2:] {
		fmt.Println(s.Start, s.End, s.Text)
	}
	// Output:
	// 48 57 Cats nap.
	// 58 72 The rain fell.
}

func ExampleDocument_Matrix() {
	counts, err := pets().Matrix()
	check(err)
	fmt.Println(counts.Dims())
	fmt.Println(counts.Row(1)) // chase, dog, ball, dig
	// Output:
	// 4 8
	// [1 2 3 4] [1 2 1 1]
}

func ExampleDocument_Features() {
	features, err := pets().Features(ctx)
	check(err)
	for _, f := range []summarize.Feature{summarize.Position, summarize.Entropy, summarize.Relevance} {
		fmt.Printf("%v %.2f\n", f, features.At(1, int(f)))
	}
	// Output:
	// position 0.33
	// entropy 1.00
	// relevance 0.00
}

// variety rates a sentence by its number of distinct terms.
type variety struct{}

func (variety) Score(_ context.Context, d *summarize.Document) ([]float64, error) {
	counts, err := d.Matrix()
	if err != nil {
		return nil, err
	}
	scores := make([]float64, d.Len())
	for i := range scores {
		terms, _ := counts.Row(i)
		scores[i] = float64(len(terms))
	}
	return scores, nil
}

func ExampleScorer() {
	summary, err := summarize.Text(ctx, article, summarize.Options{Sentences: 1, Scorer: variety{}})
	check(err)
	fmt.Println(summary)
	// Output: The island ferry will stay in the harbour until Friday, because a storm has damaged its landing stage.
}

func ExampleMethod_Score() {
	scores, err := summarize.LexRank.Score(ctx, pets())
	check(err)
	fmt.Printf("%.2f\n", scores)
	// Output: [1.85 1.19 0.76 0.19]
}

func ExampleEntropyRelevance() {
	scores, err := summarize.EntropyRelevance(2, summarize.Both).Score(ctx, pets())
	check(err)
	fmt.Printf("%.2f\n", scores)
	// Output: [1.10 -0.50 -0.69 -3.03]
}

func ExampleOracle() {
	oracle := summarize.Oracle("A fishing boat will take food to the island.")
	summary, err := summarize.Text(ctx, article, summarize.Options{Sentences: 1, Scorer: oracle})
	check(err)
	fmt.Println(summary)
	// Output: Until the landing stage is repaired, a fishing boat will take food and medicine to the island.
}

// notes end with their point. Real training takes a hundred samples or more.
var notes = []summarize.Sample{
	{Text: "Hello all. Thanks for coming. The meeting moves to Tuesday.", References: []string{"The meeting moves to Tuesday."}},
	{Text: "Good morning. Sorry for the delay. The invoice is now paid.", References: []string{"The invoice is now paid."}},
}

func ExampleFit() {
	model, err := summarize.Fit(ctx, notes, summarize.FitOptions{Learner: summarize.Linear, Features: []summarize.Feature{summarize.Position}})
	check(err)
	summary, err := summarize.Text(ctx, "Dear team. I hope you are well. The office shuts at noon.", summarize.Options{Sentences: 1, Scorer: model})
	check(err)
	fmt.Println(summary)
	// Output: The office shuts at noon.
}

// byPosition returns a model that has learnt from the notes.
func byPosition() *summarize.Model {
	model, err := summarize.Fit(ctx, notes, summarize.FitOptions{Learner: summarize.Linear, Features: []summarize.Feature{summarize.Position}})
	check(err)
	return model
}

func ExampleModel_Score() {
	scores, err := byPosition().Score(ctx, pets())
	check(err)
	fmt.Printf("%.2f\n", scores)
	// Output: [-0.12 0.40 0.57 0.65]
}

func ExampleModel_Save() {
	var file bytes.Buffer
	check(byPosition().Save(&file))
	fmt.Println(file.Len(), "bytes")
	// Output: 72 bytes
}

func ExampleLoadModel() {
	var file bytes.Buffer
	check(byPosition().Save(&file))
	model, err := summarize.LoadModel(&file)
	check(err)
	summary, err := pets().Summarize(ctx, summarize.Options{Sentences: 1, Scorer: model})
	check(err)
	fmt.Println(summary)
	// Output: The rain fell.
}

func ExampleModel_Coefficients() {
	c, _ := byPosition().Coefficients()
	fmt.Printf("%.2f %+.2f × %v\n", c.Intercept, c.Weights[0], c.Features[0])
	// Output: 0.65 -0.77 × position
}

func ExampleModel_Learner() {
	fmt.Println(byPosition().Learner())
	// Output: linear
}

func ExampleText_cost() {
	// Put a language model's own tokenizer here.
	tokens := func(line string) int { return (len(line) + 3) / 4 }
	summary, err := summarize.Text(ctx, article, summarize.Options{Query: "Who takes food to the island?", MaxCost: 30, Cost: tokens})
	check(err)
	fmt.Println(summary.Cost, summary)
	// Output: 24 Until the landing stage is repaired, a fishing boat will take food and medicine to the island.
}

func ExampleQuerySeq() {
	requests := func(yield func(text, query string) bool) {
		_ = yield(article, "Was anyone hurt?") && yield(article, "Is the office open?")
	}
	for summary, err := range summarize.QuerySeq(ctx, requests, summarize.Options{Sentences: 1}) {
		check(err)
		fmt.Println(summary)
	}
	// Output:
	// Nobody was hurt.
	// The harbour office is open as usual.
}

func ExampleNewDocumentWith() {
	opts := summarize.Options{
		Language:  "pl",
		StopWords: []string{"w", "do"},
		Stemmer:   func(word string) string { return strings.TrimSuffix(word, "u") },
	}
	d, err := summarize.NewDocumentWith(ctx, "Prom wraca do portu. Port czeka.", opts)
	check(err)
	counts, err := d.Matrix()
	check(err)
	fmt.Println(counts.Vocabulary().Terms())
	// Output: [prom wraca port czeka]
}

func ExampleFromSentencesWith() {
	d, err := summarize.FromSentencesWith(ctx, []string{"um, rain fell", "um, cats nap"}, summarize.Options{StopWords: []string{"um"}})
	check(err)
	counts, err := d.Matrix()
	check(err)
	fmt.Println(counts.Dims())
	// Output: 2 4
}

// withoutNights is another rating, but for the sentences that mention the night.
type withoutNights struct {
	summarize.Rating
	sentences []summarize.Sentence
}

func (r withoutNights) Value(i, words int) float64 {
	if strings.Contains(r.sentences[i].Text, "night") {
		return 0
	}
	return r.Rating.Value(i, words)
}

func ExampleAdaptive() {
	scorer := summarize.Adaptive(func(ctx context.Context, d *summarize.Document, opts summarize.Options) (summarize.Rating, error) {
		coverage, err := d.Rate(ctx, opts)
		return withoutNights{coverage, d.Sentences()}, err
	})
	summary, err := summarize.Text(ctx, article, summarize.Options{Sentences: 8, Scorer: scorer})
	check(err)
	fmt.Println(len(summary.Sentences), strings.Contains(summary.String(), "night"))
	// Output: 8 false
}

func ExampleAdaptive_Score() {
	lead := summarize.Adaptive(func(ctx context.Context, d *summarize.Document, opts summarize.Options) (summarize.Rating, error) {
		opts.Scorer = summarize.Lead
		return d.Rate(ctx, opts)
	})
	scores, err := lead.Score(ctx, pets())
	check(err)
	fmt.Printf("%.2f\n", scores)
	// Output: [1.00 0.50 0.33 0.25]
}

func ExampleDocument_Rate() {
	rating, err := pets().Rate(ctx, summarize.Options{})
	check(err)
	const dogs, wholeSentence = 1, 100
	before := rating.Value(dogs, wholeSentence)
	rating.Take(0) // Cats chase dogs.
	fmt.Println(rating.Value(dogs, wholeSentence) < before)
	// Output: true
}

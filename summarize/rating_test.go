package summarize_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
)

func wrapping(scorer summarize.Scorer) summarize.Adaptive {
	return func(ctx context.Context, d *summarize.Document, opts summarize.Options) (summarize.Rating, error) {
		opts.Scorer = scorer
		rating, err := d.Rate(ctx, opts)
		// Other work in between must not disturb a rating.
		return struct{ summarize.Rating }{rating}, errors.Join(err, errorOf(summarize.Text(ctx, longText(30), opts)))
	}
}

func TestAWrappedScorerGivesTheSameSummary(t *testing.T) {
	for _, method := range methods {
		for _, opts := range []summarize.Options{{}, {Words: 45}, {Words: 9}, {Words: 45, Truncate: true}, {MaxCost: 200, Query: "ferry"}} {
			opts.Scorer, opts.Seed = method, 3
			want := summary(t, article, opts)
			opts.Scorer = wrapping(wrapping(method))
			if got := summary(t, article, opts); !reflect.DeepEqual(got, want) {
				t.Errorf("%v under %+v: got %q, want %q", method, opts, got, want)
			}
		}
	}
}

type notANumber struct{ summarize.Rating }

func (notANumber) Value(int, int) float64 { return math.NaN() }

func TestBadRatings(t *testing.T) {
	returning := func(r summarize.Rating, err error) summarize.Adaptive {
		return func(context.Context, *summarize.Document, summarize.Options) (summarize.Rating, error) { return r, err }
	}
	for want, scorer := range map[string]summarize.Adaptive{
		"Options.Scorer: the function is nil":          nil,
		"Options.Scorer: the rating is nil":            returning(nil, nil),
		"Options.Scorer: out of order":                 returning(nil, errors.New("out of order")),
		"Options.Scorer gave sentence 0 the score NaN": returning(notANumber{}, nil),
	} {
		testkit.Fails(t, errorOf(summarize.Text(t.Context(), article, summarize.Options{Scorer: scorer})), "summarize: "+want)
	}
}

func TestCoefficientsGiveTheScores(t *testing.T) {
	d, err := summarize.NewDocument(t.Context(), article, "en")
	testkit.OK(t, err)
	x, err := d.Features(t.Context())
	testkit.OK(t, err)
	features := []summarize.Feature{summarize.Entropy, summarize.LowFrequency, summarize.Position}
	for _, learner := range []summarize.Learner{summarize.Linear, summarize.ELM} {
		model := fit(t, summarize.FitOptions{Learner: learner, Features: features})
		scores, err := model.Score(t.Context(), d)
		testkit.OK(t, err)
		c, ok := model.Coefficients()
		if !ok || model.Learner() != learner {
			t.Fatalf("a %v model says that it is %v", learner, model.Learner())
		}
		for i, want := range scores {
			weigh := func(sum float64, weights []float64) float64 {
				for j, f := range c.Features {
					sum += weights[j] * x.At(i, int(f))
				}
				return sum
			}
			var got float64
			if learner == summarize.Linear {
				got = weigh(c.Intercept, c.Weights)
			}
			for k, neuron := range c.Neurons {
				got += c.Weights[k] / (1 + math.Exp(-weigh(neuron[0], neuron[1:])))
			}
			testkit.Near(t, learner.String(), got, want, 1e-6)
		}
	}
	if _, ok := fit(t, summarize.FitOptions{}).Coefficients(); ok {
		t.Error("a coverage model has coefficients")
	}
}

func TestOwnTerms(t *testing.T) {
	const text = "The cats and the CAT nap. Catalogues arrive."
	firstThree := func(word string) string { return word[:min(3, len(word))] }
	for want, opts := range map[string]summarize.Options{
		"cat nap catalogu arriv":                 {Language: "en"},
		"the cats and cat nap catalogues arrive": {Language: "und"},
		"cat catalogu arriv":                     {Language: "en-GB", StopWords: []string{"NAP"}},
		"cat nap arr":                            {Language: "en", Stemmer: firstThree},
		"cat nap":                                {Language: "pl", Stemmer: firstThree, StopWords: []string{"the and", "arrive"}},
	} {
		d, err := summarize.NewDocumentWith(t.Context(), text, opts)
		testkit.OK(t, err)
		m, err := d.Matrix()
		testkit.OK(t, err)
		if got := m.Vocabulary().Terms(); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

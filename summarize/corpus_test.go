package summarize_test

import (
	"testing"

	"github.com/lexspace/lexspace/internal/summaries"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
)

var methods = []summarize.Method{
	summarize.Coverage, summarize.ERBS, summarize.Lead, summarize.Random, summarize.Luhn,
	summarize.LSA, summarize.HITS, summarize.LexRank, summarize.TextRank,
}

func corpus(t testing.TB, name, part string) []summarize.Sample {
	t.Helper()
	samples, err := summaries.Read(testkit.Data(t, "data/summaries/"+name), part)
	testkit.OK(t, err)
	return samples
}

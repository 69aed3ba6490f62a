package summarize

import "strings"

// Summary is the sentences chosen from a text.
type Summary struct {
	// Sentences are in the order of the text. They are copies, and do not keep
	// it in memory.
	Sentences []Choice `json:"sentences"`
	// Words is their length, as [CountWords] counts it.
	Words int `json:"words"`
	// Cost is their sum under [Options.Cost], if that or MaxCost is set.
	Cost int `json:"cost,omitempty"`
	// Language is the ISO 639 code of the language that was given or detected,
	// or "" if none was.
	Language string `json:"language"`
	// MatchesQuery is set if the text has words of [Options.Query], or some like
	// them. Otherwise the sentences are those of a summary with no query.
	MatchesQuery bool `json:"matches_query,omitempty"`
}

// Choice is a sentence of a summary.
type Choice struct {
	Sentence
	// Index is its place in [Document.Sentences].
	Index int `json:"index"`
	// Rank is 0 for the sentence that was chosen first, 1 for the next, and so on.
	Rank int `json:"rank"`
	// Score is what it was chosen by: the scorer's rating or, with a query, its
	// relevance, of which the best is about 1. [Coverage] and [Oracle] rate what
	// it adds to the sentences of lower rank.
	Score float64 `json:"score"`
	// Truncated is set if Text and End stop short of the sentence's end.
	Truncated bool `json:"truncated"`
}

// bytes returns about how much memory the sentences take.
func (s Summary) bytes() float64 {
	const bytesPerChoice, bytesPerWord = 112, 7
	return float64(bytesPerChoice*cap(s.Sentences) + bytesPerWord*s.Words)
}

// String returns the summary for reading, a sentence a line. Each is as
// [Sentence.String] gives it, and a truncated one ends in "…".
func (s Summary) String() string {
	var b strings.Builder
	for i, c := range s.Sentences {
		if i > 0 {
			b.WriteByte('\n')
		}
		b.WriteString(c.String())
	}
	return b.String()
}

// String returns the sentence's line of [Summary.String].
func (c Choice) String() string {
	if c.Truncated {
		return c.Sentence.String() + "…"
	}
	return c.Sentence.String()
}

// Package summarize shortens a text by choosing some of its sentences.
//
//	summary, err := summarize.Text(ctx, article, summarize.Options{Words: 100})
//	fmt.Println(summary)
//
// The sentences come in order, with their offsets. The language and the [Format]
// are recognised, and there is nothing to download. [TextAll] and [TextSeq]
// summarise many texts in parallel, and [Together] makes one summary of several.
//
// # Splitting sentences
//
// [Split] only finds the sentences, headings and other blocks of a text:
//
//	sentences, err := summarize.Split(ctx, text, "")
//
// # Questions and budgets
//
// With a query, the summary is the part of the text most likely to answer it. A
// budget can be in sentences, words, bytes or a language model's tokens:
//
//	opts := summarize.Options{Query: question, MaxCost: 200, Cost: countTokens}
//
// # Scorers
//
// A text becomes a [Document], a [Scorer] rates its sentences, and one selection
// step takes the best that fit the budget. A scorer is a [Method] such as
// [LexRank], a [Model] from [Fit], any type with a Score method, or an [Adaptive]
// one that knows what has been chosen.
//
// The default, [Coverage], estimates for each word and pair of words in the text
// the chance that a person's summary would hold it. It then takes in turn the
// sentence that adds most for its length, with a discount for those that do not
// stand alone, such as questions and ones that open with "He" or "However". The
// estimate comes from a small network that looks at counts and places, and in
// English also at how often summaries keep each common word. It was trained on
// news, papers, encyclopedia articles, meetings, stories, reviews and terms of
// service, in five languages, with stop lists and without. The repository's
// docs/accuracy.md credits the eleven corpora.
//
// # The paper
//
// [ERBS], [EntropyRelevance], the [Feature] list, [Linear] and [ELM] are from Luo,
// Zhuang, He and Shi, Effectively Leveraging Entropy and Relevance for
// Summarization, 2010. Where it leaves a choice, or we depart from it:
//
//   - A term's probability in equation 1 is its share of the sentence.
//   - Relevance counts later sentences only: the backward graph of the paper's
//     text. Equation 2 as printed counts all others; that is [Both].
//   - A sentence with no relevance ranks last, where equation 5 is undefined.
//   - Features f1 to f8 are only named there. Their definitions are ours, and all
//     ten are scaled to [0, 1] within the text.
//   - An ELM predicts through its hidden layer, which equation 17 omits.
//   - The regressions take the shortest solution where equation 12 has none.
package summarize

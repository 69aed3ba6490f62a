// Package vsm turns texts into vectors of weighted terms, and compares and
// searches them. Its [Matrix] is the document type of the whole library.
//
//	model, docs, err := vsm.Fit(ctx, texts, vsm.Options{Language: "en"})
//	queries, err := model.Transform(ctx, []string{"fishing quotas"})
//	matches, err := vsm.NewIndex(docs).Search(ctx, queries, 10)
//
// To search documents that come and go, with IDs, titles and tags, a [Collection]
// needs no fit:
//
//	c, err := vsm.NewCollection(vsm.Options{Language: "en"})
//	err = c.Put(ctx, vsm.Document{ID: "a1", Title: title, Text: text})
//	hits, err := c.Search(ctx, vsm.Query{Text: "fishing quotas"}, 10)
//
// # From text to terms
//
// A word is a run of letters, digits and combining marks of any script. Numbers
// such as 3.14, initials such as U.S.A. and the names C++ and C# stay whole.
// Chinese, Japanese, Korean, Thai, Lao, Khmer and Burmese give each pair of
// adjacent characters, and each Han character and Korean syllable alone too.
//
// The ways of writing a word are folded into one: case (STRASSE, Straße),
// ligatures and full-width forms (ﬁ, ２０２４, CO₂), every script's digits, invisible
// characters, and the optional marks of Arabic, Hebrew and Russian. What stands
// beside a word stays apart from it, so 10² is not 102. Accents are kept, unless
// [Options.FoldAccents] is set.
//
// With no language an apostrophe separates words. With one, l'Europe and
// Europe's are both europe and the language's variant letters are folded. If it
// is among the [Languages], stop words are dropped and the rest are stemmed by
// its Snowball algorithm. A word of two to five capitals, such as WHO, is never a
// stop word, unless the words around it are in capitals too.
//
// [Options] change each step. [Terms] shows the outcome, and [Tokens] where each
// term stands.
//
// # From terms to weights
//
// A [Weighting] covers scikit-learn's formulas, the SMART schemes, pivoted
// norms and BM25. The default is scikit-learn's and keeps every term, so a
// corpus of one document works. Unlike scikit-learn's default tokenizer, this
// one keeps words of one letter, splits at underscores and does not split at
// combining marks.
//
// [Paper] is the setting of R. Besançon and M. Rajman, "Evaluation of a Vector
// Space Similarity Measure in a Multilingual Framework" (2002). Their equation 1
// prints the idf as log(1/df); it is read here as ln(N/df).
//
// # Pipelines
//
// [Counts] fits from a stream, in stages or across machines. Models, matrices
// and counts have a Save method and a Load function. A matrix also goes to and
// from Matrix Market files and the CSR type of github.com/james-bowman/sparse.
package vsm

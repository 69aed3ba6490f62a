// Package translate compares documents across languages, with no dictionary and
// no neural model. A document is described by its similarities to a set of
// reference documents whose translations are known; its translation has nearly
// the same similarities to theirs.
//
//	space, err := translate.Fit(ctx, map[string][]string{"en": en, "fr": fr}, translate.Options{})
//	queries, err := space.Transform(ctx, english, "en")
//	candidates, err := space.Transform(ctx, french, "fr")
//	matches, err := translate.NewIndex(candidates).Search(ctx, queries, 10)
//
// # Matching
//
// [Fit] learns a [Space], in which [Space.Transform] turns texts into [Vectors].
// An [Index] searches one language with queries in another. [Align] pairs two
// collections and leaves out the documents that have no partner. [Compare]
// ranks translation systems. All three work best on paragraphs or more, about
// the subjects of the reference set.
//
// # Without a reference set
//
// [AlignSentences] lines up the sentences of a document and its translation, where
// one may become two or none, and [AlignText] does so from running text.
// [FitUnaligned] learns a Space from two collections that are not aligned. All
// learn from the texts themselves, in any two languages.
//
//	beads, err := translate.AlignSentences(ctx, german, french, translate.SentenceOptions{})
//
// # Testing a representation
//
// [Test] is the nearest translation test of R. Besançon and M. Rajman,
// "Evaluation of a Vector Space Similarity Measure in a Multilingual Framework"
// (2002): how often is a document's translation the nearest of 500? It takes
// any two aligned matrices, from package vsm or dsir. [TestAll] does every pair
// of languages and adds Mantel's r, and [TestRidge] does the same for the
// default method of Fit.
//
// # Departures from the paper
//
//   - N_0 counts the documents with f_i = 1; the paper prints f_i = 0.
//   - At n = 500, its equation 4 keeps the null hypothesis from 37 better
//     documents on; its text says more than 37.
//   - It does not define ties or zero vectors. Both count as misses.
//   - It only proposes retrieval and the comparison of translation systems. The
//     [Ridge] method, which is the default, Align and Compare are additions, and
//     its own vectors are the [Paper] method.
package translate

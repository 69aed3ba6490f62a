// Package translate compares sentences and documents across languages, in any
// script, with no dictionary and no neural model. It learns from a reference set
// of texts whose translations are known.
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
// collections and leaves out the documents that have no partner. A thousand
// reference sentences or some hundreds of paragraphs are enough, and more are better.
//
// A text's vector holds its similarities to the reference texts, and its
// translation has nearly the same similarities to theirs. The nearest vectors,
// and the texts that have its rare words, make a shortlist. That is scored by
//
//   - the cosine of the vectors;
//   - a lexicon of which words translate which (IBM Model 1), in both directions;
//   - names, by their consonants, so that Clinton finds Клинтон and クリントン;
//   - numbers, however they are written, whether or not the reference set has them;
//   - lengths, and where sentences end;
//   - a correction for hubs, the texts that are close to everything.
//
// # Without a reference set
//
// [AlignSentences] lines up the sentences of a document and its translation, where
// one may become two or none, and [AlignText] does so from running text. [Check]
// tells which rows of an aligned file are no translations, and why. [FitUnaligned]
// learns a Space from two collections that share some documents. All learn from the
// texts themselves, in any two languages.
//
//	beads, err := translate.AlignSentences(ctx, german, french, translate.SentenceOptions{})
//
// # Scoring translations
//
// [Compare] ranks translation systems against reference translations by chrF and
// BLEU, as sacreBLEU does. It needs no Space.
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
//   - It only proposes retrieval and the comparison of translation systems. Its own
//     vectors are the [Paper] method, which compares their cosines and nothing
//     else. The [Ridge] method, which is the default, and all the rest are additions.
package translate

// Package rouge scores a text by its overlap with reference texts, as is usual
// for summaries: ROUGE-N, -L, -Lsum, -W, -S and -SU, each with precision, recall
// and F.
//
//	scorer, err := rouge.New(rouge.Options{Stem: true})
//	scores := scorer.Score(candidate, reference)
//	fmt.Println(scores) // ROUGE-1, ROUGE-2 and ROUGE-L
//
// For a corpus, [Scorer.ScoreAll] or [Scorer.ScoreSeq] scores the pairs in
// parallel. [Scorer.Mean] averages them, [Scorer.Bootstrap] adds an interval and
// [Scorer.Compare] tests two systems. Publish [Scorer.Signature] with a result.
//
// # Modes
//
// Two programs define ROUGE in practice, and they disagree. Mode [RougeScore]
// equals Google's rouge-score 0.1.2 to the last bit, and mode [Perl] equals the
// script ROUGE-1.5.5 in the five decimals that it prints. Both drop every letter
// outside ASCII, so that two identical Russian sentences score 0;
// [Scores.Dropped] tells when that has happened. The default, [Unicode], is
// rouge-score with the words of every script, however they were typed.
//
// "ROUGE-L" means two things. [L] compares whole texts; [Lsum] compares their
// sentences, and is the script's ROUGE-L. Both programs take each line for one
// sentence, so that prose on one line scores too low. Unicode mode splits it, and
// the other two do so on request: see [Split].
//
// # Departures
//
// The measures are those of Lin, ROUGE: A Package for Automatic Evaluation of
// Summaries, 2004. Like both programs, this package does no jackknifing over
// references. Rouge-score has no ROUGE-W or -S, so outside Perl mode those
// follow the paper. Where rouge-score reports the median of an unseeded
// bootstrap, this package reports the mean and seeds the interval. Where the
// script dies on a reference without words, the score is 0.
//
// Perl mode stems with a table from WordNet 3.0, Copyright 2006 by Princeton
// University, whose notice is in wordnet/LICENSE. The script's stop list is not
// included: pass it as Options.StopWords.
package rouge

// Package dsir represents a document by the company that its words keep, so
// that two texts can be alike without sharing a word. It has three ways.
//
// For search, [Expand] lends each document the terms of its neighbours. The rows
// stay sparse, and rank better than BM25 alone:
//
//	model, _, err := vsm.Fit(ctx, texts, vsm.Options{Language: "en", Weighting: vsm.BM25(1.2, 0.75)})
//	expanded, err := dsir.Expand(ctx, model, texts, dsir.ExpandOptions{})
//	index := vsm.NewIndex(expanded)
//
// For short dense vectors, as for clustering, [FitLSA] finds topics:
//
//	topics, err := dsir.FitLSA(ctx, docs, dsir.LSAOptions{Dimensions: 100})
//	vectors, err := topics.Transform(ctx, docs)
//
// And [Fit] counts which terms occur together:
//
//	profiles, err := dsir.Fit(ctx, model, texts, dsir.Options{})
//	hybrid, err := profiles.Transform(ctx, texts, 0.6)
//
// # Profiles
//
// They are the distributional model of R. Besançon and M. Rajman, "Evaluation of
// a Vector Space Similarity Measure in a Multilingual Framework" (2002). Each
// unit uᵢ, which is any term of the texts, has a profile cᵢ of how often it
// occurs with each context term tⱼ. Their equation 2 gives a document the vector
//
//	dⱼ = α·wⱼ + (1 − α)·Σᵢ wᵢ·cᵢⱼ
//
// where w is its weights in the vector space model. α = 1 is that model, α = 0
// is pure DSIR, and the paper found 0.5 to 0.6 best.
//
// # Departures from the paper
//
// The paper names no context and no scale for cᵢⱼ. The default context here is
// the sentence. Raw counts swamp αw even at α = 0.9, so by default each profile
// is scaled to sum to 1, and the profile of the whole corpus is subtracted from
// it. Only with that centring did we see the paper's gain over α = 1, and only
// on one of two corpora: measure it on your own data.
//
// The paper's context terms are all its thousand or so indexing terms. Here
// they are a bounded subset of the vocabulary, while αw keeps every term.
//
// # Memory
//
// Profiles take 20 bytes for each pair of a unit and a context term that occur
// together, and about as much again once they have transformed a text. A
// document's vector is dense over the context terms, at 16 bytes each: 32 kB
// with the default 2,000, or 3.2 GB for 100,000 documents.
package dsir

// Package mantel tests whether two matrices of distances or similarities
// between the same objects are associated.
//
// The statistic r is the correlation of the matrices' cells off the diagonal.
// Those cells are not independent, so the p-value comes from permuting the
// objects of one matrix, rows and columns together:
//
//	res, err := mantel.Test(ctx, genetic, geographic, mantel.Options{})
//	fmt.Println(res.R, res.P)
//
// [Test] takes any gonum matrices, [Condensed] ones among them. [Read] gets one
// from a file, and [Distances] from a table of variables, which [ReadTable] reads.
// Matrices from those have labels, by which their objects are matched.
//
// [TestPartial] and [TestControlled] hold other matrices constant, [Regress] fits
// one to several, and [TestAll] compares every two. [Confidence] gives limits for
// r, and [Correlogram] shows how the association changes with distance.
// [TestCosine] starts from documents or embeddings, and reaches collections whose
// n×n matrices would not fit in memory. There the exact [Result.Z] and its
// [Result.Bound] on p can stand in for the permutations.
//
// # Data that vary in space
//
// Permutations take the objects to be exchangeable. Sites on a map seldom are:
// near ones are alike in species, soil and genes, for separate reasons. Any two
// such variables make near pairs alike in both, and Test then reports an
// association between unrelated ones in 17 to 99% of simulated trials.
//
// The partial test with geographic distance as a control is no substitute
// (Guillot and Rousset). It removes only the part of the likeness that is linear
// in distance, and then still permutes the sites as if nothing else were left.
// It is wrong in 12 to 52% of the same trials.
//
// So if both matrices may be spatially autocorrelated, use [TestSpatial], which
// keeps the autocorrelation in its null distribution. Test is right if either is
// not, and for asking whether one matrix is related to distance itself.
//
// # Matrices
//
// A matrix has 3 to 65,536 objects, and its diagonal is ignored. Cells (i, j)
// and (j, i) that differ only by rounding, about one part in 10⁹, are one
// pair. If a matrix is truly asymmetric, all cells off the
// diagonal are used. An infinite cell is an error, and so is NaN unless
// [Options.SkipMissing] is set. A constant matrix has no correlation and is an
// error too, as is a square of which only one triangle has been filled in.
//
// # Precision
//
// A permuted statistic within 1.49e-8 of the observed one is a tie, and counts
// against significance, as in vegan. Without a tolerance, rounding would
// decide ties and p would come out too small.
//
// Pearson's and Spearman's tests first sum each permutation in 16-bit
// integers, and sum it again in float64 if it comes near enough to the
// observed statistic for rounding to matter. The cells are rounded up or down
// at random, so Hoeffding's inequality bounds the error for any data: a
// permutation is misjudged with a chance under 1e-18. So p is that of plain
// float64 arithmetic, with or without assembly and with any number of workers.
// The permutations of embeddings and some spatial surrogates are likewise screened
// in float32, with a margin that is estimated rather than proved. The surrogates'
// r keep that precision in [Result.Null] and [Result.Expected].
//
// # Departures from vegan and scikit-bio
//
// The default alternative is [Greater], as in vegan; scikit-bio's is
// [TwoSided]. scikit-bio has no tolerance for ties and never enumerates the
// permutations. vegan reads one triangle of an asymmetric matrix, and its
// correlogram can leave the closest pairs out of the first class. Where they
// return a missing value for r, this package returns an error.
//
// # References
//
// N. Mantel, The detection of disease clustering and a generalized regression
// approach, Cancer Research 27 (1967). P. Smouse, J. Long and R. Sokal,
// Multiple regression and correlation extensions of the Mantel test of matrix
// correspondence, Systematic Zoology 35 (1986). J. Besag and P. Clifford,
// Sequential Monte Carlo p-values, Biometrika 78 (1991). P. Legendre, F.-J.
// Lapointe and P. Casgrain, Modeling brain evolution from behavior, Evolution 48
// (1994). G. Guillot and F. Rousset, Dismantling the Mantel tests, Methods in
// Ecology and Evolution 4 (2013). H. Wagner and S. Dray, Generating spatially
// constrained null models for irregularly spaced data using Moran spectral
// randomization methods, the same journal, 6 (2015). J. Crabot and others, Testing
// the Mantel statistic with a spatially-constrained permutation procedure, the same
// journal, 10 (2019). S. Kornblith and others, Similarity of neural network
// representations revisited, ICML (2019).
package mantel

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
// [Test] takes any gonum matrices, [Condensed] ones among them. [TestPartial]
// holds a third matrix constant, [TestAll] compares several, and [Correlogram]
// shows how the association changes with distance. [TestCosine] and
// [TestAllCosine] start from documents, and reach collections whose n×n
// matrices would not fit in memory.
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
// Sequential Monte Carlo p-values, Biometrika 78 (1991).
package mantel

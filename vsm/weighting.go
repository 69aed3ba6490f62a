package vsm

import (
	"cmp"
	"fmt"
	"math"

	"github.com/lexspace/lexspace/internal/enum"
)

// Weighting gives a term in a document the weight
//
//	w = TF · IDF / Norm
//
// The zero value is scikit-learn's default: the count, the smoothed idf and
// unit length. [SMART], [Gensim] and [BM25] build the other usual ones.
//
// In the formulas, tf is the term's count in the document, N the number of
// documents fitted, empty ones included, and df the number that hold the term.
// Terms outside the vocabulary count for nothing, not even in a length or a
// mean. A weight of zero is not stored, and a zero vector stays zero.
type Weighting struct {
	TF   TF
	IDF  IDF
	Norm Norm
	// Base2 takes logarithms to base 2, as gensim does, instead of e.
	Base2 bool
	// Slope, in (0, 1], belongs to the pivoted norms. Zero means 0.25.
	Slope float64
	// Pivot belongs to the pivoted norms. Zero means the mean of the norm's
	// measure over the documents fitted.
	Pivot float64
	// K1, above 0, and B, in [0, 1], belong to [TFBM25]. They have no
	// defaults: see [BM25].
	K1, B float64
}

// TF is the factor that depends on a term's count in the document.
type TF int

// The term frequency factors, with their SMART letters.
const (
	TFRaw        TF = iota // n: tf
	TFLog                  // l: 1 + log tf, scikit-learn's sublinear_tf
	TFDoubleLog            // d: 1 + log(1 + log tf)
	TFAugmented            // a: 0.5 + 0.5·tf / the document's greatest tf
	TFBinary               // b: 1
	TFLogAverage           // L: (1 + log tf) / (1 + log of the document's mean tf)
	TFBM25                 // tf·(K1 + 1) / (tf + K1·(1 − B + B·length/mean length))
)

// IDF is the factor that depends on how many documents hold a term.
type IDF int

// The inverse document frequency factors.
const (
	IDFSmooth        IDF = iota // log((N + 1)/(df + 1)) + 1, scikit-learn's default
	IDFUnsmoothed               // log(N/df) + 1, scikit-learn's without smooth_idf
	IDFNone                     // 1
	IDFPlain                    // log(N/df), which is 0 for a term in every document
	IDFShifted                  // log((N + 1)/df)
	IDFProbabilistic            // max(0, log((N − df)/df))
	IDFBM25                     // log(1 + (N − df + 0.5)/(df + 0.5)), as in Lucene
)

// Norm is what a document's weights are divided by. A pivoted norm is
//
//	(1 − Slope)·Pivot + Slope·measure
//
// which penalises long documents less than the measure itself would.
type Norm int

// The norms, with their SMART letters.
const (
	NormL2            Norm = iota // c: the Euclidean length
	NormL1                        // the sum of the weights
	NormNone                      // n: 1
	NormPivotedL2                 // pivoted on the Euclidean length
	NormPivotedUnique             // u: pivoted on the number of distinct terms
	NormPivotedChars              // b: pivoted on the characters of the terms, each with a space
)

var (
	tfNames   = enum.Names[TF]{"raw", "log", "double-log", "augmented", "binary", "log-average", "bm25"}
	idfNames  = enum.Names[IDF]{"smooth", "unsmoothed", "none", "plain", "shifted", "probabilistic", "bm25"}
	normNames = enum.Names[Norm]{"l2", "l1", "none", "pivoted-l2", "pivoted-unique", "pivoted-chars"}
)

// String returns the factor's name, such as "log".
func (t TF) String() string { return tfNames.String(t) }

// MarshalText returns the factor's name.
func (t TF) MarshalText() ([]byte, error) { return tfNames.Marshal(t) }

// UnmarshalText sets the factor from its name.
func (t *TF) UnmarshalText(name []byte) error { return tfNames.Unmarshal(t, name) }

// String returns the factor's name, such as "smooth".
func (f IDF) String() string { return idfNames.String(f) }

// MarshalText returns the factor's name.
func (f IDF) MarshalText() ([]byte, error) { return idfNames.Marshal(f) }

// UnmarshalText sets the factor from its name.
func (f *IDF) UnmarshalText(name []byte) error { return idfNames.Unmarshal(f, name) }

// String returns the norm's name, such as "l2".
func (n Norm) String() string { return normNames.String(n) }

// MarshalText returns the norm's name.
func (n Norm) MarshalText() ([]byte, error) { return normNames.Marshal(n) }

// UnmarshalText sets the norm from its name.
func (n *Norm) UnmarshalText(name []byte) error { return normNames.Unmarshal(n, name) }

func (n Norm) pivoted() bool { return n >= NormPivotedL2 }

// SMART returns the weighting of three letters as Manning, Raghavan and
// Schütze use them, with natural logarithms:
//
//	tf    n l d a b L   see [TF]
//	idf   n t p         none, log(N/df), probabilistic
//	norm  n c u b       see [Norm]
func SMART(letters string) (Weighting, error) {
	return parseLetters(letters, map[byte]IDF{'n': IDFNone, 't': IDFPlain, 'p': IDFProbabilistic}, "ntp", false)
}

// Gensim returns the weighting that gensim's smartirs parameter means by three
// letters. It differs from [SMART] in two ways: logarithms are to base 2, and
// log(N/df) is f, while t is log((N + 1)/df). Gensim's default is "nfc".
func Gensim(letters string) (Weighting, error) {
	idfs := map[byte]IDF{'n': IDFNone, 'f': IDFPlain, 't': IDFShifted, 'p': IDFProbabilistic}
	return parseLetters(letters, idfs, "nftp", true)
}

func parseLetters(letters string, idfs map[byte]IDF, idfLetters string, base2 bool) (Weighting, error) {
	tfs := map[byte]TF{'n': TFRaw, 'l': TFLog, 'd': TFDoubleLog, 'a': TFAugmented, 'b': TFBinary, 'L': TFLogAverage}
	norms := map[byte]Norm{'n': NormNone, 'c': NormL2, 'u': NormPivotedUnique, 'b': NormPivotedChars}
	if len(letters) == 3 {
		tf, tfOK := tfs[letters[0]]
		idf, idfOK := idfs[letters[1]]
		norm, normOK := norms[letters[2]]
		if tfOK && idfOK && normOK {
			return Weighting{TF: tf, IDF: idf, Norm: norm, Base2: base2}, nil
		}
	}
	const want = "three letters: one of nldabL, one of %s, one of ncub"
	return Weighting{}, fmt.Errorf("vsm: unknown scheme %q, want "+want, letters, idfLetters)
}

// BM25 returns Okapi BM25, with Lucene's idf, which is never negative. The
// usual values are k1 = 1.2 and b = 0.75. An [Index] of such documents gives
// BM25 scores.
func BM25(k1, b float64) Weighting {
	return Weighting{TF: TFBM25, IDF: IDFBM25, Norm: NormNone, K1: k1, B: b}
}

// Beyond these bounds the weights could overflow.
const minPivot, maxParameter = 1e-100, 1e100

func (w Weighting) check() error {
	err := cmp.Or(
		tfNames.Check("Options.Weighting.TF", w.TF), idfNames.Check("Options.Weighting.IDF", w.IDF),
		normNames.Check("Options.Weighting.Norm", w.Norm),
		checkShare("Options.Weighting.Slope", w.Slope), checkShare("Options.Weighting.B", w.B),
	)
	switch {
	case err != nil:
		return err
	case w.Pivot != 0 && !(w.Pivot >= minPivot && w.Pivot <= maxParameter):
		return fmt.Errorf("Options.Weighting.Pivot is %v, want 0, or %g to %g", w.Pivot, minPivot, maxParameter)
	case w.TF == TFBM25 && !(w.K1 > 0 && w.K1 <= maxParameter):
		return fmt.Errorf("Options.Weighting.K1 is %v, want a positive number such as 1.2", w.K1)
	case w.TF != TFBM25 && (w.K1 != 0 || w.B != 0):
		return fmt.Errorf("Options.Weighting has K1 or B, but its TF is %v, not bm25", w.TF)
	case !w.Norm.pivoted() && (w.Slope != 0 || w.Pivot != 0):
		return fmt.Errorf("Options.Weighting has a Slope or Pivot, but its Norm is %v, which is not pivoted", w.Norm)
	}
	return nil
}

func (w *Weighting) log(x float64) float64 {
	if w.Base2 {
		return math.Log2(x)
	}
	return math.Log(x)
}

package translate

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Interval is the mean of a sample, with its confidence interval.
type Interval struct {
	// Mean lies in its 95% confidence interval [Low, High], by Student's t. The
	// interval is cut to the values that are possible, and for a sample of one
	// it holds them all.
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// SD is the standard deviation of the sample, or 0 for a sample of one.
	SD float64 `json:"sd"`
}

// estimate summarises a sample, not empty, of values in [least, most].
func estimate(sample []float64, least, most float64) Interval {
	n := float64(len(sample))
	if n == 1 {
		return Interval{Mean: sample[0], Low: least, High: most}
	}
	mean, sd := stat.MeanStdDev(sample, nil)
	if math.IsNaN(sd) { // Rounding can take the variance of equal values below zero.
		sd = 0
	}
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * sd / math.Sqrt(n)
	return Interval{mean, max(mean-margin, least), min(mean+margin, most), sd}
}

package main

import (
	"cmp"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lexspace/lexspace/examples/internal/chart"
	"github.com/lexspace/lexspace/mantel"
)

func (r report) draw(dir string) error {
	null, errNull := nullPlot(r.result)
	if r.spatial && errNull == nil {
		return chart.Save(dir, "mantel.png", null)
	}
	classes, errClasses := correlogramPlot(r.classes)
	if err := cmp.Or(errNull, errClasses); err != nil {
		return err
	}
	return chart.Save(dir, "mantel.png", null, classes)
}

func nullPlot(result mantel.Result) (*plot.Plot, error) {
	const bins = 30
	p := chart.New(result.String(), "r", "permutations")
	// The bins span the observed r too, so that they have a width even if every
	// permutation gives the same value.
	low, high := result.R-1e-6, result.R+1e-6
	for _, r := range result.Null {
		low, high = min(low, r), max(high, r)
	}
	bars := &plotter.Histogram{Width: (high - low) / bins, FillColor: chart.Color(0)}
	bars.LineStyle = draw.LineStyle{Color: color.White, Width: vg.Points(0.5)}
	for k := range bins {
		left := low + float64(k)*bars.Width
		bars.Bins = append(bars.Bins, plotter.HistogramBin{Min: left, Max: left + bars.Width})
	}
	tallest := 1.0
	for _, r := range result.Null {
		bin := &bars.Bins[min(bins-1, int((r-low)/bars.Width))]
		bin.Weight++
		tallest = max(tallest, bin.Weight)
	}
	observed, err := plotter.NewLine(plotter.XYs{{X: result.R}, {X: result.R, Y: tallest}})
	if err != nil {
		return nil, err
	}
	observed.Color, observed.Width = chart.Color(1), vg.Points(2)
	p.Add(bars, observed)
	p.Legend.Add("observed", observed)
	p.Legend.Top, p.Y.Max = true, 1.15*tallest
	p.X.Min, p.X.Max = low-bars.Width, high+bars.Width
	return p, nil
}

func correlogramPlot(classes []mantel.Class) (*plot.Plot, error) {
	p := chart.New("Correlogram", "distance (y), at the middle of each class", "r")
	var tested, significant plotter.XYs
	for _, c := range classes {
		if point := (plotter.XY{X: c.Low/2 + c.High/2, Y: c.R}); c.Tested {
			tested = append(tested, point)
			if c.Corrected <= 0.05 {
				significant = append(significant, point)
			}
		}
	}
	if tested == nil {
		return p, nil
	}
	zero, errZero := plotter.NewLine(plotter.XYs{{X: classes[0].Low}, {X: classes[len(classes)-1].High}})
	line, rings, errLine := plotter.NewLinePoints(tested)
	discs, errDiscs := plotter.NewScatter(significant)
	if err := cmp.Or(errZero, errLine, errDiscs); err != nil {
		return nil, err
	}
	zero.Color, line.Color = color.Gray{Y: 160}, chart.Color(0)
	rings.GlyphStyle = draw.GlyphStyle{Color: chart.Color(0), Radius: vg.Points(4), Shape: draw.RingGlyph{}}
	discs.GlyphStyle = draw.GlyphStyle{Color: chart.Color(0), Radius: vg.Points(4), Shape: draw.CircleGlyph{}}
	p.Add(zero, line, rings, discs)
	p.Legend.Add("corrected p ≤ 0.05", discs)
	p.Legend.Top = true
	return p, nil
}

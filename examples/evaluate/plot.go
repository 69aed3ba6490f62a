package main

import (
	"fmt"
	"image/color"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lexspace/lexspace/examples/internal/chart"
	"github.com/lexspace/lexspace/summarize"
)

// plotSweep draws the paper's Figure 1.
func plotSweep(dir string, r *report) error {
	rouge1, err := sweepPlot(r, "ROUGE-1", func(m perMetric[score]) float64 { return 100 * m.Rouge1.F })
	if err != nil {
		return err
	}
	rouge2, err := sweepPlot(r, "ROUGE-2", func(m perMetric[score]) float64 { return 100 * m.Rouge2.F })
	if err != nil {
		return err
	}
	return chart.Save(dir, "gamma.png", rouge1, rouge2)
}

func sweepPlot(r *report, metric string, f func(perMetric[score]) float64) (*plot.Plot, error) {
	title := fmt.Sprintf("%s of ERBS: %d texts, %s", metric, r.Test, r.budget())
	p := chart.New(title, "γ, the weight of relevance", metric+" F (%)")
	var ticks plot.ConstantTicks
	for gamma := 0; float64(gamma) <= r.Sweep[len(r.Sweep)-1].Gamma; gamma++ {
		ticks = append(ticks, plot.Tick{Value: float64(gamma), Label: strconv.Itoa(gamma)})
	}
	p.X.Tick.Marker, p.Legend.Padding = ticks, vg.Points(2)
	labels := []string{summarize.Later: "relevance to later sentences", summarize.Both: "relevance to all sentences"}
	curves := make([]plotter.XYs, len(labels))
	for _, point := range r.Sweep {
		curves[point.Direction] = append(curves[point.Direction], plotter.XY{X: point.Gamma, Y: f(point.perMetric)})
	}
	for i, curve := range curves {
		line, dots, err := plotter.NewLinePoints(curve)
		if err != nil {
			return nil, err
		}
		line.Color, line.Width = chart.Color(i), vg.Points(1.5)
		dots.Color, dots.Shape = chart.Color(i), draw.CircleGlyph{}
		p.Add(line, dots)
		p.Legend.Add(labels[i], line, dots)
	}
	lead := f(r.Summarizers[0].perMetric)
	level, err := plotter.NewLine(plotter.XYs{{X: p.X.Min, Y: lead}, {X: p.X.Max, Y: lead}})
	if err != nil {
		return nil, err
	}
	level.Color, level.Dashes = color.Gray{Y: 90}, []vg.Length{vg.Points(4), vg.Points(3)}
	p.Add(level)
	p.Legend.Add("lead", level)
	span := p.Y.Max - p.Y.Min
	p.Y.Min, p.Y.Max = p.Y.Min-span/4, p.Y.Max+span/20 // The legend goes below the curves.
	return p, nil
}

package main

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/lexspace/lexspace/examples/internal/chart"
)

const (
	n0Title = "N_0: the translation is the nearest"
	nrTitle = "N_R: invariance is not shown"
)

// draw writes heat maps of the best trial and, for a sweep, the paper's Figure 2.
func draw(dir string, trials []trial) error {
	best := slices.MaxFunc(trials, func(a, b trial) int { return cmp.Compare(a.mean(n0), b.mean(n0)) })
	for _, m := range []struct {
		file, title, format string
		of                  measure
	}{
		{"n0.png", n0Title + " (%)", "%.2f", n0},
		{"nr.png", nrTitle + " (%)", "%.2f", nr},
		{"mantel.png", "Mantel's r", "%.3f", mantelR},
	} {
		p, err := heatMap(best, m.title, m.format, m.of)
		if err != nil {
			return err
		}
		if err := chart.Save(dir, m.file, p); err != nil {
			return err
		}
	}
	if len(trials) == 1 {
		return nil
	}
	left, leftErr := curves(trials, nrTitle, nr)
	right, rightErr := curves(trials, n0Title, n0)
	if err := cmp.Or(leftErr, rightErr); err != nil {
		return err
	}
	left.Legend.Left = true
	for _, p := range []*plot.Plot{left, right} { // Leave the legend room above the curves.
		p.Legend.Top = true
		p.Y.Max += (p.Y.Max - p.Y.Min) / 5
	}
	return chart.Save(dir, "alpha.png", left, right)
}

// curves plots a measure against alpha.
func curves(trials []trial, title string, of measure) (*plot.Plot, error) {
	trials = slices.SortedFunc(slices.Values(trials), func(a, b trial) int { return cmp.Compare(*a.alpha, *b.alpha) })
	label := "α (1 is the vector space model)"
	if len(trials) > 3 && *trials[0].alpha == 0 { // Pure DSIR is so far off that it would flatten the rest.
		label = fmt.Sprintf("α (1 is the vector space model; 0, not drawn, gives %.2f%%)", trials[0].mean(of))
		trials = trials[1:]
	}
	p := chart.New(title, label, "% of test documents")
	p.Add(plotter.NewGrid())
	shown := trials[0].shown()
	for series := range max(len(shown), 1) {
		name, points := "mean of all pairs", make(plotter.XYs, len(trials))
		for i, t := range trials {
			points[i] = plotter.XY{X: *t.alpha, Y: t.mean(of)}
			if shown != nil {
				name, points[i].Y = shown[series].Source+"-"+shown[series].Target, of(t.table[series])
			}
		}
		line, dots, err := plotter.NewLinePoints(points)
		if err != nil {
			return nil, err
		}
		line.Color, line.Width, line.Dashes = chart.Color(series), vg.Points(1.5), plotutil.Dashes(series)
		dots.Color, dots.Shape = chart.Color(series), plotutil.Shape(series)
		p.Add(line, dots)
		p.Legend.Add(name, line, dots)
	}
	return p, nil
}

// heatMap has a row for each source language and a column for each target.
// Greater values are darker.
func heatMap(t trial, title, format string, of measure) (*plot.Plot, error) {
	var languages []string
	least, most := math.Inf(1), math.Inf(-1)
	for _, d := range t.table {
		languages, least, most = append(languages, d.Source), min(least, of(d)), max(most, of(d))
	}
	languages = slices.Compact(languages)
	rows := slices.Clone(languages)
	slices.Reverse(rows)
	if t.alpha != nil {
		title += fmt.Sprintf(", α = %g", *t.alpha)
	}
	p := chart.New(title, "target language", "source language")
	p.NominalX(languages...)
	p.NominalY(rows...)
	for _, d := range t.table {
		x, y := float64(slices.Index(languages, d.Target)), float64(slices.Index(rows, d.Source))
		corners := plotter.XYs{{X: x - .5, Y: y - .5}, {X: x + .5, Y: y - .5}, {X: x + .5, Y: y + .5}, {X: x - .5, Y: y + .5}}
		cell, cellErr := plotter.NewPolygon(corners)
		figure := plotter.XYLabels{XYs: plotter.XYs{{X: x, Y: y}}, Labels: []string{fmt.Sprintf(format, of(d))}}
		label, labelErr := plotter.NewLabels(figure)
		if err := cmp.Or(cellErr, labelErr); err != nil {
			return nil, err
		}
		depth := (of(d) - least) / max(most-least, 1e-12)
		cell.Color, cell.LineStyle.Color = blue(depth), color.White
		style := &label.TextStyle[0]
		style.XAlign, style.YAlign, style.Font.Variant = text.XCenter, text.YCenter, "Sans"
		if depth > 0.6 {
			style.Color = color.White
		}
		p.Add(cell, label)
	}
	return p, nil
}

// blue runs from pale at 0 to dark at 1.
func blue(depth float64) color.Color {
	mix := func(pale, dark float64) uint8 { return uint8(pale + depth*(dark-pale)) }
	return color.RGBA{mix(232, 8), mix(241, 69), mix(250, 148), 255}
}

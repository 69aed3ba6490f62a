// Package chart gives the example programs' plots one look and one way to disk.
package chart

import (
	"bytes"
	"errors"
	"image/color"
	"os"
	"path/filepath"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// New returns a plot with a title and axis labels, which are drawn as plain
// text.
func New(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	p.Title.Padding = vg.Points(8)
	for _, style := range []*draw.TextStyle{&p.Title.TextStyle, &p.Legend.TextStyle,
		&p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label} {
		style.Font.Variant = "Sans"
	}
	return p
}

// Color returns the colour of series i, from Okabe and Ito's set, which
// colour-blind readers can tell apart.
func Color(i int) color.Color {
	colors := []color.RGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}}
	return colors[i%len(colors)]
}

// Save draws plots side by side as the PNG file name in dir, which it creates.
// The file appears whole or not at all.
func Save(dir, name string, plots ...*plot.Plot) error {
	const width, height, margin = 6 * vg.Inch, 4.5 * vg.Inch, vg.Inch / 8
	image := vgimg.NewWith(vgimg.UseWH(width*vg.Length(len(plots)), height), vgimg.UseDPI(120))
	tiles := draw.Tiles{Rows: 1, Cols: len(plots), PadX: 2 * margin, PadTop: margin, PadBottom: margin, PadLeft: margin, PadRight: margin}
	for i, p := range plots {
		p.Draw(tiles.At(draw.New(image), i, 0))
	}
	var png bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: image}).WriteTo(&png); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path+".part", png.Bytes(), 0o666); err != nil {
		return errors.Join(err, os.RemoveAll(path+".part"))
	}
	return os.Rename(path+".part", path)
}

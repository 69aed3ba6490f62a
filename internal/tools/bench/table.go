package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

const (
	fullPage, headlinePage = "docs/timings.md", "docs/performance.md"
	// Each page has its generated part between two such lines.
	marker    = "<!-- bench -write -->\n"
	tableHead = "| Operation | Input | Cold | Fastest peer | Ratio | Warm | Warm ratio | Peak memory | Growth | `purego` |\n" +
		"|---|---|--:|---|--:|--:|--:|--:|--:|--:|\n"
)

// row is the measurements of one job at one size.
type row struct {
	key string
	timing
	peerName     string
	peer, purego timing
	growth       float64
}

func (r row) String() string {
	cell := func(measured bool, text string) string {
		if measured {
			return text
		}
		return ""
	}
	return "| " + strings.Join([]string{
		r.key,
		duration(r.Cold),
		cell(r.peerName != "", r.peerName+", "+duration(r.peer.Cold)),
		cell(r.peerName != "", "**"+figure(r.peer.Cold/r.Cold)+"×**"),
		cell(r.Warm > 0, duration(r.Warm)),
		cell(r.Warm > 0 && r.peer.Warm > 0, figure(r.peer.Warm/r.Warm)+"×"),
		cell(r.Peak > 0, fmt.Sprintf("%.0f MB", float64(r.Peak)/1e6)),
		cell(r.growth > 0, figure(r.growth)+"×"),
		cell(r.purego.Cold > 0, duration(r.purego.Cold)),
	}, " | ") + " |"
}

func duration(seconds float64) string {
	switch {
	case seconds < 1e-3:
		return figure(seconds*1e6) + " µs"
	case seconds < 1:
		return figure(seconds*1e3) + " ms"
	}
	return figure(seconds) + " s"
}

func figure(x float64) string {
	if x < 20 {
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.0f", x)
}

// updatePages rewrites the tables with one new row. The rows of other jobs stay
// as they are, and those of jobs that no longer exist go.
func updatePages(fresh row) error {
	old, err := os.ReadFile(fullPage)
	if err != nil {
		return err
	}
	var full, headlines strings.Builder
	for _, s := range sections() {
		fmt.Fprintf(&full, "\n## %s\n\n%s", s.name, tableHead)
		for _, j := range s.jobs {
			for _, size := range j.sizes {
				line := findRow(fresh.String()+"\n"+string(old), j.key(size))
				full.WriteString(line)
				if size == j.headline {
					headlines.WriteString(line)
				}
			}
		}
	}
	return errors.Join(replaceGenerated(fullPage, full.String()), replaceGenerated(headlinePage, "\n"+tableHead+headlines.String()))
}

func findRow(rows, key string) string {
	for line := range strings.Lines(rows) {
		if strings.HasPrefix(line, "| "+key+" |") {
			return line
		}
	}
	return ""
}

func replaceGenerated(page, text string) error {
	content, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	parts := strings.Split(string(content), marker)
	if len(parts) != 3 {
		return fmt.Errorf("%s must have the line %q twice", page, marker)
	}
	parts[1] = text + "\n"
	return os.WriteFile(page, []byte(strings.Join(parts, marker)), 0o600)
}

package main

import (
	"fmt"
	"os"
	"strings"
)

const (
	page      = "docs/performance.md"
	marker    = "<!-- The tables below are written by `go run ./internal/tools/bench -write`. -->\n"
	tableHead = "| Operation | Input | Time | Fastest peer | Ratio | First call | Peak memory | Growth | `purego` |\n" +
		"|---|---|--:|---|--:|--:|--:|--:|--:|\n"
)

// row is the measurements of one job at one size.
type row struct {
	key string
	timing
	peer                       string
	peerSeconds, puregoSeconds float64
	growth                     float64
}

func (r row) String() string {
	var peer, ratio, peak, growth, purego string
	if r.peer != "" {
		peer, ratio = r.peer+", "+duration(r.peerSeconds), "**"+figure(r.peerSeconds/r.Seconds)+"×**"
	}
	if r.Peak > 0 {
		peak = fmt.Sprintf("%.0f MB", float64(r.Peak)/1e6)
	}
	if r.growth > 0 {
		growth = figure(r.growth) + "×"
	}
	if r.puregoSeconds > 0 {
		purego = duration(r.puregoSeconds)
	}
	return "| " + strings.Join([]string{r.key, duration(r.Seconds), peer, ratio, duration(r.First), peak, growth, purego}, " | ") + " |"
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

// updatePage rewrites the page's tables with one new row. The rows of other
// jobs stay as they are, and those of jobs that no longer exist go.
func updatePage(fresh row) error {
	content, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	prose, old, found := strings.Cut(string(content), marker)
	if !found {
		return fmt.Errorf("%s lacks the line %q", page, marker)
	}
	var out strings.Builder
	out.WriteString(prose + marker)
	for _, s := range sections() {
		fmt.Fprintf(&out, "\n## %s\n\n%s", s.name, tableHead)
		for _, j := range s.jobs {
			for _, size := range j.sizes {
				for line := range strings.Lines(fresh.String() + "\n" + old) {
					if strings.HasPrefix(line, "| "+j.key(size)+" |") {
						out.WriteString(line)
						break
					}
				}
			}
		}
	}
	return os.WriteFile(page, []byte(out.String()), 0o600)
}

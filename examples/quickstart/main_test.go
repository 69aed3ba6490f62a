package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/examples/internal/sample"
	"github.com/lexspace/lexspace/internal/testkit"
)

func TestBothPapersWorkOnTheSample(t *testing.T) {
	var table, line strings.Builder
	testkit.OK(t, run(t.Context(), nil, &table))
	testkit.OK(t, run(t.Context(), []string{"-json"}, &line))
	var r report
	testkit.OK(t, json.Unmarshal([]byte(line.String()), &r))
	if r.MantelR < 0.5 || r.MantelP != 0.001 || len(r.Nearest) != 3 || len(r.Summaries) != 2 {
		t.Fatalf("got %+v", r)
	}
	for _, n := range r.Nearest {
		if n.N0 < 75 { // Chance is 8%.
			t.Errorf("%s finds %.0f%% of the translations", n.Method, n.N0)
		}
	}
	for _, s := range r.Summaries {
		first, _, _ := strings.Cut(s.Text, ".")
		if s.Rouge1 <= 0 || !strings.Contains(sample.Article, first) || !strings.Contains(table.String(), first) {
			t.Errorf("got %+v", s)
		}
	}
}

package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/lexspace/lexspace/summarize"
)

type report struct {
	Language    string   `json:"language"`
	Words       int      `json:"words,omitempty"`
	Sentences   int      `json:"sentences,omitempty"`
	Train       int      `json:"train"`
	Test        int      `json:"test"`
	Summarizers []result `json:"summarizers"`
	Sweep       []point  `json:"sweep,omitempty"`
}

type result struct {
	Name string `json:"name"`
	perMetric[score]
	// Against holds the differences in F from other summarisers, by their names.
	Against map[string]perMetric[difference] `json:"against"`

	table, baseline string
}

type point struct {
	Gamma     float64             `json:"gamma"`
	Direction summarize.Direction `json:"direction"`
	perMetric[score]
}

type perMetric[T score | difference] struct {
	Rouge1 T `json:"rouge1"`
	Rouge2 T `json:"rouge2"`
	RougeW T `json:"rougeW"`
}

type score struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F         float64 `json:"f"`
}

type difference struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	P    float64 `json:"p"`
}

func (s score) String() string {
	return fmt.Sprintf("%5.1f %5.1f %5.1f", 100*s.Recall, 100*s.Precision, 100*s.F)
}

func (d difference) String() string {
	return fmt.Sprintf("%+5.1f [%+.1f, %+.1f]", 100*d.Mean, 100*d.Low, 100*d.High)
}

func (r *report) budget() string {
	var limits []string
	if r.Words > 0 {
		limits = append(limits, fmt.Sprintf("%d words", r.Words))
	}
	if r.Sentences > 0 {
		limits = append(limits, fmt.Sprintf("%d sentences", r.Sentences))
	}
	return strings.Join(limits, " and ")
}

func printReport(out io.Writer, r *report) {
	fmt.Fprintf(out, "%d training and %d test texts, language %s, summaries of up to %s.\n",
		r.Train, r.Test, cmp.Or(r.Language, "unknown"), r.budget())
	fmt.Fprintln(out, "Scores are in percent. Differences are in F, with paired 95% intervals.")
	table := ""
	for _, s := range r.Summarizers {
		if s.table != table {
			table = s.table
			const measures = "    R     P     F"
			alone := ""
			if table == regressions {
				alone = " ROUGE-1 over f1-f8"
			}
			fmt.Fprintf(out, "\n%s\n", table)
			printRow(out, "", " ROUGE-1", " ROUGE-2", " ROUGE-W", " ROUGE-1 over lead", " ROUGE-2 over lead", alone)
			printRow(out, "", measures, measures, measures, "", "", "")
		}
		var lead1, lead2, alone string
		if d, ok := s.Against["lead"]; ok {
			lead1, lead2 = d.Rouge1.String(), d.Rouge2.String()
		}
		if d, ok := s.Against[s.baseline]; ok && table == regressions {
			alone = d.Rouge1.String()
		}
		printRow(out, s.Name, s.Rouge1.String(), s.Rouge2.String(), s.RougeW.String(), lead1, lead2, alone)
	}
}

func printRow(out io.Writer, name, rouge1, rouge2, rougeW, lead1, lead2, alone string) {
	row := fmt.Sprintf("%-8s %-17s  %-17s  %-17s  %-20s %-20s %s", name, rouge1, rouge2, rougeW, lead1, lead2, alone)
	fmt.Fprintln(out, strings.TrimRight(row, " "))
}

package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/examples/internal/sample"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/translate"
)

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	testkit.OK(t, run(t.Context(), args, &out))
	return out.String()
}

func decoded[T any](t *testing.T, args ...string) (values []T) {
	t.Helper()
	for line := range strings.Lines(output(t, append(args, "-json")...)) {
		var v T
		testkit.OK(t, json.Unmarshal([]byte(line), &v))
		values = append(values, v)
	}
	return values
}

func linesFile(t *testing.T, name string, lines []string) string {
	return testkit.File(t, name, strings.Join(lines, "\n"))
}

func TestWithoutReference(t *testing.T) {
	_, texts := sample.Passages()
	reversed := slices.Clone(texts["es"])
	slices.Reverse(reversed)
	right := 0
	for i, found := range indexes(t, linesFile(t, "en.txt", texts["en"]), linesFile(t, "es.txt", reversed)) {
		if slices.Equal(found, []int{len(reversed) - 1 - i}) {
			right++
		}
	}
	if right < len(reversed)-2 {
		t.Errorf("%d of %d passages are found", right, len(reversed))
	}
}

func TestSentences(t *testing.T) {
	beads := decoded[translate.Bead](t, "-sentences")
	if len(beads) != 48 || len(beads[sampleGap].Target) != 0 || !slices.Equal(beads[47].Target, []int{46}) {
		t.Errorf("the beads are %v", beads)
	}
	if line := strings.Split(output(t, "-sentences", "-json"), "\n")[sampleGap]; !strings.HasPrefix(line, `{"source":[3],"target":[],"confidence":`) {
		t.Errorf("an unpaired sentence is %s", line)
	}
	_, texts := sample.Passages()
	en, de := linesFile(t, "en.txt", texts["en"][40:]), linesFile(t, "de.txt", texts["de"][41:])
	withReference := slices.Concat(files(t)[:6], []string{"-sentences", en, de})
	if got := decoded[translate.Bead](t, withReference...); len(got) != 8 || len(got[0].Target) != 0 {
		t.Errorf("with a reference, the beads are %v", got)
	}
	cut := decoded[translate.TextBead](t, "-sentences", "-split")
	if len(cut) < 96 || cut[1].Source[0].Start != cut[0].Source[0].End+1 {
		t.Errorf("running text gives %d beads, from %v", len(cut), cut[:2])
	}
	if table := output(t, "-sentences"); !strings.HasPrefix(table, "index  source") || strings.Count(table, "\n") != 49 {
		t.Errorf("the table is\n%s", table)
	}
}

func TestCheck(t *testing.T) {
	verdicts, good := decoded[translate.Verdict](t, "-check"), 0
	for _, v := range verdicts {
		if v.Confidence >= 0.5 {
			good++
		}
	}
	if len(verdicts) != 48 || good < 40 || verdicts[3].Fault != translate.Untranslated || verdicts[5].Confidence > 0.5 {
		t.Errorf("the verdicts are %v", verdicts)
	}
	if table := output(t, "-check"); !strings.Contains(table, "untranslated") {
		t.Errorf("the table is\n%s", table)
	}
	if kept := strings.Count(output(t, "-check", "-tsv", "-min", "0.5"), "\n"); kept != good {
		t.Errorf("%d rows are kept, want %d", kept, good)
	}
}

func TestTextStaysText(t *testing.T) {
	sources := []string{`=SUM(1) <b>&amp; "2024"`, "\"Room 17\tis\x01 free, said Ann"}
	targets := []string{`=SOMME(1) </seg> ]]> 2024`, "- La salle 17 est libre, dit Ann"}
	args := []string{"-sentences", "-from", "English", "-to", "fr_ca", linesFile(t, "a.txt", sources), linesFile(t, "b.txt", targets)}
	sources[1] = `"Room 17 is  free, said Ann`

	var memory struct {
		Units []struct {
			Variants []struct {
				Language string `xml:"lang,attr"`
				Text     string `xml:"seg"`
			} `xml:"tuv"`
		} `xml:"body>tu"`
	}
	testkit.OK(t, xml.Unmarshal([]byte(output(t, append(args, "-tmx")...)), &memory))
	rows := strings.Split(output(t, append(args, "-tsv")...), "\n")
	if len(memory.Units) != 2 || len(rows) != 3 {
		t.Fatalf("the pairs are %v and %q", memory.Units, rows)
	}
	for i, unit := range memory.Units {
		x, y := unit.Variants[0], unit.Variants[1]
		if x.Language != "en" || y.Language != "fr-CA" || x.Text != sources[i] || y.Text != targets[i] {
			t.Errorf("unit %d is %q", i, unit)
		}
		if cells := strings.Split(rows[i], "\t"); len(cells) != 3 || cells[0] != " "+sources[i] || cells[1] != " "+targets[i] {
			t.Errorf("row %d is %q", i, cells)
		}
	}
	if pairs := strings.Count(output(t, "-tmx"), "<tu>"); pairs != 8 {
		t.Errorf("the sample's memory has %d pairs, want 8", pairs)
	}
}

func TestReferenceWithTwoRegions(t *testing.T) {
	_, texts := sample.Passages()
	dir := t.TempDir()
	for name, language := range map[string]string{"pt-BR.txt": "es", "pt_pt.txt": "fr"} {
		testkit.OK(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.Join(texts[language][:40], "\n")), 0o600))
	}
	got := indexes(t, "-reference", dir, "-from", "pt-BR", "-to", "pt-PT",
		linesFile(t, "a.txt", texts["es"][42:43]), linesFile(t, "b.txt", texts["fr"][40:]))
	if !slices.Equal(got[0], []int{2}) {
		t.Errorf("the match is %v, want 2", got)
	}
}

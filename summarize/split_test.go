package summarize_test

import (
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/layout"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
)

func TestKindsAndFormatsAreThoseOfLayout(t *testing.T) {
	for k := summarize.Prose; k <= summarize.Reference; k++ {
		if k.String() != layout.Kind(k).String() {
			t.Errorf("%v is %v in layout", k, layout.Kind(k))
		}
	}
	for name, want := range map[string]layout.Format{
		"auto": layout.Auto, "plain": layout.Plain, "HTML": layout.HTML, "mail": layout.Mail,
		"transcript": layout.Transcript, "subtitles": layout.Subtitles, "pdf": layout.PDF, "speech": layout.Speech,
	} {
		var f summarize.Format
		testkit.OK(t, f.UnmarshalText([]byte(name)))
		if layout.Format(f) != want {
			t.Errorf("%s is %d, and %d in layout", name, f, want)
		}
	}
}

func TestSplitWithRefusesBadOptions(t *testing.T) {
	for want, opts := range map[string]summarize.SplitOptions{
		"Format":           {Format: 99},
		"Abbreviations":    {Abbreviations: []string{"."}},
		"unknown language": {Language: "en-!!"},
	} {
		_, err := summarize.SplitWith(t.Context(), "It rained.", opts)
		testkit.Fails(t, err, want)
	}
}

func TestPlainLeavesTheTextAsWritten(t *testing.T) {
	const page = "<p>The port closed.</p>"
	sentences, err := summarize.SplitWith(t.Context(), page, summarize.SplitOptions{Format: summarize.Plain})
	if err != nil || len(sentences) != 1 || sentences[0].Text != page {
		t.Errorf("got %v and error %v", sentences, err)
	}
}

func TestSummariesOfFormatsAreProse(t *testing.T) {
	for text, want := range map[string]string{
		"From: Ann Lee <ann@example.com>\nto: team@example.com\nSubject: budget\n\nThe budget is approved.\n\n" +
			"> Is the budget approved?\n\n-- \nAnn Lee": "The budget is approved.",
		"1\n00:00:12,000 --> 00:00:14,000\nA storm closed\n\n2\n00:00:14,000 --> 00:00:16,000\nthe port.": "A storm closed the port.",
		"[doctor] hello\n[patient] hi": "doctor: hello\npatient: hi",
	} {
		summary, err := summarize.Text(t.Context(), text, summarize.Options{Scorer: summarize.Lead})
		if err != nil || summary.String() != want {
			t.Errorf("got %q and error %v, want %q", summary, err, want)
		}
	}
}

func TestSpeechIsSummarised(t *testing.T) {
	speech := strings.Repeat("so we looked at the costs of the pier and they were higher than anyone had planned for last year ", 20)
	summary, err := summarize.Text(t.Context(), speech, summarize.Options{Ratio: 0.1})
	if err != nil || summary.Words < 10 || summary.Words > 60 {
		t.Errorf("got %d of 400 words and error %v", summary.Words, err)
	}
}

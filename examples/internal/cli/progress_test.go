package cli

import (
	"strings"
	"testing"
	"time"
)

func TestBar(t *testing.T) {
	var out strings.Builder
	b := bar{out: &out, label: "work", start: time.Now()}
	for _, step := range []struct {
		milliseconds, done, total int
		want                      string
	}{
		{100, 1, 10, ""},
		{2000, 2, 10, eraseLine + "work  20% |██████                        | 2/10, 8s left"},
		{2050, 3, 10, ""},
		{3000, 4, unknown, eraseLine + "work 4"},
		{3001, 10, 10, eraseLine},
	} {
		out.Reset()
		b.draw(b.start.Add(time.Duration(step.milliseconds)*time.Millisecond), step.done, step.total)
		if out.String() != step.want {
			t.Errorf("%+v draws %q", step, &out)
		}
	}
}

package memory

import (
	"bytes"
	"context"
	"errors"
	"runtime/debug"
	"strings"
	"testing"
)

const mebibyte = 1 << 20

func TestChargesAddUpToTheLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(256 * mebibyte))
	ctx, budget := Open(t.Context())
	defer budget.Close()
	if err := Charge(ctx, 200*mebibyte, "rows"); err != nil {
		t.Fatal(err)
	}
	err := Charge(ctx, 100*mebibyte, "%d rows", 7)
	const want = "too large: 7 rows would take 300 MiB of memory and the limit is 256 MiB"
	if !errors.Is(err, ErrTooLarge) || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
	if !Fits(ctx, 50*mebibyte) || Fits(ctx, 60*mebibyte) {
		t.Error("a refused charge must leave 56 MiB")
	}
	if _, err := Make[int64](ctx, 10*mebibyte, "numbers"); !errors.Is(err, ErrTooLarge) {
		t.Errorf("80 MiB more: got %v", err)
	}
}

func TestAStageGivesItsMemoryBack(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(256 * mebibyte))
	ctx, budget := Open(t.Context())
	stage := func(ctx context.Context, bytes float64) error {
		ctx, budget := Open(ctx)
		defer budget.Close()
		return Charge(ctx, bytes, "a stage")
	}
	if err := errors.Join(Charge(ctx, 100*mebibyte, "rows"), stage(ctx, 150*mebibyte), stage(ctx, 150*mebibyte)); err != nil {
		t.Error(err)
	}
	if err := stage(ctx, 160*mebibyte); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a stage must count what the call holds: got %v", err)
	}
	if budget.Close(); process.promised != 0 {
		t.Errorf("%v bytes are still promised", process.promised)
	}
}

func TestCallsShareTheProcess(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1 << 62))
	most := 0.6 * Limit()
	if Limit() < granted().heap() {
		t.Skip("the system's grant is unknown")
	}
	first, budget := Open(t.Context())
	if err := Charge(first, most, "the first"); err != nil {
		t.Fatal(err)
	}
	if err := Charge(t.Context(), most, "the second"); !errors.Is(err, ErrTooLarge) {
		t.Errorf("beside the first: got %v", err)
	}
	budget.Close()
	if err := Charge(t.Context(), most, "the second"); err != nil {
		t.Errorf("after the first: %v", err)
	}
}

func TestGrowBufferKeepsWhatIsUnread(t *testing.T) {
	b := bytes.NewBufferString("read, unread")
	b.Next(len("read, "))
	if GrowBuffer(b, 10_000); b.String() != "unread" || b.Available() < 10_000 {
		t.Errorf("got %q, with room for %d", b, b.Available())
	}
}

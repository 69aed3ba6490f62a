package layout

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// draft is the clean text that a format's reader makes of its input.
type draft struct {
	meter
	lines // the input

	out    strings.Builder
	blocks []block
	pieces []piece
	// stages holds the pieces of the drafts from which the input was made.
	stages [][]piece
}

// block is a part of a draft that no sentence crosses. It ends where the next starts.
type block struct {
	start   int
	kind    Kind
	speaker string
}

// Two kinds are only for blocks.
const (
	unparsed Kind = -1 - iota // laid out as plain text
	dropped                   // found, once it was written, to be no part of the text
)

// piece says that so many bytes, at an offset in the draft, stand for
// input[start:end]. What lies between pieces is white space.
type piece struct{ at, size, start, end int }

// bytesPerEntry covers a piece or a block, with room for their slices to grow.
const bytesPerEntry = 64

// open starts a block.
func (d *draft) open(kind Kind, speaker string) {
	if n := len(d.blocks); n > 0 && d.blocks[n-1].start == d.out.Len() {
		d.blocks = d.blocks[:n-1]
	}
	if d.step(bytesPerEntry) {
		d.blocks = append(d.blocks, block{d.out.Len(), kind, speaker})
	}
}

// copy adds a part of the input as it is.
func (d *draft) copy(start, end int) { d.replace(d.text[start:end], start, end) }

// replace adds s in the place of a part of the input.
func (d *draft) replace(s string, start, end int) {
	const copies = 3 // the draft, its room to grow, and a sentence on one line
	if s == "" || !d.step(copies*len(s)) {
		return
	}
	next := piece{d.out.Len(), len(s), start, end}
	d.out.WriteString(s)
	if n := len(d.pieces); n > 0 && d.pieces[n-1].runsInto(next) {
		d.pieces[n-1].size += next.size
		d.pieces[n-1].end = end
	} else if d.step(bytesPerEntry) {
		d.pieces = append(d.pieces, next)
	}
}

func (p piece) runsInto(q piece) bool {
	return p.at+p.size == q.at && p.end == q.start && p.size == p.end-p.start && q.size == q.end-q.start
}

// space adds white space that stands for nothing.
func (d *draft) space(s string) { d.out.WriteString(s) }

// restart makes the draft so far the input of a new one.
func (d *draft) restart() {
	*d = draft{meter: d.meter, lines: linesOf(d.out.String()), stages: append(d.stages, d.pieces)}
}

func (d *draft) blockText(i int) string {
	if i+1 < len(d.blocks) {
		return d.out.String()[d.blocks[i].start:d.blocks[i+1].start]
	}
	return d.out.String()[d.blocks[i].start:]
}

// sample returns the start of the running text, from which to tell the language.
func (d *draft) sample() string {
	const maxBytes = 4 << 10
	var b strings.Builder
	for i := 0; i < len(d.blocks) && b.Len() < maxBytes; i++ {
		if kind := d.blocks[i].kind; kind == unparsed || kind.isRunningText() {
			text := d.blockText(i)
			b.WriteString(text[:min(len(text), maxBytes)] + "\n")
		}
	}
	return b.String()
}

// origin returns the part of the source that a span of the draft stands for.
func (d *draft) origin(source string, start, end int) (int, int) {
	start, end = trace(d.pieces, start, end)
	for _, pieces := range slices.Backward(d.stages) {
		start, end = trace(pieces, start, end)
	}
	for i := 1; i < utf8.UTFMax && start > 0 && !utf8.RuneStart(source[start]); i++ {
		start--
	}
	for i := 1; i < utf8.UTFMax && end < len(source) && !utf8.RuneStart(source[end]); i++ {
		end++
	}
	return start, end
}

// trace maps a span back through one draft. Inside a piece that was decoded, it
// goes by proportion.
func trace(pieces []piece, start, end int) (int, int) {
	find := func(offset int) piece {
		return pieces[max(0, sort.Search(len(pieces), func(i int) bool { return pieces[i].at > offset })-1)]
	}
	place := func(p piece, offset int) int {
		return p.start + int(int64(min(max(offset-p.at, 0), p.size))*int64(p.end-p.start)/int64(p.size))
	}
	first, last := find(start), find(end-1)
	start = min(place(first, start), first.end-1)
	return start, max(place(last, end), start+1)
}

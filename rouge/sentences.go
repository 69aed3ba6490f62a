package rouge

import (
	"strings"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/sentence"
)

func (s *Scorer) splitsProse() bool { return s.sentences && s.opts.Split == SplitProse }

// breakSentences returns s with a line feed in place of the white space between
// two sentences of a line. Its words stay the same.
func (w *workspace) breakSentences(s string) string {
	var broken strings.Builder
	copied, offset := 0, 0 // in s, of the text so far and of the line
	w.tables.Reset(w.language)
	defer w.tables.Reset(w.language)
	for line := range strings.SplitSeq(s, "\n") {
		if w.interrupted(1 + len(line)) {
			break
		}
		if char.FindWord(line, 0) < len(line) {
			previous := 0 // the end of a sentence
			sentence.Split(sentence.Paragraph{Text: line, Newline: '\n'}, &w.tables, func(start, end int) bool {
				if previous > 0 {
					broken.Grow(len(s) - copied)
					broken.WriteString(s[copied : offset+previous])
					broken.WriteByte('\n')
					copied = offset + start
				}
				previous = end
				return !w.interrupted(end - start)
			})
		}
		offset += len(line) + 1
	}
	if copied == 0 {
		return s
	}
	broken.WriteString(s[copied:])
	w.textBytes += float64(broken.Cap())
	return broken.String()
}

package sentence

import (
	"slices"
	"strings"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/token"
)

// Thai has no stops. It puts a space between sentences, but also between
// clauses and around names, numbers and the items of a list.

const (
	// minThaiSentence is the columns of a short sentence, about seven words. What
	// is shorter is more often a phrase or a name.
	minThaiSentence = 30
	// minThaiPhrase is the columns below which a run of letters is only a word or two.
	minThaiPhrase = 10
)

var (
	// thaiLinks go on with a sentence: and, or, which, that, by, for, because,
	// such as, including, is, until, of, with, then.
	thaiLinks = strings.Fields("และ หรือ ซึ่ง ที่ ว่า โดย เพื่อ เพราะ เช่น ได้แก่ " +
		"รวม คือ เป็น จน ของ กับ จึง ก็ ได้ จะ ๆ")
	// thaiLeads cannot end one: that, such as, is, and, or, of, by, named, in.
	thaiLeads = strings.Fields("ว่า เช่น ได้แก่ คือ และ หรือ ของ โดย ชื่อ ใน")
	// thaiParticles end one, for politeness or as a question.
	thaiParticles = strings.Fields("ครับ ค่ะ คะ ไหม หรือไม่")
)

func isThai(r rune) bool { return 'ก' <= r && r <= '๎' }

// วันนี้ฝนตกหนักตลอดทั้งวันในกรุงเทพมหานคร ¦ชาวเมืองจำนวนมากต้องอยู่บ้าน‸ และรอให้น้ำลด
func (j *junction) spaceEndsThaiSentence() bool {
	before, next := j.before()[j.firstWord:], j.Text[j.next:]
	endsIn := func(word string) bool { return strings.HasSuffix(before, word) }
	switch {
	case !isThai(token.FirstRune(next)) || char.HasAnyPrefix(next, thaiLinks...):
		return false
	case slices.ContainsFunc(thaiParticles, endsIn):
		return true
	case char.Fits(before, minThaiSentence) || slices.ContainsFunc(thaiLeads, endsIn):
		return false
	}
	last := before[strings.LastIndexAny(before, " \n\r")+1:]
	return !char.Fits(last, minThaiPhrase) && !char.Fits(next[:char.Skip(next, 0, isThai)], minThaiPhrase)
}

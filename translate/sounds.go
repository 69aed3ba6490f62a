package translate

import (
	"math"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Names and borrowed words keep their consonants from script to script, more or
// less. So, as in Soundex, a word is reduced to classes of consonants, without
// repeats: "Clinton", "Клинтон", "クリントン" and "클린턴" all give KLNTN. The runs of
// four classes, counting the start of the word as one, are a text's sounds.
// Files of vectors hold them, so these tables are part of the format.

// sound is a run of classes, as digits in base 8. The start of a word is 0.
type sound uint16

const (
	classNames = "ptkslmn" // classes 1 to 7
	soundCodes = 8 * 8 * 8 * 8

	// Besides a class, a character may be one of these.
	boundary = 0 // ends a word; Han and hiragana spell no foreign names
	silent   = 8 // a vowel, a mark or a weak consonant
)

// consonants gives the class of each character from the first on, or a dot for a
// silent one. A script whose characters stand for syllables has several to each.
var consonants = []struct {
	first   rune
	each    int
	classes string
}{
	{'a', 1, ".pkt.pk..sklmn.pklst.p.s.s"},
	{'ß', 1, "s"}, {'ð', 1, "t"}, {'þ', 1, "t"}, {'đ', 1, "t"}, {'ł', 1, "l"},
	{'α', 1, ".pkt.s.t.klmns.plsst.pks."},
	{'а', 1, ".ppkt.ss..klmn.plst.p.ssss"},
	{'ђ', 1, "sk.s...lnsk..s"},
	{'ա', 1, ".pkt.s..ts.l.sk.sksm.ns.spslsptls.pk.p"},
	{'א', 1, ".pkt..s.t.kklmmnns.ppssklst"},
	{'ب', 1, "p.tts..ttlsssstts.k......pkklmn"},
	{'ٹ', 1, "t....p.......s.t........l......s...........p....k.....k"},
	{'ก', 1, "kkkkkknsssss.tttttntttttnpppppppm.llll.sss.l"},
	{'ა', 1, ".pkt.pst.klmn.pslst.pkkkssssss.s."},
	{'ᄀ', 1, "kknttlmppss.sssktp."},
	{'ᆨ', 1, "kkknnntllllllllmppssnssktp."},
	{'ሀ', 8, ".l.mslsskkkkppts..nn.kk...ss.ttskkkts.ssppp"},
	{'カ', 1, "kkkkkkkkkkssssssssssttss.ssttttnnnnn.pp.ppppp.pp.ppmmmmm......lllll.....np"},
}

// The nine scripts from Devanagari to Malayalam share a layout.
const (
	firstIndic, lastIndic, indicSize = 0x900, 0xd00, 0x80
	indicClasses                     = "..n..................kkkknssssnttttnttttnnppppm.lllllpsss."
)

// The syllables of Hangul are numbered by their first letter, vowel and last letter.
const (
	firstHangul, lastHangul  = '가', '힣'
	hangulVowels, hangulEnds = 21, 28
)

// soundClasses holds the class of each character up to the end of katakana.
var soundClasses = sync.OnceValue(func() *[0x3100]uint8 {
	var table [0x3100]uint8
	fill := func(first rune, each int, classes string) {
		for i := range len(classes) * each {
			table[int(first)+i] = silent
			if class := strings.IndexByte(classNames, classes[i/each]); class >= 0 {
				table[int(first)+i] = uint8(class + 1)
			}
		}
	}
	const lastAlphabet, firstKatakana = 0x1fff, 'ァ'
	for r := range rune(len(table)) {
		if (r <= lastAlphabet || r >= firstKatakana) && unicode.In(r, unicode.L, unicode.M) {
			table[r] = silent
		}
	}
	for _, c := range consonants {
		fill(c.first, c.each, c.classes)
	}
	for first := rune(firstIndic); first <= lastIndic; first += indicSize {
		fill(first, 1, indicClasses)
	}
	for r := range rune(lastAlphabet) {
		if table[r] == silent { // It may be a capital, or have an accent.
			base, _ := utf8.DecodeRuneInString(norm.NFD.String(string(unicode.ToLower(r))))
			table[r] = table[min(base, lastAlphabet)]
		}
	}
	return &table
})

// soundFinder finds the sounds of one text after another.
type soundFinder struct {
	found  []sound
	seen   [soundCodes]bool
	run    sound // the latest classes of the word
	length int   // of the word so far, in classes
}

// find returns the distinct sounds of a text in NFKC. The next call overwrites them.
func (f *soundFinder) find(text string) []sound {
	for _, s := range f.found {
		f.seen[s] = false
	}
	f.found = f.found[:0]
	f.add(boundary)
	classes := soundClasses()
	for i, r := range text {
		switch {
		case (r == 'c' || r == 'C') && isSoftC(text[i+1:]):
			f.add(classes['s'])
		case int(r) < len(classes):
			f.add(classes[r])
		case r >= firstHangul && r <= lastHangul:
			f.add(classes['ᄀ'+(r-firstHangul)/(hangulVowels*hangulEnds)])
			if end := (r - firstHangul) % hangulEnds; end > 0 {
				f.add(classes['ᆨ'+end-1])
			}
		default:
			f.add(boundary)
		}
	}
	return f.found
}

// isSoftC tells from what follows a c whether it is as in "city" or "chair".
func isSoftC(after string) bool { return after != "" && strings.IndexByte("ehiyEHIY", after[0]) >= 0 }

func (f *soundFinder) add(class uint8) {
	switch {
	case class == boundary:
		f.run, f.length = 0, 0
	case class != silent && sound(class) != f.run%8:
		f.run = (8*f.run + sound(class)) % soundCodes
		f.length++
		if f.length >= 3 && !f.seen[f.run] {
			f.seen[f.run] = true
			f.found = append(f.found, f.run)
		}
	}
}

// soundWeights holds the squared idf of each sound in a collection.
type soundWeights [soundCodes]float32

func weighSounds(surfaces []surface) *soundWeights {
	// A few texts cannot show that a sound is rare, so they count as this many more.
	const unseenTexts = 20
	var df [soundCodes]int
	for _, text := range surfaces {
		for _, s := range text.sounds {
			df[s]++
		}
	}
	weights := new(soundWeights)
	for s, n := range df {
		idf := math.Log(float64(len(surfaces)+unseenTexts) / float64(n+1))
		weights[s] = float32(idf * idf)
	}
	return weights
}

func (w *soundWeights) sum(sounds []sound) float64 {
	var sum float32
	for _, s := range sounds {
		sum += w[s%soundCodes]
	}
	return float64(sum)
}

// inverseLength scales a text's sounds to length 1, or less if they are very few.
func (w *soundWeights) inverseLength(sounds []sound) float64 { return inverseRoot(w.sum(sounds) + 1) }

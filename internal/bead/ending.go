package bead

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ending is how a sentence ends and the next begins. It hints at whether they
// are in one bead: many splitters cut at a semicolon, and many do not.
type ending uint8

const (
	fullStop ending = iota
	question
	semicolon
	colon
	noStop
	stops

	beforeLower = stops     // is added if the next sentence starts in lower case
	short       = 2 * stops // is added for a sentence of a word or two
	endings     = 4 * stops
)

// The roles of a sentence in its bead.
const (
	closing = iota
	inner
	alone
	roles
)

func endingsOf(sentences []string, lengths []int, meanLength float64) []ending {
	const shortPart = 8 // of the mean length
	all := make([]ending, len(sentences))
	for i, sentence := range sentences {
		all[i] = stopOf(sentence)
		if i+1 < len(sentences) && startsLower(sentences[i+1]) {
			all[i] += beforeLower
		}
		if shortPart*float64(lengths[i]) < meanLength {
			all[i] += short
		}
	}
	return all
}

func startsLower(sentence string) bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimSpace(sentence))
	return unicode.IsLower(r)
}

func stopOf(sentence string) ending {
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(sentence, func(r rune) bool {
		return unicode.In(r, unicode.White_Space, unicode.Quotation_Mark, unicode.Pe)
	}))
	switch {
	case strings.ContainsRune("?!？！؟", r):
		return question
	case strings.ContainsRune(";；؛,，、،", r):
		return semicolon
	case strings.ContainsRune(":：", r):
		return colon
	case unicode.Is(unicode.Sentence_Terminal, r):
		return fullStop
	}
	return noStop
}

// roleCounts holds how often the sentences with each ending had each role.
type roleCounts [endings][roles]float64

// roleScores holds ln P(role | ending)/P(role).
type roleScores [endings][roles]float64

// add counts the sentences of one side of a bead.
func (c *roleCounts) add(sentences []ending, paired bool) {
	for k, e := range sentences {
		switch {
		case !paired:
			c[e][alone]++
		case k == len(sentences)-1:
			c[e][closing]++
		default:
			c[e][inner]++
		}
	}
}

func (c *roleCounts) scores() (scores roleScores) {
	shares := [roles]float64{closing: 0.85 * usualEndings, inner: 0.13 * usualEndings, alone: 0.02 * usualEndings}
	for _, counts := range c {
		for role, count := range counts {
			shares[role] += count
		}
	}
	normalize(shares[:])
	for e, counts := range c {
		for role, share := range ending(e).tilt(shares) {
			counts[role] += usualEndings * share
		}
		normalize(counts[:])
		for role, share := range counts {
			scores[e][role] = math.Log(share / shares[role])
		}
	}
	return scores
}

// tilt returns the shares of the roles to expect with an ending, given those of all
// sentences. A weak stop tends to be inside a bead, and a scrap to be alone.
func (e ending) tilt(shares [roles]float64) [roles]float64 {
	const odds = 3
	stop := e % stops
	if stop == semicolon || stop == colon || e%short >= beforeLower {
		shares[inner] *= odds
	}
	if e >= short {
		shares[alone] *= odds
	}
	if stop == noStop {
		shares[alone] *= odds
	}
	normalize(shares[:])
	return shares
}

func normalize(x []float64) {
	sum := 0.0
	for _, v := range x {
		sum += v
	}
	for i := range x {
		x[i] /= sum
	}
}

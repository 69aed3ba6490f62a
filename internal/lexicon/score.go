package lexicon

import (
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/memory"
	"github.com/lexspace/lexspace/internal/scalar"
)

// translated is λ, the part of a text that the lexicon is trusted to explain.
const translated = 0.7

// figures are what scoring needs to know of a word in one language.
type figures struct {
	perLink float64 // 1/(n(e) + 2), which turns its counts into t
	mass    float64 // Σf t(f|e)
	rarity  float64 // 1/u(e)
}

// find returns a word's number, if the lexicon knows it, and its figures on one side.
func (l *Lexicon) find(word string, own, other *side) (w uint32, known bool, _ figures) {
	// A lexicon of few pairs must not take every unknown token for a common one.
	const unseenCount, leastTotal = 0.5, 2000
	var count, linked, seen float64
	stays := IsNumber(word)
	if w, known = l.words.Find(word); known {
		count, linked, seen = own.count[w], own.linked[w], own.seen[w]
		stays = stays || other.count[w] > 0
	}
	// Any token may stay as it is, but only these are expected to.
	if stays {
		linked += selfCount
	}
	perLink := 1 / (count + selfCount + unknownCount)
	return w, known, figures{perLink, min(1, linked*perLink), (own.total + leastTotal) / (seen + unseenCount)}
}

// size sums over the tokens of a text.
type size struct{ tokens, mass float64 }

func (s *size) addWord(word figures, count uint32) {
	s.tokens += float64(count)
	s.mass += float64(count) * word.mass
}

// weights returns what a text gives to the unigram distribution, and to each of
// its tokens' translations.
func (s size) weights(translated float64) (rest, each float64) {
	each = translated / max(s.tokens, 1)
	return 1 - each*s.mass, each
}

// Scorer compares one source text at a time with any of the targets. It is not
// safe for concurrent use: keep one a goroutine.
type Scorer struct {
	targets *Targets
	source  text
	words   []figures // of the source's
	chains

	counter counter
	room    bag
	factors []float64
	queue   []visit
}

// ScorerBytes returns about how much memory a scorer takes.
func (t *Targets) ScorerBytes() float64 { return 24 * float64(len(t.words)) }

// NewScorer returns a scorer whose source is empty.
func (t *Targets) NewScorer() *Scorer {
	return &Scorer{targets: t, chains: newChains(len(t.words))}
}

// SetSource makes text i of the sources the one to compare.
func (s *Scorer) SetSource(sources Texts, i int) {
	if n := len(sources.Tokens(i)); len(s.room.places) < n {
		s.room = newBag(2 * n)
	}
	s.reset()
	s.source, s.words = text{logLength: logLength(sources.Lengths[i])}, s.words[:0]
	s.source.bag, _ = s.counter.count(s.room, sources, i)
	t, l := s.targets, s.targets.lexicon
	for k, number := range s.source.words {
		spelling, count := sources.Words.Word(number), s.source.counts[k]
		e, known, word := l.find(spelling, &l.source, &l.target)
		s.words = append(s.words, word)
		s.source.addWord(word, count)
		forward := float64(count) * word.perLink
		if known {
			idx, counts := l.links.Row(int(e))
			s.add(k, []int{int(e)}, []float64{selfCount}, forward, word.rarity)
			s.add(k, idx, counts, forward, word.rarity)
		} else if same, ok := t.texts.Words.Find(spelling); ok {
			s.add(k, []int{int(t.numbers[same])}, []float64{selfCount}, forward, word.rarity)
		}
	}
	s.queue = slices.Grow(s.queue[:0], len(s.links))
}

// Evidence is what speaks for a target's being the source's translation.
type Evidence struct {
	// Forward is the log-likelihood ratio of the target's tokens f, as a
	// translation of the source x and as text drawn from their unigrams u:
	//
	//	Σf ln(rest + λ·P(f|x)/u(f))
	//
	// P(f|x) is the mean of t(f|e) over x, λ is 0.7, and rest is 1 − λ·ΣP.
	// Backward is the same for the source's tokens, given the target.
	Forward, Backward float64
	// SourceTokens and TargetTokens count the terms of those sums.
	SourceTokens, TargetTokens float64
	// Deviation is by how many spreads of the lexicon's [LengthModel] the target is
	// longer than expected, and Length the log-likelihood of that, less the likeliest's.
	Deviation, Length float64
}

// Words returns the evidence of both directions on a scale that suits texts of
// any length.
func (e Evidence) Words() float64 {
	return (e.Forward + e.Backward) / math.Sqrt(e.SourceTokens+e.TargetTokens+1)
}

// Score compares the source with target j. Time is linear in their tokens, since
// a token has few links.
func (s *Scorer) Score(j int) Evidence {
	x, y := &s.source, &s.targets.each[j]
	e := Evidence{SourceTokens: x.tokens, TargetTokens: y.tokens}
	e.Deviation = s.targets.lexicon.Length.deviation(x.logLength, y.logLength)
	e.Length = lengthScore(e.Deviation)

	rest, each := x.weights(translated)
	s.factors = slices.Grow(s.factors[:0], len(y.words))
	factors, queue, n := s.factors[:len(y.words)], s.queue[:len(s.links)], uint32(0)
	words, linksTo, counts := s.targets.words, s.linksTo, y.counts[:len(y.words)]
	for k, f := range y.words {
		word, to := &words[f], &linksTo[f]
		factors[k] = rest + each*to.sum*word.rarity
		queue[n] = visit{to.last, float64(counts[k]) * word.perLink}
		n += scalar.OneIf[uint32](to.last != 0)
	}
	e.Forward = y.sumLogs(factors)

	s.factors = memory.Zeroed(s.factors, len(x.words))
	s.follow(queue[:n], s.factors)
	rest, each = y.weights(translated)
	for k, sum := range s.factors {
		s.factors[k] = rest + each*sum
	}
	e.Backward = x.sumLogs(s.factors)
	return e
}

// Reach bounds what a text's tokens can add to [Evidence].
type Reach struct {
	// Least is about their sum given a text that translates none of them, and Most
	// given one as long that translates all that the lexicon knows.
	Least, Most float64
}

// SourceReach returns that of the source.
func (s *Scorer) SourceReach() Reach {
	return s.reach(&s.source, func(k int) *figures { return &s.words[k] })
}

// TargetReach returns that of target j.
func (s *Scorer) TargetReach(j int) Reach {
	y := &s.targets.each[j]
	return s.reach(y, func(k int) *figures { return &s.targets.words[y.words[k]] })
}

func (s *Scorer) reach(t *text, word func(k int) *figures) Reach {
	rest, each := t.weights(translated)
	s.factors = s.factors[:0]
	for k := range t.words {
		w := word(k)
		s.factors = append(s.factors, rest+each*w.mass*w.rarity)
	}
	return Reach{t.tokens * math.Log(rest), t.sumLogs(s.factors)}
}

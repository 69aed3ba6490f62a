package lexicon

import (
	"context"
	"math"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/memory"
)

// translated is λ, the part of a text that the lexicon is trusted to explain.
const translated = 0.7

// Targets are texts of a lexicon's target language, ready to be scored. They are
// immutable and safe for concurrent use.
type Targets struct {
	lexicon *Lexicon
	texts   Texts
	bags    csr.Matrix // by text, with the texts' own numbers for words
	numbers []int32    // of each of the lexicon's words in the texts, or -1
	words   []figures
	sizes   []size
}

// figures are what scoring needs to know of a word in one language.
type figures struct {
	perLink float64 // 1/(n(e) + 2), which turns its counts into t
	mass    float64 // Σf t(f|e)
	rarity  float64 // 1/u(e)
}

// figuresOf describes a word on one side of a lexicon.
func (l *Lexicon) figuresOf(word string, own, other *side) figures {
	// A lexicon of few pairs must not take every unknown token for a common one.
	const unseenCount, leastTotal = 0.5, 2000
	var count, linked, seen float64
	stays := IsNumber(word)
	if w, ok := l.words.Find(word); ok {
		count, linked, seen = own.count[w], own.linked[w], own.seen[w]
		stays = stays || other.count[w] > 0
	}
	// Any token may stay as it is, but only these are expected to.
	if stays {
		linked += selfCount
	}
	perLink := 1 / (count + selfCount + unknownCount)
	return figures{perLink, min(1, linked*perLink), (own.total + leastTotal) / (seen + unseenCount)}
}

// size sums over the tokens of a text.
type size struct{ tokens, mass float64 }

// weights returns what a text gives to the unigram distribution, and to each of
// its tokens' translations.
func (s size) weights(translated float64) (rest, each float64) {
	each = translated / max(s.tokens, 1)
	return 1 - each*s.mass, each
}

// Targets prepares texts to be scored, in time that is linear in them and in
// the lexicon's words.
func (l *Lexicon) Targets(ctx context.Context, texts Texts) (*Targets, error) {
	const textBytes, wordBytes = 24, 64
	n := texts.Words.Len()
	bytes := 2*csr.CellBytes*float64(len(texts.tokens)) + textBytes*float64(texts.Len()) + wordBytes*float64(n)
	if err := memory.Charge(ctx, bytes, "the words of %d texts", texts.Len()); err != nil {
		return nil, err
	}
	t := &Targets{lexicon: l, texts: texts, words: make([]figures, n), sizes: make([]size, texts.Len())}
	t.numbers = make([]int32, l.words.Len())
	for w := range t.numbers {
		t.numbers[w] = t.find(l.words.Word(uint32(w)))
	}
	for f := range t.words {
		t.words[f] = l.figuresOf(texts.Words.Word(uint32(f)), &l.target, &l.source)
	}
	t.bags = texts.occurrences(identity(n), n).Transpose()
	for j := range t.sizes {
		idx, counts := t.bags.Row(j)
		for k, f := range idx {
			t.sizes[j].tokens += counts[k]
			t.sizes[j].mass += counts[k] * t.words[f].mass
		}
	}
	return t, ctx.Err()
}

func (t *Targets) find(word string) int32 {
	if f, ok := t.texts.Words.Find(word); ok {
		return int32(f)
	}
	return -1
}

// Scorer compares one source text at a time with any of the targets. It is not
// safe for concurrent use: keep one a goroutine.
type Scorer struct {
	targets *Targets
	size    size
	length  int

	tokens []sourceToken // the distinct ones
	places []int32       // by token of the sources: 1 + its place in tokens, or 0
	chains
}

type sourceToken struct {
	word  uint32
	count float64
	figures
	sum float64 // Σf t(e|f) over the current target
}

// chains gathers the links of a source's tokens by the words that they lead to, so
// that a target is compared with it in one pass over its own tokens.
type chains struct {
	linksTo []linksTo // by word
	linked  []int32   // the words for which linksTo is set
	links   []link
}

type linksTo struct {
	sum  float64 // of the links' forward weights, such as t(f|e)/u(f)
	last int32   // 1 + the latest link, or 0
}

type link struct {
	token, previous int32
	chance          float64 // its backward weight, such as t(e|f)
}

func newChains(words int) chains { return chains{linksTo: make([]linksTo, words)} }

func (c *chains) reset() {
	for _, f := range c.linked {
		c.linksTo[f] = linksTo{}
	}
	c.linked, c.links = c.linked[:0], c.links[:0]
}

func (c *chains) add(token int, f int32, forward, backward float64) {
	to := &c.linksTo[f]
	if to.last == 0 {
		c.linked = append(c.linked, f)
	}
	c.links = append(c.links, link{int32(token), to.last, backward})
	to.sum += forward
	to.last = int32(len(c.links))
}

// ScorerBytes returns about how much memory a scorer takes.
func (t *Targets) ScorerBytes() float64 { return 24 * float64(len(t.words)) }

// NewScorer returns a scorer whose source is empty.
func (t *Targets) NewScorer() *Scorer {
	return &Scorer{targets: t, chains: newChains(len(t.words))}
}

// SetSource makes text i of the sources the one to compare.
func (s *Scorer) SetSource(sources Texts, i int) {
	s.reset()
	s.size, s.length = size{}, sources.Lengths[i]
	s.countTokens(sources, i)
	t, l := s.targets, s.targets.lexicon
	for k := range s.tokens {
		token := &s.tokens[k]
		word := sources.Words.Word(token.word)
		e := l.figuresOf(word, &l.source, &l.target)
		token.figures = e
		s.size.tokens += token.count
		s.size.mass += token.count * e.mass
		s.addLink(k, t.find(word), selfCount, token.count*e.perLink)
		if row, ok := l.words.Find(word); ok {
			idx, counts := l.links.Row(int(row))
			for j, f := range idx {
				s.addLink(k, t.numbers[f], counts[j], token.count*e.perLink)
			}
		}
	}
}

func (s *Scorer) countTokens(sources Texts, i int) {
	if len(s.places) < sources.Words.Len() {
		s.places = make([]int32, sources.Words.Len())
	}
	s.tokens = s.tokens[:0]
	for _, word := range sources.Tokens(i) {
		if s.places[word] == 0 {
			s.tokens = append(s.tokens, sourceToken{word: word})
			s.places[word] = int32(len(s.tokens))
		}
		s.tokens[s.places[word]-1].count++
	}
	for _, token := range s.tokens {
		s.places[token.word] = 0
	}
}

func (s *Scorer) addLink(token int, f int32, count, perLink float64) {
	if f >= 0 {
		word := &s.targets.words[f]
		s.add(token, f, count*perLink*word.rarity, count*word.perLink)
	}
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
	// Length is the lexicon's [LengthModel.Score].
	Length float64
}

// Words returns the evidence of both directions on a scale that suits texts of
// any length.
func (e Evidence) Words() float64 {
	return (e.Forward + e.Backward) / math.Sqrt(e.SourceTokens+e.TargetTokens+1)
}

// Score compares the source with target j. Time is linear in their distinct
// tokens, since a token has few links.
func (s *Scorer) Score(j int) Evidence {
	t := s.targets
	var forward, backward product
	rest, each := s.size.weights(translated)
	idx, counts := t.bags.Row(j)
	for k, f := range idx {
		to := s.linksTo[f]
		forward.times(rest+each*to.sum, counts[k])
		for at := to.last; at > 0; {
			link := &s.links[at-1]
			s.tokens[link.token].sum += counts[k] * link.chance
			at = link.previous
		}
	}
	rest, each = t.sizes[j].weights(translated)
	for k := range s.tokens {
		token := &s.tokens[k]
		backward.times(rest+each*token.sum*token.rarity, token.count)
		token.sum = 0
	}
	length := t.lexicon.Length.Score(s.length, t.texts.Lengths[j])
	return Evidence{forward.log(), backward.log(), s.size.tokens, t.sizes[j].tokens, length}
}

// product sums logarithms by multiplying, and so takes few of them.
type product struct {
	logs, value float64
	factors     int
}

// factorsPerLog factors cannot overflow: each is below the number of tokens
// that a lexicon learnt from, and above 1 − λ.
const factorsPerLog = 24

// times multiplies by a factor, a whole number of times.
func (p *product) times(factor, times float64) {
	for ; times > 0; times-- {
		if p.factors == 0 {
			p.value = 1
		}
		p.value *= factor
		p.factors++
		if p.factors == factorsPerLog {
			p.logs, p.factors = p.log(), 0
		}
	}
}

func (p *product) log() float64 {
	if p.factors == 0 {
		return p.logs
	}
	return p.logs + math.Log(p.value)
}

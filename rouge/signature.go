package rouge

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// rulesVersion changes whenever the same options could give another score.
func (s *Scorer) rulesVersion() int {
	if s.opts.Mode == Unicode {
		return 2
	}
	return 1
}

// Signature states on one line every setting behind the scorer's results, to be
// published with them. Scorers with the same signature give the same scores,
// unless they have a Tokenizer, of which it can say only that it is there. A
// stop list appears as its length and the start of its SHA-256.
func (s *Scorer) Signature() string {
	s = s.orDefault()
	o := &s.opts
	metrics := make([]string, len(o.Metrics))
	for i, m := range o.Metrics {
		metrics[i] = m.String()
	}
	stop, limit := "none", "none"
	if words := s.analyzer.StopWords.Words(); len(words) > 0 {
		hash := sha256.Sum256(fmt.Appendf(nil, "%+q", slices.Sorted(slices.Values(words))))
		stop = fmt.Sprintf("%d-%x", len(words), hash[:4])
	}
	if o.Words > 0 {
		limit = fmt.Sprintf("%d-words", o.Words)
	} else if o.Bytes > 0 {
		limit = fmt.Sprintf("%d-bytes", o.Bytes)
	}
	signature := fmt.Sprintf("lexspace-rouge:%d|mode:%v|metrics:%s|tokens:%s|stem:%s|stop:%s|limit:%s",
		s.rulesVersion(), o.Mode, strings.Join(metrics, ","), s.tokenizerName(), s.stemmerName(), stop, limit)
	if s.splitsProse() {
		signature += "|split:prose" + s.languageSuffix()
	} else if s.sentences && o.Mode == Unicode { // In the other modes, that goes without saying.
		signature += "|split:lines"
	}
	return fmt.Sprintf("%s|references:%v|alpha:%v", signature, o.Combine, o.PrecisionWeight)
}

func (s *Scorer) languageSuffix() string {
	if s.language == nil {
		return ""
	}
	return "-" + s.language.Code()
}

func (s *Scorer) tokenizerName() string {
	switch {
	case s.opts.Tokenizer != nil:
		return "custom"
	case s.opts.Mode == Unicode:
		return "folded" + s.languageSuffix()
	}
	return "standard"
}

func (s *Scorer) stemmerName() string {
	switch {
	case !s.opts.Stem, s.language != nil && !s.language.HasStemmer():
		return "none"
	case s.language != nil:
		return "snowball-" + s.language.Code()
	case s.opts.Mode != Perl:
		return "porter-nltk"
	case s.opts.NoExceptions:
		return "porter-perl"
	}
	return "porter-perl+wordnet"
}

// Signature states the settings behind an interval, to be joined to
// [Scorer.Signature] with "|".
func (o BootstrapOptions) Signature() string {
	o = o.withDefaults()
	average := "macro"
	if o.Micro {
		average = "micro"
	}
	return fmt.Sprintf("average:%s|resamples:%d|confidence:%v|seed:%d", average, o.Resamples, o.Confidence, o.Seed)
}

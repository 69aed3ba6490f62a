package vsm

import (
	"errors"
	"io"
	"slices"

	"github.com/lexspace/lexspace/internal/csr"
	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/intern"
	"github.com/lexspace/lexspace/internal/store"
)

// Save writes the model, with its analysis settings and stop list, in the
// library's versioned and checksummed format. A Tokenizer cannot be written:
// the file records that there was one.
func (m *Model) Save(w io.Writer) (err error) {
	defer fault.Prefix("vsm", &err)
	if err := m.check(); err != nil {
		return err
	}
	return store.Save(w, store.VSMModel, func(w *store.Writer) {
		m.write(w)
		w.Bool(m.readyMade)
		w.Int(m.documents)
		w.Float(m.meanLength)
		w.Float(m.pivot)
		m.vocabulary.write(w)
		w.Ints(m.df)
	})
}

// LoadModel reads what [Model.Save] wrote, and no further. A file that is cut
// short, altered or of a newer format is an error, and so is a model that was
// fitted with a Tokenizer, which needs [LoadModelWith].
func LoadModel(r io.Reader) (*Model, error) { return LoadModelWith(r, nil) }

// LoadModelWith is [LoadModel] for a model that was fitted with the given
// tokenizer.
func LoadModelWith(r io.Reader, tokenizer Tokenizer) (model *Model, err error) {
	defer fault.Prefix("vsm", &err)
	m := new(Model)
	err = store.Load(r, store.VSMModel, func(r *store.Reader) {
		m.analyzer = readAnalyzer(r, tokenizer)
		m.readyMade, m.documents, m.meanLength, m.pivot = r.Bool(), r.Int(), r.Float(), r.Float()
		m.vocabulary, m.df = readVocabulary(r), r.Ints()
		hasTerms := len(m.df) > 0 && len(m.df) == m.vocabulary.Len()
		fixed := r.OK() && m.opts.Vocabulary != nil
		dfInRange := hasTerms && (fixed || slices.Min(m.df) >= 1) && m.documents >= max(1, slices.Max(m.df))
		meansInRange := m.meanLength >= 1/float64(m.documents) && (m.pivot == 0 || m.pivot >= minPivot)
		r.Check(dfInRange && meansInRange, "its frequencies do not fit its terms")
		r.Fail(r.Charge(intBytes*float64(len(m.df)), "the idf"))
	})
	if err != nil {
		return nil, err
	}
	m.computeIDF()
	return m, nil
}

func writeLexicon(w *store.Writer, l *intern.Table) {
	w.Int(l.Len())
	for id := range l.Len() {
		w.String(l.Word(uint32(id)))
	}
}

func readLexicon(r *store.Reader) *intern.Table {
	const believed = 1 << 16 // The rest of the length is believed as words arrive.
	l, n := new(chargedTable), r.Int()
	l.Grow(min(n, believed))
	for id := 0; id < n && r.OK(); id++ {
		if int(l.AddBytes(r.Bytes())) != id {
			r.Check(false, "a term is repeated")
		}
		if id%stride == stride-1 {
			r.Fail(r.Charge(l.growth(), "the terms"))
		}
	}
	return &l.Table
}

func (v *Vocabulary) write(w *store.Writer) {
	writeLexicon(w, &v.terms)
	v.words.write(w)
}

func readVocabulary(r *store.Reader) *Vocabulary {
	v := &Vocabulary{terms: *readLexicon(r)}
	if r.Version() > 1 {
		v.words = readStemWords(r, v.Len())
	}
	return v
}

func (a *analyzer) write(w *store.Writer) {
	o := &a.opts
	w.String(o.Language)
	store.WriteSlice(w, o.StopWords, w.String)
	for _, v := range []bool{o.NoStem, o.KeepStopWords, o.NoNumbers, o.Tokenizer != nil, o.Weighting.Base2} {
		w.Bool(v)
	}
	for _, v := range o.storedInts() {
		w.Int(*v)
	}
	for _, v := range o.storedFloats() {
		w.Float(*v)
	}
	for _, v := range []bool{o.Version1Terms, o.FoldAccents, o.ScriptGrams} {
		w.Bool(v)
	}
	w.Bool(o.Vocabulary != nil)
	if o.Vocabulary != nil {
		writeLexicon(w, &o.Vocabulary.terms)
	}
	writeLexicon(w, a.steps.StopWords)
}

func (o *Options) storedInts() []*int {
	w := &o.Weighting
	return []*int{
		&o.WordGrams.Min, &o.WordGrams.Max, &o.CharGrams.Min, &o.CharGrams.Max,
		&o.MinDF, &o.MaxDF, &o.MaxTerms, (*int)(&w.TF), (*int)(&w.IDF), (*int)(&w.Norm),
	}
}

func (o *Options) storedFloats() []*float64 {
	w := &o.Weighting
	return []*float64{&o.MinShare, &o.MaxShare, &w.Slope, &w.Pivot, &w.K1, &w.B}
}

func readAnalyzer(r *store.Reader, tokenizer Tokenizer) *analyzer {
	o := Options{Language: r.String(), StopWords: store.ReadSlice(r, r.String), Tokenizer: tokenizer}
	var hadTokenizer bool
	o.NoStem, o.KeepStopWords, o.NoNumbers = r.Bool(), r.Bool(), r.Bool()
	hadTokenizer, o.Weighting.Base2 = r.Bool(), r.Bool()
	for _, v := range o.storedInts() {
		*v = r.Int()
	}
	for _, v := range o.storedFloats() {
		*v = r.Float()
	}
	o.Version1Terms = true
	if r.Version() > 1 {
		o.Version1Terms, o.FoldAccents, o.ScriptGrams = r.Bool(), r.Bool(), r.Bool()
		if r.Bool() {
			o.Vocabulary = &Vocabulary{terms: *readLexicon(r)}
		}
	}
	switch {
	case hadTokenizer && tokenizer == nil:
		r.Fail(errors.New("the file was made with a Tokenizer: " +
			"pass the same one to the loading function whose name ends in With"))
	case !hadTokenizer && tokenizer != nil:
		r.Fail(errors.New("the file was made without a Tokenizer, but one was given"))
	}
	a, err := newAnalyzer(o)
	if r.Check(err == nil, "%w", err) {
		a.steps.StopWords = readLexicon(r) // This release's list may differ.
	}
	return a
}

// Save writes the matrix, with its vocabulary, in the library's versioned and
// checksummed format.
func (m *Matrix) Save(w io.Writer) (err error) {
	defer fault.Prefix("vsm", &err)
	if err := m.check(); err != nil {
		return err
	}
	return store.Save(w, store.VSMMatrix, func(w *store.Writer) {
		w.Int(int(m.scoring))
		w.Bool(m.vocabulary != nil)
		if m.vocabulary != nil {
			m.vocabulary.write(w)
		}
		m.rows().Write(w, store.Double)
		store.WriteFloats(w, m.rows().Query, store.Single)
	})
}

// LoadMatrix reads what [Matrix.Save] wrote, and no further. A file that is cut
// short, altered or of a newer format is an error.
func LoadMatrix(r io.Reader) (matrix *Matrix, err error) {
	defer fault.Prefix("vsm", &err)
	m := new(Matrix)
	err = store.Load(r, store.VSMMatrix, func(r *store.Reader) {
		m.scoring = Scoring(r.Int())
		if r.Bool() {
			m.vocabulary = readVocabulary(r)
		}
		*m.rows() = csr.Read(r, store.Double)
		readQueryWeights(r, m)
		r.Check(m.scoring <= ScoreInnerProduct, "its kind of score is unknown")
		r.Check(m.vocabulary == nil || m.vocabulary.Len() == m.rows().Cols, "its columns do not fit its terms")
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// readQueryWeights reads the weights that a matrix's rows have as queries. Version
// 1 has none: there each term of a BM25 query counts once.
func readQueryWeights(r *store.Reader, m *Matrix) {
	rows := m.rows()
	if r.Version() > 1 {
		rows.Query = store.ReadFloats[float32](r, store.Single)
		r.Check(rows.Query == nil || len(rows.Query) == len(rows.Val), "its counts do not fit its cells")
	} else if m.scoring == ScoreInnerProduct {
		r.Fail(r.Charge(4*float64(len(rows.Val)), "the counts"))
		if r.OK() {
			rows.Query = slices.Repeat([]float32{1}, len(rows.Val))
		}
	}
}

// Save writes the counts, with their options, in the library's versioned and
// checksummed format, so that they can be added to later or merged elsewhere.
func (c *Counts) Save(w io.Writer) (err error) {
	defer fault.Prefix("vsm", &err)
	if err := c.check(); err != nil {
		return err
	}
	// The file numbers the words as the documents meet them, so that it does not
	// depend on how the work was shared.
	var order []uint32
	numbers := make([]int32, c.words.Len()) // 1 + the place in order; 0 until met
	for _, chunk := range c.chunks {
		for _, e := range chunk.entries {
			if numbers[e.word()] == 0 {
				order = append(order, e.word())
				numbers[e.word()] = int32(len(order))
			}
		}
	}
	return store.Save(w, store.VSMCounts, func(w *store.Writer) {
		c.analyzer.write(w)
		w.Bool(c.readyMade)
		store.WriteSlice(w, order, func(word uint32) { w.String(c.words.Word(word)) })
		w.Int(c.len)
		for _, chunk := range c.chunks {
			for doc := range chunk.ends {
				store.WriteSlice(w, chunk.document(doc), func(e entry) {
					w.Int(int(numbers[e.word()] - 1))
					w.Int(e.count())
				})
			}
		}
	})
}

// LoadCounts reads what [Counts.Save] wrote, as [LoadModel] reads a model.
func LoadCounts(r io.Reader) (*Counts, error) { return LoadCountsWith(r, nil) }

// LoadCountsWith is [LoadCounts] for counts that were made with the given
// tokenizer.
func LoadCountsWith(r io.Reader, tokenizer Tokenizer) (counts *Counts, err error) {
	defer fault.Prefix("vsm", &err)
	c := new(Counts)
	err = store.Load(r, store.VSMCounts, func(r *store.Reader) {
		c.analyzer, c.readyMade = readAnalyzer(r, tokenizer), r.Bool()
		c.words.Table = *readLexicon(r)
		c.words.growth() // Reading has charged for it.
		r.Check(c.words.Len() <= maxWords && !c.words.Has(""), "a word is empty")
		for n := r.Int(); c.len < n && r.OK(); {
			c.readChunk(r, n-c.len)
		}
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// readChunk adds a chunk of at most that many documents.
func (c *Counts) readChunk(r *store.Reader, most int) {
	var next chunk
	for len(next.ends) < most && len(next.entries)+len(next.ends) < stride && r.OK() {
		for n := r.Int(); n > 0 && r.OK(); n-- {
			word, count := r.Int(), r.Int()
			r.Check(word < c.words.Len() && count >= 1 && count <= maxCount, "a count is out of range")
			next.entries = append(next.entries, newEntry(uint32(word), count))
		}
		next.ends = append(next.ends, len(next.entries))
	}
	size := float64(entryBytes*cap(next.entries) + intBytes*cap(next.ends))
	r.Fail(r.Charge(size, "the counts"))
	c.chunks, c.len, c.bytes = append(c.chunks, next), c.len+len(next.ends), c.bytes+size
}

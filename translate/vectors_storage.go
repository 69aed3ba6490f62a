package translate

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/lexicon"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/store"
)

// Save writes the vectors in the library's file format, in 2 bytes for each
// dimension of each. The file also has each document's numbers and the first four
// letters of its words, in order. It names their space but does not hold it.
func (v *Vectors) Save(w io.Writer) (err error) {
	defer fault.Prefix("translate", &err)
	if err := checkComparable(v, v); err != nil {
		return err
	}
	return store.Save(w, store.TranslateVectors, func(w *store.Writer) {
		w.Expect(2*(v.rows.Cols+1)*v.rows.Rows + int(v.wording.footprint()))
		w.String(v.space.fingerprint())
		w.String(v.side.code)
		writeRows(w, v.rows)
		if v.wording != nil {
			v.wording.write(w)
		}
	})
}

// LoadVectors reads what [Vectors.Save] wrote. The space must be theirs, or a
// loaded copy of it. A file that is cut short, altered or of a newer version is
// an error.
func LoadVectors(r io.Reader, space *Space) (vectors *Vectors, err error) {
	defer fault.Prefix("translate", &err)
	if space == nil || space.sides == nil {
		return nil, errNoSpace
	}
	v := &Vectors{space: space}
	err = store.Load(r, store.TranslateVectors, func(r *store.Reader) {
		if r.String() != space.fingerprint() {
			r.Fail(errors.New("the file holds vectors of another space"))
		}
		if language := slices.Index(space.Languages(), r.String()); r.Check(language >= 0, "its language is unknown") {
			v.side, v.rows = space.sides[language], readRows(r, space.dimensions)
		}
		if space.hasLexicons() {
			v.wording = readWording(r, v.Len())
		}
	})
	if err != nil {
		return nil, err
	}
	return v, nil
}

func writeRows(w *store.Writer, rows linalg.Fixed) {
	w.Int(rows.Rows)
	data := make([]byte, 2*rows.Cols)
	for i := range rows.Rows {
		for j, x := range rows.Row(i) {
			binary.LittleEndian.PutUint16(data[2*j:], uint16(x))
		}
		w.Bytes(data)
	}
}

func readRows(r *store.Reader, dimensions int) linalg.Fixed {
	saved := store.ReadSlice(r, func() string {
		row := r.String()
		r.Check(len(row) == 2*dimensions, "its vectors do not fit their space")
		r.Fail(r.Charge(2*float64(len(row)), "the vectors"))
		return row
	})
	rows := linalg.NewFixed(len(saved), dimensions)
	for i, data := range saved {
		var squares int64
		row := rows.Row(i)
		for j := range row {
			row[j] = int16(data[2*j]) | int16(data[2*j+1])<<8
			squares += int64(row[j]) * int64(row[j])
		}
		// A longer vector would overflow the integer products.
		length := math.Sqrt(float64(squares)) / linalg.FixedOne
		r.Check(length == 0 || math.Abs(length-1) <= 0.01, "a vector is not of length 1")
	}
	return rows
}

func (w *wording) write(out *store.Writer) {
	w.tokens.Write(out)
	for _, text := range w.surfaces {
		store.WriteSlice(out, text.sounds, func(s sound) { out.Int(int(s)) })
		store.WriteSlice(out, text.numbers, func(n number) { out.Float(float64(n)) })
		out.Int(text.innerStops)
		out.Bool(text.stopped)
	}
}

func readWording(r *store.Reader, texts int) *wording {
	w := &wording{tokens: lexicon.ReadTexts(r)}
	r.Check(w.tokens.Len() == texts, "its words do not match its vectors")
	readSound := func() sound {
		s := r.Int()
		r.Check(s < soundCodes, "a sound is out of range")
		return sound(s)
	}
	readNumber := func() number {
		n := r.Float()
		r.Check(n >= 0 && n <= 1000*numberUnit, "a number is out of range")
		return number(n)
	}
	for len(w.surfaces) < texts && r.OK() {
		text := surface{store.ReadSlice(r, readSound), store.ReadSlice(r, readNumber), r.Int(), r.Bool()}
		w.surfaces = append(w.surfaces, text)
	}
	return w
}

// fingerprint tells spaces apart by their content. Files of vectors hold it, so
// it is part of the format.
func (s *Space) fingerprint() string {
	s.once.Do(func() {
		hash, data := sha256.New(), []byte(s.method.String())
		if s.hasLexicons() {
			data = append(data, '+')
		}
		for _, l := range s.sides {
			data = append(append(data, l.code...), 0)
			for j := range l.model.Vocabulary().Len() {
				data = append(append(data, l.model.Vocabulary().Term(j)...), 0)
			}
			for row := range l.basis.rows.Rows {
				columns, values := l.basis.rows.Row(row)
				data = binary.LittleEndian.AppendUint32(data, uint32(len(columns)))
				for k, j := range columns {
					data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(values[k])))
					data = binary.LittleEndian.AppendUint32(data, uint32(j))
				}
				hash.Write(data)
				data = data[:0]
			}
		}
		s.digest = string(hash.Sum(nil))
	})
	return s.digest
}

package translate

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/lexspace/lexspace/internal/fault"
	"github.com/lexspace/lexspace/internal/linalg"
	"github.com/lexspace/lexspace/internal/store"
)

// Save writes the vectors in the library's file format, in 2 bytes for each
// dimension of each. The file names their space but does not hold it.
func (v *Vectors) Save(w io.Writer) (err error) {
	defer fault.Prefix("translate", &err)
	if err := checkComparable(v, v); err != nil {
		return err
	}
	return store.Save(w, store.TranslateVectors, func(w *store.Writer) {
		w.String(v.space.fingerprint())
		w.String(v.space.codes[slices.Index(v.space.sides, v.side)])
		w.Int(v.rows.Rows)
		row := make([]byte, 2*v.rows.Cols)
		for i := range v.rows.Rows {
			for j, x := range v.rows.Row(i) {
				binary.LittleEndian.PutUint16(row[2*j:], uint16(x))
			}
			w.String(string(row))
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
	var language int
	var rows []string
	err = store.Load(r, store.TranslateVectors, func(r *store.Reader) {
		if r.String() != space.fingerprint() {
			r.Fail(errors.New("the file holds vectors of another space"))
		}
		language, rows = slices.Index(space.codes, r.String()), store.ReadSlice(r, r.String)
		misfit := func(row string) bool { return len(row) != 2*space.dimensions }
		r.Check(language >= 0 && !slices.ContainsFunc(rows, misfit), "its vectors do not fit their space")
		r.Fail(r.Charge(2*float64(len(rows))*float64(space.dimensions), "the vectors"))
	})
	if err != nil {
		return nil, err
	}
	v := &Vectors{space, space.sides[language], linalg.NewFixed(len(rows), space.dimensions)}
	for i, saved := range rows {
		var squares int64
		row := v.rows.Row(i)
		for j := range row {
			row[j] = int16(saved[2*j]) | int16(saved[2*j+1])<<8
			squares += int64(row[j]) * int64(row[j])
		}
		// A longer vector would overflow the integer products.
		if length := math.Sqrt(float64(squares)) / linalg.FixedOne; length != 0 && math.Abs(length-1) > 0.01 {
			return nil, errors.New("the file is damaged: a vector is not of length 1")
		}
	}
	return v, nil
}

// fingerprint tells spaces apart by their content. Files of vectors hold it, so
// it is part of the format.
func (s *Space) fingerprint() string {
	s.once.Do(func() {
		hash, data := sha256.New(), []byte(s.method.String())
		for i, l := range s.sides {
			data = append(append(data, s.codes[i]...), 0)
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

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/input"
)

// object is a line of JSON. Its numbers are kept as they were written.
type object map[string]json.RawMessage

// get finds a field, or by a name such as "meta.id" a field of a field.
func (o object) get(name string) (json.RawMessage, bool) {
	if v, ok := o[name]; ok {
		return v, true
	}
	for key := range o {
		if strings.EqualFold(key, strings.TrimSpace(name)) {
			return o[o.names()[find(o.names(), name)]], true // Of several, always the same.
		}
	}
	outer, rest, nested := strings.Cut(name, ".")
	var inner object
	if !nested || json.Unmarshal(o[outer], &inner) != nil {
		return nil, false
	}
	return inner.get(rest)
}

func (o object) names() []string { return slices.Sorted(maps.Keys(o)) }

// texts returns a field that is a string or a list of strings.
func (o object) texts(name, flag string) ([]string, error) {
	field, ok := o.get(name)
	if !ok {
		return nil, missing(name, flag, o.names())
	}
	items := []json.RawMessage{field}
	if field[0] == '[' {
		items = nil
		if err := json.Unmarshal(field, &items); err != nil {
			return nil, err
		}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		switch {
		case string(item) == "null":
			return nil, fmt.Errorf("a null in %q", name)
		case item[0] != '"':
			return nil, fmt.Errorf("%q is not a string or a list of strings", name)
		case bytes.IndexByte(item, '\\') < 0: // Most texts need no second decoding.
			texts[i] = string(item[1 : len(item)-1])
		default:
			if err := json.Unmarshal(item, &texts[i]); err != nil {
				return nil, err
			}
		}
	}
	return texts, nil
}

func (o object) value(name, flag string, required bool) (value, error) {
	field, ok := o.get(name)
	if !ok && required {
		return "", missing(name, flag, o.names())
	}
	if bytes.HasPrefix(field, []byte(`"`)) && bytes.IndexByte(field, '\\') >= 0 { // Escapes have several spellings.
		var text string
		err := json.Unmarshal(field, &text)
		return textValue(text), err
	}
	return value(field), nil
}

func (f fields) jsonItems(path string) iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		var it item
		references := f.referenceNames()
		convert := func(o object) (err error) {
			it, err = f.jsonItem(o, references)
			return err
		}
		for _, err := range input.JSONSeq(path, convert) {
			if !yield(it, err) {
				return
			}
		}
	}
}

// jsonItem takes a candidate that is a list for its sentences.
func (f fields) jsonItem(o object, references []string) (it item, err error) {
	sentences, err := o.texts(f.candidateName(), "candidate")
	if err != nil {
		return it, err
	}
	it.Candidate = strings.Join(sentences, "\n")
	for _, name := range references {
		texts, err := o.texts(name, "references")
		if err != nil {
			return it, err
		}
		it.References = append(it.References, texts...)
	}
	if len(it.References) == 0 {
		return it, fmt.Errorf("no %q: the list is empty", references[0])
	}
	it.id, err = o.value(f.idName(), "id", f.id != "")
	if err == nil && f.group != "" {
		it.group, err = o.value(f.group, "group", true)
	}
	return it, err
}

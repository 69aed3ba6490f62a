package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/input"
)

// object is a line of JSON.
type object map[string]any

// decodeObject keeps numbers as they were written, since an id may be too long for a float.
func decodeObject(line string) (o object, err error) {
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.UseNumber()
	err = decoder.Decode(&o)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("this is a JSON %s", wrong.Value)
	} else if err == nil && hasText(line[decoder.InputOffset():]) {
		err = errors.New("more follows it")
	}
	if err != nil {
		return nil, fmt.Errorf("want one JSON object a line: %w", err)
	}
	return o, nil
}

// get finds a field, or by a name such as "meta.id" a field of a field.
func (o object) get(name string) (field any, found bool) {
	if field, found := o[name]; found {
		return field, true
	}
	names := o.names()
	if i := find(names, name); i >= 0 {
		return o[names[i]], true
	}
	outer, rest, _ := strings.Cut(name, ".")
	if inner, ok := o[outer].(map[string]any); ok {
		return object(inner).get(rest)
	}
	return nil, false
}

func (o object) names() []string { return slices.Sorted(maps.Keys(o)) }

// texts returns a field that is a string or a list of strings.
func (o object) texts(name, flag string) (texts []string, err error) {
	field, found := o.get(name)
	if !found {
		return nil, missing(name, flag, o.names())
	}
	items, isList := field.([]any)
	if !isList {
		items = []any{field}
	}
	for _, item := range items {
		switch item := item.(type) {
		case string:
			texts = append(texts, item)
		case nil:
			return nil, fmt.Errorf("a null in %q", name)
		default:
			return nil, fmt.Errorf("%q is not a string or a list of strings", name)
		}
	}
	return texts, nil
}

func (o object) value(name, flag string, required bool) (value, error) {
	field, found := o.get(name)
	switch {
	case found:
		return valueOf(field), nil
	case required:
		return "", missing(name, flag, o.names())
	}
	return "", nil
}

func (f fields) jsonItems(path string) iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		references, n := f.referenceNames(), 0
		for line, err := range input.AllLines(path) {
			n++
			if err != nil {
				yield(item{}, err)
				return
			}
			if !hasText(line) {
				continue
			}
			it, err := f.jsonItem(line, references)
			if err != nil {
				yield(item{}, input.At(path, n, err))
				return
			}
			if !yield(it, nil) {
				return
			}
		}
	}
}

// jsonItem takes a candidate that is a list for its sentences.
func (f fields) jsonItem(line string, references []string) (it item, err error) {
	o, err := decodeObject(line)
	if err != nil {
		return it, err
	}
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

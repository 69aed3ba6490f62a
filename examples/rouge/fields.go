package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lexspace/lexspace/examples/internal/cli"
)

// fields names the parts of a record of JSON or CSV, as the flags do. Names match
// in any letter case.
type fields struct {
	candidate, references string // the second is a list
	id, group             string
}

func (f fields) candidateName() string { return cmp.Or(f.candidate, "candidate") }

func (f fields) referenceNames() []string {
	return strings.Split(cmp.Or(f.references, "references"), ",")
}

// idName may be absent from a record, unless the user gave it.
func (f fields) idName() string { return cmp.Or(f.id, "id") }

// find returns the place of a name among others, or −1.
func find(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	name = strings.TrimSpace(name)
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(strings.TrimSpace(other), name) })
}

func missing(name, flag string, names []string) error {
	const width = 200
	list := cli.Excerpt(fmt.Sprintf("%q", names), width)
	return fmt.Errorf("no %q among %s: name the field with -%s", name, list, flag)
}

// value is an id or a group in JSON, so that a number stays one. Empty means none.
type value string

func valueOf(field any) value {
	var encoded bytes.Buffer
	_ = cli.JSON(&encoded, field) // It is a string, or came from JSON.
	return value(bytes.TrimSpace(encoded.Bytes()))
}

// normalized makes one group of the names that look the same.
func (v value) normalized() value { return value(norm.NFC.String(string(v))) }

// String returns the value for a cell of a table.
func (v value) String() string {
	text := string(v)
	_ = json.Unmarshal([]byte(v), &text) // What is not a string stays as it was written.
	return cli.Excerpt(text, len(text))
}

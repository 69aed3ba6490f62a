package lexspace_test

// These tests hold every package to the conventions of doc.go.

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"go/ast"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/lexspace/lexspace/dsir"
	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/mantel"
	"github.com/lexspace/lexspace/rouge"
	"github.com/lexspace/lexspace/summarize"
	"github.com/lexspace/lexspace/translate"
	"github.com/lexspace/lexspace/vsm"
)

var harbour = []string{
	"The ferry left the harbour at 6.", "A storm closed the harbour on Monday.", "Boats landed 40 tonnes of cod.",
	"The ferry waited for the storm to pass.", "Cod boats stayed in the harbour.",
}

func errOf[T any](_ T, err error) error { return err }

// textCalls returns the entry points that take texts, by name.
func textCalls(t *testing.T) map[string]func(context.Context, []string) error {
	model, _, err := vsm.Fit(t.Context(), harbour, vsm.Options{})
	testkit.OK(t, err)
	profiles, err := dsir.Fit(t.Context(), model, harbour, dsir.Options{})
	testkit.OK(t, err)
	bitext := func(texts []string) map[string][]string { return map[string][]string{"en": texts, "fr": harbour} }
	space, err := translate.Fit(t.Context(), bitext(harbour), translate.Options{})
	testkit.OK(t, err)
	return map[string]func(context.Context, []string) error{
		"vsm.Fit": func(ctx context.Context, texts []string) error {
			_, _, err := vsm.Fit(ctx, texts, vsm.Options{})
			return err
		},
		"vsm.Transform": func(ctx context.Context, texts []string) error { return errOf(model.Transform(ctx, texts)) },
		"vsm.Encode":    func(ctx context.Context, texts []string) error { return errOf(model.Encode(ctx, texts)) },
		"vsm.Put": func(ctx context.Context, texts []string) error {
			c, err := vsm.NewCollection(vsm.Options{})
			testkit.OK(t, err)
			var docs []vsm.Document
			for i, text := range texts {
				docs = append(docs, vsm.Document{ID: strconv.Itoa(i), Text: text})
			}
			return c.Put(ctx, docs...)
		},
		"dsir.Fit": func(ctx context.Context, texts []string) error {
			return errOf(dsir.Fit(ctx, model, texts, dsir.Options{}))
		},
		"dsir.Transform": func(ctx context.Context, texts []string) error {
			return errOf(profiles.Transform(ctx, texts, 0.5))
		},
		"dsir.Expand": func(ctx context.Context, texts []string) error {
			return errOf(dsir.Expand(ctx, model, texts, dsir.ExpandOptions{}))
		},
		"translate.Fit": func(ctx context.Context, texts []string) error {
			return errOf(translate.Fit(ctx, bitext(texts), translate.Options{}))
		},
		"translate.FitUnaligned": func(ctx context.Context, texts []string) error {
			return errOf(translate.FitUnaligned(ctx, bitext(texts), translate.Options{}))
		},
		"translate.Transform": func(ctx context.Context, texts []string) error {
			return errOf(space.Transform(ctx, texts, "en"))
		},
		"translate.AlignSentences": func(ctx context.Context, texts []string) error {
			return errOf(translate.AlignSentences(ctx, harbour, texts, translate.SentenceOptions{}))
		},
		"translate.Check": func(ctx context.Context, texts []string) error {
			return errOf(translate.Check(ctx, harbour, texts, translate.CheckOptions{}))
		},
		"translate.Compare": func(ctx context.Context, texts []string) error {
			return errOf(translate.Compare(ctx, [][]string{harbour}, map[string][]string{"a": texts}, translate.CompareOptions{}))
		},
		"summarize.TextAll": func(ctx context.Context, texts []string) error {
			return errOf(summarize.TextAll(ctx, texts, summarize.Options{}))
		},
		"summarize.Together": func(ctx context.Context, texts []string) error {
			return errOf(summarize.Together(ctx, texts, summarize.Options{}))
		},
		"summarize.FromSentences": func(ctx context.Context, texts []string) error {
			return errOf(summarize.FromSentences(ctx, texts, "en"))
		},
	}
}

func namesItsPackage(name string, err error) bool {
	pkg, _, _ := strings.Cut(name, ".")
	return err != nil && strings.HasPrefix(err.Error(), pkg+": ")
}

func TestInvalidUTF8IsLocated(t *testing.T) {
	texts := slices.Clone(harbour)
	texts[3] = "One line. A caf\xe9 opened."
	for name, call := range textCalls(t) {
		err := call(t.Context(), texts)
		if found, ok := errors.AsType[*vsm.EncodingError](err); !ok || !namesItsPackage(name, err) {
			t.Errorf("%s: got %v", name, err)
		} else if want := (vsm.EncodingError{Index: 3, Offset: 15}); *found != want {
			t.Errorf("%s: got %+v, want %+v", name, *found, want)
		}
	}
}

func TestAContextsErrorComesBackAsItIs(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, call := range textCalls(t) {
		if err := call(cancelled, harbour); err != context.Canceled { //nolint:errorlint // It must not be wrapped.
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestReadersWrapTheErrorAndNameAWrongKind(t *testing.T) {
	loaders := map[string]func(io.Reader) error{
		"vsm.LoadMatrix":      func(r io.Reader) error { return errOf(vsm.LoadMatrix(r)) },
		"vsm.LoadCounts":      func(r io.Reader) error { return errOf(vsm.LoadCounts(r)) },
		"vsm.LoadCollection":  func(r io.Reader) error { return errOf(vsm.LoadCollection(r)) },
		"dsir.LoadProfiles":   func(r io.Reader) error { return errOf(dsir.LoadProfiles(r)) },
		"dsir.LoadLSA":        func(r io.Reader) error { return errOf(dsir.LoadLSA(r)) },
		"translate.LoadSpace": func(r io.Reader) error { return errOf(translate.LoadSpace(r)) },
		"summarize.LoadModel": func(r io.Reader) error { return errOf(summarize.LoadModel(r)) },
	}
	model, _, err := vsm.Fit(t.Context(), harbour, vsm.Options{})
	testkit.OK(t, err)
	var file bytes.Buffer
	testkit.OK(t, model.Save(&file))
	for _, load := range loaders {
		testkit.Fails(t, load(bytes.NewReader(file.Bytes())), `holds a "vsm.Model"`)
	}
	loaders["vsm.LoadModel"] = func(r io.Reader) error { return errOf(vsm.LoadModel(r)) }
	loaders["vsm.ReadMatrixMarket"] = func(r io.Reader) error { return errOf(vsm.ReadMatrixMarket(r, nil)) }
	loaders["mantel.Read"] = func(r io.Reader) error { return errOf(mantel.Read(r, mantel.ReadOptions{})) }
	loaders["mantel.ReadTable"] = func(r io.Reader) error { return errOf(mantel.ReadTable(r, mantel.ReadOptions{})) }
	for name, load := range loaders {
		if err := load(iotest.ErrReader(iotest.ErrTimeout)); !errors.Is(err, iotest.ErrTimeout) || !namesItsPackage(name, err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestThereIsOneErrTooLarge(t *testing.T) {
	for _, err := range []error{dsir.ErrTooLarge, mantel.ErrTooLarge, translate.ErrTooLarge, summarize.ErrTooLarge, rouge.ErrTooLarge} {
		if !errors.Is(err, vsm.ErrTooLarge) {
			t.Errorf("%v is another error", err)
		}
	}
}

// A struct with a name in JSON for one field has a lower-case one for each.
func TestJSONNamesAreInLowerCase(t *testing.T) {
	lowerCase := regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	for _, name := range packages {
		for _, typ := range documentation(t, name).Types {
			structure, ok := typ.Decl.Specs[0].(*ast.TypeSpec).Type.(*ast.StructType)
			if !ok {
				continue
			}
			names := jsonNames(structure)
			wrong := slices.DeleteFunc(slices.Clone(names), lowerCase.MatchString)
			if len(wrong) > 0 && len(wrong) < len(names) {
				t.Errorf("%s.%s has the JSON names %q", name, typ.Name, wrong)
			}
		}
	}
}

func jsonNames(structure *ast.StructType) (names []string) {
	for _, field := range structure.Fields.List {
		var tagged string
		if field.Tag != nil {
			tagged, _, _ = strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
		}
		for _, name := range field.Names {
			if tagged != "-" {
				names = append(names, cmp.Or(tagged, name.Name))
			}
		}
	}
	return names
}

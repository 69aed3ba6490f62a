package lexspace_test

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

var packages = []string{"vsm", "dsir", "mantel", "translate", "summarize", "rouge"}

func TestReadmeShowsTheCheckedExamples(t *testing.T) {
	source, err := os.ReadFile("example_test.go")
	testkit.OK(t, err)
	readme, err := os.ReadFile("README.md")
	testkit.OK(t, err)
	examples := strings.Split(string(source), "\nfunc Example")[1:]
	if len(examples) != strings.Count(string(readme), "```go") {
		t.Errorf("the README has not one block of code for each of the %d examples", len(examples))
	}
	for _, example := range examples {
		_, body, _ := strings.Cut(strings.TrimSuffix(example, "}\n"), "() {")
		if body = strings.ReplaceAll(body, "\n\t", "\n"); !strings.Contains(string(readme), "```go"+body+"```") {
			t.Errorf("the README lacks this code:%s", body)
		}
	}
}

func TestLibraryImportsNoPlotting(t *testing.T) {
	for _, pkg := range packages {
		out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "./"+pkg).Output()
		testkit.OK(t, err)
		for dependency := range strings.FieldsSeq(string(out)) {
			own, isOwn := strings.CutPrefix(dependency, "github.com/lexspace/lexspace/")
			if strings.Contains(dependency, "/plot") ||
				pkg == "rouge" && isOwn && own != pkg && slices.Contains(packages, own) {
				t.Errorf("%s imports %s", pkg, dependency)
			}
		}
	}
}

// Only package memory, which reads the system's limits, can reach a file.
func TestLibraryTouchesNoFileOrNetwork(t *testing.T) {
	args := []string{"list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`}
	for _, pkg := range packages {
		args = append(args, "./"+pkg)
	}
	out, err := exec.CommandContext(t.Context(), "go", args...).Output()
	testkit.OK(t, err)
	outside := []string{"C", "log", "net", "net/http", "os", "os/exec", "syscall"}
	for line := range strings.Lines(string(out)) {
		pkg, imports, _ := strings.Cut(line, " ")
		if !strings.Contains(pkg, "/lexspace/") || strings.HasSuffix(pkg, "/internal/memory") {
			continue
		}
		for name := range strings.FieldsSeq(imports) {
			if slices.Contains(outside, name) {
				t.Errorf("%s imports %s", pkg, name)
			}
		}
	}
}

// Whatever an example program does, a user's can. Some must compile when copied.
func TestProgramsUseOnlyThePublicAPI(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.ImportPath}} {{join .Imports \" \"}}", "./examples/...").Output()
	testkit.OK(t, err)
	for line := range strings.Lines(string(out)) {
		program, imports, _ := strings.Cut(line, " ")
		forbidden := "lexspace/internal/"
		if slices.Contains([]string{"quickstart", "service", "dedupe"}, filepath.Base(program)) {
			forbidden = "/internal/"
		}
		if strings.Contains(imports, forbidden) {
			t.Errorf("%s imports %s", program, imports)
		}
	}
}

// A function has an example of its own. A method has one, or shares its type's,
// unless it only implements a standard interface.
func TestEntryPointsHaveCheckedExamples(t *testing.T) {
	checked := func(examples []*doc.Example) bool {
		return slices.ContainsFunc(examples, func(e *doc.Example) bool { return e.Output != "" })
	}
	standard := []string{"String", "MarshalText", "UnmarshalText", "Error", "Dims", "At", "T", "SymmetricDim"}
	for _, name := range packages {
		pkg := documentation(t, name)
		if !checked(pkg.Examples) {
			t.Errorf("package %s has no example", name)
		}
		functions := pkg.Funcs
		for _, typ := range pkg.Types {
			functions = append(functions, typ.Funcs...)
			for _, m := range typ.Methods {
				if !checked(m.Examples) && !checked(typ.Examples) && !slices.Contains(standard, m.Name) {
					t.Errorf("%s.%s.%s has no example", name, typ.Name, m.Name)
				}
			}
		}
		for _, f := range functions {
			if !checked(f.Examples) {
				t.Errorf("%s.%s has no example", name, f.Name)
			}
		}
	}
}

func documentation(t *testing.T, dir string) *doc.Package {
	paths, err := filepath.Glob(dir + "/*.go")
	testkit.OK(t, err)
	positions, files := token.NewFileSet(), make([]*ast.File, len(paths))
	for i, path := range paths {
		files[i], err = parser.ParseFile(positions, path, nil, parser.ParseComments)
		testkit.OK(t, err)
	}
	pkg, err := doc.NewFromFiles(positions, files, dir)
	testkit.OK(t, err)
	return pkg
}

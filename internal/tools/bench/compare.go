package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/translate"
)

// compareJobs time chrF and BLEU together, as translate.Compare gives them.
func compareJobs() []job {
	type input func(e *env, size int) (reference []string, systems map[string][]string)
	call := func(name, about, function string, opts translate.CompareOptions, read input, sizes ...int) job {
		return job{
			name: "translate.Compare, " + name, input: about, sizes: sizes, oneCore: true,
			peers: []peer{{name: "sacreBLEU", function: "compare_peers." + function}},
			prepare: func(e *env, size int) func() error {
				reference, systems := read(e, size)
				e.shareSystems(reference, systems)
				return func() error { return discard(translate.Compare(e.ctx, [][]string{reference}, systems, opts)) }
			},
		}
	}
	const ted = "# × 529 segments of German TED systems"
	scores := translate.CompareOptions{NoBootstrap: true}
	chinese := translate.CompareOptions{NoBootstrap: true, ChrFPlusPlus: true, Tokenizer: translate.TokenizerChinese}
	headline := call("chrF and BLEU", ted, "scores", scores, (*env).tedSystems, 1, 13)
	headline.headline = 13
	return []job{
		headline,
		call("chrF and BLEU", shortPairs, "scores", scores, neighbours(1), 1000, 10_000),
		call("chrF and BLEU", rougePairs, "scores", scores, neighbours(3), 300, 3000),
		call("chrF++ and BLEU", "# Chinese sentences", "chinese", chinese, (*env).chineseScripts, 199, 1990),
		call("with a paired bootstrap", ted, "bootstrap", translate.CompareOptions{}, (*env).tedSystems, 2, 13),
		{
			name: "examples/compare", input: ted, sizes: []int{2, 13}, oneCore: true,
			peers: []peer{{name: "sacreBLEU", function: "compare_peers.program"}},
			prepare: func(e *env, size int) func() error {
				return e.program("compare", e.shareSystems(e.tedSystems(size))...)
			},
		},
	}
}

// tedSystems returns a reference, and the output of the first n real systems.
func (e *env) tedSystems(n int) ([]string, map[string][]string) {
	const dir = "data/systems/ted21-en-de/systems/"
	systems := map[string][]string{}
	for _, path := range must(filepath.Glob(e.data(dir + "*.gz"))) {
		if name := filepath.Base(path); len(systems) < n && !strings.HasPrefix(name, "ref-") {
			systems[name] = e.lines(dir + name)
		}
	}
	return e.lines(dir + "ref-A.txt.gz"), systems
}

// chineseScripts takes the traditional translation of some news for a system.
func (e *env) chineseScripts(n int) ([]string, map[string][]string) {
	const dir = "data/parallel/ntrex/"
	return e.lines(dir + "zh-Hans.txt.gz")[:n], map[string][]string{"zh-Hant": e.lines(dir + "zh-Hant.txt.gz")[:n]}
}

// neighbours gives more text than the real systems have, none of it twice.
func neighbours(sentences int) func(*env, int) ([]string, map[string][]string) {
	return func(e *env, n int) (reference []string, systems map[string][]string) {
		var system []string
		for _, p := range e.sharePairs(sentences, n) {
			system = append(system, strings.ReplaceAll(p.Candidate, "\n", " "))
			reference = append(reference, strings.ReplaceAll(p.References[0], "\n", " "))
		}
		return reference, map[string][]string{"neighbours": system}
	}
}

// shareSystems returns the paths of the reference and of each system.
func (e *env) shareSystems(reference []string, systems map[string][]string) []string {
	paths := []string{e.shareLines("reference.txt", reference)}
	for i, name := range slices.Sorted(maps.Keys(systems)) {
		paths = append(paths, e.shareLines(fmt.Sprintf("system%02d.txt", i), systems[name]))
	}
	return paths
}

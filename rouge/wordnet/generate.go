//go:build ignore

// Generate writes the table of irregular forms that ROUGE-1.5.5 stems with. It
// needs WordNet 3.0, as in Debian's package wordnet-base:
//
//	go run generate.go /usr/share/wordnet > exceptions.txt
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// addedSince2 are the forms that the script's WordNet 2.0 lacks.
var addedSince2 = []string{"ashes", "cognosenti", "halfpence", "lisente", "morses", "staretsy"}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run generate.go WORDNET-FOLDER")
	}
	lookedUp := regexp.MustCompile(`^[a-z0-9]{4,}$`)
	bases := map[string]string{}
	for _, part := range []string{"adj", "adv", "noun", "verb"} { // Later lines win.
		list, err := os.ReadFile(filepath.Join(os.Args[1], part+".exc"))
		if err != nil {
			log.Fatal(err)
		}
		for line := range strings.Lines(string(list)) {
			if f := strings.Fields(line); len(f) > 1 && lookedUp.MatchString(f[0]) && !slices.Contains(addedSince2, f[0]) {
				bases[f[0]] = f[1]
			}
		}
	}
	for _, form := range slices.Sorted(maps.Keys(bases)) {
		fmt.Println(form, bases[form])
	}
}

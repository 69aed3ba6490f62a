// Package sample holds the texts that the example programs use when they are
// given none. All are model-written for this project.
package sample

import (
	"embed"
	"strings"
)

// Article is an English article of about 600 words, with a title line.
//
//go:embed article.txt
var Article string

//go:embed passages/*.txt
var passages embed.FS

// Passages returns 48 short passages on eight topics in four languages, English
// first. For each language, texts[language][i] says the same thing.
func Passages() (languages []string, texts map[string][]string) {
	languages = []string{"en", "fr", "de", "es"}
	texts = make(map[string][]string, len(languages))
	for _, language := range languages {
		file, _ := passages.ReadFile("passages/" + language + ".txt") // A test reads every file.
		texts[language] = strings.Split(strings.TrimSpace(string(file)), "\n")
	}
	return languages, texts
}

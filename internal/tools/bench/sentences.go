package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/translate"
)

func sentenceJobs() []job {
	hunalign := []peer{{name: "hunalign -realign", function: "sentence_peers.hunalign"}}
	var opts translate.SentenceOptions
	return []job{
		{name: "translate.AlignSentences", input: "Text+Berg's # test articles, one by one", sizes: []int{7},
			peers: hunalign,
			prepare: func(e *env, _ int) func() error {
				articles := e.textBerg()
				e.shareBitexts(articles...)
				return func() error {
					for _, a := range articles {
						if _, err := translate.AlignSentences(e.ctx, a.Source, a.Target, opts); err != nil {
							return err
						}
					}
					return nil
				}
			}},
		{name: "translate.AlignBitexts", input: "Text+Berg's # test articles", sizes: []int{7},
			peers: []peer{{name: "hunalign -realign, one a core", function: "sentence_peers.hunalign_on_every_core"}},
			prepare: func(e *env, _ int) func() error {
				articles := e.textBerg()
				e.shareBitexts(articles...)
				return func() error { return discard(translate.AlignBitexts(e.ctx, articles, opts)) }
			}},
		{name: "translate.AlignSentences", input: "# sentences of the Bible", sizes: []int{3000, 30000},
			peers: hunalign, headline: 30000,
			prepare: func(e *env, size int) func() error {
				b := e.bible(size)
				e.shareBitexts(b)
				return func() error {
					return discard(translate.AlignSentences(e.ctx, b.Source, b.Target, opts))
				}
			}},
		{name: "examples/match", input: "-sentences, # sentences of the Bible", sizes: []int{3000, 30000},
			peers: hunalign,
			prepare: func(e *env, size int) func() error {
				return e.program("match", append(e.shareBitexts(e.bible(size)), "-sentences", "-json")...)
			}},
		{name: "translate.AlignText", input: "# paragraphs of Europarl", sizes: []int{250, 2500},
			prepare: func(e *env, size int) func() error {
				de, en := e.debate("de", size), e.debate("en", size)
				return func() error { return discard(translate.AlignText(e.ctx, de, en, opts)) }
			}},
		{name: "examples/match", input: "-sentences -split -tmx, # paragraphs of Europarl", sizes: []int{250, 2500},
			prepare: func(e *env, size int) func() error {
				de, en := e.share("de.txt", []byte(e.debate("de", size))), e.share("en.txt", []byte(e.debate("en", size)))
				return e.program("match", "-sentences", "-split", "-tmx", "-from", "de", "-to", "en", de, en)
			}},
		{name: "translate.FitUnaligned", input: "# sentences of news a side", sizes: []int{190, 1900},
			prepare: func(e *env, size int) func() error {
				texts := e.unalignedNews(size)
				return func() error { return discard(translate.FitUnaligned(e.ctx, texts, translate.Options{})) }
			}},
		{name: "examples/match", input: "no reference set, align # sentences of news a side", sizes: []int{190, 1900},
			prepare: func(e *env, size int) func() error {
				texts := e.unalignedNews(size)
				ru, en := e.shareLines("ru.txt", texts["ru"]), e.shareLines("en.txt", texts["en"])
				return e.program("match", "-from", "ru", "-to", "en", "-align", "-json", ru, en)
			}},
	}
}

// debate returns the first paragraphs of Europarl as running text.
func (e *env) debate(language string, paragraphs int) string {
	return strings.Join(e.lines("data/parallel/europarl/" + language + ".txt.gz")[:paragraphs], "\n\n")
}

func (e *env) unalignedNews(sentences int) map[string][]string {
	ru, en := e.lines("data/parallel/ntrex/ru.txt.gz")[:sentences], e.lines("data/parallel/ntrex/en.txt.gz")[:sentences]
	slices.Reverse(en)
	return map[string][]string{"ru": ru, "en": en}
}

// textBerg returns the articles of that corpus's test part.
func (e *env) textBerg() []translate.Bitext {
	articles := func(language string) (all [][]string) {
		name := "data/alignment/textberg/test/" + language
		ids := e.lines(name + ".ids.txt")
		for i, sentence := range e.lines(name + ".txt.gz") {
			if i == 0 || ids[i] != ids[i-1] {
				all = append(all, nil)
			}
			all[len(all)-1] = append(all[len(all)-1], sentence)
		}
		return all
	}
	var bitexts []translate.Bitext
	french := articles("fr")
	for k, german := range articles("de") {
		bitexts = append(bitexts, translate.Bitext{Source: german, Target: french[k]})
	}
	return bitexts
}

// bible returns its first n sentences in English, and as great a part of it in Chinese.
func (e *env) bible(n int) translate.Bitext {
	en, zh := e.lines("data/alignment/bible/en.txt.gz"), e.lines("data/alignment/bible/zh.txt.gz")
	return translate.Bitext{Source: en[:n], Target: zh[:n*len(zh)/len(en)]}
}

// shareBitexts returns the path of each side of each.
func (e *env) shareBitexts(bitexts ...translate.Bitext) (paths []string) {
	for k, b := range bitexts {
		paths = append(paths, e.shareLines(fmt.Sprint(k, ".source"), b.Source))
		paths = append(paths, e.shareLines(fmt.Sprint(k, ".target"), b.Target))
	}
	return paths
}

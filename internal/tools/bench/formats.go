package main

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/summarize"
)

// formatJobs summarise news articles that are written out in each format. Of
// these sumy reads only HTML, so for the others it is timed on the text as it is.
func formatJobs() (jobs []job) {
	for _, f := range []struct {
		format summarize.Format
		write  func(article string) string
		sumy   string
	}{
		{summarize.Plain, asMarkdown, "luhn"}, {summarize.HTML, asPage, "html"}, {summarize.Mail, asMail, "luhn"},
		{summarize.Transcript, asTranscript, "luhn"}, {summarize.Subtitles, asSubtitles, "luhn"},
		{summarize.PDF, asPages, "luhn"}, {summarize.Speech, asSpeech, "luhn"},
	} {
		jobs = append(jobs, job{
			name: "summarize.TextAll, " + f.format.String(), input: "# news articles in that format",
			sizes: []int{29, 290}, peers: sumy(f.sumy, 0), oneCore: true,
			prepare: func(e *env, size int) func() error {
				texts := e.articles(size)
				for i := range texts {
					texts[i] = f.write(texts[i])
				}
				e.shareTexts(texts)
				opts := summarize.Options{Language: "en"}
				return func() error { return discard(summarize.TextAll(e.ctx, texts, opts)) }
			},
		})
	}
	return jobs
}

// eachPiece joins what write makes of each piece of a text, of so many words.
func eachPiece(text string, words int, write func(i int, piece string) string) string {
	var b strings.Builder
	for i, piece := range slices.Collect(slices.Chunk(strings.Fields(text), words)) {
		b.WriteString(write(i, strings.Join(piece, " ")))
	}
	return b.String()
}

const wordsPerLine = 12

func asMarkdown(article string) string {
	const linesPerSection = 20
	return eachPiece(article, wordsPerLine, func(i int, line string) string {
		if i%linesPerSection == 0 {
			return fmt.Sprintf("\n## Part %d\n\n**Note.** [See](https://example.com/a) %s\n", i, line)
		}
		return line + "\n"
	})
}

func asPage(article string) string {
	return "<!DOCTYPE html><title>News</title><nav>" + strings.Repeat(`<a href="/world">World</a>`, 20) +
		"</nav><main><p>" + strings.ReplaceAll(html.EscapeString(article), ". ", ".</p>\n<p>") + "</p></main>"
}

func asMail(article string) string {
	return "From: desk@example.com\nSubject: News\n\n" +
		eachPiece(article, wordsPerLine, func(_ int, line string) string { return line + "\n" }) + "\n-- \nThe desk\n"
}

func asTranscript(article string) string {
	return eachPiece(article, 3*wordsPerLine, func(i int, turn string) string {
		return fmt.Sprintf("Speaker %d: %s\n", i%3, turn)
	})
}

func asSubtitles(article string) string {
	return eachPiece(article, wordsPerLine, func(i int, cue string) string {
		return fmt.Sprintf("%d\n00:%02d:%02d,000 --> 00:%02[2]d:%02[3]d,900\n%s\n\n", i+1, i/60, i%60, cue)
	})
}

func asPages(article string) string {
	const linesPerPage = 20
	return eachPiece(article, wordsPerLine, func(i int, line string) string {
		if (i+1)%linesPerPage == 0 {
			return fmt.Sprintf("%s\n\n%d\n\fThe News\n\n", line, (i+1)/linesPerPage)
		}
		return line + "\n"
	})
}

func asSpeech(article string) string {
	unpunctuated := strings.NewReplacer(".", "", ",", "", "?", "", "!", "", `"`, "").Replace(strings.ToLower(article))
	return strings.Join(strings.Fields(unpunctuated), " ")
}

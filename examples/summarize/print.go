package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/summarize"
)

func printText(out io.Writer, s summarize.Summary) error {
	for line := range strings.SplitSeq(s.String(), "\n") {
		fmt.Fprintln(out, cli.Excerpt(line, len(line))) // No control character reaches the terminal.
	}
	language := cmp.Or(s.Language, "unknown")
	_, err := fmt.Fprintf(out, "(sentences: %d, words: %d, language: %s)\n\n", len(s.Sentences), s.Words, language)
	return err
}

type jsonSummary struct {
	Sentences []jsonSentence `json:"sentences"`
	Words     int            `json:"words"`
	Language  string         `json:"language"`
}

type jsonSentence struct {
	Text      string  `json:"text"`
	Start     int     `json:"start"`
	End       int     `json:"end"`
	Source    int     `json:"source"`
	Rank      int     `json:"rank"`
	Score     float64 `json:"score"`
	Truncated bool    `json:"truncated"`
	Speaker   string  `json:"speaker,omitempty"`
}

func printJSON(out io.Writer, s summarize.Summary) error {
	sentences := make([]jsonSentence, len(s.Sentences))
	for i, c := range s.Sentences {
		sentences[i] = jsonSentence{c.Text, c.Start, c.End, c.Source, c.Rank, c.Score, c.Truncated, c.Speaker}
	}
	return cli.JSON(out, jsonSummary{sentences, s.Words, s.Language})
}

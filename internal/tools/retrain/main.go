// Retrain fits the model behind summarize.Coverage. From the project's root:
//
//	go run ./internal/tools/retrain $LEXSPACE_DATA/data/summaries
//
// Each folder inside the given one is a corpus with a train.jsonl or
// train.jsonl.gz, and each corpus counts the same. Run it after any change to
// the model's inputs, the sentence splitter or the stop lists.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/lexspace/lexspace/internal/corpus/summaries"
	"github.com/lexspace/lexspace/summarize"
)

func main() {
	log.SetFlags(0)
	output := flag.String("o", filepath.Join("summarize", "default.lexspace"), "the `file` to write")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: retrain [-o FILE] FOLDER")
	}
	if err := retrain(context.Background(), flag.Arg(0), *output); err != nil {
		log.Fatal("retrain: ", err)
	}
}

func retrain(ctx context.Context, folder, output string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	var dirs []string
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(folder, entry.Name()))
		}
	}
	if len(dirs) == 0 {
		return errors.New(folder + ": there is no folder inside it")
	}
	samples, err := summaries.Training(dirs)
	if err != nil {
		return err
	}
	model, err := summarize.Fit(ctx, samples, summarize.FitOptions{})
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		return err
	}
	if err := os.WriteFile(output, file.Bytes(), 0o644); err != nil {
		return err
	}
	fmt.Printf("%s: %d bytes, from %d samples of %d corpora\n", output, file.Len(), len(samples), len(dirs))
	return nil
}

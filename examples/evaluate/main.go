// Evaluate reruns the experiments of Luo, Zhuang, He and Shi on a corpus of
// texts and summaries: their Tables 2 and 3, and with -plot their Figure 1.
package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"

	"github.com/lexspace/lexspace/examples/internal/cli"
	"github.com/lexspace/lexspace/summarize"
)

const usage = `usage: evaluate [flags] [FOLDER]

Trains on FOLDER/train.jsonl[.gz] and prints each summariser's ROUGE on
FOLDER/test.jsonl[.gz]. Each line is a {"text": ..., "references": [...]}. With
no folder it uses a sample, which is too small to rank the summarisers.`

func main() { cli.Main("evaluate", run) }

func run(ctx context.Context, args []string, out io.Writer) error {
	var (
		flags  flag.FlagSet
		opts   summarize.Options
		whole  = flags.Bool("whole", false, "take whole sentences only, and do not cut the last to fill the budget")
		plots  = flags.String("plot", "", "draw the sweep over gamma as gamma.png in `folder`")
		save   = flags.String("save", "", "also train a coverage model, and write it to `file`")
		asJSON = flags.Bool("json", false, "print JSON, with scores from 0 to 1")
	)
	flags.StringVar(&opts.Language, "lang", "", "the `language` of the corpus (default: that of its first texts)")
	flags.IntVar(&opts.Words, "words", 0, "the budget in words (default: the mean length of the training references)")
	flags.IntVar(&opts.Sentences, "sentences", 0, "the budget in sentences")
	flags.Uint64Var(&opts.Seed, "seed", 0, "the seed of the random method, the models and the intervals")
	args, err := cli.Parse(&flags, args, usage, out)
	if err != nil {
		return err
	}
	opts.Truncate = !*whole
	train, test, err := read(args)
	if err != nil {
		return err
	}
	e, err := newExperiment(ctx, train, test, opts)
	if err != nil {
		return err
	}

	systems := e.systems()
	var fitted *summarize.Model
	if *save != "" {
		fitted, err = e.fit(ctx, summarize.FitOptions{})
		if err != nil {
			return err
		}
		systems = append(systems, system{"fitted", others, "lead", always(fitted)})
	}
	report, err := e.compare(ctx, systems)
	if err != nil {
		return err
	}
	if *plots != "" {
		report.Sweep, err = e.sweep(ctx)
		if err != nil {
			return err
		}
		if err := plotSweep(*plots, report); err != nil {
			return err
		}
	}
	if fitted != nil {
		if err := write(*save, fitted); err != nil {
			return err
		}
	}
	if *asJSON {
		return cli.JSON(out, report)
	}
	printReport(out, report)
	return nil
}

// sampleJSON is model-written, summaries included.
//
//go:embed sample.json
var sampleJSON []byte

func read(args []string) (train, test []summarize.Sample, err error) {
	switch len(args) {
	case 0:
		var sample struct{ Train, Test []summarize.Sample }
		err = json.Unmarshal(sampleJSON, &sample)
		return sample.Train, sample.Test, err
	case 1:
		train, err = readPart(args[0], "train")
		if err == nil {
			test, err = readPart(args[0], "test")
		}
		return train, test, err
	}
	return nil, nil, errors.New("want one folder (see -h)")
}

func write(path string, model *summarize.Model) error {
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

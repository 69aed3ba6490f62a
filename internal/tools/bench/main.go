// Bench times every public operation and example program beside its peers, and
// prints the tables of docs/timings.md. From the project's root:
//
//	go run ./internal/tools/bench -run 'vsm.Fit'  # print some rows
//	go run ./internal/tools/bench -write          # time everything and update the pages
//
// LEXSPACE_DATA names the data folder. LEXSPACE_PYTHON and LEXSPACE_RSCRIPT name
// the interpreters of the environment in peers/environment.yml. LEXSPACE_PEERS
// names a folder of peers that are built by hand; one that is absent is skipped.
//
// Each package lists its jobs in a file of its own: see [job]. A job runs in a
// fresh process for each size, so that its first call and its peak memory are
// its own. Its peers run straight afterwards, on the files that it shared, and
// are timed by the same rule: see peers/run.py.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
)

// section is the jobs of one package.
type section struct {
	name string
	jobs []job
}

func sections() []section {
	return []section{
		{"vsm", slices.Concat(searchJobs(), vsmJobs(), pairsJobs(), algebraJobs())},
		{"dsir", dsirJobs()}, {"mantel", mantelJobs()},
		{"translate", slices.Concat(translateJobs(), sentenceJobs(), compareJobs())},
		{"summarize", append(summarizeJobs(), formatJobs()...)}, {"rouge", rougeJobs()},
	}
}

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	pattern := flag.String("run", "", "time only the rows whose `pattern` matches \"name | input\"")
	write := flag.Bool("write", false, "put the rows in "+fullPage+" and "+headlinePage)
	var r runner
	flag.BoolVar(&r.peers, "peers", true, "time the peers too")
	flag.BoolVar(&r.purego, "purego", true, "time the jobs that use assembly without it too")
	flag.IntVar(&r.processes, "processes", 1, "take the median of this `number` of fresh processes")
	flag.StringVar(&r.profile, "profile", "", "write a CPU profile of the row's calls, each on fresh memory, to this `file`")
	headlines := flag.Bool("headlines", false, "time only the headline rows")
	child := flag.String("child", "", "(internal) time this one `row` here")
	flag.StringVar(&r.dir, "dir", "", "(internal) the `folder` to work in")
	flag.Parse()
	if os.Getenv("LEXSPACE_DATA") == "" {
		return errors.New("set LEXSPACE_DATA to the data folder")
	}
	if *child != "" {
		return r.runChild(ctx, *child)
	}

	chosen, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	if r.dir, err = os.MkdirTemp("", "lexspace-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(r.dir) //nolint:errcheck // It is only a temporary folder.
	fmt.Print(tableHead)
	var failures []error
	for _, s := range sections() {
		for _, j := range s.jobs {
			times := map[int]timing{}
			for _, size := range slices.Sorted(slices.Values(j.sizes)) {
				if !chosen.MatchString(j.key(size)) || *headlines && size != j.headline {
					continue
				}
				row, err := r.measure(ctx, j, size)
				if err != nil {
					failures = append(failures, fmt.Errorf("%s: %w", j.key(size), err))
					continue
				}
				if times[size] = row.timing; size%10 == 0 && times[size/10].Cold > 0 {
					row.growth = row.Cold / times[size/10].Cold
				}
				fmt.Println(row)
				if *write {
					failures = append(failures, updatePages(row))
				}
			}
		}
	}
	return errors.Join(failures...)
}

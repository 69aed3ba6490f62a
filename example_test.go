package lexspace_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lexspace/lexspace/rouge"
	"github.com/lexspace/lexspace/summarize"
)

func Example() {
	text := "A storm closed the harbour on Monday. Gulls circled. The harbour reopens once the storm has passed."
	summary, err := summarize.Text(context.Background(), text, summarize.Options{Sentences: 1})
	if err != nil {
		log.Fatal(err)
	}
	scorer, err := rouge.New(rouge.Options{Stem: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n%s\n", summary, scorer.Score(summary.String(), "Storms close the harbour."))
	// Output:
	// A storm closed the harbour on Monday.
	// rouge1 P=0.57143 R=1.00000 F=0.72727
	// rouge2 P=0.50000 R=1.00000 F=0.66667
	// rougeL P=0.57143 R=1.00000 F=0.72727
}

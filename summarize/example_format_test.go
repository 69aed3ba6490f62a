package summarize_test

import (
	"fmt"
	"log"

	"github.com/lexspace/lexspace/summarize"
)

func ExampleSplitWith() {
	const minutes = "Ann: The pier needs rebar acc. Eurocode 2. It is late"
	sentences, err := summarize.SplitWith(ctx, minutes, summarize.SplitOptions{
		Format:        summarize.Transcript, // One turn is too few to be recognised.
		Abbreviations: []string{"acc."},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range sentences {
		fmt.Printf("%s said %q\n", s.Speaker, s.Text)
	}
	// Output:
	// Ann said "The pier needs rebar acc. Eurocode 2."
	// Ann said "It is late"
}

// A sentence has its clean text, and its place in what the caller gave.
func ExampleFormat() {
	const page = `<nav>Home</nav><p>The <b>port</b> closed.</p><p>Fish &amp; chips are dear.</p>`
	sentences, err := summarize.Split(ctx, page, "")
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range sentences {
		fmt.Printf("%q from %q\n", s.Text, page[s.Start:s.End])
	}
	// Output:
	// "The port closed." from "The <b>port</b> closed."
	// "Fish & chips are dear." from "Fish &amp; chips are dear."
}

func ExampleSentence_String() {
	for _, text := range []string{
		"Read the **tide**\n[tables](https://example.com/tides) first.",
		"Ann: we should ship on Friday,\nBob: No.",
	} {
		sentences, err := summarize.Split(ctx, text, "en")
		if err != nil {
			log.Fatal(err)
		}
		for _, s := range sentences {
			fmt.Println(s)
		}
	}
	// Output:
	// Read the tide tables first.
	// Ann: we should ship on Friday,
	// Bob: No.
}

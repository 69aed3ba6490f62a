package rouge_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/rouge"
)

var corpus = []rouge.Pair{
	{Candidate: "The council approved a ferry.", References: []string{"The town council approved a new ferry."}},
	{Candidate: "Rain closed two roads.", References: []string{"Heavy rain closed two roads."}},
	{Candidate: "The museum is open again.", References: []string{"The museum reopens in May."}},
	{Candidate: "Trains run on time.", References: []string{"Trains are running on time again."}},
	{Candidate: "Apple prices fell.", References: []string{"A large harvest has cut apple prices."}},
	{Candidate: "The school gets a new roof.", References: []string{"Work starts on the school's new roof."}},
}

func scoreCorpus(scorer *rouge.Scorer, pairs []rouge.Pair) []rouge.Scores {
	scores, err := scorer.ScoreAll(context.Background(), pairs)
	if err != nil {
		log.Fatal(err)
	}
	return scores
}

func ExampleScorer_ScoreAll() {
	scores, err := measure(rouge.N(1)).ScoreAll(context.Background(), []rouge.Pair{
		{Candidate: "Rain closed two roads.", References: []string{"Heavy rain closed two roads."}},
		{Candidate: "Apple prices fell.", References: []string{"Apples are cheaper.", "Apple prices have dropped."}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range scores {
		fmt.Println(s)
	}
	// Output:
	// rouge1 P=1.00000 R=0.80000 F=0.88889
	// rouge1 P=0.66667 R=0.50000 F=0.57143
}

func ExampleScorer_ScoreSeq() {
	for scores, err := range measure(rouge.L()).ScoreSeq(context.Background(), slices.Values(corpus[:2])) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(scores)
	}
	// Output:
	// rougeL P=1.00000 R=0.71429 F=0.83333
	// rougeL P=1.00000 R=0.80000 F=0.88889
}

func ExampleScorer_Mean() {
	scorer := measure(rouge.N(1), rouge.N(2))
	mean, err := scorer.Mean(scoreCorpus(scorer, corpus))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mean)
	// Output:
	// rouge1 P=0.74722 R=0.53333 F=0.61561
	// rouge2 P=0.49722 R=0.33095 F=0.39008
}

func ExampleScorer_MeanSeq() {
	scorer := measure(rouge.N(1))
	mean, err := scorer.MeanSeq(scorer.ScoreSeq(context.Background(), slices.Values(corpus)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mean)
	// Output: rouge1 P=0.74722 R=0.53333 F=0.61561
}

func ExampleScorer_Bootstrap() {
	scorer := measure(rouge.N(1))
	estimates, err := scorer.Bootstrap(context.Background(), scoreCorpus(scorer, corpus), rouge.BootstrapOptions{})
	if err != nil {
		log.Fatal(err)
	}
	f := estimates[0].F
	fmt.Printf("%.2f, between %.2f and %.2f\n", f.Mean, f.Low, f.High)
	// Output: 0.62, between 0.47 and 0.77
}

// Is the system better than one that writes only its first two words?
func ExampleScorer_Compare() {
	baseline := slices.Clone(corpus)
	for i, pair := range baseline {
		baseline[i].Candidate = strings.Join(strings.Fields(pair.Candidate)[:2], " ")
	}
	scorer := measure(rouge.N(1))
	comparisons, err := scorer.Compare(context.Background(), scoreCorpus(scorer, corpus), scoreCorpus(scorer, baseline), rouge.BootstrapOptions{})
	if err != nil {
		log.Fatal(err)
	}
	f := comparisons[0].F
	fmt.Printf("%+.2f, between %+.2f and %+.2f, p = %.2f\n", f.Mean, f.Low, f.High, f.P)
	// Output: +0.17, between -0.01 and +0.33, p = 0.19
}

func ExampleBootstrapOptions_Signature() {
	fmt.Println(rouge.BootstrapOptions{Seed: 7}.Signature())
	// Output: average:macro|resamples:1000|confidence:0.95|seed:7
}

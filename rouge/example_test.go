package rouge_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"strings"

	"github.com/lexspace/lexspace/rouge"
)

func Example() {
	scorer, err := rouge.New(rouge.Options{Stem: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scorer.Score("The council approves new ferries.", "On Monday the council approved a new ferry."))
	// Output:
	// rouge1 P=1.00000 R=0.62500 F=0.76923
	// rouge2 P=0.75000 R=0.42857 F=0.54545
	// rougeL P=1.00000 R=0.62500 F=0.76923
}

// The default mode keeps the words of every script. The two others drop them, as
// their tools do, and say so.
func ExampleNew() {
	for _, mode := range []rouge.Mode{rouge.Unicode, rouge.RougeScore, rouge.Perl} {
		scorer, err := rouge.New(rouge.Options{Mode: mode})
		if err != nil {
			log.Fatal(err)
		}
		scores := scorer.Score("Поезда снова ходят.", "Поезда снова ходят.")
		fmt.Println(mode, scores.Values[0].F, scores.Dropped)
	}
	// Output:
	// unicode 1 0
	// rouge-score 0 32
	// perl 0 32
}

// This is the script's -n 2 -2 4 -u -m -l 100 -f B.
func ExampleNew_perl() {
	scorer, err := rouge.New(rouge.Options{
		Mode:    rouge.Perl,
		Metrics: []rouge.Metric{rouge.N(1), rouge.N(2), rouge.L(), rouge.SU(4)},
		Stem:    true,
		Words:   100,
		Combine: rouge.BestRecall,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scorer.Score("The children went home early.", "A child goes home.", "Pupils were sent home early."))
	// Output:
	// rouge1 P=0.60000 R=0.75000 F=0.66667
	// rouge2 P=0.50000 R=0.66667 F=0.57143
	// rougeL P=0.60000 R=0.75000 F=0.66667
	// rougeSU4 P=0.35714 R=0.55556 F=0.43478
}

// measure returns a scorer of some metrics, for the examples below.
func measure(metrics ...rouge.Metric) *rouge.Scorer {
	scorer, err := rouge.New(rouge.Options{Metrics: metrics})
	if err != nil {
		log.Fatal(err)
	}
	return scorer
}

func ExampleN() {
	fmt.Println(measure(rouge.N(1), rouge.N(3)).Score("rain closed two roads", "heavy rain closed two bridges"))
	// Output:
	// rouge1 P=0.75000 R=0.60000 F=0.66667
	// rouge3 P=0.50000 R=0.33333 F=0.40000
}

func ExampleL() {
	fmt.Println(measure(rouge.L()).Score("two roads were closed", "rain closed two main roads"))
	// Output: rougeL P=0.50000 R=0.40000 F=0.44444
}

// The order of the sentences matters to L, but not to Lsum.
func ExampleLsum() {
	fmt.Println(measure(rouge.L(), rouge.Lsum()).Score("Roads closed.\nRain fell.", "Rain fell.\nRoads closed."))
	// Output:
	// rougeL P=0.50000 R=0.50000 F=0.50000
	// rougeLsum P=1.00000 R=1.00000 F=1.00000
}

// The same three words score more when they stand together.
func ExampleW() {
	scorer := measure(rouge.W(1.2))
	fmt.Println(scorer.Score("rain closed roads again today", "rain closed roads"))
	fmt.Println(scorer.Score("rain has closed two roads", "rain closed roads"))
	// Output:
	// rougeW P=0.60000 R=1.00000 F=0.75000
	// rougeW P=0.49961 R=0.83268 F=0.62451
}

func ExampleS() {
	fmt.Println(measure(rouge.S(1), rouge.S(rouge.AnyGap)).Score("rain has closed two roads", "rain closed roads"))
	// Output:
	// rougeS1 P=0.28571 R=0.66667 F=0.40000
	// rougeS* P=0.30000 R=1.00000 F=0.46154
}

// A text in reverse shares no pair of words, but SU still credits the words.
func ExampleSU() {
	fmt.Println(measure(rouge.S(4), rouge.SU(4)).Score("roads closed rain", "rain closed roads"))
	// Output:
	// rougeS4 P=0.00000 R=0.00000 F=0.00000
	// rougeSU4 P=0.50000 R=0.50000 F=0.50000
}

func ExampleMetric_String() {
	fmt.Println(rouge.N(2), rouge.Lsum(), rouge.W(2), rouge.SU(rouge.AnyGap))
	// Output: rouge2 rougeLsum rougeW-2 rougeSU*
}

func ExampleMetric_MarshalText() {
	text, err := json.Marshal([]rouge.Metric{rouge.N(2), rouge.SU(4)})
	fmt.Println(string(text), err)
	// Output: ["rouge2","rougeSU4"] <nil>
}

func ExampleMetric_UnmarshalText() {
	var m rouge.Metric
	err := m.UnmarshalText([]byte("ROUGE-SU4"))
	fmt.Println(m == rouge.SU(4), err)
	// Output: true <nil>
}

// Modes and rules can be flags, or fields of a JSON file.
func ExampleMode() {
	var opts rouge.Options
	var flags flag.FlagSet
	flags.TextVar(&opts.Mode, "mode", rouge.Unicode, "whose rules apply")
	flags.TextVar(&opts.Combine, "combine", rouge.ByMode, "the rule for several references")
	err := flags.Parse([]string{"-mode", "rouge-score", "-combine", "pooled"})
	fmt.Println(opts.Mode, opts.Combine, err)
	// Output: rouge-score pooled <nil>
}

func ExampleCombine() {
	for _, rule := range []rouge.Combine{rouge.BestF, rouge.BestRecall, rouge.Pooled} {
		scorer, err := rouge.New(rouge.Options{Combine: rule})
		if err != nil {
			log.Fatal(err)
		}
		scores := scorer.Score("Heavy rain closed two roads today.", "Heavy rain.", "Heavy rain closed two roads in town.")
		fmt.Println(scores.Values[0], rule)
	}
	// Output:
	// rouge1 P=0.83333 R=0.71429 F=0.76923 best-f
	// rouge1 P=0.33333 R=1.00000 F=0.50000 best-recall
	// rouge1 P=0.58333 R=0.77778 F=0.66667 pooled
}

func ExampleMode_String() {
	fmt.Println(rouge.RougeScore.String())
	// Output: rouge-score
}

func ExampleMode_MarshalText() {
	name, err := rouge.RougeScore.MarshalText()
	fmt.Println(string(name), err)
	// Output: rouge-score <nil>
}

func ExampleMode_UnmarshalText() {
	var mode rouge.Mode
	err := mode.UnmarshalText([]byte("perl"))
	fmt.Println(mode == rouge.Perl, err)
	// Output: true <nil>
}

func ExampleCombine_String() {
	fmt.Println(rouge.BestRecall.String())
	// Output: best-recall
}

func ExampleCombine_MarshalText() {
	name, err := rouge.BestRecall.MarshalText()
	fmt.Println(string(name), err)
	// Output: best-recall <nil>
}

func ExampleCombine_UnmarshalText() {
	var combine rouge.Combine
	err := combine.UnmarshalText([]byte("pooled"))
	fmt.Println(combine == rouge.Pooled, err)
	// Output: true <nil>
}

func ExampleScorer_Score() {
	scorer, err := rouge.New(rouge.Options{Language: "fr", Stem: true})
	if err != nil {
		log.Fatal(err)
	}
	scores := scorer.Score("Les musées rouvrent.", "Le musée rouvre en mai.", "Réouverture des musées en mai.")
	fmt.Printf("%.2f\n", scores.Values[0].Recall)
	// Output: 0.40
}

func ExampleScorer_ScoreTokens() {
	fmt.Println(measure(rouge.N(1)).ScoreTokens([]string{"火车", "恢复", "运行"}, []string{"火车", "今天", "恢复", "运行"}))
	// Output: rouge1 P=1.00000 R=0.75000 F=0.85714
}

func ExampleScorer_Tokens() {
	scorer, err := rouge.New(rouge.Options{Stem: true, StopWords: []string{"the"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", scorer.Tokens("The ferries aren't sailing.\nStorms continue."))
	// Output: ["ferri" "aren" "t" "sail" "\n" "storm" "continu"]
}

func ExampleOptions_tokenizer() {
	scorer, err := rouge.New(rouge.Options{Tokenizer: strings.Fields})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", scorer.Tokens("C++ and C#"))
	// Output: ["C++" "and" "C#"]
}

func ExampleScorer_Prepare() {
	references := measure(rouge.N(2)).Prepare("Heavy rain closed two roads.")
	for _, candidate := range []string{"Rain closed two roads.", "Two roads are shut."} {
		fmt.Println(references.Score(candidate))
	}
	// Output:
	// rouge2 P=1.00000 R=0.75000 F=0.85714
	// rouge2 P=0.33333 R=0.25000 F=0.28571
}

func ExampleReferences_Score() {
	references := measure(rouge.L()).Prepare("The museum reopens in May.", "In May the museum opens again.")
	fmt.Println(references.Score("The museum opens again."))
	// Output: rougeL P=1.00000 R=0.66667 F=0.80000
}

func ExampleScorer_Metrics() {
	fmt.Println(new(rouge.Scorer).Metrics())
	// Output: [rouge1 rouge2 rougeL]
}

func ExampleScorer_Signature() {
	scorer, err := rouge.New(rouge.Options{Mode: rouge.Perl, Stem: true, Bytes: 665})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scorer.Signature())
	// Output: lexspace-rouge:1|mode:perl|metrics:rouge1,rouge2,rougeL|tokens:standard|stem:porter-perl+wordnet|stop:none|limit:665-bytes|references:pooled|alpha:0.5
}

func ExampleScores_Get() {
	scores := measure(rouge.N(1), rouge.N(2)).Score("rain closed roads", "rain closed two roads")
	if bigrams, ok := scores.Get(rouge.N(2)); ok {
		fmt.Println(bigrams.Hits, "of", bigrams.ReferenceSize)
	}
	// Output: 1 of 3
}

func ExampleScores_String() {
	fmt.Println(measure(rouge.N(1)).Score("caf\xe9 closed", "café closed").String())
	// Output:
	// rouge1 P=0.50000 R=0.50000 F=0.50000
	// characters dropped: 1
}

func ExampleScore_String() {
	fmt.Println(measure(rouge.N(1)).Score("roads closed", "two roads were closed").Values[0].String())
	// Output: rouge1 P=1.00000 R=0.50000 F=0.66667
}

func ExampleSplit() {
	for _, split := range []rouge.Split{rouge.SplitByMode, rouge.SplitLines} {
		scorer, err := rouge.New(rouge.Options{Metrics: []rouge.Metric{rouge.Lsum()}, Split: split})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(scorer.Split(), scorer.Score("Dogs run. Cats nap.", "Cats nap. Dogs run."))
	}
	// Output:
	// prose rougeLsum P=1.00000 R=1.00000 F=1.00000
	// lines rougeLsum P=0.50000 R=0.50000 F=0.50000
}

func ExampleScorer_Split() {
	scorer, err := rouge.New(rouge.Options{Mode: rouge.Perl})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scorer.Split())
	// Output: lines
}

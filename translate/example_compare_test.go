package translate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lexspace/lexspace/translate"
)

func ExampleCompare() {
	reference := []string{"The ferry leaves at 7.30 every morning.", "Tickets are sold on board.", "Dogs travel free."}
	systems := map[string][]string{
		"careful": {"The ferry leaves every morning at 7.30.", "Tickets are sold on board.", "Dogs travel for free."},
		"hasty":   {"The boat goes at 7.30 all mornings.", "One sells tickets on board.", "Dogs drive gratis."},
	}
	ranking, err := translate.Compare(context.Background(), [][]string{reference}, systems, translate.CompareOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range ranking {
		fmt.Printf("%s: chrF %.1f, BLEU %.1f, p = %.2f\n", s.Name, s.ChrF, s.BLEU, s.ChrFBootstrap.P)
	}
	// Output:
	// careful: chrF 86.4, BLEU 52.4, p = 1.00
	// hasty: chrF 38.0, BLEU 14.7, p = 0.25
}

func ExampleTokenizer() {
	references, systems := [][]string{{"渡轮每天早上七点出发。"}}, map[string][]string{"ours": {"渡轮每天早上七点开船。"}}
	for _, tokenizer := range []translate.Tokenizer{translate.Tokenizer13a, translate.TokenizerChinese} {
		opts := translate.CompareOptions{Tokenizer: tokenizer}
		ranking, err := translate.Compare(context.Background(), references, systems, opts)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%v: BLEU %.1f\n", tokenizer, ranking[0].BLEU)
	}
	// Output:
	// 13a: BLEU 0.0
	// zh: BLEU 69.9
}

func ExampleCompareOptions_Signature() {
	fmt.Println(translate.CompareOptions{ChrFPlusPlus: true, NoBootstrap: true}.Signature(1))
	// Output:
	// chrF2++|nrefs:1|case:mixed|eff:yes|nc:6|nw:2|space:no|version:lexspace-1 BLEU|nrefs:1|case:mixed|eff:no|tok:13a|smooth:exp|version:lexspace-1
}

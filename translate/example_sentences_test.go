package translate_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lexspace/lexspace/translate"
)

func ExampleAlignSentences() {
	german := []string{
		"Wir verließen Zermatt um 4 Uhr.",
		"Der Weg zur Hütte war steil, und ab 2800 Metern lag frischer Schnee.",
		"Anna ging voraus.",
	}
	french := []string{
		"Nous avons quitté Zermatt à 4 heures.",
		"Le chemin de la cabane était raide.",
		"Dès 2800 mètres, il y avait de la neige fraîche.",
		"Anna marchait devant.",
	}
	for _, bead := range must(translate.AlignSentences(ctx, german, french, translate.SentenceOptions{})) {
		fmt.Println(bead.Source, bead.Target)
	}
	// Output:
	// [0] [0]
	// [1] [1 2]
	// [2] [3]
}

func ExampleAlignBitexts() {
	chapters := []translate.Bitext{
		{Source: english[:5], Target: french[:5]},
		{Source: english[5:], Target: []string{french[5], french[6] + " " + french[7], french[8], french[9]}},
	}
	beads := must(translate.AlignBitexts(ctx, chapters, translate.SentenceOptions{}))
	for _, bead := range beads[1] {
		fmt.Println(bead.Source, bead.Target)
	}
	// Output:
	// [0] [0]
	// [1 2] [1]
	// [3] [2]
	// [4] [3]
}

func ExampleAlignText() {
	source := "Dr. Lund opens the meeting at 9. She speaks for 45 minutes, and then takes questions."
	target := "Dr. Lund eröffnet die Sitzung um 9 Uhr. Sie spricht 45 Minuten. Dann beantwortet sie Fragen."
	for _, bead := range must(translate.AlignText(ctx, source, target, translate.SentenceOptions{})) {
		start, end := bead.Target[0].Start, bead.Target[len(bead.Target)-1].End
		fmt.Printf("%s\n  %d-%d %s\n", bead.Source[0].Text, start, end, target[start:end])
	}
	// Output:
	// Dr. Lund opens the meeting at 9.
	//   0-40 Dr. Lund eröffnet die Sitzung um 9 Uhr.
	// She speaks for 45 minutes, and then takes questions.
	//   41-93 Sie spricht 45 Minuten. Dann beantwortet sie Fragen.
}

func ExampleFitUnaligned() {
	// Two archives of notices, in no common order. Real ones have hundreds or more.
	var notices, avis []string
	for i, town := range strings.Fields("Bergen Dublin Graz Kiel Lund Malmö Oslo Porto Riga Turku") {
		for k, goods := range [][2]string{{"wheat", "blé"}, {"salt", "sel"}, {"timber", "bois"}, {"wool", "laine"}} {
			tons := 100 + 53*i + 7*k
			notices = append(notices, fmt.Sprintf("%s has bought %d tons of %s.", town, tons, goods[0]))
			avis = append(avis, fmt.Sprintf("%s a acheté %d tonnes de %s.", town, tons, goods[1]))
		}
	}
	slices.Reverse(avis)
	space := must(translate.FitUnaligned(ctx, map[string][]string{"en": notices, "fr": avis}, translate.Options{}))

	candidates := []string{"Du sel.", "De la laine.", "Du bois."}
	index := translate.NewIndex(must(space.Transform(ctx, candidates, "fr")))
	matches := must(index.Search(ctx, must(space.Transform(ctx, []string{"Some wool."}, "en")), 1))
	fmt.Println(candidates[matches[0][0].Index])

	_, err := translate.FitUnaligned(ctx, map[string][]string{"en": notices, "fr": french}, translate.Options{})
	fmt.Println(errors.Is(err, translate.ErrTooFewPairs))
	// Output:
	// De la laine.
	// true
}

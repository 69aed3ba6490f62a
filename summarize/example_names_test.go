package summarize_test

import (
	"fmt"

	"github.com/lexspace/lexspace/summarize"
)

func ExampleMethod_String() {
	fmt.Println(summarize.LexRank)
	// Output: lexrank
}

func ExampleMethod_MarshalText() {
	name, err := summarize.LexRank.MarshalText()
	fmt.Println(string(name), err)
	// Output: lexrank <nil>
}

func ExampleMethod_UnmarshalText() {
	var method summarize.Method
	err := method.UnmarshalText([]byte("lexrank"))
	fmt.Println(method == summarize.LexRank, err)
	// Output: true <nil>
}

func ExampleDirection_String() {
	fmt.Println(summarize.Both)
	// Output: both
}

func ExampleDirection_MarshalText() {
	name, err := summarize.Both.MarshalText()
	fmt.Println(string(name), err)
	// Output: both <nil>
}

func ExampleDirection_UnmarshalText() {
	var direction summarize.Direction
	err := direction.UnmarshalText([]byte("both"))
	fmt.Println(direction == summarize.Both, err)
	// Output: true <nil>
}

func ExampleFeature_String() {
	fmt.Println(summarize.LowFrequency)
	// Output: low-frequency
}

func ExampleFeature_MarshalText() {
	name, err := summarize.LowFrequency.MarshalText()
	fmt.Println(string(name), err)
	// Output: low-frequency <nil>
}

func ExampleFeature_UnmarshalText() {
	var feature summarize.Feature
	err := feature.UnmarshalText([]byte("low-frequency"))
	fmt.Println(feature == summarize.LowFrequency, err)
	// Output: true <nil>
}

func ExampleLearner_String() {
	fmt.Println(summarize.ELM)
	// Output: elm
}

func ExampleLearner_MarshalText() {
	name, err := summarize.ELM.MarshalText()
	fmt.Println(string(name), err)
	// Output: elm <nil>
}

func ExampleLearner_UnmarshalText() {
	var learner summarize.Learner
	err := learner.UnmarshalText([]byte("elm"))
	fmt.Println(learner == summarize.ELM, err)
	// Output: true <nil>
}

func ExampleKind_String() {
	fmt.Println(summarize.Heading)
	// Output: heading
}

func ExampleKind_MarshalText() {
	name, err := summarize.Heading.MarshalText()
	fmt.Println(string(name), err)
	// Output: heading <nil>
}

func ExampleKind_UnmarshalText() {
	var kind summarize.Kind
	err := kind.UnmarshalText([]byte("heading"))
	fmt.Println(kind == summarize.Heading, err)
	// Output: true <nil>
}

package summarize

// The inputs of a coverage model are its features of an n-gram. Saved models
// depend on their order and meaning.
const (
	inputOne = iota // the constant 1

	// The text.
	inputTextWords   // ln of its length in thousands of words
	inputSectionSize // ln of the mean number of sentences in a section

	// Where the n-gram occurs.
	inputSpread     // ln of the number of sentences
	inputSections   // ln of the number of sections
	inputOpening    // ln of 1 + the number of sentences among the first openingWords
	inputEarliness  // ln Σ 1/(1+i) over the sentences i
	inputFirst      // ln of 1 + the first i
	inputFirstShare // the first i, as a share of all sentences
	inputLastShare  // the last i, likewise
	inputOffset     // ln of 1 + the fewest tokens before it in a sentence

	// The best of its sentences.
	inputERBS       // ERBS score, less the best of the text
	inputCentrality // sum of tf-idf cosines with the other sentences, standardised

	// Its one or two words.
	inputBigram         // 1 if there are two
	inputFirstStop      // 1 if the first is a stop word
	inputSecondStop     // 1 if the last is
	inputGreatestCount  // ln of the greatest count of a content word
	inputLeastCount     // ln of the least count
	inputLeastEarliness // the least inputEarliness
	inputCapitals       // the share of uses with a capital inside a sentence; 0 in German
	inputNumber         // 1 if either starts with a digit
	inputLetters        // the mean ln of the length of the stems

	// The means over its sentences.
	inputQuoted       // 1 if it has a quotation mark
	inputBracketed    // 1 if it has a bracket
	inputUnstopped    // 1 unless it ends in a full stop
	inputTokens       // ln of the number of tokens
	inputContent      // the share of those that are not stop words
	inputSymbols      // the share of its terms that are numbers or lone ASCII letters
	inputNovelty      // the mean over its terms of ln spread if it is their first use, or else 0
	inputOpensSection // 1 if it opens a section after the first
	inputFirstSection // 1 if it is in the first of several sections
	inputLastSection  // 1 if it is in the last
	inputMeanLift     // the mean over its tokens of their lift among the priors
	inputMeanLetters  // of ln of the length of their stems
	inputMeanSpread   // the sum over its terms of ln spread, for each token
	inputInSection    // ln of 1 + the number of sentences before it in its section

	// More of the text.
	inputStopShare     // the share of the tokens that are stop words
	inputShortShare    // the share of the sentences that are of a few words
	inputQuestionShare // the share of them that are questions
	inputHasPriors     // 1 if the model has priors for the language

	// More of its words.
	inputFirstCommonness // among the priors
	inputSecondCommonness
	inputFirstLift
	inputSecondLift

	inputCount
)

const (
	// The inputs from firstMean up to lastMean are means over sentences.
	firstMean, lastMean = inputQuoted, inputInSection
	// A model of format version 1 has the inputs up to inputLastSection.
	version1InputCount = inputLastSection + 1

	openingWords = 210
)

// inputs is a value for each input.
type inputs [inputCount]float32

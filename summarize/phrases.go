package summarize

import (
	"strings"
	"sync"

	"github.com/lexspace/lexspace/internal/token"
)

// phrases is a tree of words, in which a phrase ends at a nil branch.
type phrases map[string]phrases

// opens reports whether a sentence starts with one of the phrases.
func (p phrases) opens(s *token.Scanner, sentence string) bool {
	for s.Reset(sentence); p != nil && s.Next(); {
		rest, ok := p[string(s.Bytes())]
		if !ok || rest == nil {
			return ok
		}
		p = rest
	}
	return false
}

func (p phrases) add(words []string) {
	if len(words) == 1 {
		p[words[0]] = nil
		return
	}
	if p[words[0]] == nil {
		p[words[0]] = phrases{}
	}
	p[words[0]].add(words[1:])
}

// dependentOpeners holds, by language, the pronouns and connectives that make
// a sentence lean on the one before.
var dependentOpeners = lazyPhrases(map[string]string{
	"en": `he she they it his her their its that these those such he's she's they're that's this-is this-was
		this-means but and or so yet also however then thus hence therefore moreover furthermore instead otherwise
		nevertheless besides secondly thirdly another the-other the-latter the-former the-same as-a-result as-for
		for-example for-instance in-addition in-particular in-contrast in-other-words on-the-other-hand`,
	"fr": `il elle ils elles celui celle ceux celles cela ça son sa ses leur leurs c'est-ce c'est-le-cas
		c'est-pourquoi ce-dernier cette-dernière mais et ou donc car or puis ensuite cependant toutefois pourtant
		néanmoins ainsi aussi en-effet en-revanche par-ailleurs par-exemple de-plus`,
	"de": `er sie ihr ihre sein seine dies diese dieser dieses diesen diesem dabei dazu damit daher deshalb
		dadurch danach dort aber und oder doch jedoch auch dann so allerdings außerdem zudem dennoch trotzdem
		zum-beispiel`,
	"es": `él ella ellos ellas esto eso ello ese esa esos esas su sus pero y o además entonces luego también así
		sin-embargo por-eso por-ejemplo`,
	"it": `egli lui lei essi esse loro ciò quello quella ma e o però tuttavia inoltre quindi dunque poi anche
		invece per-esempio ad-esempio`,
	"pt": `ele ela eles elas isso isto esse essa esses essas seu sua mas e ou porém contudo todavia então também
		assim portanto no-entanto por-isso por-exemplo além-disso`,
	"nl": `hij zij ze hun haar dat die dit deze daarom daardoor daarna daarbij maar en of dus ook toch echter
		bovendien bijvoorbeeld`,
	"da": `han hun hans hendes deres dette disse derfor derefter men og eller så dog også desuden for-eksempel`,
})

// courtesies holds the openings of greetings and thanks.
var courtesies = lazyPhrases(map[string]string{
	"en": `hello hi dear good-morning i-hope-you thanks-for thanks-again thank-you many-thanks we-thank
		we-would-like-to-thank`,
	"fr": `bonjour bonsoir merci je-vous-remercie nous-remercions`,
	"de": `hallo guten-tag sehr-geehrte sehr-geehrter danke vielen-dank wir-danken`,
	"es": `hola buenos-días gracias-por muchas-gracias`,
	"it": `ciao buongiorno grazie-per grazie-mille`,
	"pt": `olá bom-dia obrigado obrigada`,
	"nl": `hallo goedemorgen bedankt dank-u`,
	"da": `hej kære tak-for mange-tak`,
})

// lazyPhrases makes a tree of each list on first use. Hyphens join the words of
// a phrase.
func lazyPhrases(lists map[string]string) func() map[string]phrases {
	return sync.OnceValue(func() map[string]phrases {
		trees := map[string]phrases{}
		for code, list := range lists {
			trees[code] = phrases{}
			for phrase := range strings.FieldsSeq(list) {
				trees[code].add(strings.Split(phrase, "-"))
			}
		}
		return trees
	})
}

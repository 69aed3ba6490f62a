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
	"sv": `han hon hans hennes deras detta dessa därför därefter men och eller dock också dessutom till-exempel`,
	"no": `han hun hans hennes deres dette disse derfor deretter men og eller likevel også dessuten for-eksempel`,
	"fi": `hän he hänen heidän tämä nämä siksi sitten mutta ja tai kuitenkin myös lisäksi esimerkiksi`,
	"pl": `on ona oni one jego jej ich dlatego potem ale i lub jednak także ponadto natomiast na-przykład`,
	"ru": `он она оно они его её ее их это эти поэтому затем но и а или однако также кроме-того например`,
	"tr": `o onlar onun bunlar bunun ama ve veya ancak fakat ayrıca böylece bu-nedenle örneğin`,
	"zh": `他 她 它 但 而 却 因-此 然-而 此-外 于-是 所-以 不-过 另-外 例-如 其-中 随-后`,
	"ja": `彼 そ-れ そ-し-て し-か-し ま-た そ-の-た-め さ-ら-に 一-方 た-だ-し`,
})

// demonstratives often point back too, but as often open a text's main claim.
var demonstratives = lazyPhrases(map[string]string{
	"en": `this`, "fr": `ce cet cette ces c'est`, "es": `este esta estos estas`, "pt": `este esta estes estas`,
	"it": `questo questa questi queste`, "ru": `этот эта`, "pl": `ten ta te to`, "tr": `bu`,
	"zh": `这 這 该 該 此`, "ja": `こ-れ こ-の そ-の`,
})

// boilerplates holds the openings of small print, credits and calls to click.
var boilerplates = lazyPhrases(map[string]string{
	"en": `all-rights-reserved this-document-is-free this-program-is-free this-document-is-distributed
		this-program-is-distributed permission-is-granted-to-copy licensed-under
		special-thanks click-here subscribe-to sign-up-for follow-us read-more see-also for-more-information
		this-site-uses-cookies we-use-cookies let-me-know-if please-let-me-know-if`,
	"fr": `tous-droits-réservés cliquez-ici abonnez-vous lire-aussi à-lire-aussi voir-aussi`,
	"de": `alle-rechte-vorbehalten klicken-sie-hier lesen-sie-auch siehe-auch weitere-informationen`,
	"es": `todos-los-derechos-reservados haz-clic suscríbete lee-también véase-también`,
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

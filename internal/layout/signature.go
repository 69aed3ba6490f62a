package layout

import (
	"strings"

	"github.com/lexspace/lexspace/internal/char"
)

// The functions here find the courtesies and notices with which a mail starts and ends.

// maxCourtesy is the width of a long greeting or farewell, with a name.
const maxCourtesy = 48

var (
	salutation = pattern(`^(?:Hi|Hello|Hey|Dear|Good (?:morning|afternoon)|Hallo|Liebe|Lieber|Sehr geehrter?|Guten Tag|` +
		`Hola|Estimad[oa]s?|Bonjour|Ciao|Beste|Hej)\b(?:[^,.!?]|\b[DM]r?s?\.)*[,!:]?$`)
	// farewell matches "Best regards," and "Cheers, Ann".
	farewell = pattern(`^(?i:(?:\pL+ ){0,3}(?:regards|thanks|thank you|best|wishes|cheers|sincerely|yours|` +
		`gr(?:u|ü|u\x{308})(?:ß|ss)(?:en?)?|cordialement|saludos|saluti|groet(?:en)?|hilsen))[.!,]?( \p{Lu}\pL+)?$`)
	// formalFarewell matches those that are nothing else, whatever follows.
	formalFarewell = pattern(`(?i)\b(?:regards|sincerely|freundlichen?|cordialement)\b`)
	// warning matches what a mail server writes above a message.
	warning = pattern(`(?i)^(?:\W*(?:caution|warning|attention|external)[^:\]]{0,20}[:\]]\s*)?` +
		`(?:this (?:e-?mail|message) (?:originated|came|is|was sent) from (?:outside|an external)|` +
		`you don.t often get e-?mail from)`)
	picture    = pattern(`^(?:\[(?:cid|image):[^\[\]]*\]\s*)+$`)
	disclaimer = pattern(`(?i)^(?:confidentiality noti|disclaimer:|this (?:e-?mail|message|communication)\b.{0,80}` +
		`(?:confidential|privileged|intended (?:only|solely))|the information (?:contained )?in this (?:e-?mail|message)|` +
		`to unsubscribe|you (?:are )?receiv\w+ this|please consider the environment)`)
)

// isGreeting reports whether s is as "Dear Ann," or "Hi all".
func isGreeting(s string) bool {
	return isCourtesySized(s) && strings.HasSuffix(s, ",") || isSalutation(s)
}

// isSalutation is isGreeting for a line that could be nothing else.
func isSalutation(s string) bool { return isCourtesySized(s) && salutation().MatchString(s) }

func isCourtesySized(s string) bool {
	const maxWords = 5
	return char.Fits(s, maxCourtesy) && strings.Count(s, " ") < maxWords
}

func isFarewell(s string) bool { return char.Fits(s, maxCourtesy) && farewell().MatchString(s) }

func isWarning(s string) bool { return warning().MatchString(plainSpaces(s)) }

func isDisclaimer(s string) bool { return disclaimer().MatchString(plainSpaces(s)) }

func plainSpaces(s string) string { return strings.ReplaceAll(s, "\u00a0", " ") }

// isPicture reports whether s only stands for images: "[cid:image001.png]".
func isPicture(s string) bool { return strings.HasPrefix(s, "[") && picture().MatchString(s) }

func isPostscript(s string) bool { return char.HasAnyPrefix(s, "PS", "P.S", "p.s") }

// startsSignature reports whether l is "-- ", or after some text is a program's
// "Sent from my phone", a disclaimer, a farewell above a name, or the name alone.
func (t lines) startsSignature(l line, afterText bool) bool {
	switch {
	case l.text == "--":
		return true
	case !afterText || l.blank():
		return false
	case char.HasAnyPrefix(l.text, "Sent from my ", "Get Outlook for "), isDisclaimer(l.text):
		return true
	case !char.Fits(l.text, maxCourtesy):
		return false
	}
	next := t.lineBelow(l)
	isLast := next.blank() || isOriginalRule(next.text) || isForwardRule(next.text) || t.isAttribution(next) ||
		namesWriter(next) || isDisclaimer(next.text)
	if isFarewell(l.text) {
		return isLast || isSignedName(next) || formalFarewell().MatchString(l.text)
	}
	afterBlank := hasBlankLine(t.text[len(char.TrimSpaceRight(t.text[:l.start])):l.start])
	return afterBlank && (isLast && isSignedName(l) || isGreeting(l.text) && isSignedName(next))
}

func isSignedName(l line) bool {
	return !l.quoted && char.Fits(l.text, maxCourtesy) && isNames(l.text) && !strings.ContainsAny(l.text, ":!?") &&
		!char.HasAnyPrefix(l.text, "- ", "* ") && !strings.HasSuffix(l.text, ",") && !char.EndsInStop(l.text)
}

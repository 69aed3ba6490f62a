package layout

import (
	"strings"

	"github.com/lexspace/lexspace/internal/char"
)

// The functions here find the courtesies with which a mail starts and ends.

// maxCourtesy is the width of a long greeting or farewell, with a name.
const maxCourtesy = 48

var (
	greeting = pattern(`^(?:Hi|Hello|Hey|Dear|Hallo|Hola|Bonjour)\b[^,.!?]*[!:]?$|,$`)
	// farewell matches "Best regards," and "Cheers, Ann".
	farewell = pattern(`^(?i:(?:\pL+ ){0,3}(?:regards|thanks|thank you|best|wishes|cheers|sincerely|yours|` +
		`gr(?:u|ü|u\x{308})(?:ß|ss)(?:en?)?|cordialement|saludos|saluti|groet(?:en)?|hilsen))[.!,]?( \p{Lu}\pL+)?$`)
	disclaimer = pattern(`(?i)^(?:confidentiality noti|disclaimer:|this (?:e-?mail|message|communication)\b.{0,80}` +
		`(?:confidential|privileged|intended (?:only|solely))|to unsubscribe|you (?:are )?receiv\w+ this)`)
)

// isGreeting reports whether s is as "Dear Ann," or "Hi all".
func isGreeting(s string) bool {
	const maxWords = 5
	return char.Fits(s, maxCourtesy) && strings.Count(s, " ") < maxWords && greeting().MatchString(s)
}

func isPostscript(s string) bool { return char.HasAnyPrefix(s, "PS", "P.S", "p.s") }

// startsSignature reports whether l is "-- ", or after some text is a program's
// "Sent from my phone", a disclaimer, a farewell above a name, or the name alone.
func (t lines) startsSignature(l line, afterText bool) bool {
	switch {
	case l.text == "--":
		return true
	case !afterText || l.blank():
		return false
	case char.HasAnyPrefix(l.text, "Sent from my ", "Get Outlook for "), disclaimer().MatchString(l.text):
		return true
	case !char.Fits(l.text, maxCourtesy):
		return false
	}
	next := t.lineAt(l.next)
	if next.blank() && !next.quoted {
		next = t.lineAt(next.next)
	}
	isLast := next.blank() || isOriginalRule(next.text) || isForwardRule(next.text) || t.isAttribution(next) ||
		disclaimer().MatchString(next.text)
	if farewell().MatchString(l.text) {
		return isLast || isSignedName(next)
	}
	afterBlank := hasBlankLine(t.text[len(char.TrimSpaceRight(t.text[:l.start])):l.start])
	return afterBlank && (isLast && isSignedName(l) || isGreeting(l.text) && isSignedName(next))
}

func isSignedName(l line) bool {
	return !l.quoted && char.Fits(l.text, maxCourtesy) && isNames(l.text) && !strings.ContainsAny(l.text, ":!?") &&
		!char.HasAnyPrefix(l.text, "- ", "* ") && !strings.HasSuffix(l.text, ",") && !char.EndsInStop(l.text)
}

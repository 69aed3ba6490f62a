package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lexspace/lexspace/internal/char"
	"github.com/lexspace/lexspace/internal/lang"
	"github.com/lexspace/lexspace/internal/token"
)

// The functions here recognise a line by its own text, which is trimmed.

// run returns how many times s repeats the ASCII mark that starts it.
func run(s string) int { return len(s) - len(strings.TrimLeft(s, s[:1])) }

// fenceOf returns the backticks or tildes with which s opens a block of code.
func fenceOf(s string) string {
	if !strings.HasPrefix(s, "```") && !strings.HasPrefix(s, "~~~") {
		return ""
	}
	n := run(s)
	if strings.Contains(s[n:], s[:1]) || s[0] == '~' && n > 4 && n == len(s) {
		return "" // a span of code, or a rule
	}
	return s[:n]
}

// headingMarks returns the length of the marks that open "## Title" or
// "== Title ==", or 0.
func headingMarks(s string) int {
	const maxLevel = 6
	if s[0] != '#' && (s[0] != '=' || s[len(s)-1] != '=') {
		return 0
	}
	if n := run(s); n <= maxLevel && n < len(s) && (s[n] == ' ' || s[n] == '\t') {
		return n
	}
	return 0
}

// itemMarks returns the length of the bullet or number that opens an item of a
// list, with any tick box, or 0.
func (p *parser) itemMarks(s string) int {
	r, n := utf8.DecodeRuneInString(s)
	switch r {
	case '•', '◦', '▪', '‣', '●', '■', '・':
		return n
	case '-', '*', '+', '–', '·':
	default:
		n = numberMarks(s)
		if n == 0 || s[n-1] == '.' && p.words.Is(s[n:], lang.Dated) { // "3. Mai"
			return 0
		}
	}
	if n == len(s) || !char.IsSpace(token.FirstRune(s[n:])) {
		return 0
	}
	if char.HasAnyPrefix(s[n:], " [ ] ", " [x] ", " [X] ") {
		return n + len(" [x] ")
	}
	return n
}

// numberMarks returns the length of a leading "1.", "12)", "(3)", "a)" or
// "(iv)", or 0.
func numberMarks(s string) int {
	const maxDigits = 3
	number, bracketed := strings.CutPrefix(s[:min(len(s), len("(viii)"))], "(")
	n := char.Skip(number, 0, char.IsDigit)
	dotted := !bracketed && 0 < n && strings.HasPrefix(number[n:], ".")
	switch {
	case n == 0 && number != "" && 'a' <= number[0] && number[0] <= 'z':
		n = max(1, len(number)-len(strings.TrimLeft(number, "ivx")))
	case n == 0 || n > maxDigits:
		return 0
	}
	if !dotted && !strings.HasPrefix(number[n:], ")") {
		return 0
	}
	return strings.IndexByte(s, number[n]) + 1
}

// isRule reports whether s is a line drawn across the page or a table.
func isRule(s string) bool { return len(s) >= 3 && strings.TrimLeft(s, "-=*_~+|: ") == "" }

// isUnderline reports whether s makes a heading of the line above.
func isUnderline(s string) bool {
	return len(s) >= 3 && (s[0] == '=' || s[0] == '-' || s[0] == '~' && len(s) > 4) && run(s) == len(s)
}

// isRow reports whether s is a row of a table: drawn, separated by tabs, or
// ending in a number that spaces have aligned.
func isRow(s string) bool {
	if strings.HasPrefix(s, "|") && strings.Contains(s[1:], "|") || strings.HasPrefix(s, "+-") && isRule(s) {
		return true
	}
	if s != "" && char.IsDigit(rune(s[len(s)-1])) && strings.HasSuffix(strings.TrimRight(s, "0123456789,.-$"), "    ") {
		return true
	}
	_, rest, _ := strings.Cut(s, "\t")
	return strings.Contains(strings.TrimLeft(rest, "\t"), "\t") && !char.EndsInStop(s) && char.Fits(s, maxWidth)
}

// isMarkup reports whether s has nothing to read: it is a rule, images, tags,
// an address, the definition of a link, or a site generator's directive.
func isMarkup(s string) bool {
	switch s[0] {
	case ':', '{':
		return strings.HasPrefix(s, ":::") || char.HasAnyPrefix(s, "{{", "{%") && strings.HasSuffix(s, "}")
	case '!', '[':
		if strings.HasPrefix(s, "!!! ") && unicode.IsLower(token.FirstRune(s[len("!!! "):])) ||
			strings.HasPrefix(s, "[!") && strings.IndexByte(s, ']') == len(s)-1 { // "!!! note", "[!NOTE]"
			return true
		}
		if strings.HasPrefix(s, "![") || strings.HasPrefix(s, "[![") {
			return strings.HasSuffix(s, ")") || strings.HasSuffix(s, "]")
		}
		_, target, ok := strings.Cut(s, "]: ")
		return ok && !strings.HasPrefix(s, "[^") && isAddress(target)
	case '<':
		return onlyTags(s)
	case 'h', 'w':
		return isAddress(s) && !strings.Contains(s, " ")
	}
	return char.FindWord(s, 0) == len(s) && isRule(s)
}

func isAddress(s string) bool {
	return char.HasAnyPrefix(s, "http://", "https://", "www.", "/", "./", "#")
}

func onlyTags(s string) bool {
	for strings.HasPrefix(s, "<") {
		_, rest, closed := strings.Cut(s, ">")
		if !closed {
			return strings.Contains(s, `="`) // The attributes go on below.
		}
		s = rest[char.SkipSpace(rest, 0):]
	}
	return s == ""
}

// isSetting reports whether s starts as "title: " and "title = " do.
func isSetting(s string) bool {
	n := char.Skip(s, 0, func(r rune) bool { return token.StartsWord(r) || char.IsAttached(r) || r == '_' || r == '-' })
	return n > 0 && (strings.HasPrefix(s[n:], ":") || strings.HasPrefix(strings.TrimLeft(s[n:], " "), "="))
}

// isCode reports whether s opens code even without a fence or indentation.
func isCode(s string) bool {
	command := strings.HasPrefix(s, "$ ") && unicode.IsLower(token.FirstRune(s[2:]))
	directive := strings.HasPrefix(s, "#!/") || strings.HasPrefix(s, "#include ")
	return (command || directive || strings.HasSuffix(s, " {") || s == "{") && char.Fits(s, maxWidth)
}

// hasProseStops reports whether s has stops that are not those of a path.
func hasProseStops(s string) bool {
	path := strings.HasSuffix(s, " .") || strings.HasSuffix(s, "/...")
	return strings.Contains(s, ". ") || char.EndsInStop(s) && !path
}

// hasCodeSigns reports whether s has what prose seldom does.
func hasCodeSigns(s string) bool {
	if !char.Fits(s, maxWidth) {
		return false
	}
	return isCode(s) || strings.HasPrefix(s, "//") || strings.HasPrefix(s, "# ") || strings.HasSuffix(s, ");") ||
		strings.Contains(s, " := ") || isSetting(s) && strings.Contains(s, " = ")
}

var markdownBlock = pattern("(?m)^(?:#{1,6} |```|={3,}\\s*$)|\\]\\((?:http|#)")

// isMarkdown reports whether the start of a text has a heading, a fence or a link.
func isMarkdown(text string) bool { return markdownBlock().MatchString(sampleOf(text)) }

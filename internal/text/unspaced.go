package text

// IsUnspaced reports whether r is a letter of a script that is written without
// spaces, which a [Scanner] gives as a word on its own.
func IsUnspaced(r rune) bool {
	const firstThai = 0xe00
	return r >= firstThai && characterOf(r).class >= ideograph
}

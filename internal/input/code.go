package input

// Code returns the key under which [Corpus] gives the texts of a language.
func Code(language string) string { return code(language) }

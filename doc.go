// Package lexspace is the overview of a library for measuring and summarising
// text in vector space. It has no API of its own; import the packages that you
// need:
//
//   - [github.com/lexspace/lexspace/vsm] searches documents, finds
//     near-duplicates, and weights terms (tf-idf, SMART, BM25).
//   - [github.com/lexspace/lexspace/dsir] represents documents by related
//     words too: co-occurrence profiles, expansion and LSA.
//   - [github.com/lexspace/lexspace/mantel] tests whether two matrices of
//     distances or similarities are associated. It needs no text.
//   - [github.com/lexspace/lexspace/translate] matches, aligns and checks
//     translations, and ranks translation systems.
//   - [github.com/lexspace/lexspace/summarize] picks the sentences that
//     best sum a text up or answer a question. Its Split function is the
//     library's sentence splitter.
//   - [github.com/lexspace/lexspace/rouge] scores a summary against
//     references.
//
// # How they combine
//
// Text becomes terms, terms become a vsm.Matrix with a row for each document,
// and a matrix becomes a result. Both vsm and dsir make such matrices; vsm
// searches them, and mantel and translate compare those of two languages. A
// summary is a string that rouge can score.
//
// # Conventions
//
// The zero value of every options struct is the recommended setting. A language
// is any BCP 47 tag, such as "en" or "pt-BR", or a name such as "english". If none
// is given, summarize detects it, rouge takes English, and vsm uses no stemmer or
// stop list. All fold the ways of writing a word alike, as package vsm describes,
// except where they reproduce another tool's scores.
//
// Whatever is fitted is immutable and safe for concurrent use; only a
// vsm.Collection and a vsm.Counts change. Each has a Save method and a Load
// function, which share one versioned, checksummed format.
//
// Work is spread over GOMAXPROCS goroutines, or as many as Options.Workers
// allows, and the result is the same with any number. Randomness comes only from
// Options.Seed. Long work stops when its context is cancelled, and a panic in a
// callback is raised in the goroutine that made the call; if a worker met it, as
// an error that holds the value and the worker's stack. An Options.Progress
// callback runs on any of the workers, one call at a time.
//
// Bad input gives an error that names the package, the place and the cause. For
// invalid UTF-8 in a text it wraps a vsm.EncodingError, though rouge skips such
// bytes. A context's error comes back as it is, and a reader's or a writer's
// wrapped.
//
// Work that would not fit in memory is refused before it allocates, with an error
// that wraps ErrTooLarge. The limit for one call is GOMEMLIMIT, or 16 GiB if that
// is unset. On Linux it is never more than the machine, the control group and
// ulimit grant, and all the calls under way share that.
//
// Results marshal to JSON with lower-case names.
//
// It needs no cgo, and nothing is downloaded or written to disk. On amd64 the
// inner loops use AVX2 or AVX-512 where the processor has them; the build tag
// purego turns that off.
package lexspace

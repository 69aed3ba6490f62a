version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  exclusions:
    rules:
      # Generators read like assembly only with avo's names unqualified.
      - text: dot-imports
        source: mmcloughlin/avo
  settings:
    errcheck:
      exclude-functions:
        # The programs print to a buffer and report its error when they flush.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (*os.File).Close
    misspell:
      # Sample texts in other languages are not misspelt English.
      mode: restricted
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/lexspace/lexspace

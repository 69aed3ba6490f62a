package translate

import (
	"context"
	"fmt"

	"github.com/lexspace/lexspace/internal/token"
	"github.com/lexspace/lexspace/vsm"
)

// checkEncoding returns an error for the first text that is not valid UTF-8.
func checkEncoding(ctx context.Context, what string, texts []string) error {
	for i := 0; i < len(texts) && ctx.Err() == nil; i++ {
		if err := checkText(what, i, texts[i]); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func checkText(what string, index int, text string) error {
	if at := token.InvalidAt(text); at >= 0 {
		return fmt.Errorf("%s %d: %w", what, index, &vsm.EncodingError{Index: index, Offset: at})
	}
	return nil
}

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
	"github.com/lexspace/lexspace/summarize"
)

func TestRetrainWritesAModel(t *testing.T) {
	folder, output := t.TempDir(), filepath.Join(t.TempDir(), "model")
	testkit.Fails(t, retrain(t.Context(), folder, output), "there is no folder inside it")

	testkit.OK(t, os.Mkdir(filepath.Join(folder, "notes"), 0o700))
	line := `{"text": "Cats purr. Dogs bark.", "references": ["Dogs bark."]}`
	testkit.OK(t, os.WriteFile(filepath.Join(folder, "notes", "train.jsonl"), []byte(line), 0o600))
	testkit.OK(t, retrain(t.Context(), folder, output))
	file, err := os.Open(output)
	testkit.OK(t, err)
	defer file.Close()
	_, err = summarize.LoadModel(file)
	testkit.OK(t, err)
}

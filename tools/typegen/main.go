// Command typegen writes TypeScript declarations for the JSON that Go sends to the page, one file for each package.
// It runs in the root of the repository.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const outputDir = "web/engine/go"

// roots are the packages whose structs with JSON tags are all declared. Other types are declared if these use them.
var roots = []string{
	"engine/internal/view/chebotko",
	"engine", "engine/internal/shell/csv", "engine/internal/event", "engine/internal/shell/lab",
	"engine/internal/view/rekey", "engine/internal/view",
	"engine/live", "engine/live/api", "lessons", "marking", "wasm/internal/classroom", "wasm/internal/host",
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	files, err := generate(os.DirFS("."), roots)
	if err != nil {
		return err
	}
	if err := os.RemoveAll(outputDir); err != nil {
		return err
	}
	if err := os.MkdirAll(outputDir, 0o755); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(outputDir, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Package docs gives programs the one list of differences from Cassandra, which is also a page of the manual.
package docs

import (
	_ "embed"
	"iter"
	"strings"
)

//go:embed differences.md
var differences string

// Differences yields the id of each difference that a command can meet, with the line that its result then shows.
func Differences() iter.Seq2[string, string] {
	return func(yield func(id, line string) bool) {
		for text := range strings.Lines(differences) {
			entry, isEntry := strings.CutPrefix(strings.TrimSpace(text), "> `")
			if id, line, _ := strings.Cut(entry, "`: "); isEntry && !yield(id, line) {
				return
			}
		}
	}
}

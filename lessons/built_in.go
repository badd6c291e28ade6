package lessons

import (
	"embed"
	"io/fs"
)

// builtIn holds the solutions of the homework, so no program for the page may call BuiltIn. The linker then leaves
// these files out.
//
//go:embed [0-9]*.md homework/*.md
var builtIn embed.FS

// BuiltIn gives the authors' files of the course's lessons, and then of its homework.
func BuiltIn() (sources []string) {
	for _, pattern := range []string{"*.md", "homework/*.md"} {
		// The patterns are well formed, and the files are in memory.
		names, _ := fs.Glob(builtIn, pattern)
		for _, name := range names {
			source, _ := builtIn.ReadFile(name)
			sources = append(sources, string(source))
		}
	}
	return sources
}

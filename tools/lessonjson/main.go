// Command lessonjson parses the lesson files that it is given and prints them as one JSON array. Of a homework it
// prints only the student copy.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"ringside/lessons"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type entry struct {
	*lessons.Lesson
	// File is the text of a homework's student copy.
	File string `json:"file,omitempty"`
}

func read(source string) (e entry, err error) {
	if e.Lesson, err = lessons.Parse(source); err != nil || !e.IsHomework() {
		return e, err
	}
	if e.File, err = lessons.StudentCopy(source); err == nil {
		e.Lesson, err = lessons.Parse(e.File)
	}
	return e, err
}

func run(paths []string) error {
	var parsed []entry
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		lesson, err := read(string(source))
		if err != nil {
			return fmt.Errorf("%s:\n%w", path, err)
		}
		parsed = append(parsed, lesson)
	}
	return json.NewEncoder(os.Stdout).Encode(parsed)
}

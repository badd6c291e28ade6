// Package marking turns a class's hand-ins into marks, gradebook files and feedback. The page and `ringside mark` both
// use it. It runs no student's commands itself: a Sheet lists Jobs, which its caller runs where they can be stopped.
// docs/instructors.md describes what it does.
package marking

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ringside/engine/version1"
)

const (
	handInVersion     = 2
	maxHandInBytes    = 8 << 20
	maxAnswers        = 2000
	maxScripts        = 100_000
	maxNameCharacters = 100
)

// HandIn is what a student's file says. It holds commands and no score, so that only a replay can earn a mark.
type HandIn struct {
	Student string   `json:"student"`
	ID      string   `json:"id,omitempty"`
	Answers []Answer `json:"answers"`
}

// Answer is a student's commands for one challenge.
type Answer struct {
	Lesson    string `json:"lesson"`
	Challenge string `json:"challenge"`
	// Edition is that of the challenge as the student had it. Version 1 has none.
	Edition string   `json:"edition,omitempty"`
	Scripts []string `json:"scripts"`
	// Hints and SolutionSeen are the help that the student's page showed.
	Hints        int  `json:"hints,omitempty"`
	SolutionSeen bool `json:"solution_seen,omitempty"`
}

func (a *Answer) name() string { return a.Lesson + "/" + a.Challenge }

// textOf decodes UTF-8, or the UTF-16 that a byte-order mark announces.
func textOf(file []byte) (text []byte, ok bool) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	return text, err == nil && utf8.Valid(text)
}

func readHandIn(file []byte) (*HandIn, error) {
	text, ok := textOf(file)
	if !ok {
		return nil, errors.New("This file is damaged, or is not a Ringside hand-in: it is not UTF-8 text.")
	}
	var body struct {
		Format, Version, Student, ID json.RawMessage
		Answers                      json.RawMessage
	}
	if err := json.Unmarshal(text, &body); err != nil {
		return nil, errors.New("This file is damaged, or is not a Ringside hand-in: it is not a JSON object.")
	}
	switch string(body.Format) {
	case `"ringside-handin"`:
	case `"ringside-progress"`:
		return nil, errors.New("This file is exported progress, and not a hand-in. The button Hand in makes the " +
			"right file.")
	default:
		return nil, errors.New("This file is not a Ringside hand-in.")
	}
	var version int
	if json.Unmarshal(body.Version, &version) != nil || version < 1 {
		return nil, damaged("its version is not a whole number")
	}
	if version > handInVersion {
		return nil, fmt.Errorf("This file was made by a newer Ringside: its format is version %d, "+
			"and this release reads up to version %d.", version, handInVersion)
	}
	var h HandIn
	if !readName(body.Student, &h.Student) || body.ID != nil && !readName(body.ID, &h.ID) {
		return nil, damaged(`"student" and "id" must be text of at most %d characters`, maxNameCharacters)
	}
	var err error
	if h.Answers, err = readAnswers(body.Answers); err != nil {
		return nil, err
	}
	for _, a := range h.Answers {
		for i, script := range a.Scripts {
			if version == 1 {
				a.Scripts[i] = version1.Upgrade(script)
			}
		}
	}
	return &h, nil
}

func damaged(flaw string, args ...any) error {
	return fmt.Errorf("This hand-in is damaged: "+flaw+".", args...)
}

func readName(field json.RawMessage, name *string) bool {
	err := json.Unmarshal(field, name)
	*name = strings.TrimSpace(*name)
	return err == nil && utf8.RuneCountInString(*name) <= maxNameCharacters
}

func readAnswers(field json.RawMessage) ([]Answer, error) {
	var entries []json.RawMessage
	if json.Unmarshal(field, &entries) != nil || entries == nil {
		return nil, damaged("it has no list of answers")
	}
	if len(entries) > maxAnswers {
		return nil, damaged("it has more than the %d answers allowed", maxAnswers)
	}
	answers, seen, scripts := make([]Answer, len(entries)), map[string]bool{}, 0
	for i, entry := range entries {
		a := &answers[i]
		err := json.Unmarshal(entry, a)
		scripts += len(a.Scripts)
		switch {
		case !isID(a.Lesson) || !isID(a.Challenge):
			return nil, damaged("answer %d does not name a lesson and a challenge by their ids", i+1)
		case err != nil || a.Scripts == nil || a.Hints < 0:
			return nil, damaged("answer %d has no list of scripts, or a field of the wrong type", i+1)
		case seen[a.name()]:
			return nil, damaged("it answers a challenge twice")
		case scripts > maxScripts:
			return nil, damaged("it has more than the %d scripts allowed", maxScripts)
		}
		seen[a.name()] = true
	}
	return answers, nil
}

func isID(text string) bool {
	return text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// Package lessons reads lesson files and checks what they claim against the engine.
// docs/lessons.md describes the format.
package lessons

import (
	"fmt"
	"strings"
)

// Format is the newest version of the lesson format that this package reads.
const Format = 2

// Lesson is one parsed lesson file.
type Lesson struct {
	Format int `json:"format"`
	// ID names the lesson in links.
	ID      string `json:"id"`
	Title   string `json:"title"`
	Minutes int    `json:"minutes"`
	// Week places the lesson on the course map. It is 0 if the header gives none.
	Week    int    `json:"week,omitempty"`
	Summary string `json:"summary,omitempty"`
	// Core is set if the lesson is on the course's core path.
	Core bool `json:"core,omitempty"`
	// Language is the BCP 47 tag of the lesson's prose, if the header gives one.
	Language string `json:"language,omitempty"`
	// Images are the data: addresses that prose can show by their labels, which are in small letters.
	Images map[string]string `json:"images,omitempty"`
	// Reading is further reading, in Markdown.
	Reading string `json:"reading,omitempty"`
	// Variant is set if the file has variant blocks. It is the file with one student's values put in.
	Variant string `json:"variant,omitempty"`
	Steps   []Step `json:"steps"`
}

// Step is one screenful of a lesson.
type Step struct {
	Title string `json:"title"`
	Line  int    `json:"line"`
	// Number names the step in links and in saved progress. It need not be its position.
	Number int `json:"number"`
	// Was lists the addresses that the step had in earlier editions of the course.
	Was []Address `json:"was,omitempty"`
	// OptionalMinutes is how long the step takes if students may skip it, and otherwise 0.
	OptionalMinutes int `json:"optional_minutes,omitempty"`
	// Notes are for the speaker, in Markdown.
	Notes string `json:"notes,omitempty"`
	// Confusions are the numbers of the common mistakes that the step meets.
	Confusions []int `json:"confusions,omitempty"`
	// Challenge is set if one of the blocks is a Goal.
	Challenge *Challenge `json:"challenge,omitempty"`
	Blocks    []Block    `json:"blocks"`
}

// Kind says what a block is for. Later formats may add kinds.
type Kind string

// The kinds of block.
const (
	// Prose is Markdown.
	Prose Kind = "prose"
	// Setup is a script that runs when its step opens.
	Setup Kind = "setup"
	// Command is a script that the student runs.
	Command Kind = "command"
	// Predict is a question that the student answers before seeing what happens.
	Predict Kind = "predict"
	// View directs the stage.
	View Kind = "view"
	// Goal states the step's challenge.
	Goal Kind = "goal"
	// Drawing is a hidden script, whose result is drawn for the student to make.
	Drawing Kind = "drawing"
	// Outcomes lists, in Markdown, what the student can do after the lesson.
	Outcomes Kind = "outcomes"
	// File is a text file, such as CSV data, that commands can read.
	File Kind = "file"
	// Image is a picture in SVG.
	Image Kind = "image"
)

// Block is one part of a step.
type Block struct {
	Kind Kind `json:"kind"`
	// Line is where Text starts in the file.
	Line int `json:"line"`
	// Text is the prose, the script or the question.
	Text    string   `json:"text"`
	Choices []Choice `json:"choices,omitempty"`
	Target  *Target  `json:"target,omitempty"`
	// Name is a File's name, or an Image's description.
	Name string `json:"name,omitempty"`
	// Hint is a Drawing's, in Markdown.
	Hint string `json:"hint,omitempty"`
	// claims are about the last command of a script, and the cluster after it.
	claims []claim
}

// Challenge is a task that is checked by running the student's commands.
type Challenge struct {
	ID string `json:"id"`
	// Edition is a digest of what decides a verdict: the scripts before the challenge, its data, queries, conditions
	// and rules. Rewording a lesson does not change it.
	Edition string `json:"edition"`
	// Conditions are the names of what must hold, in the order of a Verdict's findings.
	Conditions []string `json:"conditions"`
	// Worths has the worth of each of the Conditions.
	Worths []Worth `json:"worths"`
	// Markers and Queries are what a design challenge offers and asks for. Other challenges have none.
	Markers  []Marker `json:"markers,omitempty"`
	Queries  []Query  `json:"queries,omitempty"`
	Hints    []string `json:"hints"`
	Solution string   `json:"solution"`
	// Drawn is set if the table that the solution makes is shown with the goal.
	Drawn bool `json:"drawn,omitempty"`
	// Withheld is set in a student copy, which has no Solution.
	Withheld *Withheld `json:"withheld,omitempty"`

	line    int
	data    *dataset
	probes  []probe
	rules   []rule
	answers []answer
	terms   []string
}

// Marker is a named value that a design's statements may use.
type Marker struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// Query is a question that a design must answer with one SELECT.
type Query struct {
	// Ask is the question in words.
	Ask string `json:"ask"`
	// Given are the markers that the SELECT may use.
	Given []string `json:"given"`
	// Listed are those of them that the student is told. The others must be worked out from the question.
	Listed []string `json:"listed"`
	// Returns are the values that it must select, in order. It is empty if the student must work them out.
	Returns []string `json:"returns"`

	name  string
	worth Worth
	// returns are the values of the right answer. If needs is set, a SELECT may return others too, in any order.
	returns []string
	needs   bool
	filters []filter
	order   []ordering
	// onePer names the columns whose values identify a row, so that a later row replaces an earlier.
	onePer []string
	limit  int
}

// Choice is one answer to a question.
type Choice struct {
	Text    string `json:"text"`
	Correct bool   `json:"correct"`
	// Explanation is shown to a student who made this choice, in Markdown.
	Explanation string `json:"explanation,omitempty"`
}

// Problem is a mistake in a lesson file.
type Problem struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Problems is the error that Parse and Check return.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = fmt.Sprintf("line %d: %s", p.Line, p.Message)
	}
	return strings.Join(lines, "\n")
}

func (ps *Problems) add(line int, format string, args ...any) {
	*ps = append(*ps, Problem{Line: line, Message: fmt.Sprintf(format, args...)})
}

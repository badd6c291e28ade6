package lessons

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Withheld stands in a challenge of a student copy for what was taken out of it.
type Withheld struct {
	// Points is what the hidden conditions are worth together.
	Points int `json:"points"`
}

func (p *parser) withheld(body []string, opening int) *Withheld {
	var w Withheld
	p.fields(body, opening+1, func(line int, name, value string) {
		var err error
		if w.Points, err = strconv.Atoi(value); name != "points" || err != nil || w.Points < 0 {
			p.problems.add(line, "expected the points of the hidden conditions, as in `points: 2`")
		}
	})
	return &w
}

// IsStudentCopy reports whether the solutions have been taken out.
func (l *Lesson) IsStudentCopy() bool {
	return slices.ContainsFunc(l.Steps, func(s Step) bool { return s.Challenge != nil && s.Challenge.Withheld != nil })
}

// IsHomework reports whether the lesson has variants or hidden conditions. Students should then get its StudentCopy.
func (l *Lesson) IsHomework() bool {
	return l.Variant != "" || slices.ContainsFunc(l.Challenges(), func(c *Challenge) bool {
		return c.hiddenPoints() > 0
	})
}

var (
	// authorsBlocks are never in a student copy.
	authorsBlocks = []string{"solution", "alternative", "wrong", "expect", "notes"}
	// revealedBlocks, like prose, appear below a challenge once it is solved, and so may explain its answer.
	revealedBlocks = []string{"text", "svg", "predict"}
)

// StudentCopy takes out of a lesson file all that gives an answer away: the answers, the hidden conditions, the text
// below each challenge, and the variants' values that only those use. Each challenge keeps its edition.
func StudentCopy(source string) (string, error) {
	lesson, err := Parse(source)
	if err != nil {
		return "", err
	}
	if problems := unfitForCopy(lesson); problems != nil {
		return "", problems
	}
	source = withPlainLineEnds(source)
	lines := strings.Split(source, "\n")
	// These are the same lines as the parser saw them.
	plain := strings.Split(strings.ReplaceAll(cmp.Or(lesson.Variant, source), "\u00a0", " "), "\n")
	spans := map[int]span{}
	for _, s := range spansOf(lines) {
		spans[s.opening] = s
	}
	var kept, images []string
	var challenge *Challenge
	challenges := lesson.Challenges()
	for i := 0; i < len(lines); i++ {
		s, isFence := spans[i]
		switch {
		case !isFence && strings.HasPrefix(plain[i], "## "):
			kept, challenge = append(kept, lines[i]), nil
		case !isFence && new(parser).imageDefinition(plain[i]):
			images = append(images, lines[i])
		case !isFence && challenge == nil:
			kept = append(kept, lines[i])
		case !isFence:
		case s.name == "solution":
			kept = append(kept, "```withheld", fmt.Sprintf("points: %d", challenge.hiddenPoints()), "```", "")
		case slices.Contains(authorsBlocks, s.name):
		case challenge != nil && (slices.Contains(revealedBlocks, s.name) || isHidden(s.name, s.body(plain))):
		default:
			kept = append(kept, lines[i:s.closing+1]...)
			if s.name == "challenge" {
				challenge, challenges = challenges[0], challenges[1:]
			}
			if challenge != nil {
				kept = append(kept, "")
			}
		}
		if isFence {
			i = s.closing
		}
	}
	bare := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }
	text := bare(strings.Join(kept, ""))
	for _, image := range images {
		if label, _, _ := strings.Cut(image, "]"); strings.Contains(text, bare(label)+"]") {
			kept = append(kept, image)
		}
	}
	return join(withoutUnusedValues(kept)) + "\n", nil
}

// Challenges lists those of all the steps.
func (l *Lesson) Challenges() (challenges []*Challenge) {
	for _, step := range l.Steps {
		if step.Challenge != nil {
			challenges = append(challenges, step.Challenge)
		}
	}
	return challenges
}

func unfitForCopy(lesson *Lesson) (problems Problems) {
	for _, c := range lesson.Challenges() {
		worths := c.Worths
		hidden := func(w Worth) bool { return w.Hidden }
		switch {
		case c.Drawn:
			problems.add(c.line,
				"a student copy cannot draw a solution that it does not hold, so remove the word drawn")
		case slices.ContainsFunc(worths[:len(c.Queries)], hidden):
			problems.add(c.line, "a student copy cannot hide a query, because the student must write a SELECT for it")
		case !slices.ContainsFunc(worths[:len(c.Queries)+len(c.probes)], func(w Worth) bool { return !hidden(w) }):
			problems.add(c.line, "a student copy needs a condition that is not hidden")
		}
	}
	return problems
}

func (c *Challenge) hiddenPoints() (points int) {
	for _, w := range c.Worths {
		if w.Hidden {
			points += w.Points
		}
	}
	return points
}

// worthField reads a line that gives a condition's points or hides it. It gives no name for any other line.
func worthField(block, line string) (name, value string) {
	field, isField := strings.CutPrefix(line, "=>")
	name, value, _ = strings.Cut(field, ":")
	if name = strings.TrimSpace(name); isField == (block == "query") || name != "points" && name != "hidden" {
		return "", ""
	}
	return name, strings.TrimSpace(value)
}

func isHidden(block string, body []string) (hidden bool) {
	for _, line := range body {
		if name, value := worthField(block, line); name == "hidden" {
			hidden = value == "yes"
		}
	}
	return hidden
}

// withoutUnusedValues rewrites each variant block with only the columns that the lines still use.
func withoutUnusedValues(lines []string) []string {
	text := strings.Join(strings.Fields(strings.Join(lines, "")), "")
	for _, s := range slices.Backward(spansOf(lines)) {
		if s.name != "variant" {
			continue
		}
		var names, table []string
		for _, line := range s.body(lines) {
			cells, row := cellsOf(line), ""
			if names == nil {
				names = cells
			}
			for i, cell := range cells {
				if strings.Contains(text, "{{"+names[i]+"}}") {
					row += "| " + strings.ReplaceAll(cell, "|", `\|`) + " "
				}
			}
			if row != "" {
				table = append(table, row+"|")
			}
		}
		if table == nil {
			lines = slices.Delete(lines, s.opening, s.closing+1)
		} else {
			lines = slices.Replace(lines, s.opening+1, s.closing, table...)
		}
	}
	return lines
}

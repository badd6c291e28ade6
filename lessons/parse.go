package lessons

import (
	"slices"
	"strconv"
	"strings"
)

const maxSourceBytes = 1 << 20

// Parse reads a lesson file. Its error is a Problems, in line order.
func Parse(source string) (*Lesson, error) { return ParseFor(source, "") }

// ParseFor is like Parse, and gives the variant of the student with this id.
func ParseFor(source, student string) (*Lesson, error) {
	if len(source) > maxSourceBytes {
		return nil, Problems{{Line: 1, Message: "a lesson may be at most 1 MiB"}}
	}
	source = withPlainLineEnds(source)
	p := &parser{
		// Text that is pasted from a web page or a word processor has no-break spaces.
		lines:      strings.Split(strings.ReplaceAll(source, "\u00a0", " "), "\n"),
		exactLines: strings.Split(source, "\n"),
		fileNames:  map[string]bool{},
	}
	if p.header() && p.vary(student) {
		p.steps()
	}
	if len(p.problems) > 0 {
		slices.SortStableFunc(p.problems, func(a, b Problem) int { return a.Line - b.Line })
		return nil, p.problems
	}
	return &p.lesson, nil
}

func withPlainLineEnds(source string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(source, "\ufeff"))
}

type parser struct {
	lines []string
	// exactLines keep their no-break spaces, for the data in a file block.
	exactLines []string
	// read counts the lines consumed, so it is also the number of the last one.
	read      int
	lesson    Lesson
	problems  Problems
	fileNames map[string]bool
}

// until consumes lines through the closing one and returns those before it.
func (p *parser) until(closing string) (body []string, closed bool) {
	start := p.read
	for p.read < len(p.lines) {
		p.read++
		if strings.TrimSpace(p.lines[p.read-1]) == closing {
			return p.lines[start : p.read-1], true
		}
	}
	return nil, false
}

// fields calls visit for each "name: value" line of a body that starts at line first.
func (p *parser) fields(body []string, first int, visit func(line int, name, value string)) {
	for i, text := range body {
		if name, value, ok := strings.Cut(text, ":"); ok {
			visit(first+i, strings.TrimSpace(name), strings.TrimSpace(value))
		} else if strings.TrimSpace(text) != "" {
			p.problems.add(first+i, "expected `name: value`")
		}
	}
}

func (p *parser) steps() {
	for p.read < len(p.lines) {
		text := p.lines[p.read]
		p.read++
		title, isHeading := strings.CutPrefix(text, "## ")
		switch {
		case isHeading:
			p.lesson.Steps = append(p.lesson.Steps, Step{Title: strings.TrimSpace(title), Line: p.read})
		case strings.TrimSpace(text) == "", p.imageDefinition(text):
		case len(p.lesson.Steps) == 0:
			p.problems.add(p.read, "text before the first step: start one with `## Its title`")
			return
		case strings.HasPrefix(text, "```"):
			p.fence(text)
		default:
			p.prose(p.read)
		}
	}
	if len(p.lesson.Steps) == 0 {
		p.problems.add(p.read, "a lesson needs a step: start one with `## Its title`")
	}
	minutesLeft := p.lesson.Minutes
	for _, step := range p.lesson.Steps {
		if step.Title == "" || len(step.Blocks) == 0 {
			p.problems.add(step.Line, "a step needs a title and some content")
		}
		minutesLeft -= step.OptionalMinutes
	}
	if p.lesson.Minutes > 0 && minutesLeft <= 0 {
		p.problems.add(1, "`minutes` is for the whole lesson, so it must be more than those of the optional steps")
	}
	p.numberSteps()
	p.finishChallenges()
	nameEditions(&p.lesson)
}

func (p *parser) step() *Step { return &p.lesson.Steps[len(p.lesson.Steps)-1] }

func (p *parser) add(block Block) { p.step().Blocks = append(p.step().Blocks, block) }

// prose reads from line first up to the next step or fence.
func (p *parser) prose(first int) {
	for p.read < len(p.lines) && !strings.HasPrefix(p.lines[p.read], "## ") &&
		!strings.HasPrefix(p.lines[p.read], "```") {
		p.read++
	}
	lines := slices.DeleteFunc(slices.Clone(p.lines[first-1:p.read]), p.imageDefinition)
	p.add(Block{Kind: Prose, Line: first, Text: join(lines)})
}

// number reads a whole number from 1 to most.
func (p *parser) number(line int, name, value string, most int) int {
	n, _ := strconv.Atoi(value)
	if n < 1 || n > most {
		p.problems.add(line, "%s is a whole number from 1 to %d", name, most)
	}
	return n
}

func isID(text string) bool {
	return text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// list splits text at commas and line ends.
func list(text string) []string {
	var items []string
	for item := range strings.SplitSeq(strings.ReplaceAll(text, "\n", ","), ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

func join(lines []string) string { return strings.TrimRight(strings.Join(lines, "\n"), " \t\n") }

package lessons

import (
	"slices"
	"strings"

	"ringside/engine/version1"
)

// confusionCount is the length of the list in docs/confusions.md.
const confusionCount = 20

// fence reads the fenced block whose opening line has just been consumed.
func (p *parser) fence(line string) {
	info := strings.TrimLeft(line, "`")
	marks := line[:len(line)-len(info)]
	name, title, _ := strings.Cut(strings.TrimSpace(info), " ")
	opening := p.read
	body, closed := p.until(marks)
	if p.lesson.Format == 1 {
		body = upgraded(name, body)
	}
	text, drawing := join(body), p.step().drawing()
	switch {
	case !closed:
		p.problems.add(opening, "this block has no closing %s", marks)
	case text == "":
		p.problems.add(opening, "this block is empty")
	case name == "drawing" && (drawing != nil || p.step().Challenge != nil), name == "challenge" && drawing != nil:
		p.problems.add(opening, "a step has one drawing or one challenge: to draw a challenge, write ```solution drawn")
	case name == "drawing":
		p.add(Block{Kind: Drawing, Line: opening + 1, Text: text})
	case name == "hint" && drawing != nil:
		if drawing.Hint != "" {
			p.problems.add(opening, "a drawing has one hint at most")
		}
		drawing.Hint = text
	case (name == "cql" || name == "setup") && drawing != nil:
		p.problems.add(opening, "a step's scripts go before its drawing")
	case slices.Contains(challengeBlocks, name):
		p.challengeBlock(name, strings.TrimSpace(title), body, opening)
	case (name == "cql" || name == "setup") && p.step().Challenge != nil:
		p.problems.add(opening, "a step's scripts go before its challenge")
	case name == "cql":
		p.add(Block{Kind: Command, Line: opening + 1, Text: text})
	case name == "setup":
		if slices.ContainsFunc(p.step().Blocks, func(b Block) bool { return b.Kind == Command }) {
			p.problems.add(opening, "setup runs when the step opens, so it goes before the step's first cql block")
		}
		p.add(Block{Kind: Setup, Line: opening + 1, Text: text})
	case name == "predict":
		p.predict(body, opening)
	case name == "expect":
		p.expect(body, opening)
	default:
		p.plainBlock(name, strings.TrimSpace(title), body, opening)
	}
}

// upgraded gives the commands in a block of format 1 the meaning that they had in the first release.
func upgraded(name string, body []string) []string {
	switch name {
	case "cql", "setup", "solution", "alternative", "wrong":
		return strings.Split(version1.Upgrade(strings.Join(body, "\n")), "\n")
	case "condition":
		body = slices.Clone(body)
		for i, line := range body {
			body[i] = version1.Upgrade(line)
		}
	}
	return body
}

// plainBlock reads a block that runs nothing.
func (p *parser) plainBlock(name, title string, body []string, opening int) {
	text := join(body)
	switch name {
	case "outcomes":
		if len(p.lesson.Steps) > 1 || len(p.step().Blocks) > 0 {
			p.problems.add(opening, "outcomes go directly under the title of the first step")
		}
		p.add(Block{Kind: Outcomes, Line: opening + 1, Text: text})
	case "optional":
		p.optional(body, opening)
	case "file":
		p.fileBlock(title, p.exactLines[opening:opening+len(body)], opening)
	case "svg":
		p.svg(title, text, opening)
	case "notes":
		p.step().Notes = strings.TrimSpace(p.step().Notes + "\n\n" + text)
	case "view":
		p.view(body, opening)
	case "address":
		p.address(body, opening)
	case "reading":
		p.lesson.Reading = strings.TrimSpace(p.lesson.Reading + "\n" + text)
	case "confusions":
		for _, item := range list(text) {
			p.step().Confusions = append(p.step().Confusions, p.number(opening+1, "a confusion", item, confusionCount))
		}
	case "text":
		p.add(Block{Kind: Prose, Line: opening, Text: join(p.lines[opening-1 : p.read])})
	default:
		p.problems.add(opening, "unknown block %q: the blocks are "+
			"cql, setup, predict, expect, view, outcomes, optional, file, svg, notes, text, reading, confusions, "+
			"address, drawing, %s",
			name, strings.Join(challengeBlocks, ", "))
	}
}

func (p *parser) optional(body []string, opening int) {
	p.fields(body, opening+1, func(line int, name, value string) {
		if name != "minutes" {
			p.problems.add(line, "an optional block says how long the step takes, as in `minutes: 2`")
			return
		}
		p.step().OptionalMinutes = p.number(line, name, value, 999)
	})
}

func (p *parser) predict(body []string, opening int) {
	block := Block{Kind: Predict, Line: opening + 1}
	var question []string
	// explanations has the lines under each choice.
	explanations := map[int][]string{}
	correct := 0
	for i, line := range body {
		if text, ok := strings.CutPrefix(line, "- [x] "); ok {
			block.Choices = append(block.Choices, Choice{Text: text, Correct: true})
			correct++
		} else if text, ok := strings.CutPrefix(line, "- [ ] "); ok {
			block.Choices = append(block.Choices, Choice{Text: text})
		} else if len(block.Choices) == 0 {
			question = append(question, line)
		} else if last := len(block.Choices) - 1; line == "" || line[0] == ' ' || line[0] == '\t' {
			explanations[last] = append(explanations[last], strings.TrimSpace(line))
		} else {
			p.problems.add(opening+1+i, "a choice is one line that starts with `- [ ] ` or `- [x] `, "+
				"and the lines of its explanation start with spaces")
		}
	}
	for i := range block.Choices {
		block.Choices[i].Explanation = strings.TrimSpace(join(explanations[i]))
	}
	block.Text = join(question)
	if block.Text == "" || len(block.Choices) < 2 || correct != 1 {
		p.problems.add(opening,
			"predict needs a question, then two or more `- [ ] ` choices, exactly one of them marked `- [x] `")
	}
	p.add(block)
}

func (p *parser) expect(body []string, opening int) {
	blocks := p.step().Blocks
	if len(blocks) == 0 || !blocks[len(blocks)-1].isScript() {
		p.problems.add(opening, "expect goes straight after a cql or setup block")
		return
	}
	script := &blocks[len(blocks)-1]
	p.fields(body, opening+1, func(line int, name, value string) {
		script.claims = append(script.claims, p.claim(line, name, value))
	})
}

func (b *Block) isScript() bool { return b.Kind == Command || b.Kind == Setup }

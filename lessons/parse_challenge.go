package lessons

import (
	"slices"
	"strings"
)

var challengeBlocks = []string{
	"challenge", "data", "query", "condition", "allow", "forbid", "hint", "solution", "alternative", "wrong",
	"withheld",
}

// probe is a named condition: scripts that run in turn on a copy of the cluster, and claims after each.
type probe struct {
	name   string
	worth  Worth
	stages []stage
	// seeds, unless it is 0, is how many times the student's latest race runs again before the stages.
	seeds int
	// anySeed is set if the stages need to hold after only one of those runs.
	anySeed bool
}

type stage struct {
	line   int
	script string
	// queries names the design's statements that the claims are about. If empty, it is all its SELECTs.
	queries []string
	claims  []claim
	// replay, if it is set, tells the student what the script changes. The claims are then about their own command,
	// which runs again after the script.
	replay string
	// everyWrite is set if the claims are about each of the student's commands that changed data.
	everyWrite bool
}

// answer is a script with which the author tests a challenge.
type answer struct {
	// kind is solution, alternative or wrong.
	kind   string
	line   int
	script string
	// fails is part of the name of a condition that a wrong answer must fail.
	fails string
}

// writeQuery stands for a design's writes where a condition names a query.
const writeQuery = "write"

func (p *parser) challengeBlock(name, title string, body []string, opening int) {
	step, text := p.step(), join(body)
	c := step.Challenge
	if name != "challenge" && c == nil {
		p.problems.add(opening, "%s goes after the step's challenge block", name)
		return
	}
	if title == "" && slices.Contains([]string{"query", "condition", "allow", "forbid"}, name) {
		p.problems.add(opening, "give this block a name, as in ```%s Its name", name)
	}
	switch name {
	case "challenge":
		if c != nil {
			p.problems.add(opening, "a step has one challenge at most")
		} else if !isID(title) {
			p.problems.add(opening,
				"a challenge needs an id of small letters, digits and hyphens, as in ```challenge first-table")
		}
		step.Challenge = &Challenge{ID: title, Hints: []string{}, line: opening}
		p.add(Block{Kind: Goal, Line: opening + 1, Text: text})
	case "data":
		if c.data != nil {
			p.problems.add(opening, "a challenge has one data block at most")
			return
		}
		c.data = p.data(body, opening)
	case "query":
		if c.data == nil {
			p.problems.add(opening, "query goes after the challenge's data block")
			return
		}
		c.Queries = append(c.Queries, p.query(title, c.data, body, opening))
	case "condition":
		c.probes = append(c.probes, p.probe(title, body, opening))
	case "allow", "forbid":
		c.rules = append(c.rules, p.rule(title, name == "allow", body, opening))
	case "withheld":
		c.Withheld = p.withheld(body, opening)
	case "hint":
		c.Hints = append(c.Hints, text)
	default:
		if name == "solution" && c.Solution != "" {
			p.problems.add(opening, "a challenge has one solution: make the others alternative blocks")
		} else if name == "solution" {
			c.Solution, c.Drawn = text, title == "drawn"
		}
		c.answers = append(c.answers, answer{kind: name, line: opening, script: text, fails: title})
	}
	step.Challenge.noteTerms(name, title, withoutWording(body))
}

// withoutWording takes out of a block what changes only the text that a student reads.
func withoutWording(body []string) (terms []string) {
	for _, line := range body {
		field, value, _ := strings.Cut(line, ":")
		switch strings.Join(strings.Fields(strings.Replace(field, "=>", "=> ", 1)), " ") {
		case "=> otherwise":
		case "=> replay":
			terms = append(terms, "=> replay")
		case "knows":
			terms = append(terms, "given:"+value)
		default:
			terms = append(terms, line)
		}
	}
	return terms
}

func (p *parser) probe(name string, body []string, opening int) probe {
	stages, seeds := []stage{{line: opening + 1}}, 0
	worth, anySeed := Worth{Points: 1}, false
	for i, text := range body {
		line, last := opening+1+i, &stages[len(stages)-1]
		field, isClaim := strings.CutPrefix(text, "=>")
		switch {
		case isClaim:
			p.fields([]string{field}, line, func(_ int, name, value string) {
				switch name {
				case "query":
					if last.queries != nil && len(last.claims) > 0 {
						stages = append(stages, stage{line: line})
					}
					stages[len(stages)-1].queries = list(value)
				case "seeds":
					number, isAny := strings.CutPrefix(value, "any of ")
					seeds, anySeed = p.seeds(line, number), isAny
				case "replay", "every", "otherwise":
					p.stageField(stages, line, name, value)
				default:
					if !p.worth(&worth, line, name, value) {
						last.claims = append(last.claims, p.claim(line, name, value))
					}
				}
			})
		case strings.TrimSpace(text) == "":
		case len(last.claims) > 0:
			stages = append(stages, stage{line: line, script: text + "\n"})
		default:
			last.script += text + "\n"
		}
	}
	if len(stages[len(stages)-1].claims) == 0 {
		p.problems.add(opening, "a condition ends with one or more `=> name: value` lines")
	}
	return probe{name: name, worth: worth, stages: stages, seeds: seeds, anySeed: anySeed}
}

// stageField reads a line that says how the last of a condition's stages is tested or explained.
func (p *parser) stageField(stages []stage, line int, name, value string) {
	last := &stages[len(stages)-1]
	switch {
	case name == "replay" && value != "" && last.script != "" && len(stages) > 1 && len(commandClaims(stages)) > 0:
		last.replay = value
	case name == "replay":
		p.problems.add(line, "replay says in a sentence what the script above it changes, "+
			"in a condition that starts with expectations about a command")
	case name == "every" && value == "write" && last.script == "":
		last.everyWrite = true
	case name == "every":
		p.problems.add(line, "`=> every: write` goes at the start of a condition")
	case len(last.claims) > 0:
		last.claims[len(last.claims)-1].otherwise = value
	default:
		p.problems.add(line, "otherwise goes under the expectation that it explains")
	}
}

func (p *parser) rule(name string, allows bool, body []string, opening int) rule {
	r := rule{name: name, allows: allows, worth: Worth{Points: 1}}
	for i, text := range body {
		field, isField := strings.CutPrefix(text, "=>")
		if !isField {
			r.phrases = append(r.phrases, list(text)...)
			continue
		}
		p.fields([]string{field}, opening+1+i, func(line int, name, value string) {
			if !p.worth(&r.worth, line, name, value) {
				p.problems.add(line, "a rule can have `=> points` and `=> hidden`, and no other expectation")
			}
		})
	}
	return r
}

// finishChallenges checks what can be known only once all of a challenge's blocks have been read.
func (p *parser) finishChallenges() {
	seen := map[string]bool{}
	for _, step := range p.lesson.Steps {
		c := step.Challenge
		if c == nil {
			continue
		}
		if seen[c.ID] {
			p.problems.add(c.line, "another challenge of this lesson has the id %s", c.ID)
		}
		seen[c.ID] = true
		for _, q := range c.Queries {
			c.addCondition(q.Ask, q.worth)
		}
		for _, probe := range c.probes {
			c.addCondition(probe.name, probe.worth)
			p.checkQueryNames(c, probe)
		}
		if len(c.Conditions) == 0 || c.Solution == "" && c.Withheld == nil {
			p.problems.add(c.line, "a challenge needs a condition or a query, and a solution")
		}
		for _, rule := range c.rules {
			c.addCondition(rule.name, rule.worth)
		}
		if c.data != nil {
			c.Markers = c.data.markers()
			if len(c.Queries) == 0 {
				p.problems.add(c.line, "a challenge with data needs a query")
			}
		}
	}
}

func (c *Challenge) addCondition(name string, worth Worth) {
	c.Conditions, c.Worths = append(c.Conditions, name), append(c.Worths, worth)
}

func (p *parser) checkQueryNames(c *Challenge, probe probe) {
	for _, stage := range probe.stages {
		for _, name := range stage.queries {
			known := name == writeQuery || slices.ContainsFunc(c.Queries, func(q Query) bool { return q.name == name })
			if c.data == nil || !known {
				p.problems.add(stage.line, "this challenge has no query named %s", name)
			}
		}
		if c.data != nil && (stage.replay != "" || stage.everyWrite) {
			p.problems.add(stage.line, "a design challenge has no replay or every, since it always runs on other data")
		}
		for _, claim := range stage.claims {
			if (claim.name == "answer" || claim.name == "tables") && c.data == nil {
				p.problems.add(claim.line, "only a design challenge can expect `%s`", claim.name)
			}
		}
	}
}

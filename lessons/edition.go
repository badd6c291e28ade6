package lessons

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
)

// noteTerms keeps the lines of a challenge's block that decide whether an answer passes. Wording and points are left
// out. So is a hidden condition, which a student copy lacks.
func (c *Challenge) noteTerms(name, title string, body []string) {
	if !slices.Contains([]string{"data", "query", "condition", "allow", "forbid"}, name) || isHidden(name, body) {
		return
	}
	// Conditions refer to a query by its title.
	if name == "query" {
		c.terms = append(c.terms, title)
	}
	c.terms = append(c.terms, name)
	for _, line := range body {
		field, _ := worthField(name, line)
		line = strings.TrimSpace(line)
		if line != "" && field == "" && (name != "query" || !strings.HasPrefix(line, "ask:")) {
			c.terms = append(c.terms, line)
		}
	}
}

// nameEditions gives each challenge its Edition.
func nameEditions(lesson *Lesson) {
	var scripts []string
	for _, file := range lesson.files() {
		scripts = append(scripts, file.Name, file.Text)
	}
	for _, step := range lesson.Steps {
		for _, block := range step.Blocks {
			if block.isScript() {
				scripts = append(scripts, block.Text)
			}
		}
		if step.Challenge == nil {
			continue
		}
		digest := fnv.New64a()
		for _, part := range slices.Concat(scripts, step.Challenge.terms) {
			_, _ = digest.Write([]byte(part + "\x00")) // A hash accepts every write.
		}
		step.Challenge.Edition = fmt.Sprintf("%016x", digest.Sum64())
	}
}

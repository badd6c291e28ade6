package lessons

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	mostTerms = 8
	// The time that a student needs, if English is their second language.
	wordsPerMinute      = 100
	minutesPerCommand   = 0.5
	minutesPerDrawing   = 2
	minutesPerChallenge = 5
)

var bold = regexp.MustCompile(`\*\*([^*]+)\*\*`)

// proseOf is what a student reads in a step, without hints and the explanations of choices.
func proseOf(step Step) string {
	var texts []string
	for _, block := range step.Blocks {
		if slices.Contains([]Kind{Prose, Outcomes, Predict, Goal}, block.Kind) {
			texts = append(texts, block.Text)
		}
		for _, choice := range block.Choices {
			texts = append(texts, choice.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// glossaryTerms gives the title of the entry for each name of a term, in the singular and the plural.
func glossaryTerms(t *testing.T) map[string]string {
	t.Helper()
	titles := map[string]string{}
	for _, entry := range parseFile(t, "glossary.md").Steps {
		for _, name := range list(strings.NewReplacer("(", ",", ")", "").Replace(strings.ToLower(entry.Title))) {
			for _, ending := range []string{"", "s", "es"} {
				titles[name+ending] = entry.Title
			}
		}
	}
	return titles
}

func coreMinutes(lesson *Lesson) (stated int, needed float64) {
	stated = lesson.Minutes
	costs := map[Kind]float64{Command: minutesPerCommand, Drawing: minutesPerDrawing, Goal: minutesPerChallenge}
	for _, step := range lesson.Steps {
		stated -= step.OptionalMinutes
		if step.OptionalMinutes > 0 {
			continue
		}
		needed += float64(len(strings.Fields(proseOf(step)))) / wordsPerMinute
		for _, block := range step.Blocks {
			needed += costs[block.Kind]
		}
	}
	return stated, needed
}

func checkExplanations(t *testing.T, block Block) {
	t.Helper()
	seen := map[string]bool{"": true}
	for _, choice := range block.Choices {
		if !choice.Correct && seen[choice.Explanation] {
			t.Errorf("line %d: the wrong choice %q needs an explanation of its own", block.Line, choice.Text)
		}
		seen[choice.Explanation] = true
	}
}

// TestTeaching checks the form that every built-in lesson has.
func TestTeaching(t *testing.T) {
	glossary := glossaryTerms(t)
	for _, path := range lessonPaths(t) {
		t.Run(path, func(t *testing.T) {
			lesson := parseFile(t, path)
			if lesson.Steps[0].Blocks[0].Kind != Outcomes {
				t.Error("the first step starts with the outcomes")
			}
			if last := lesson.Steps[len(lesson.Steps)-1]; last.Title != "Recap" || last.OptionalMinutes > 0 {
				t.Error("the last step is named Recap, and is not optional")
			}
			var terms []string
			for _, step := range lesson.Steps {
				for _, block := range step.Blocks {
					checkExplanations(t, block)
				}
				for _, match := range bold.FindAllStringSubmatch(proseOf(step), -1) {
					term, known := glossary[strings.ToLower(strings.Join(strings.Fields(match[1]), " "))]
					if !known {
						t.Errorf("line %d: bold is for new terms, and the glossary has no %q", step.Line, match[1])
					} else if !slices.Contains(terms, term) {
						terms = append(terms, term)
					}
				}
			}
			if len(terms) > mostTerms {
				t.Errorf("%d new terms, where %d are allowed: %s", len(terms), mostTerms, strings.Join(terms, "; "))
			}
			if stated, needed := coreMinutes(lesson); float64(stated) < needed {
				t.Errorf("the steps that are not optional need %.1f minutes, but the lesson states %d", needed, stated)
			}
		})
	}
}

func TestCorePathTakesAbout150Minutes(t *testing.T) {
	total := 0
	for _, path := range lessonPaths(t) {
		if lesson := parseFile(t, path); lesson.Core {
			stated, _ := coreMinutes(lesson)
			total += stated
		}
	}
	if total < 140 || total > 160 {
		t.Errorf("the core path takes %d minutes", total)
	}
}

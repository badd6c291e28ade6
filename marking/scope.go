package marking

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ringside/lessons"
)

// Column is one challenge that is marked.
type Column struct {
	// Name is LESSON/CHALLENGE, as hand-ins give it.
	Name  string `json:"name"`
	Title string `json:"title"`
	// Lesson is the title of its lesson.
	Lesson string `json:"lesson"`
	Points int    `json:"points"`

	challenge *lessons.Challenge
	// files have an edition of it. The first is the one that was chosen.
	files []*lessonFile
}

// lessonFile is one text of a lesson, and those of its variants that have been needed.
type lessonFile struct {
	*lessons.Lesson
	source string
	// index is its place among the Plan's lessons.
	index    int
	digest   string
	variants map[string]*lessons.Lesson
}

// challengeFor gives a challenge as one student had it, or nil if their variant has a mistake.
func (f *lessonFile) challengeFor(student, id string) *lessons.Challenge {
	lesson := f.Lesson
	if key := lessons.StudentKey(student); f.Variant != "" {
		if f.variants[key] == nil {
			f.variants[key], _ = lessons.ParseFor(f.source, key)
		}
		if lesson = f.variants[key]; lesson == nil {
			return nil
		}
	}
	all := lesson.Challenges()
	if i := slices.IndexFunc(all, func(c *lessons.Challenge) bool { return c.ID == id }); i >= 0 {
		return all[i]
	}
	return nil
}

func (s *Sheet) parse(source string) (*lessonFile, error) {
	if i := slices.IndexFunc(s.files, func(f *lessonFile) bool { return f.source == source }); i >= 0 {
		return s.files[i], nil
	}
	lesson, err := lessons.Parse(source)
	if err != nil {
		return nil, fmt.Errorf("The lesson has a mistake.\n%w", err)
	}
	f := &lessonFile{
		Lesson: lesson, source: source, index: len(s.files), digest: digest(source),
		variants: map[string]*lessons.Lesson{},
	}
	s.files = append(s.files, f)
	return f, nil
}

// findColumns lists the challenges of the chosen lessons, and then finds their other editions.
func (s *Sheet) findColumns() error {
	// A challenge that moved between built-in lessons keeps its first name, in any copy of its lesson too.
	homes := map[string]string{}
	var builtIn []*lessonFile
	for _, source := range s.class.BuiltIn {
		f, err := s.parse(source)
		if err != nil {
			return err
		}
		builtIn = append(builtIn, f)
		for _, step := range f.Steps {
			if c := step.Challenge; c != nil && step.Was != nil {
				homes[f.ID+"/"+c.ID] = step.Was[0].Lesson + "/" + c.ID
			}
		}
	}
	nameOf := func(f *lessonFile, c *lessons.Challenge) string {
		if home, moved := homes[f.ID+"/"+c.ID]; moved {
			return home
		}
		return f.ID + "/" + c.ID
	}
	for _, source := range s.class.Lessons {
		chosen, err := s.parse(source)
		if err != nil {
			return err
		}
		s.Title = cmp.Or(s.Title, chosen.Title)
		for _, f := range append([]*lessonFile{chosen}, builtIn...) {
			for _, step := range f.Steps {
				if step.Challenge == nil {
					continue
				}
				name := nameOf(f, step.Challenge)
				movedOut := slices.Contains(builtIn, chosen) && strings.HasPrefix(name, chosen.ID+"/")
				if (f == chosen || movedOut) && s.column(name) == nil {
					s.addColumn(name, f, step)
				}
			}
		}
		if slices.ContainsFunc(chosen.Challenges(), lacksConditions) {
			return errors.New("This is a student copy, which lacks the hidden conditions. Mark with the author's file.")
		}
	}
	if s.Columns == nil {
		return errors.New("This lesson has no challenges, so there is nothing to mark.")
	}
	for _, source := range s.class.Others {
		_, _ = s.parse(source) // A draft may have mistakes.
	}
	for _, f := range s.files {
		for _, c := range f.Challenges() {
			if column := s.column(nameOf(f, c)); column != nil && !lacksConditions(c) {
				column.files = append(column.files, f)
			}
		}
	}
	return nil
}

func lacksConditions(c *lessons.Challenge) bool { return c.Withheld != nil && c.Withheld.Points > 0 }

func (s *Sheet) column(name string) *Column {
	if i := slices.IndexFunc(s.Columns, func(c *Column) bool { return c.Name == name }); i >= 0 {
		return s.Columns[i]
	}
	return nil
}

func (s *Sheet) addColumn(name string, f *lessonFile, step lessons.Step) {
	column := &Column{
		Name: name, Title: step.Title, Lesson: f.Title, challenge: step.Challenge, files: []*lessonFile{f},
	}
	if rest, ok := strings.CutPrefix(step.Title, "Challenge: "); ok {
		first, size := utf8.DecodeRuneInString(rest)
		column.Title = strings.ToUpper(string(first)) + rest[size:]
	}
	for _, worth := range step.Challenge.Worths {
		column.Points += worth.Points
	}
	s.Columns = append(s.Columns, column)
	s.Points += column.Points
}

package marking

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"ringside/lessons"
)

// Class is all that marking starts from. Each lesson is the text of its file.
type Class struct {
	// Title names the assignment. By default it is the first lesson's title.
	Title string `json:"title,omitempty"`
	// Lessons are those that are marked.
	Lessons []string `json:"lessons"`
	// BuiltIn has at least the built-in lessons with those ids, and those to which their challenges have moved.
	BuiltIn []string `json:"built_in"`
	// Others are more editions that students may have had.
	Others []string `json:"others"`
	Papers []Paper  `json:"papers"`
	Roster *Roster  `json:"roster,omitempty"`
	// Submitter, if it is set, handed in all the papers.
	Submitter *Person `json:"submitter,omitempty"`
}

// Sheet is a class's marks. They are all 0 until Fill is called.
type Sheet struct {
	Title   string    `json:"title"`
	Points  int       `json:"points"`
	Columns []*Column `json:"columns"`
	// Rows has one row for each file, and one for each student of the roster who has no file.
	Rows    []*Row  `json:"rows"`
	Summary Summary `json:"summary"`
	// Platform is the one from which the roster or the files came.
	Platform Platform `json:"platform,omitempty"`

	class Class
	files []*lessonFile
}

// Row is one hand-in and its marks.
type Row struct {
	// Student and ID are the roster's, or else the hand-in's.
	Student string `json:"student"`
	ID      string `json:"id"`
	// File is empty for a student who handed nothing in.
	File string `json:"file"`
	Read bool   `json:"read"`
	// Counted is set on the one row of each student that goes to the gradebook.
	Counted bool    `json:"counted"`
	Points  float64 `json:"points"`
	Solved  int     `json:"solved"`
	// Marks has one for each column, which is nil if the challenge was not tried.
	Marks []*Mark `json:"marks" ts:"(Mark | null)[]"`
	// Remarks are for the instructor.
	Remarks []string `json:"remarks,omitempty"`

	// notes are the remarks that the student is told too.
	notes  []string
	sender sender
	person *Person
	// variant is the id by which the lesson is varied.
	variant string
}

func (r *Row) remark(text string) { r.Remarks = append(r.Remarks, text) }

func (r *Row) tell(text string) {
	r.remark(text)
	r.notes = append(r.notes, text)
}

// Mark is what one answer earned.
type Mark struct {
	Points   float64           `json:"points"`
	Solved   bool              `json:"solved"`
	Findings []lessons.Finding `json:"findings,omitempty"`
	// Problem is why the answer was not checked, or why its mark may be too low.
	Problem string `json:"problem,omitempty"`
	// Commands is the start of the answer.
	Commands     string `json:"commands"`
	Hints        int    `json:"hints,omitempty"`
	SolutionSeen bool   `json:"solution_seen,omitempty"`

	job Job
	// unmatched is set if the answer's edition is not at hand, and usual if the chosen lesson judges it.
	unmatched, usual bool
}

// Job is one answer to judge, with lessons.Open and Task.Judge.
type Job struct {
	// Key is the same for jobs that must have the same outcome.
	Key string `json:"key"`
	// Source tells apart those who handed in, for the limit on stopped jobs.
	Source string `json:"source"`
	// Lesson is an index of the Plan's lessons, and Student is the id by which that lesson is varied.
	Lesson    int      `json:"lesson"`
	Student   string   `json:"student"`
	Challenge string   `json:"challenge"`
	Scripts   []string `json:"scripts"`
}

// Plan is the work that marking needs. An answer may run for ever or use up all memory, so run the jobs where they can
// be stopped. Once MostStops jobs of one Source have been stopped, skip its others.
type Plan struct {
	Lessons   []string `json:"lessons"`
	Jobs      []Job    `json:"jobs"`
	MostStops int      `json:"most_stops"`
}

// Outcome is what became of a Job: a verdict, or the reason why there is none.
type Outcome struct {
	Verdict *lessons.Verdict `json:"verdict,omitempty"`
	Problem string           `json:"problem,omitempty"`
}

const (
	mostStops          = 2
	maxShownCharacters = 20_000
)

// NewSheet joins the papers to the roster, and finds the edition by which to judge each answer.
func NewSheet(class Class) (*Sheet, error) {
	s := &Sheet{Title: class.Title, class: class, Rows: []*Row{}}
	if err := s.findColumns(); err != nil {
		return nil, err
	}
	people := newDirectory(class.Roster)
	for _, paper := range class.Papers {
		row := &Row{File: paper.File, Marks: make([]*Mark, len(s.Columns)), sender: senderOf(paper.File)}
		if row.Read = paper.HandIn != nil; row.Read {
			row.Student, row.ID = paper.HandIn.Student, paper.HandIn.ID
		} else {
			row.tell(paper.Problem)
		}
		s.identify(row, people)
		if row.Read {
			s.addAnswers(row, paper.HandIn.Answers)
		}
		s.Rows = append(s.Rows, row)
		s.Platform = cmp.Or(people.platform, s.Platform, row.sender.platform)
	}
	s.foldUnread()
	s.addAbsent()
	sortKey := func(r *Row) string { return strings.ToLower(cmp.Or(r.Student, r.File)) }
	slices.SortStableFunc(s.Rows, func(a, b *Row) int { return strings.Compare(sortKey(a), sortKey(b)) })
	return s, nil
}

func (s *Sheet) addAnswers(row *Row, answers []Answer) {
	marked, unknown := 0, 0
	for _, a := range answers {
		if i := slices.Index(s.Columns, s.column(a.name())); i >= 0 {
			row.Marks[i] = s.Columns[i].prepare(row, a)
			marked++
		} else if slices.ContainsFunc(s.Columns, func(c *Column) bool {
			return strings.HasPrefix(c.Name,
				a.Lesson+"/")
		}) {
			unknown++
		}
	}
	if marked == 0 {
		row.tell("This hand-in has no answer to any of these challenges.")
	} else if unknown > 0 {
		row.remark(fmt.Sprintf("Answers to other challenges: %d.", unknown))
	}
}

// prepare chooses the edition that the student had, or else the usual one.
func (c *Column) prepare(row *Row, a Answer) *Mark {
	matching := slices.IndexFunc(c.files, func(f *lessonFile) bool {
		challenge := f.challengeFor(row.variant, a.Challenge)
		return challenge != nil && challenge.Edition == a.Edition
	})
	file := c.files[max(matching, 0)]
	job := Job{
		Source: cmp.Or(row.sender.key(), row.File), Lesson: file.index, Challenge: a.Challenge, Scripts: a.Scripts,
	}
	if file.Variant != "" {
		job.Student = lessons.StudentKey(row.variant)
	}
	job.Key = digest(append([]string{file.digest, job.Student, a.Challenge}, a.Scripts...)...)
	return &Mark{
		Commands: shorten(strings.Join(a.Scripts, "\n"), maxShownCharacters), Hints: a.Hints,
		SolutionSeen: a.SolutionSeen,
		job:          job, unmatched: matching < 0 && a.Edition != "", usual: matching <= 0,
	}
}

// foldUnread leaves one row for a sender's files that are no hand-ins, or none if the sender has a hand-in.
func (s *Sheet) foldUnread() {
	main, others := map[string]*Row{}, map[*Row]int{}
	for _, row := range s.Rows {
		if key := row.sender.key(); key != "" && (main[key] == nil || row.Read && !main[key].Read) {
			main[key] = row
		}
	}
	s.Rows = slices.DeleteFunc(s.Rows, func(row *Row) bool {
		kept := main[row.sender.key()]
		if kept == nil || kept == row || row.Read {
			return false
		}
		others[kept]++
		return true
	})
	for row, count := range others {
		row.tell(fmt.Sprintf("Other files from this student that could not be read: %d.", count))
	}
}

func (s *Sheet) addAbsent() {
	if s.class.Roster == nil || s.class.Submitter != nil {
		return
	}
	present := map[*Person]bool{}
	for _, row := range s.Rows {
		present[row.person] = true
	}
	for i := range s.class.Roster.People {
		if p := &s.class.Roster.People[i]; !present[p] {
			s.Rows = append(s.Rows, &Row{
				Student: p.Name, ID: p.id(), Marks: make([]*Mark, len(s.Columns)), person: p,
				Remarks: []string{"No file was handed in."},
			})
		}
	}
}

// Plan lists the jobs a challenge at a time, so that a judge can keep one challenge open.
func (s *Sheet) Plan() Plan {
	plan := Plan{Jobs: []Job{}, MostStops: mostStops}
	for _, f := range s.files {
		plan.Lessons = append(plan.Lessons, f.source)
	}
	for i := range s.Columns {
		for _, row := range s.Rows {
			if mark := row.Marks[i]; mark != nil {
				plan.Jobs = append(plan.Jobs, mark.job)
			}
		}
	}
	return plan
}

func digest(parts ...string) string {
	hash := fnv.New128a()
	for _, part := range parts {
		fmt.Fprint(hash, len(part), ":", part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func shorten(text string, most int) string {
	for at := range text {
		if most--; most < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

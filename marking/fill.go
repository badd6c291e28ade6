package marking

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
)

// Fill gives the rows their marks, from the outcomes of the Plan's jobs by key. Call it once.
func (s *Sheet) Fill(outcomes map[string]Outcome) {
	for _, row := range s.Rows {
		for i, mark := range row.Marks {
			if mark != nil {
				mark.fill(outcomes[mark.job.Key], s.Columns[i])
			}
		}
		row.total()
	}
	s.chooseCounted()
	s.Summary = s.summarise()
}

func (m *Mark) fill(outcome Outcome, column *Column) {
	v := outcome.Verdict
	if v == nil {
		m.Problem = cmp.Or(outcome.Problem,
			"This was not checked, because other answers of the hand-in had to be stopped.")
		return
	}
	// Another edition may be worth another number of points.
	m.Points = scale(float64(v.Earned), v.Points, float64(column.Points))
	m.Solved, m.Findings = v.Passed, v.Findings
	if m.unmatched && !v.Passed {
		m.Problem = "This answer was written for another edition of the challenge, or for another student id. " +
			"It was marked by the edition that the instructor has."
	}
}

func (r *Row) total() {
	unchecked, unmatched, seen := 0, 0, 0
	for _, mark := range r.Marks {
		if mark == nil {
			continue
		}
		r.Points = rounded(r.Points + mark.Points)
		r.Solved += countIf(mark.Solved)
		unchecked += countIf(mark.Findings == nil)
		unmatched += countIf(mark.unmatched)
		seen += countIf(mark.SolutionSeen)
	}
	r.remarkCount("The student wrote %d of the answers for another student id, "+
		"or for an edition of the lesson that was not found.", unmatched)
	r.remarkCount("Answers that could not be checked: %d.", unchecked)
	r.remarkCount("Solutions seen: %d.", seen)
	if r.sender.late {
		r.remark("Canvas says that this was late.")
	}
}

func (r *Row) remarkCount(format string, count int) {
	if count > 0 {
		r.remark(fmt.Sprintf(format, count))
	}
}

// chooseCounted takes each student's best row. So a file that claims to be from another student cannot harm them.
func (s *Sheet) chooseCounted() {
	best, files := map[owner]*Row{}, map[owner]int{}
	for _, row := range s.Rows {
		who := row.owner()
		files[who]++
		if other := best[who]; other == nil || row.Points > other.Points || row.Read && !other.Read {
			best[who] = row
		}
	}
	sharers := map[string]int{}
	for _, row := range best {
		row.Counted = true
		sharers[matchKey(row.variant)]++
	}
	for _, row := range s.Rows {
		switch {
		case !row.Counted:
			row.remark("Another file has this student's name or id, and that file counts.")
		case files[row.owner()] > 1:
			row.remark("Another file has this student's name or id, and this file counts.")
		case row.variant != "" && sharers[matchKey(row.variant)] > 1:
			row.remark("Another student's file has the same id.")
		}
	}
}

func countIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// scale gives points that are out of one total as a share of another.
func scale(points float64, from int, to float64) float64 { return rounded(points * to / float64(from)) }

// rounded keeps two decimals, as gradebooks do.
func rounded(points float64) float64 { return math.Round(points*100) / 100 }

func number(points float64) string { return strconv.FormatFloat(points, 'f', -1, 64) }

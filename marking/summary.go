package marking

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ringside/engine"
)

// Summary is about the whole class. It takes one row for each student.
type Summary struct {
	// Marked counts the students with a mark, Unread those whose file could not be read, and Absent those with no file.
	Marked int     `json:"marked"`
	Unread int     `json:"unread"`
	Absent int     `json:"absent"`
	Mean   float64 `json:"mean"`
	Median float64 `json:"median"`
	// Failures has each condition that somebody failed, the most often failed first.
	Failures []Failure `json:"failures"`
	// Varied is set if the conditions are worded as in one of several variants.
	Varied bool `json:"varied,omitempty"`
	// Twins has the largest group first.
	Twins []Twins `json:"twins"`
}

// Failure counts the students who tried a challenge, and those of them who did not meet one of its conditions.
type Failure struct {
	Challenge string `json:"challenge"`
	Condition string `json:"condition"`
	Failed    int    `json:"failed"`
	Tried     int    `json:"tried"`
}

// Twins are students who gave the same answer to a challenge, apart from spacing and capital letters.
type Twins struct {
	Challenge string   `json:"challenge"`
	Students  []string `json:"students"`
}

func (s *Sheet) summarise() Summary {
	summary := Summary{Failures: []Failure{}}
	var marked []*Row
	var points []float64
	for _, row := range s.Rows {
		switch {
		case !row.Counted:
		case row.Read:
			marked, points = append(marked, row), append(points, row.Points)
			summary.Mean += row.Points
		case row.File == "":
			summary.Absent++
		default:
			summary.Unread++
		}
	}
	if n := len(marked); n > 0 {
		slices.Sort(points)
		summary.Marked, summary.Mean = n, rounded(summary.Mean/float64(n))
		summary.Median = rounded((points[(n-1)/2] + points[n/2]) / 2)
	}
	for i, column := range s.Columns {
		summary.Failures = append(summary.Failures, column.failures(i, marked)...)
		summary.Varied = summary.Varied || column.files[0].Variant != ""
	}
	slices.SortStableFunc(summary.Failures, func(a, b Failure) int { return b.Failed - a.Failed })
	summary.Twins = s.findTwins(marked)
	return summary
}

func (c *Column) failures(index int, rows []*Row) (failures []Failure) {
	for i, name := range c.challenge.Conditions {
		f := Failure{Challenge: c.Title, Condition: name}
		for _, row := range rows {
			if m := row.Marks[index]; m != nil && m.usual && i < len(m.Findings) {
				f.Tried++
				f.Failed += countIf(!m.Findings[i].Met)
			}
		}
		if f.Failed > 0 {
			failures = append(failures, f)
		}
	}
	return failures
}

// findTwins also remarks on each row whose answers are all the same as another's. It changes no mark.
func (s *Sheet) findTwins(rows []*Row) []Twins {
	twins := []Twins{}
	whole := map[*Row]string{}
	for i, column := range s.Columns {
		var order []string
		groups := map[string][]string{}
		for _, row := range rows {
			key := row.Marks[i].plainForm()
			if key == "" {
				continue
			}
			whole[row] += column.Name + key
			if groups[key] = append(groups[key], cmp.Or(row.Student, row.ID, row.File)); len(groups[key]) == 2 {
				order = append(order, key)
			}
		}
		for _, key := range order {
			twins = append(twins, Twins{Challenge: column.Title, Students: groups[key]})
		}
	}
	slices.SortStableFunc(twins, func(a, b Twins) int { return len(b.Students) - len(a.Students) })
	alike := map[string]int{}
	for _, key := range whole {
		alike[key]++
	}
	for row, key := range whole {
		if others := alike[key] - 1; others > 0 {
			row.remark(fmt.Sprintf("Other students with the same answers: %d.", others))
		}
	}
	return twins
}

// plainForm is a digest of an answer's commands without their layout. It is empty if nothing was checked.
func (m *Mark) plainForm() string {
	if m == nil || m.Findings == nil {
		return ""
	}
	var commands []string
	for _, script := range m.job.Scripts {
		for _, command := range engine.Split(script) {
			commands = append(commands,
				strings.TrimSuffix(strings.ToLower(strings.Join(strings.Fields(command), "")), ";"))
		}
	}
	if commands == nil {
		return ""
	}
	return digest(commands...)
}

package marking

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ReadSubmitter reads Gradescope's submission_metadata.json. A group counts as one person with all its members' ids.
func ReadSubmitter(file []byte) (*Person, error) {
	var metadata struct {
		Users []struct{ Name, Email, SID string }
	}
	if err := json.Unmarshal(file, &metadata); err != nil || len(metadata.Users) == 0 {
		return nil, errors.New("This is not Gradescope's submission_metadata.json, which has a list of users.")
	}
	p := &Person{Name: metadata.Users[0].Name}
	for _, user := range metadata.Users {
		p.IDs = append(p.IDs, user.SID, user.Email)
	}
	p.IDs = slices.DeleteFunc(p.IDs, func(id string) bool { return id == "" })
	return p, nil
}

// Gradescope writes results.json, with a test for each condition. It is about one student.
func (s *Sheet) Gradescope() ([]byte, error) {
	if s.Summary.Marked > 1 {
		return nil, fmt.Errorf("Gradescope's results are for one student, and these files are from %d.",
			s.Summary.Marked)
	}
	row := &Row{Marks: make([]*Mark, len(s.Columns))}
	var notes []string
	for _, other := range s.Rows {
		notes = append(notes, other.notes...)
		if other.Counted && other.Read {
			row = other
		}
	}
	if row.Read {
		notes = row.notes
	}
	var tests []map[string]any
	for i, column := range s.Columns {
		mark, problem := column.markOf(row.Marks[i])
		for j, f := range mark.Findings {
			test := map[string]any{
				"number": fmt.Sprintf("%d.%d", i+1, j+1), "name": column.Title + ": " + f.Name,
				"score": f.Earned, "max_score": f.Points, "status": "failed", "visibility": "visible",
				"output": strings.TrimSpace(problem + " " + reason(f)),
			}
			if f.Earned > 0 {
				test["status"] = "passed"
			}
			// A student may hand in many times, and must not learn a hidden condition by that.
			if f.Hidden {
				test["visibility"] = "after_published"
			}
			tests = append(tests, test)
		}
	}
	results, err := json.MarshalIndent(map[string]any{
		"score": row.Points, "output": strings.Join(notes, "\n"), "tests": tests,
		"output_format": "text", "test_output_format": "text", "test_name_format": "text",
	}, "", "  ")
	return append(results, '\n'), err
}

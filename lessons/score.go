package lessons

import "slices"

// maxPoints is the most that one condition can be worth.
const maxPoints = 100

// Worth is what a condition counts for.
type Worth struct {
	Points int `json:"points"`
	// Hidden is set on a condition that the author keeps from students.
	Hidden bool `json:"hidden,omitempty"`
}

// worth reads a field that any condition may have, and reports whether it was one.
func (p *parser) worth(w *Worth, line int, field, value string) bool {
	switch field {
	case "points":
		w.Points = p.number(line, field, value, maxPoints)
	case "hidden":
		if value != "yes" && value != "no" {
			p.problems.add(line, "hidden is yes or no")
		}
		w.Hidden = value == "yes"
	default:
		return false
	}
	return true
}

// score gives a verdict its points. A condition that holds before the student does anything, as every rule does, only
// protects the cluster. It earns its points once another condition is met.
func (t *Task) score(v *Verdict) {
	if t.untouched == nil {
		t.untouched = t.findings(nil).Findings
	}
	v.Passed = !slices.ContainsFunc(v.Findings, func(f Finding) bool { return !f.Met })
	progress := v.Passed
	for i, f := range v.Findings {
		progress = progress || f.Met && !t.untouched[i].Met
	}
	for i := range v.Findings {
		f, worth := &v.Findings[i], t.challenge.Worths[i]
		f.Points, f.Hidden = worth.Points, worth.Hidden
		if f.Met && progress {
			f.Earned = f.Points
		}
		v.Points += f.Points
		v.Earned += f.Earned
	}
}

package lessons

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// claim is one expectation: "name [of SUBJECT] [on NODE]: value".
type claim struct {
	line int
	// written is all that came before the colon.
	written      string
	name, of, on string
	value        string
	// otherwise is the author's own sentence for when it is false.
	otherwise string
}

// measure is something that a claim can name.
type measure struct {
	name  string
	of    func(*outcome, claim) string
	holds func(got, want string) bool
}

func (p *parser) claim(line int, written, value string) claim {
	c := claim{line: line, written: written, value: value}
	c.name, c.on, _ = strings.Cut(written, " on ")
	c.name, c.of, _ = strings.Cut(c.name, " of ")
	if c.measure() == nil {
		var names []string
		for _, m := range slices.Concat(resultMeasures, raceMeasures, stateMeasures) {
			names = append(names, m.name)
		}
		p.problems.add(line, "unknown expectation %q: choose from %s", c.name, strings.Join(names, ", "))
	}
	return c
}

func (c claim) measure() *measure {
	return findMeasure(slices.Concat(resultMeasures, raceMeasures, stateMeasures), c.name)
}

func findMeasure(measures []measure, name string) *measure {
	if i := slices.IndexFunc(measures, func(m measure) bool { return m.name == name }); i >= 0 {
		return &measures[i]
	}
	return nil
}

func (c claim) isAboutResult() bool { return findMeasure(stateMeasures, c.name) == nil }

func expectsError(claims []claim) bool {
	return slices.ContainsFunc(claims, func(c claim) bool { return c.name == "error" })
}

// test measures, and reports whether the claim holds.
func (c claim) test(o *outcome) (got string, holds bool) {
	m := c.measure()
	got = m.of(o, c)
	if want, negated := strings.CutPrefix(c.value, "not "); negated {
		return got, !m.holds(got, want)
	}
	return got, m.holds(got, c.value)
}

// equal also understands bounds on numbers, such as "<= 3".
func equal(got, want string) bool {
	bound := strings.TrimLeft(want, "<>=")
	x, gotErr := strconv.ParseFloat(got, 64)
	y, boundErr := strconv.ParseFloat(strings.TrimSpace(bound), 64)
	if bound == want || gotErr != nil || boundErr != nil {
		return got == want
	}
	return satisfies(cmp.Compare(x, y), strings.TrimSuffix(want, bound))
}

func satisfies(sign int, operator string) bool {
	return strings.Contains(operator, "<=>"[sign+1:sign+2])
}

// contains treats all runs of white space as equal, so that a claim need not copy a table's padding.
func contains(got, want string) bool {
	return strings.Contains(strings.Join(strings.Fields(got), " "), strings.Join(strings.Fields(want), " "))
}

func asJSON[T []*string | [][]*string](rows T) string {
	encoded, _ := json.Marshal(rows) // Strings cannot fail.
	return string(encoded)
}

// encodedRows splits a JSON array of rows, and writes each row in a standard form so that rows can be compared.
func encodedRows(text string) (encoded []string, ok bool) {
	var rows [][]*string
	if err := json.Unmarshal([]byte(text), &rows); err != nil || rows == nil {
		return nil, false
	}
	for _, row := range rows {
		encoded = append(encoded, asJSON(row))
	}
	return encoded, true
}

func sameRows(sorted bool) func(got, want string) bool {
	return func(got, want string) bool {
		a, gotOK := encodedRows(got)
		b, wantOK := encodedRows(want)
		if sorted {
			slices.Sort(a)
			slices.Sort(b)
		}
		return gotOK && wantOK && slices.Equal(a, b)
	}
}

// sameFailure matches "Class: part of the message".
func sameFailure(got, want string) bool {
	class, fragment, _ := strings.Cut(want, ":")
	return strings.HasPrefix(got, class+":") && contains(got, fragment)
}

package lessons

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ringside/engine"
)

// filter compares a column with a marker or, if it has none, a constant.
type filter struct {
	column                     int
	operator, marker, constant string
}

type ordering struct {
	column     int
	descending bool
}

// sample is one set of values for a query, with the right answer. The answer is computed from the plain list of rows,
// so it does not depend on any table design.
type sample struct {
	values   engine.Named
	literals map[string]string
	// matches are the rows that pass the filters, in order and before any limit.
	matches []record
	// want is the right answer. Rows of one rank tie in the order, and any of them will do.
	want  [][]*string
	ranks []int
	limit int
}

// sample draws values for the query's markers from the data.
func (q *Query) sample(d *dataset, records []record, random *dice) sample {
	s := sample{values: engine.Named{}, literals: map[string]string{}, matches: q.current(d, records)}
	// Equalities are applied first, so that the ends of a range are taken from rows that can still match.
	filters := slices.Clone(q.filters)
	slices.SortStableFunc(filters, func(a, b filter) int { return a.stage() - b.stage() })
	for _, f := range filters {
		c, against := &d.columns[f.column], &f.constant
		s.matches = slices.DeleteFunc(s.matches, func(r record) bool { return r[f.column].printed == nil })
		if f.marker != "" {
			from := s.matches
			if len(from) == 0 {
				from = records
			}
			v := from[random.below(len(from))][f.column]
			s.values[f.marker], s.literals[f.marker], against = v.text, c.literal(v), v.printed
		}
		s.matches = slices.DeleteFunc(s.matches, func(r record) bool {
			return !satisfies(c.compare(r[f.column].printed, against), f.operator)
		})
	}
	q.answer(d, &s)
	return s
}

func (f filter) stage() int {
	switch {
	case f.marker == "":
		return 0
	case f.operator == "=":
		return 1
	}
	return 2
}

// current leaves out the rows that a later one replaces.
func (q *Query) current(d *dataset, records []record) []record {
	if q.onePer == nil {
		return slices.Clone(records)
	}
	var kept []record
	seen := map[string]bool{}
	for _, r := range slices.Backward(records) {
		if key := asJSON(project(d, q.onePer, r)); !seen[key] {
			seen[key], kept = true, append(kept, r)
		}
	}
	slices.Reverse(kept)
	return kept
}

func (q *Query) answer(d *dataset, s *sample) {
	compare := func(a, b record) int {
		for _, o := range q.order {
			sign := d.columns[o.column].compare(a[o.column].printed, b[o.column].printed)
			if sign != 0 && o.descending {
				return -sign
			} else if sign != 0 {
				return sign
			}
		}
		return 0
	}
	slices.SortStableFunc(s.matches, compare)
	if slices.ContainsFunc(q.returns, func(item string) bool { return strings.Contains(item, "(") }) {
		totals := make([]*string, len(q.returns))
		for i, item := range q.returns {
			totals[i] = total(d, item, s.matches)
		}
		s.want, s.ranks, s.limit = [][]*string{totals}, []int{0}, 1
		return
	}
	rank := 0
	for i, r := range s.matches {
		if i > 0 && compare(s.matches[i-1], r) != 0 {
			rank++
		}
		s.want = append(s.want, project(d, q.returns, r))
		s.ranks = append(s.ranks, rank)
	}
	s.limit = len(s.want)
	if q.limit > 0 {
		s.limit = min(s.limit, q.limit)
	}
}

func project(d *dataset, names []string, r record) []*string {
	row := make([]*string, len(names))
	for i, name := range names {
		row[i] = r[d.find(name)].printed
	}
	return row
}

func total(d *dataset, item string, records []record) *string {
	function, name := splitCall(item)
	if function == "count" {
		return new(strconv.Itoa(len(records)))
	}
	var best *string
	i, sum := d.find(name), 0
	for _, r := range records {
		if v := r[i].printed; v != nil {
			n, _ := strconv.Atoi(*v)
			sum += n
			sign := d.columns[i].compare(v, best)
			if best == nil || function == "min" && sign < 0 || function == "max" && sign > 0 {
				best = v
			}
		}
	}
	if function == "sum" {
		return new(strconv.Itoa(sum))
	}
	return best
}

// mistake says how a SELECT's rows differ from the right answer, and is empty if they do not.
// columns, unless it is nil, says where the wanted values are in each row.
func (s *sample) mistake(q *Query, rows [][]*string, columns []int) string {
	if columns == nil && len(rows) > 0 && len(rows[0]) != len(q.returns) {
		return fmt.Sprintf("Your SELECT returns %s. Select exactly these, in this order: %s.",
			count(len(rows[0]), "column"), strings.Join(q.returns, ", "))
	}
	if len(rows) != s.limit {
		text := fmt.Sprintf("%s, your SELECT returned %s, but it should return %s.",
			s.describe(q), count(len(rows), "row"), count(s.limit, "row"))
		if len(rows) > 0 && len(rows) < s.limit {
			text += " Check the SELECT, and whether two rows got the same primary key."
		}
		return text
	}
	if absent := slices.Index(columns, -1); absent >= 0 && len(rows) > 0 {
		return fmt.Sprintf("%s, no column of your SELECT had the right values of %s.", s.describe(q), q.returns[absent])
	}
	rows = pickColumns(rows, columns)
	unused := map[string][]int{}
	for i, row := range s.want {
		key := asJSON(row)
		unused[key] = append(unused[key], s.ranks[i])
	}
	for i, row := range rows {
		key := asJSON(row)
		at := slices.Index(unused[key], s.ranks[i])
		if at >= 0 {
			unused[key] = slices.Delete(unused[key], at, at+1)
			continue
		}
		text := fmt.Sprintf("%s, row %d of your SELECT was %s, but it should be %s.",
			s.describe(q), i+1, showRow(row), showRow(s.want[i]))
		rightRow := func(other []*string) bool { return asJSON(other) == asJSON(s.want[i]) }
		if slices.ContainsFunc(rows[i:], rightRow) && len(unused[key]) > 0 {
			text += " Check the order of the rows."
		} else if len(unused[key]) > 0 {
			text += " Check the order of the rows. If it is right, check whether two rows got the same primary key."
		}
		return text
	}
	return ""
}

// among counts the rows that belong to the right answer, before any limit.
func (s *sample) among(rows [][]*string) (found int) {
	unused := map[string]int{}
	for _, row := range s.want {
		unused[asJSON(row)]++
	}
	for _, row := range rows {
		if key := asJSON(row); unused[key] > 0 {
			unused[key]--
			found++
		}
	}
	return found
}

func (s *sample) describe(q *Query) string {
	if len(q.Given) == 0 {
		return "On the checker's data"
	}
	parts := make([]string, len(q.Given))
	for i, name := range q.Given {
		parts[i] = ":" + name + " = " + s.literals[name]
	}
	return "With " + strings.Join(parts, " and ")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

package simulation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// rowSet is a restriction on the clustering columns.
type rowSet struct {
	text  string
	holds func(c1, c2 int) bool
}

var everyRow = rowSet{holds: func(int, int) bool { return true }}

var operators = map[string][]int{"<": {-1}, "<=": {-1, 0}, "=": {0}, ">=": {0, 1}, ">": {1}}

func satisfies(order int, operator string) bool { return slices.Contains(operators[operator], order) }

// bounds restricts a column or a tuple from below, from above or both.
func bounds(d dice, name string, bound func() (text string, compare func(c1, c2 int) int)) rowSet {
	set := everyRow
	low, high := pick(d, ">", ">="), pick(d, "<", "<=")
	for _, operator := range pick(d, []string{low}, []string{high}, []string{low, high}) {
		text, compare := bound()
		set = set.and(rowSet{
			text:  fmt.Sprintf(" AND %s %s %s", name, operator, text),
			holds: func(c1, c2 int) bool { return satisfies(compare(c1, c2), operator) },
		})
	}
	return set
}

func (s rowSet) and(other rowSet) rowSet {
	return rowSet{
		text: s.text + other.text, holds: func(c1, c2 int) bool { return s.holds(c1, c2) && other.holds(c1, c2) },
	}
}

// among restricts c1 or c2 to one or two values.
func among(d dice, column, values int) rowSet {
	chosen := d.Perm(values)[:pick(d, 1, 1, 2)]
	text := fmt.Sprintf(" AND c%d IN (%s)", column, list(chosen))
	if len(chosen) == 1 {
		text = fmt.Sprintf(" AND c%d = %d", column, chosen[0])
	}
	return rowSet{text: text, holds: func(c1, c2 int) bool { return slices.Contains(chosen, []int{c1, c2}[column-1]) }}
}

// someRows is any restriction that both SELECT and DELETE accept.
func (r *run) someRows(d dice) rowSet {
	switch d.IntN(7) {
	case 0:
		return among(d, 1, r.groups)
	case 1:
		return bounds(d, "c1", func() (string, func(int, int) int) {
			x := d.IntN(r.groups)
			return fmt.Sprint(x), func(c1, _ int) int { return cmp.Compare(c1, x) }
		})
	case 2:
		return among(d, 1, r.groups).and(bounds(d, "c2", func() (string, func(int, int) int) {
			y := d.IntN(r.groupRows)
			return fmt.Sprint(y), func(_, c2 int) int { return cmp.Compare(c2, y) }
		}))
	case 3:
		return bounds(d, "(c1, c2)", func() (string, func(int, int) int) {
			x, y := d.IntN(r.groups), d.IntN(r.groupRows)
			return fmt.Sprintf("(%d, %d)", x, y), func(c1, c2 int) int {
				return cmp.Or(cmp.Compare(c1, x), cmp.Compare(c2, y))
			}
		})
	default:
		return among(d, 1, r.groups).and(among(d, 2, r.groupRows))
	}
}

// filter is a condition on one cell, which a null never passes.
type filter struct {
	column string
	passes func(value int) bool
}

// query is a SELECT and its meaning.
type query struct {
	// partitions are in the order of the result.
	partitions          []int
	rows                rowSet
	filters             []filter
	selected            []string
	reversed, distinct  bool
	limit, perPartition int
	where, tail         string
}

var selectors = map[string]string{
	"s": "s, writetime(s), ttl(s)", "a": "a, writetime(a), ttl(a)", "b": "b, writetime(b), ttl(b)", "m": "m",
}

func (q *query) String() string {
	text := "SELECT p, c1, c2"
	if q.distinct {
		text = "SELECT DISTINCT p"
	}
	for _, column := range q.selected {
		text += ", " + selectors[column]
	}
	return text + " FROM t" + strings.Replace(q.where, " AND", " WHERE", 1) + q.tail + ";"
}

func (r *run) somePartitions(d dice, q *query) {
	switch d.IntN(8) {
	case 0, 1:
		q.partitions = r.ringOrder
	case 2:
		i := d.IntN(r.partitions)
		j := i + d.IntN(r.partitions-i)
		q.partitions = r.ringOrder[i+1 : j+1]
		q.where = fmt.Sprintf(" AND token(p) > token(%d) AND token(p) <= token(%d)", r.ringOrder[i], r.ringOrder[j])
	case 3:
		keys := d.Perm(r.partitions)[:1+d.IntN(r.partitions)]
		q.partitions, q.where = slices.Sorted(slices.Values(keys)), fmt.Sprintf(" AND p IN (%s)", list(keys))
	default:
		q.partitions = []int{d.IntN(r.partitions)}
		q.where = fmt.Sprint(" AND p = ", q.partitions[0])
	}
}

func (r *run) someFilters(d dice, q *query) {
	for _, column := range pick(d, []string{"a"}, []string{"s"}, []string{"s"}, []string{"m"},
		[]string{"a", "m"}, []string{"a", "s"}) {
		value, operator := number(smallInt(d).text), pick(d, "=", "=", "<", ">=")
		f := filter{column: column, passes: func(v int) bool { return satisfies(cmp.Compare(v, value), operator) }}
		switch key := d.IntN(mapKeys); {
		case column != "m":
			q.where += fmt.Sprintf(" AND %s %s %d", column, operator, value)
		case !r.hasMap:
			continue
		case operator == "=":
			f.column, q.where = element(key), q.where+fmt.Sprintf(" AND m[%d] = %d", key, value)
		default:
			f, q.where = filter{
				column: element(key), passes: func(int) bool { return true },
			}, q.where+fmt.Sprint(" AND m CONTAINS KEY ", key)
		}
		q.filters = append(q.filters, f)
		if !slices.Contains(q.selected, column) {
			q.selected = append(q.selected, column)
		}
	}
}

func (r *run) someQuery(d dice) *query {
	q := &query{rows: everyRow, selected: r.someColumns(d), distinct: d.oneIn(20)}
	r.somePartitions(d, q)
	onePartition, filtering := strings.Contains(q.where, "p = "), false
	// Cassandra refuses IN on the partition key of an indexed query.
	mayFilter := !q.distinct && !(r.indexed && strings.Contains(q.where, "p IN"))
	switch kind := d.IntN(10); {
	case q.distinct:
		q.selected = pick(d, nil, []string{"s"})
	case kind < 4:
		q.rows, filtering = r.someRows(d), !onePartition
		if r.indexed && strings.Contains(q.rows.text, "(c1, c2)") {
			q.rows = everyRow // Cassandra can refuse a range of tuples on a table with indexes.
		}
	case kind < 5 && mayFilter:
		q.rows, filtering = among(d, 2, r.groupRows), true
	}
	q.where += q.rows.text
	if mayFilter && d.oneIn(3) {
		r.someFilters(d, q)
		filtering = true
	}
	q.reversed = onePartition && !filtering && !q.distinct && d.oneIn(2)
	if q.reversed {
		q.tail = fmt.Sprintf(" ORDER BY c1 %s, c2 %s", direction(!r.descending[0]), direction(!r.descending[1]))
	}
	if !q.distinct && d.oneIn(4) {
		q.perPartition = 1 + d.IntN(3)
		q.tail += fmt.Sprint(" PER PARTITION LIMIT ", q.perPartition)
	}
	if d.oneIn(2) {
		q.limit = pick(d, 1, 1, 2, 3, 7)
		q.tail += fmt.Sprint(" LIMIT ", q.limit)
	}
	if filtering {
		q.tail += " ALLOW FILTERING"
	}
	return q
}

func (r *run) read(d dice) {
	terms := r.connect(d)
	j := judge{run: r, query: r.someQuery(d), reach: terms.reach, second: r.timestamp() / second}
	if result := r.send(terms, j.query.String()); result.OK {
		j.check(result.Rows)
	}
}

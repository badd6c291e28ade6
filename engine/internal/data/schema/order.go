package schema

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// DescribeOrder is the order of Cassandra's DESCRIBE. Multi-cell columns come last of their kind, and a name that
// starts with a character outside ASCII comes first.
func (t *Table) DescribeOrder() []*Column {
	rank := func(c *Column) int {
		rank := 4 * int(c.Kind)
		if c.Type.MultiCell() {
			rank += 2
		}
		if c.IsKey() || !c.StartsOutsideASCII() {
			rank++
		}
		return rank
	}
	columns := slices.Clone(t.Columns)
	slices.SortStableFunc(columns, func(a, b *Column) int { return rank(a) - rank(b) })
	return columns
}

// SelectOrder is the order of SELECT *. Cassandra merges the multi-cell columns into the others, and compares the
// bytes of their names as signed numbers. For names in ASCII, that gives the order of Columns.
func (t *Table) SelectOrder() []*Column {
	if !slices.ContainsFunc(t.Columns, func(c *Column) bool { return strings.ContainsFunc(c.Name, isOutsideASCII) }) {
		return t.Columns
	}
	var merged, multiCell, others []*Column
	for _, column := range t.DescribeOrder() {
		if column.Type.MultiCell() {
			multiCell = append(multiCell, column)
		} else {
			others = append(others, column)
		}
	}
	for _, column := range others {
		for len(multiCell) > 0 && compareSigned(multiCell[0], column) < 0 {
			merged, multiCell = append(merged, multiCell[0]), multiCell[1:]
		}
		merged = append(merged, column)
	}
	return append(merged, multiCell...)
}

func isOutsideASCII(r rune) bool { return r >= utf8.RuneSelf }

// StartsOutsideASCII reports whether Cassandra sorts the column before all others of its kind.
func (c *Column) StartsOutsideASCII() bool { return strings.IndexFunc(c.Name, isOutsideASCII) == 0 }

func compareSigned(a, b *Column) int {
	signed := func(x, y byte) int { return cmp.Compare(int8(x), int8(y)) }
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), slices.CompareFunc([]byte(a.Name), []byte(b.Name), signed))
}

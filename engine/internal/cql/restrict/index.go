package restrict

import (
	"cmp"
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/storage/read"
)

// target is the part of a column that an index must cover to answer the restriction.
func (r *restriction) target() schema.IndexTarget {
	switch {
	case r.isEntry():
		return schema.Entries
	case r.op == syntax.Contains:
		return schema.Values
	case r.op == syntax.ContainsKey:
		return schema.Keys
	default:
		return schema.Whole
	}
}

// saiRanges reports whether SAI keeps a type's values in order. For other types it can answer only =.
func saiRanges(t *types.Type) bool {
	return t.IsScalar() && !t.IsText() && t != types.Boolean && t != types.UUID
}

// answers reports whether an index can find the rows that pass a restriction on one of its columns.
func answers(index *schema.Index, r *restriction, column *schema.Column) bool {
	switch {
	case index.Column != column.ID || index.Target != r.target() || r.op == syntax.In:
		return false
	case r.op.IsRange():
		// Cassandra does not recognise a uuid that is sorted with DESC.
		return index.SAI && (saiRanges(column.Type) || column.Type == types.UUID && column.Descending)
	default:
		return true
	}
}

// indexFor finds an index of either kind that answers a restriction on one of its columns.
func (w *Where) indexFor(r *restriction, column *schema.Column, sai bool) *schema.Index {
	for _, index := range w.table.Indexes {
		if index.SAI == sai && w.Purpose == Select && answers(index, r, column) {
			return index
		}
	}
	return nil
}

func (w *Where) isIndexed(r restriction) bool {
	for _, column := range r.columns {
		if w.indexFor(&r, column, true) != nil || w.indexFor(&r, column, false) != nil {
			return true
		}
	}
	return false
}

func (w *Where) anyIndex(column *schema.Column) *schema.Index {
	for _, index := range w.table.Indexes {
		if index.Column == column.ID {
			return index
		}
	}
	return nil
}

// VectorIndex is the index on the Ranked column, or nil.
func (w *Where) VectorIndex() *schema.Index {
	for _, index := range w.table.Indexes {
		if index.SAI && index.Column == w.Ranked.ID {
			return index
		}
	}
	return nil
}

// indexesAnswer reports whether indexes alone can answer all the filters. SAI indexes work
// together; a legacy index works by itself, on one value.
func (w *Where) indexesAnswer(filters []restriction) bool {
	only := &filters[0]
	if len(filters) == 1 && len(only.columns) == 1 && w.Ranked == nil && w.indexFor(only, only.column(), false) != nil {
		return true
	}
	for i := range filters {
		for _, column := range filters[i].columns {
			// Of several tests of one collection, Cassandra needs an index for only one.
			if !slices.ContainsFunc(filters, func(r restriction) bool {
				return r.place == filters[i].place && w.indexFor(&r, column, true) != nil
			}) {
				return false
			}
		}
	}
	return true
}

// Filter lists the tests that the rows of the chosen partitions and slices must still pass. A test that an index
// answers names that index.
func (w *Where) Filter(env *expr.Env) ([]read.Condition, error) {
	if tests := w.tests(); len(tests) > 0 || w.Ranked != nil {
		return w.filterOf(env, tests)
	}
	return nil, nil
}

// tests lists the restrictions that neither the keys nor the slices of a read ensure.
func (w *Where) tests() (tests []restriction) {
	if w.scans || w.Purpose == View {
		tests = append(tests, w.partition...)
	}
	if w.filtersClustering {
		// Cassandra also tests an indexed column of the slice, and then all that follow it.
		slice := w.clustering[:w.sliceLength()]
		if i := slices.IndexFunc(slice, w.isIndexed); i >= 0 {
			slice = slice[:i]
		}
		tests = append(tests, w.clustering[len(slice):]...)
	}
	return append(tests, w.others...)
}

func (w *Where) filterOf(env *expr.Env, tests []restriction) ([]read.Condition, error) {
	slices.SortStableFunc(tests, inOrderOfTesting)
	var filter []read.Condition
	var legacy []*schema.Index
	for i := range tests {
		r := &tests[i]
		if err := checkFilterForm(r); err != nil {
			return nil, err.At(r.relation.Offset())
		}
		key, values := env.Value(r.key), r.values.Append(nil, env)
		if err := checkFilter(r, key, values); err != nil {
			return nil, err.At(r.relation.Offset())
		}
		for j, column := range r.columns {
			filter = append(filter, w.condition(r, j, key, values))
			legacy = append(legacy, w.indexFor(r, column, false))
		}
	}
	if w.Ranked != nil {
		return append(filter, read.Condition{Column: w.Ranked, Operator: read.NotNull, Index: w.VectorIndex()}), nil
	}
	first := slices.IndexFunc(legacy, func(index *schema.Index) bool { return index != nil })
	attached := first < 0 && slices.ContainsFunc(filter, func(c read.Condition) bool { return c.Index != nil })
	for i := range filter {
		if filter[i].Attached = attached; !attached {
			filter[i].Index = nil
		}
	}
	if first >= 0 { // Cassandra prefers a legacy index to all storage-attached ones.
		filter[first].Index, filter[first].MetOtherForm = legacy[first], new(bool)
		if choiceMatters(filter, legacy) {
			env.Differs = difference.IndexChoice
		}
		if isTooLong(filter[first].Value) {
			return nil, fault.Invalid.Errorf("Index expression values may not be larger than 64K").Unlike(env.Differs).
				Hintf("A legacy index cannot hold so long a value. Index a hash of it.").At(w.Offset)
		}
	}
	return filter, nil
}

// choiceMatters reports whether several legacy indexes could answer, and one of them in another way than a filter does.
func choiceMatters(filter []read.Condition, legacy []*schema.Index) bool {
	candidates, isUnusual := 0, false
	for i, index := range legacy {
		if index != nil {
			candidates++
			isUnusual = isUnusual || isTooLong(filter[i].Value) || filter[i].Column.Type.HasEqualForms()
		}
	}
	return candidates > 1 && isUnusual
}

// inOrderOfTesting is Cassandra's order: the key's columns, and then the others by name, static or not. On one column,
// a lower bound comes before an upper bound, and a value before a key or an entry.
func inOrderOfTesting(a, b restriction) int {
	rank := func(r *restriction) int {
		switch {
		case r.isEntry():
			return 2
		case r.op == syntax.ContainsKey || r.op.IsRange() && !isLower(r.op):
			return 1
		}
		return 0
	}
	byColumn := a.place - b.place
	if !a.column().IsKey() && !b.column().IsKey() {
		byColumn = strings.Compare(a.column().Name, b.column().Name)
	}
	return cmp.Or(byColumn, rank(&a)-rank(&b))
}

var operators = [...]read.Operator{
	syntax.Eq: read.Equal, syntax.Lt: read.Less, syntax.Le: read.LessOrEqual,
	syntax.Gt: read.Greater, syntax.Ge: read.GreaterOrEqual,
	syntax.In: read.In, syntax.Contains: read.Contains, syntax.ContainsKey: read.ContainsKey,
}

// condition is the test of a restriction's column at index i.
func (w *Where) condition(r *restriction, i int, key []byte, values [][]byte) read.Condition {
	c := read.Condition{
		Column: r.columns[i], Operator: operators[r.op], Key: key, Index: w.indexFor(r, r.columns[i], true),
	}
	if r.isEntry() {
		c.Operator = read.Entry
	}
	if r.op == syntax.In {
		// Cassandra looks at no choice after a null.
		if end := slices.IndexFunc(values, func(value []byte) bool { return value == nil }); end >= 0 {
			values = values[:end]
		}
		for i, value := range values {
			if expr.IsUnset(value) { // It takes an unset choice as an empty value.
				values[i] = []byte{}
			}
		}
		c.Values = r.sorted(values)
	} else {
		c.Value = values[i]
	}
	return c
}

func checkFilterForm(r *restriction) *fault.Error {
	const separately = "Start the tuple at the first clustering column that has no =, " +
		"or restrict each column by itself."
	switch {
	case r.relation.Subject == syntax.OnTuple && r.op.IsRange():
		return fault.Invalid.Errorf("Multi-column slice restrictions cannot be used for filtering.").Hintf(separately)
	case len(r.columns) > 1 && r.op == syntax.In:
		return fault.Invalid.Errorf("Multicolumn IN filters are not supported").Hintf(separately)
	}
	return nil
}

func checkFilter(r *restriction, key []byte, values [][]byte) *fault.Error {
	name, noun := r.column().Name, "value"
	switch {
	case r.op == syntax.In:
		return nil
	case r.isEntry() && expr.IsAbsent(key):
		return fault.Invalid.Errorf("Unsupported %s map key for column %s", expr.Absence(key), name).
			Hintf("A map's keys are never null.")
	case r.isEntry():
		noun = "map value"
	}
	if i := slices.IndexFunc(values, expr.IsAbsent); i >= 0 {
		return fault.Invalid.Errorf("Unsupported %s %s for column %s",
			expr.Absence(values[i]), noun, r.columns[i].Name).
			Hintf("A missing value is not stored, so there is nothing to look for. " +
				"To find such rows, store a value that stands for \"none\".")
	}
	return nil
}

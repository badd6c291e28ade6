package restrict

import (
	"math"
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

// MaxCombinations bounds the keys that a statement's IN lists may multiply out to.
const MaxCombinations = 65536

// CheckKeyValue refuses a null or unset value for a primary key column.
func CheckKeyValue(column *schema.Column, value []byte) *fault.Error {
	const hint = "%s is part of the primary key, which says where a row is stored, so it always needs a value."
	switch {
	case value == nil:
		return fault.Invalid.Errorf("Invalid null value in condition for column %s", column.Name).
			Hintf(hint, column.Name)
	case expr.IsUnset(value):
		return fault.Invalid.Errorf("Invalid unset value for column %s", column.Name).Hintf(hint, column.Name)
	default:
		return nil
	}
}

// CheckKeySize refuses the values of a partition key or clustering key that cannot be stored.
func CheckKeySize(columns []*schema.Column, values [][]byte) *fault.Error {
	isPartition, size := columns[0].Kind == schema.PartitionKey, 0
	for _, value := range values {
		size += len(value)
	}
	if isPartition && len(values) > 1 && size <= math.MaxUint16 {
		size += 3 * len(values)
	}
	switch {
	case size == 0 && isPartition:
		return fault.Invalid.Errorf("Key may not be empty").
			Hintf("%s is the whole partition key, so it needs at least one byte to hash.", columns[0].Name)
	case size > math.MaxUint16:
		return fault.Invalid.Errorf("Key length of %d is longer than maximum of %d", size, math.MaxUint16).
			Hintf("Keep the long value in a regular column, and put a hash of it or an id in %s.", Group(columns))
	default:
		return nil
	}
}

func isTooLong(value []byte) bool { return len(value) > math.MaxUint16 }

// appendKeyValues adds a restriction's values, and refuses those that a key cannot have.
func (w *Where) appendKeyValues(to [][]byte, env *expr.Env, r *restriction) ([][]byte, error) {
	start := len(to)
	to = r.values.Append(to, env)
	hasNull := slices.ContainsFunc(to[start:], func(value []byte) bool { return value == nil })
	for i, value := range to[start:] {
		if value == nil || !hasNull && expr.IsUnset(value) {
			return nil, w.refuseAbsent(r, r.columns[i%len(r.columns)], value)
		}
	}
	if r.op == syntax.In {
		to = append(to[:start], r.sorted(to[start:])...)
	}
	return to, nil
}

// refuseAbsent is the error for a part of a key that is null or unset.
func (w *Where) refuseAbsent(r *restriction, column *schema.Column, value []byte) error {
	refusal := CheckKeyValue(column, value)
	if value == nil && r.relation.Subject == syntax.OnTuple &&
		(r.relation.Op == syntax.Eq || len(r.relation.Values) == 1) {
		refusal.Message = "Invalid null value for column " + column.Name
	} else if value == nil && r.relation.Subject == syntax.OnTuple && r.op == syntax.In {
		refusal.Message = "Invalid null value in condition for columns: [" + Joined(r.columns) + "]"
	}
	return w.Mark(refusal, expr.Absence(value), column).At(r.relation.Offset())
}

// hasEmptyChoice reports an empty value in an IN of several tuples. Cassandra takes it as unset, and blames the next
// column that has a relation of its own.
func (r *restriction) hasEmptyChoice(values [][]byte) bool {
	return r.relation.Subject == syntax.OnTuple && r.relation.Op == syntax.In && len(r.relation.Values) != 1 &&
		slices.ContainsFunc(values, func(value []byte) bool { return len(value) == 0 })
}

func (r *restriction) refuseAfter(emptyChoice *restriction) *fault.Error {
	return fault.Invalid.Errorf("Invalid unset value for column %s", r.column().Name).
		Hintf("The cause is an empty value among the tuples after IN. Put %s into those tuples too.", r.column().Name).
		At(emptyChoice.relation.Offset())
}

// combinations multiplies out restrictions that name values, in ascending order and without repeats. The result
// holds one value for each column of each of count combinations, and may lie in env.Scratch.
func (w *Where) combinations(env *expr.Env, list []restriction) (values [][]byte, count int, err error) {
	choices := make([][][]byte, 0, 8)
	values, count = env.Scratch(), 1
	var emptyChoice *restriction
	for i := range list {
		start := len(values)
		values, err = w.appendKeyValues(values, env, &list[i])
		if err != nil {
			return nil, 0, err
		}
		if emptyChoice != nil && list[i].relation.Subject != syntax.OnTuple {
			return nil, 0, list[i].refuseAfter(emptyChoice)
		}
		if emptyChoice == nil && list[i].hasEmptyChoice(values[start:]) {
			emptyChoice = &list[i]
		}
		choices = append(choices, values[start:])
		count *= len(choices[i]) / len(list[i].columns)
		if count > MaxCombinations {
			return nil, 0, w.TooManyKeys()
		}
		if count == 0 {
			return nil, 0, nil
		}
	}
	if count == 1 || len(list) == 1 {
		return values, count, nil
	}
	if err := env.Budget.Hold(productBytes(list, choices, count)); err != nil {
		return nil, 0, err
	}
	return product(list, choices, count), count, nil
}

// product lists the count ways to take one choice of each restriction, one after another.
func product(list []restriction, choices [][][]byte, count int) [][]byte {
	values := make([][]byte, 0, len(list)*count)
	for n := range count {
		period := count
		for i := range list {
			width := len(list[i].columns)
			options := len(choices[i]) / width
			period /= options
			values = append(values, choices[i][n/period%options*width:][:width]...)
		}
	}
	return values
}

// productBytes is the memory of count combinations, each of which is packed into a key and copied as it is routed.
func productBytes(list []restriction, choices [][][]byte, count int) (bytes int) {
	const copies, headerBytes = 3, 24
	for i := range list {
		for _, value := range choices[i] {
			repeats := count * len(list[i].columns) / len(choices[i])
			bytes += repeats * (headerBytes + copies*len(value))
		}
	}
	return bytes
}

// TooManyKeys is the refusal of more than MaxCombinations.
func (w *Where) TooManyKeys() error {
	return fault.Limit.Errorf("The IN lists multiply out to more than %d keys", MaxCombinations).
		Hintf("The coordinator handles every combination by itself. Split the statement into smaller ones.").
		At(w.Offset)
}

// Keys fills an empty list with the partitions that the clause names, in order of their values. The clause must not
// be one that Scans.
func (w *Where) Keys(env *expr.Env, keys []row.Key) ([]row.Key, error) {
	values, count, err := w.combinations(env, w.partition)
	if err != nil {
		return nil, err
	}
	columns := w.table.PartitionKey
	for i := range count {
		key := values[i*len(columns):][:len(columns)]
		if len(w.tokens) > 0 && !w.tokensAllow(env, env.Cluster.Key(w.table, key)) {
			continue
		}
		if err := CheckKeySize(columns, key); err != nil {
			return nil, w.refuseKey(env, key, values, err)
		}
		keys = append(keys, env.Cluster.Key(w.table, key))
	}
	return keys, nil
}

// refuseKey chooses the error for a key of a wrong size, among the values of all keys. It may give none.
func (w *Where) refuseKey(env *expr.Env, key, values [][]byte, refusal *fault.Error) error {
	columns := w.table.PartitionKey
	if long := slices.IndexFunc(values, isTooLong); long >= 0 && len(columns) == 1 { // That is checked first.
		return CheckKeySize(columns, values[long:long+1]).At(w.partition[0].relation.Offset())
	}
	// A read checks that its key is not empty only if it has rows to look for.
	if w.Purpose == Select && len(key) == 1 && len(key[0]) == 0 {
		if selected, other := w.Slices(env, nil); other != nil || len(selected) == 0 && w.DropsEmptyRead() {
			return other
		}
	}
	return refusal.At(w.partition[0].relation.Offset())
}

// DropsEmptyRead reports whether Cassandra makes no read if there are no Slices. A query that names its rows still
// reads the static columns that it uses, or all of them if it uses only the key. A scan reads those that it selects.
func (w *Where) DropsEmptyRead() bool {
	if !w.NamesClustering() {
		return !w.Scans() || !slices.ContainsFunc(w.Selected, (*schema.Column).IsStatic)
	}
	cells := slices.DeleteFunc(append(columnsOf(w.others), w.Selected...), (*schema.Column).IsKey)
	return len(w.table.Static) == 0 || len(cells) > 0 && !slices.ContainsFunc(cells, (*schema.Column).IsStatic)
}

// Slices fills an empty list with the runs of rows that the clause selects in each partition, in stored order. Do
// not change the result.
func (w *Where) Slices(env *expr.Env, selected []row.Slice) ([]row.Slice, error) {
	if list := w.clustering[:w.sliceLength()]; len(list) > 0 {
		return w.slicesOf(env, list, selected)
	}
	return row.Everything.Slices, nil
}

func (w *Where) slicesOf(env *expr.Env, list []restriction, selected []row.Slice) ([]row.Slice, error) {
	named := slices.IndexFunc(list, isRange)
	if named < 0 {
		named = len(list)
	}
	values, count, err := w.combinations(env, list[:named])
	if count == 0 {
		return nil, err
	}
	var bounds []bound
	hasTuple := slices.ContainsFunc(list[named:], isOnTuple)
	for _, r := range startFirst(env, list[named:]) {
		if w.Purpose == Select && !hasTuple && env.Value(r.values[0].ref) == nil {
			// Null is before every row, whichever way the column is sorted.
			switch start := row.AllRows.Start; {
			case isLower(r.op) != r.column().Descending:
				continue
			case len(list) == named+1: // Cassandra still makes the read.
				return []row.Slice{{Start: start, End: start}}, nil
			}
			return nil, nil
		}
		edge, err := w.appendKeyValues(nil, env, r)
		if err != nil && !isOnTuple(*r) && (env.Value(r.values[0].ref) == nil) != hasTuple {
			return nil, fault.From(err).Unlike(difference.UncheckedValue)
		}
		if err != nil {
			return nil, err
		}
		bounds = append(bounds, bound{r, edge})
	}
	selected = slices.Grow(selected, count)
	for i := range count {
		width := len(values) / count
		prefix := values[i*width : (i+1)*width : (i+1)*width]
		selected = w.appendWithin(selected, prefix, bounds)
	}
	if len(selected) < 2 {
		return selected, nil
	}
	slices.SortFunc(selected, func(a, b row.Slice) int { return row.ComparePositions(w.table, a.Start, b.Start) })
	return w.joinTouching(selected), nil
}

// startFirst puts the ends of a range in the order in which Cassandra checks them. It works out both tuples first.
func startFirst(env *expr.Env, ends []restriction) (ordered []*restriction) {
	for i := range ends {
		r := &ends[i]
		if ordered = append(ordered, r); isLower(r.op) != (r.column().Descending && !isOnTuple(*r)) {
			slices.Reverse(ordered)
		}
	}
	for _, r := range ordered {
		if isOnTuple(*r) {
			r.values.Append(nil, env)
		}
	}
	return ordered
}

// bound is one end of a range, with the value of each of its columns in one run.
type bound struct {
	*restriction
	edge [][]byte
}

// appendWithin adds the rows that start with prefix and lie inside all the bounds.
func (w *Where) appendWithin(to []row.Slice, prefix [][]byte, bounds []bound) []row.Slice {
	start := len(to)
	to = append(to, row.PrefixSlice(row.PackClustering(prefix)))
	for _, b := range bounds {
		var inside []row.Slice
		for _, piece := range beyond(prefix, b) {
			inside = append(inside, row.Clip(w.table, to[start:], piece)...)
		}
		to = append(to[:start], inside...)
	}
	return to
}

// beyond is the rows that start with prefix and pass one bound. (a, b) > (1, 2) is a > 1, and
// a = 1 with b > 2; where the columns are stored in different directions those pieces lie apart.
func beyond(prefix [][]byte, bound bound) []row.Slice {
	pieces := make([]row.Slice, len(bound.columns))
	outer := row.PackClustering(prefix)
	for i, column := range bound.columns {
		prefix = append(prefix, bound.edge[i])
		edge := row.Position{Prefix: row.PackClustering(prefix), Side: row.After}
		isStart := isLower(bound.op) != column.Descending
		if inclusive := isInclusive(bound.op) && i == len(pieces)-1; inclusive == isStart {
			edge.Side = row.Before
		}
		pieces[i] = row.PrefixSlice(outer)
		if isStart {
			pieces[i].Start = edge
		} else {
			pieces[i].End = edge
		}
		outer = edge.Prefix
	}
	return pieces
}

func (w *Where) joinTouching(sorted []row.Slice) []row.Slice {
	joined := sorted[:0]
	for _, slice := range sorted {
		if last := len(joined) - 1; last >= 0 && row.ComparePositions(w.table, joined[last].End, slice.Start) == 0 {
			joined[last].End = slice.End
		} else {
			joined = append(joined, slice)
		}
	}
	return joined
}

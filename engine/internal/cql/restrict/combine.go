package restrict

import (
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
)

// insert adds a restriction in the order of the columns, unless it conflicts with an earlier one.
func (w *Where) insert(r restriction) *fault.Error {
	at := 0
	var refusal *fault.Error
	for i := range w.all {
		earlier := &w.all[i]
		if earlier.place <= r.place {
			at = i + 1
		}
		start := max(earlier.place, r.place)
		if end := min(earlier.place+len(earlier.columns), r.place+len(r.columns)); start < end {
			if err := conflict(earlier, &r, w.table.Columns[start:end]); err != nil && refusal == nil {
				refusal = w.Mark(err, "restricted twice", w.table.Columns[start:end]...)
			} else if err != nil && err.Message != refusal.Message {
				return refusal.Unlike(difference.ConflictWording)
			}
		}
	}
	if refusal != nil {
		return refusal
	}
	w.all = slices.Insert(w.all, at, r)
	if r.column().Kind == schema.Clustering && !w.AllowFiltering && w.Purpose != View && !w.isIndexed(r) {
		w.noteAfterRange(at)
	}
	return nil
}

const oneRelation = "A column takes one = or IN, or else a lower and an upper bound. " +
	"For several values, write %s IN (…, …)."

// conflict refuses two restrictions that share columns, unless they are the two ends of a range
// or both look inside a collection.
func conflict(earlier, r *restriction, shared []*schema.Column) *fault.Error {
	first, names := shared[0].Name, strings.Join(schema.Names(shared), " ,") // Cassandra's own separator
	switch {
	case earlier.onElements() && r.onElements():
		return nil
	case earlier.onElements():
		return fault.Invalid.Errorf(
			"Collection column %s can only be restricted by CONTAINS, CONTAINS KEY, or map-entry equality", first).
			Hintf("Either compare the whole of %s or look inside it, not both.", first)
	case earlier.op == syntax.Eq:
		return fault.Invalid.Errorf("%s cannot be restricted by more than one relation if it includes an Equal",
			names).Hintf(oneRelation, first)
	case earlier.op == syntax.In:
		return fault.Invalid.Errorf("%s cannot be restricted by more than one relation if it includes a IN",
			names).Hintf(oneRelation, first)
	case !r.op.IsRange():
		return fault.Invalid.Errorf(`Column "%s" cannot be restricted by both an equality and an inequality relation`,
			names).Hintf(oneRelation, first)
	case earlier.place != r.place:
		return fault.Invalid.Errorf(
			`Column "%s" cannot be restricted by two inequalities not starting with the same column`, first).
			Hintf("Both ends of a range must start at the same clustering column, as in (a, b) > (1, 2) AND a < 5.")
	default:
		return sameBound(earlier.op, r.op, names)
	}
}

func sameBound(a, b syntax.Operator, subject string) *fault.Error {
	if isLower(a) != isLower(b) {
		return nil
	}
	bound := "end"
	if isLower(a) {
		bound = "start"
	}
	return fault.Invalid.Errorf("More than one restriction was found for the %s bound on %s", bound, subject).
		Hintf("A range has one lower bound (> or >=) and one upper bound (< or <=). Keep the tighter of the two.")
}

// misplaced is a clustering column that is restricted although the one before it has a range.
type misplaced struct {
	// noun starts the message, and depends on which of the two was written first.
	noun           string
	column, ranged *schema.Column
	offset         int
}

// noteAfterRange checks the clustering restriction just added at index at: no restricted column may follow one that
// has a range. It only records the fault, because the hint of the refusal depends on the whole clause.
func (w *Where) noteAfterRange(at int) {
	r := &w.all[at]
	var last, next *restriction
	for i := range w.all {
		if other := &w.all[i]; i != at && other.column().Kind == schema.Clustering {
			last = other
			if next == nil && other.place > r.place {
				next = other
			}
		}
	}
	switch {
	case w.misplaced != nil:
	case last != nil && last.op.IsRange() && last.place < r.place:
		w.misplaced = &misplaced{"Clustering", r.column(), last.column(), r.relation.Offset()}
	case next != nil && r.op.IsRange():
		w.misplaced = &misplaced{"PRIMARY KEY", next.column(), r.column(), r.relation.Offset()}
	}
}

func (w *Where) afterRange(m *misplaced) error {
	column, ranged := m.column, m.ranged
	err := fault.Invalid.Errorf(
		`%s column "%s" cannot be restricted (preceding column "%s" is restricted by a non-EQ relation)`,
		m.noun, column.Name, ranged.Name)
	return w.Mark(err, "after a range", column).At(m.offset).
		Hintf("%s Across a range of %s, the rows with a given %s are not next to each other. "+
			"Restrict %s with = or IN%s",
			SortOrder(w.table), ranged.Name, column.Name, ranged.Name, w.alternatives())
}

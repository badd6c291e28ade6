package restrict

import (
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/types"
)

// Values is the prepared right side of a relation.
type Values []value

// value is one term of a right side. A bind marker can stand for several values at once.
type value struct {
	ref expr.Ref
	// list is set for IN ?, and tuple where the marker, or each element of its list, is a tuple of columns.
	list, tuple *types.Type
}

// OneValue is a right side with one term.
func OneValue(ref expr.Ref) Values { return Values{{ref: ref}} }

// Append adds the values that one run has.
func (v Values) Append(to [][]byte, env *expr.Env) [][]byte {
	to = slices.Grow(to, len(v))
	for _, term := range v {
		if term.list == nil {
			to = term.appendParts(to, env.Value(term.ref))
			continue
		}
		for _, choice := range term.list.Elements(env.Value(term.ref)) {
			to = term.appendParts(to, choice)
		}
	}
	return to
}

func (v value) appendParts(to [][]byte, whole []byte) [][]byte {
	if v.tuple == nil {
		return append(to, whole)
	}
	return append(to, v.tuple.Elements(whole)...)
}

// Choices prepares the right side of IN. absent words the refusal of a list that is null or unset.
func Choices(
	scope *expr.Scope, relation *syntax.Relation, receiver string, t *types.Type, absent func(list []byte) string,
) (Values, error) {
	if marker := relation.Value; marker != nil {
		list := types.ListOf(t.Freeze())
		ref, err := scope.CheckedTerm(marker, "in("+receiver+")", list, func(value []byte) error {
			switch {
			case expr.IsAbsent(value):
				return fault.Invalid.Errorf("%s", absent(value)).Hintf("Bind a list to the marker after IN.").
					At(marker.Offset())
			case relation.Subject == syntax.OnTuple:
				return checkWhole(t, marker, list.Elements(value)...)
			}
			return nil
		})
		return Values{{ref: ref, list: list}}, err
	}
	values := make(Values, len(relation.Values))
	for i, term := range relation.Values {
		ref, err := scope.Term(term, receiver, t)
		if err != nil {
			return nil, err
		}
		values[i].ref = ref
	}
	return values, nil
}

// sorted puts the choices of an IN in ascending order, without repeats.
func (r *restriction) sorted(values [][]byte) [][]byte {
	compare := func(a, b [][]byte) int {
		for i, column := range r.columns {
			if order := column.Type.Compare(a[i], b[i]); order != 0 {
				return order
			}
		}
		return 0
	}
	choices := slices.AppendSeq(make([][][]byte, 0, len(values)/len(r.columns)), slices.Chunk(values, len(r.columns)))
	slices.SortFunc(choices, compare)
	return slices.Concat(slices.CompactFunc(choices, func(a, b [][]byte) bool { return compare(a, b) == 0 })...)
}

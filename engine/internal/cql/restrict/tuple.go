package restrict

import (
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

func (w *Where) prepareTuple(scope *expr.Scope, r *restriction) error {
	relation := r.relation
	for i, name := range relation.Columns {
		place, err := w.find(name)
		if err != nil {
			return err
		}
		if i == 0 {
			r.place = place
		}
		if err := w.checkTupleColumn(r, place); err != nil {
			return err.At(name.Offset())
		}
		r.columns = w.table.Columns[r.place : place+1]
	}
	if relation.Op != syntax.In {
		return r.addTuple(scope, relation.Value)
	}
	if relation.Value != nil {
		t := tupleType(r.columns)
		list, err := Choices(scope, relation, tupleNames(r.columns), t, func(list []byte) string {
			if list == nil {
				return "Invalid null value for IN restriction"
			}
			return "Invalid unset value for in(" + tupleNames(r.columns) + ")"
		})
		if err == nil {
			list[0].tuple, r.values = t, list
		}
		return err
	}
	for _, term := range relation.Values {
		if err := r.addTuple(scope, term); err != nil {
			return err
		}
	}
	return nil
}

func (w *Where) checkTupleColumn(r *restriction, place int) *fault.Error {
	var err *fault.Error
	column := w.table.Columns[place]
	switch {
	case column.Kind != schema.Clustering:
		err = fault.Invalid.Errorf(
			"Multi-column relations can only be applied to clustering columns but was applied to: %s", column.Name)
	case slices.Contains(r.columns, column):
		err = fault.Invalid.Errorf(`Column "%s" appeared twice in a relation: %s`, column.Name, r.relation.Quoted())
	case place != r.place+len(r.columns):
		err = fault.Invalid.Errorf(
			"Clustering columns must appear in the PRIMARY KEY order in multi-column relations: %s",
			r.relation.Quoted())
	default:
		return nil
	}
	return w.Mark(err, "out of place", column).
		Hintf("A tuple marks a place in a partition's sorted rows, "+
			"so it lists neighbouring clustering columns in their order. %s", SortOrder(w.table))
}

func tupleType(columns []*schema.Column) *types.Type {
	components := make([]*types.Type, len(columns))
	for i, column := range columns {
		components[i] = column.Type
	}
	return types.TupleOf(components...)
}

// tupleNames lists columns as Cassandra does in the name of a bind marker.
func tupleNames(columns []*schema.Column) string { return strings.Join(schema.Names(columns), ",") }

// checkWhole refuses bound tuples that end before their last column. Cassandra reads them as a prefix.
func checkWhole(t *types.Type, marker syntax.Term, tuples ...[]byte) error {
	if !slices.ContainsFunc(tuples, func(tuple []byte) bool { return len(tuple) < len(t.Pack(t.Elements(tuple))) }) {
		return nil
	}
	return fault.Invalid.Errorf("Expected %d elements in value tuple, but got fewer", len(t.Params)).
		Hintf("Bind a value for each column of the tuple.").Unlike(difference.UncheckedValue).At(marker.Offset())
}

func (r *restriction) addTuple(scope *expr.Scope, term syntax.Term) error {
	literal, written := term.(*syntax.TupleLiteral)
	if !written {
		t := tupleType(r.columns)
		columns := r.columns
		ref, err := scope.CheckedTerm(term, "("+tupleNames(columns)+")", t, func(value []byte) error {
			if !expr.IsAbsent(value) {
				return checkWhole(t, term, value)
			}
			return fault.Invalid.Errorf("Invalid %s value for tuple (%s)", expr.Absence(value), tupleNames(columns)).
				Hintf("Bind a value for each column of the tuple.").At(term.Offset())
		})
		r.values = append(r.values, value{ref: ref, tuple: t})
		return err
	}
	if len(literal.Elements) != len(r.columns) {
		return fault.Invalid.Errorf("Expected %d elements in value tuple, but got %d: %s",
			len(r.columns), len(literal.Elements), syntax.Quoted(literal)).
			Hintf("Give one value for each of %s.", List(r.columns)).At(term.Offset())
	}
	for i, column := range r.columns {
		ref, err := scope.CheckedTerm(literal.Elements[i], column.Name, column.Type, func(value []byte) error {
			if !expr.IsUnset(value) {
				return nil
			}
			return fault.Invalid.Errorf("Invalid unset value for tuple field number %d", i).
				Hintf("Bind a value for each column of the tuple.").At(literal.Elements[i].Offset())
		})
		if err != nil {
			return err
		}
		r.values = append(r.values, value{ref: ref})
	}
	return nil
}

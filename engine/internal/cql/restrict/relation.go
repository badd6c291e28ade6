package restrict

import (
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

// add checks one relation by itself and against those before it.
func (w *Where) add(scope *expr.Scope, relation *syntax.Relation) error {
	if err := w.checkOperator(relation); err != nil {
		return err.At(relation.Offset())
	}
	r := restriction{relation: relation, op: relation.Op}
	if r.op == syntax.In && len(relation.Values) == 1 {
		r.op = syntax.Eq
	}
	var err error
	switch relation.Subject {
	case syntax.OnToken:
		return w.addToken(scope, relation)
	case syntax.OnCustomIndex:
		return w.refuseExpression(relation).At(relation.Offset())
	case syntax.OnTuple:
		err = w.prepareTuple(scope, &r)
	default:
		err = w.prepareColumn(scope, &r)
	}
	if err != nil || r.op == syntax.IsNotNull {
		return err
	}
	if err := w.insert(r); err != nil {
		return err.At(relation.Offset())
	}
	return nil
}

func (w *Where) checkOperator(relation *syntax.Relation) *fault.Error {
	switch op := relation.Op; {
	case (op == syntax.Contains || op == syntax.ContainsKey) && w.Purpose.writes():
		return fault.Invalid.Errorf("Cannot use %s with %s", w.Purpose, op).Hintf("%s", w.writeHint())
	case op == syntax.IsNotNull && w.Purpose != View:
		return fault.Invalid.Errorf("Unsupported restriction: %s", relation).
			Hintf("IS NOT NULL belongs only in CREATE MATERIALIZED VIEW. "+
				"Select the rows, and pass over those where %s is null.", relation.Column)
	case op == syntax.Ne:
		return fault.Invalid.Errorf(`Unsupported "!=" relation: %s`, relation.Quoted()).
			Hintf("Everything but one value is nearly the whole table. " +
				"Ask for the values that you do want with IN, or run two queries with < and >.")
	default:
		return nil
	}
}

func (w *Where) find(name syntax.Ident) (place int, err error) {
	for place, column := range w.table.Columns {
		if column.Name == name.Name {
			return place, nil
		}
	}
	return 0, expr.UndefinedColumn(w.table, name.Name, name.Offset())
}

func (w *Where) prepareColumn(scope *expr.Scope, r *restriction) (err error) {
	relation := r.relation
	r.place, err = w.find(relation.Column)
	if err != nil {
		return err
	}
	r.columns = w.table.Columns[r.place : r.place+1]
	column := r.column()
	if r.op == syntax.IsNotNull {
		return nil
	}
	if err := checkType(column, relation); err != nil {
		return err.At(relation.Offset())
	}
	receiver, t := column.Name, column.Type
	if relation.Op == syntax.In {
		r.values, err = Choices(scope, relation, receiver, t, func(list []byte) string {
			return "Invalid " + expr.Absence(list) + " value for column " + receiver
		})
		return err
	}
	if r.isEntry() {
		r.key, err = scope.Term(relation.Key, "key("+receiver+")", t.Params[0])
		if err != nil {
			return err
		}
	}
	if r.onElements() {
		if column.Descending {
			scope.Differs(difference.DescendingColumn)
		}
		receiver, t = ElementReceiver(column, r.op == syntax.ContainsKey)
	}
	ref, err := scope.Term(relation.Value, receiver, t)
	if r.values = OneValue(ref); err == nil && r.op == syntax.Like {
		return refuseLike(spelling.QuoteName(column.Name), scope.Label(relation.Value)).At(relation.Offset())
	}
	return err
}

func refuseLike(name, pattern string) *fault.Error {
	return fault.Invalid.Errorf("LIKE restriction is only supported on properly indexed columns. "+
		"%s LIKE %s is not valid.", name, pattern).
		Hintf("Only SASI indexes, which are off by default, answer LIKE. For a prefix, "+
			"make %s a clustering column and ask for a range: %s >= 'ab' AND %s < 'ac'.", name, name, name)
}

// ElementReceiver is the name and type that messages give a collection's values, or a map's keys.
func ElementReceiver(column *schema.Column, key bool) (string, *types.Type) {
	params := column.Type.Params
	if key {
		return "key(" + column.Name + ")", params[0]
	}
	return "value(" + column.Name + ")", params[len(params)-1]
}

// CheckContains refuses CONTAINS and CONTAINS KEY on a column that has no such parts.
func CheckContains(column *schema.Column, op syntax.Operator) *fault.Error {
	switch t := column.Type; {
	case op == syntax.ContainsKey && t.Kind != types.KindMap:
		return fault.Invalid.Errorf("Cannot use CONTAINS KEY on non-map column %s", column.Name).
			Hintf("Only a map has keys, and %s is of type %s.", column.Name, t)
	case op == syntax.Contains && !t.IsCollection():
		return fault.Invalid.Errorf("Cannot use CONTAINS on non-collection column %s", column.Name).
			Hintf("CONTAINS looks for an element of a list, set or map, not for part of a value. "+
				"%s is of type %s: use =.", column.Name, t)
	default:
		return nil
	}
}

// Durations words what a type that holds durations is, for the refusal to compare it.
func Durations(t *types.Type, scalar string) string {
	switch {
	case t.IsCollection():
		return "collections containing durations"
	case t.Kind == types.KindTuple:
		return "tuples containing durations"
	case t.Kind == types.KindUDT:
		return "UDTs containing durations"
	default:
		return scalar
	}
}

// NoDurationOrder is the hint for comparing durations.
const NoDurationOrder = "Durations have no order, because a month may be longer or shorter than 30 days. " +
	"Store a number of seconds to compare."

func checkType(column *schema.Column, relation *syntax.Relation) *fault.Error {
	t, name, op := column.Type, column.Name, relation.Op
	switch {
	case relation.Key != nil:
		return checkEntry(column, op)
	case op == syntax.Contains || op == syntax.ContainsKey:
		return CheckContains(column, op)
	case op.IsRange() && t.ReferencesDuration():
		return fault.Invalid.Errorf("Slice restrictions are not supported on %s", Durations(t, "duration columns")).
			Hintf(NoDurationOrder)
	case t.MultiCell() && t.IsCollection():
		return fault.Invalid.Errorf("Collection column '%s' (%s) cannot be restricted by a '%s' relation", name, t, op).
			Hintf("Each element of %s is a cell of its own, so there is no whole value to compare. "+
				"Use %s CONTAINS …, or declare it frozen<%s>.", name, name, t)
	case t.MultiCell():
		return fault.Invalid.Errorf("Non-frozen UDT column '%s' (%s) cannot be restricted by any relation", name, t).
			Hintf("Each field of %s is a cell of its own, so there is no whole value to compare. "+
				"Declare it frozen<%s>, or copy the field into a column.", name, t)
	default:
		return nil
	}
}

func checkEntry(column *schema.Column, op syntax.Operator) *fault.Error {
	const notMap = "Column %s cannot be used as a map"
	switch t, name := column.Type, column.Name; {
	case t.Kind == types.KindList && !column.Descending:
		return fault.Invalid.Errorf("Indexes on list entries (%s[index] = value) are not currently supported.", name).
			Hintf("Look for the value at any position, with %s CONTAINS ….", name)
	case t.Kind != types.KindMap:
		return fault.Invalid.Errorf(notMap, name).Hintf("%s is of type %s, which has no keys.", name, t)
	case column.Descending:
		return fault.Invalid.Errorf(notMap, name).Hintf("A frozen map is one value. Compare all of it.")
	case !t.MultiCell():
		return fault.Invalid.Errorf("Map-entry equality predicates on frozen map column %s are not supported", name).
			Hintf("A frozen map is one value. Compare all of it, or use CONTAINS or CONTAINS KEY.")
	case op != syntax.Eq:
		return fault.Invalid.Errorf("Only EQ relations are supported on map entries").
			Hintf("To ask for a range, keep this entry in a column of its own.")
	default:
		return nil
	}
}

// refuseExpression answers expr(index, …), which no index of a stock server supports.
func (w *Where) refuseExpression(relation *syntax.Relation) *fault.Error {
	const hint = "Restrict the indexed column itself, and its index is used."
	name := relation.Column.Name
	switch i := slices.IndexFunc(w.table.Indexes, func(x *schema.Index) bool { return x.Name == name }); {
	case w.Purpose.writes():
		return fault.Invalid.Errorf(
			"Custom index expressions cannot be used in WHERE clauses for UPDATE or DELETE statements").
			Hintf("%s", w.writeHint())
	case i < 0:
		return fault.Invalid.Errorf("Invalid index expression, index %s not found for %s", name, w.table.QuotedName()).
			Hintf(hint)
	case w.table.Indexes[i].SAI:
		return fault.Invalid.Errorf("Index %s does not support custom expressions", name).Hintf(hint)
	default:
		return fault.Invalid.Errorf("Only CUSTOM indexes may be used in custom index expressions, %s is not valid",
			name).Hintf(hint)
	}
}

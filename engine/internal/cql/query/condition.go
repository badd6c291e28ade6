package query

import (
	"cmp"
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/restrict"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/storage/read"
)

const noCounterConditions = "No replica knows a counter's exact value, so it cannot be tested. " +
	"Keep the number in a bigint column, and change it with IF."

// condition is one comparison after IF. Unlike one after WHERE, it can be true of a null.
type condition struct {
	column *schema.Column
	// key is the map key, list index or field number that is tested, or null for the whole column.
	key expr.Ref
	// compared is the type of what is tested.
	compared *types.Type
	op       syntax.Operator
	// values has the one value to compare with, or the choices of IN.
	values restrict.Values
	offset int
}

// prepareConditions puts those on static columns last, as a failed write lists them.
func (p *preparer) prepareConditions(w *writePlan) error {
	for i := range w.source.Conditions {
		if err := w.checkPaxosTimestamp(); err != nil {
			return err
		}
		relation := &w.source.Conditions[i]
		column, err := p.column(relation.Column)
		if err != nil {
			return err
		}
		if column.Type == types.Counter {
			return invalid(relation.Offset(), "Conditions on counters are not supported").Hintf(noCounterConditions)
		}
		c := condition{column: column, compared: column.Type, op: relation.Op, offset: relation.Offset()}
		if err := c.prepare(p.scope, relation); err != nil {
			return fault.From(err).At(relation.Offset())
		}
		if column.IsKey() {
			return w.markKey(invalid(relation.Offset(), "PRIMARY KEY column '%s' cannot have IF conditions",
				column.Name), "belongs in WHERE", column).
				Hintf("WHERE already says what %s is. To test that the row is there, write IF EXISTS.", column.Name)
		}
		w.conditions = append(w.conditions, c)
	}
	slices.SortStableFunc(w.conditions, func(a, b condition) int {
		return cmp.Compare(b.column.Kind, a.column.Kind)
	})
	return nil
}

func (c *condition) prepare(scope *expr.Scope, relation *syntax.Relation) error {
	receiver, err := c.prepareSubject(scope, relation)
	// Cassandra looks for durations before it prepares the key of an element.
	if receiver != "" && c.op.IsRange() && c.compared.ReferencesDuration() {
		operator := ""
		if c.compared == types.Duration {
			operator = "( " + c.op.String() + " ) "
		}
		return fault.Invalid.Errorf("Slice conditions %sare not supported on %s",
			operator, restrict.Durations(c.compared, "durations")).Hintf(restrict.NoDurationOrder)
	}
	if err != nil {
		return err
	}
	if t := c.column.Type; relation.Key != nil && t.Kind == types.KindMap && !t.Params[0].Equal(c.compared) &&
		(c.op.IsRange() || !comparesBytes(t.Params[0])) {
		scope.Differs(difference.MapCondition)
	}
	if c.op == syntax.In {
		c.values, err = restrict.Choices(scope, relation, receiver, c.compared, func(list []byte) string {
			if list == nil {
				return "Invalid null list in IN condition"
			}
			return unsetInCondition
		})
		return err
	}
	ref, err := scope.Term(relation.Value, receiver, c.compared)
	c.values = restrict.OneValue(ref)
	return err
}

// comparesBytes reports whether two values of a type are equal only if their bytes are, whatever their size.
func comparesBytes(t *types.Type) bool {
	return t.IsText() || t.IsInteger() && t != types.VarInt && t != types.TinyInt || t == types.Blob ||
		t == types.Timestamp || t == types.Date
}

const unsetInCondition = "Invalid 'unset' value in condition"

// bind works out the values, whose faults Cassandra reports before it starts Paxos.
func (c *condition) bind(env *expr.Env) error {
	env.Value(c.key)
	c.values.Append(env.Scratch(), env)
	return env.Failure()
}

// checkOperands refuses what cannot be compared.
func (c *condition) checkOperands(env *expr.Env) *fault.Error {
	t, key, value := c.column.Type, env.Value(c.key), append(c.values.Append(env.Scratch(), env), nil)[0]
	switch {
	case c.key != expr.NullRef && key == nil:
		return invalid(c.offset, "Invalid null value for %s element access", collectionNoun(t)).
			Hintf("Say which element of %s to test.", c.column.Name)
	case t.Kind == types.KindList && types.Int64(key) < 0:
		refusal := invalid(c.offset, "Invalid negative list index %d", types.Int64(key)).
			Hintf("Positions count from 0.")
		if t.Frozen {
			return refusal.Unlike(difference.UntestedCondition)
		}
		return refusal
	case c.op == syntax.In, expr.IsUnset(value) && t.MultiCell() && c.looksInside():
		return nil
	case expr.IsUnset(value):
		return invalid(c.offset, unsetInCondition).Hintf("Bind a value to compare with, or null.")
	case value == nil && c.op != syntax.Eq && c.op != syntax.Ne:
		return invalid(c.offset, `Invalid comparison with null for operator "%s"`, c.op).
			Hintf("Only =, != and IN can test for null.")
	case c.op.IsRange() && c.comparesCells() && len(t.Elements(value)) == 0:
		return invalid(c.offset, `Invalid comparison with an empty %s for operator "%s"`, collectionNoun(t), c.op).
			Hintf("An empty %s is the same as null. Only =, != and IN can test for it.", collectionNoun(t))
	}
	return nil
}

func (c *condition) looksInside() bool { return c.op == syntax.Contains || c.op == syntax.ContainsKey }

func collectionNoun(t *types.Type) string {
	return [...]string{types.KindList: "list", types.KindSet: "set", types.KindMap: "map"}[t.Kind]
}

// prepareSubject works out which part of the column is tested, and returns its name in messages.
func (c *condition) prepareSubject(scope *expr.Scope, relation *syntax.Relation) (receiver string, err error) {
	t, name := c.column.Type, c.column.Name
	switch {
	case relation.Key != nil:
		err = c.prepareKey(scope, relation)
	case relation.Field.Name != "":
		if t.Kind != types.KindUDT {
			return "", fault.Invalid.Errorf("Invalid field access for non-UDT column %s", name).
				Hintf("%s is of type %s, which has no fields.", name, t)
		}
		field := t.Field(relation.Field.Name)
		if field < 0 {
			return "", fault.Invalid.Errorf("Unknown field %s for column %s", relation.Field.Name, name).
				Hintf("%s", t.UnknownField(relation.Field.Name).Hint)
		}
		c.key, c.compared = scope.Known(fieldPath(field)), t.Params[field]
		return name + "." + relation.Field.Name, nil
	case c.looksInside():
		if refusal := restrict.CheckContains(c.column, c.op); refusal != nil {
			return "", refusal
		}
	default:
		return name, nil
	}
	if err == nil || t.Kind == types.KindList || t.Kind == types.KindMap {
		receiver, c.compared = restrict.ElementReceiver(c.column, c.op == syntax.ContainsKey)
	}
	return receiver, err
}

func (c *condition) prepareKey(scope *expr.Scope, relation *syntax.Relation) (err error) {
	t, name := c.column.Type, c.column.Name
	receiver, keyType := "idx("+name+")", types.Int
	switch t.Kind {
	case types.KindMap:
		receiver, keyType = restrict.ElementReceiver(c.column, true)
	case types.KindList:
	case types.KindSet:
		return fault.Invalid.Errorf("Invalid element access syntax for set column %s", name).
			Hintf("Test for an element with %s CONTAINS ….", name)
	default:
		return fault.Invalid.Errorf("Invalid element access syntax for non-collection column %s", name).
			Hintf("%s is of type %s, which has no elements.", name, t)
	}
	// The test gives even a null key a Ref of its own.
	c.key, err = scope.CheckedTerm(relation.Key, receiver, keyType, func([]byte) error { return nil })
	return err
}

// holds tests a live row, which is nil if there is none.
func (c *condition) holds(env *expr.Env, r *row.Row) bool {
	actual, key, values := r.Value(c.column), env.Value(c.key), c.values.Append(env.Scratch(), env)
	if expr.IsUnset(key) {
		key = []byte{} // Cassandra takes an unset key or value as an empty one.
	}
	if key != nil {
		actual = c.element(actual, key)
	}
	if c.looksInside() {
		test := read.Condition{Column: c.column, Operator: read.Contains}
		if c.op == syntax.ContainsKey {
			test.Operator = read.ContainsKey
		}
		if !expr.IsUnset(values[0]) {
			test.Value = values[0]
		}
		return test.Holds(actual)
	}
	return slices.ContainsFunc(values, func(v []byte) bool { return !expr.IsUnset(v) && c.compare(actual, v) })
}

func (c *condition) element(whole, key []byte) []byte {
	if whole == nil {
		return nil
	}
	t := c.column.Type
	elements := t.Elements(whole)
	if t.Kind != types.KindMap {
		if i := types.Int64(key); i < int64(len(elements)) {
			return elements[i]
		}
		return nil
	}
	for entry := range slices.Chunk(elements, 2) {
		if t.Params[0].Compare(entry[0], key) == 0 {
			return entry[1]
		}
	}
	return nil
}

// comparesCells reports whether a whole collection is tested that is stored as one cell for each element.
func (c *condition) comparesCells() bool { return c.compared.MultiCell() && c.compared.IsCollection() }

func (c *condition) compare(actual, value []byte) bool {
	if actual == nil && value != nil && c.comparesCells() && !c.op.IsRange() {
		actual = c.compared.Pack(nil) // A collection with no cells equals both null and an empty collection.
	}
	if actual == nil || value == nil {
		bothNull := actual == nil && value == nil
		return c.op == syntax.Ne && !bothNull || (c.op == syntax.Eq || c.op == syntax.In) && bothNull
	}
	switch order := c.compared.Compare(actual, value); c.op {
	case syntax.Lt:
		return order < 0
	case syntax.Le:
		return order <= 0
	case syntax.Gt:
		return order > 0
	case syntax.Ge:
		return order >= 0
	case syntax.Ne:
		return order != 0
	default:
		return order == 0
	}
}

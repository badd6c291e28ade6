package restrict

import (
	"cmp"
	"math"
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/storage/read"
)

// tokenBound is one relation on token(…).
type tokenBound struct {
	op    syntax.Operator
	token expr.Ref
	// The ordered partitioner's tokens are whole keys, and a number holds only eight bytes of one. So a bound there
	// may be a blob, or have the arguments of a call of token().
	isBlob    bool
	arguments Values
}

func (b *tokenBound) key(env *expr.Env, table *schema.Table) row.Key {
	switch value := env.Value(b.token); {
	case b.isBlob:
		return row.Key{Token: ring.OrderedToken(value), Bytes: value}
	case b.arguments != nil:
		return env.Cluster.Key(table, b.arguments.Append(nil, env))
	default:
		return row.Key{Token: types.Int64(value)}
	}
}

func (w *Where) addToken(scope *expr.Scope, relation *syntax.Relation) error {
	var columns []*schema.Column
	for _, name := range relation.Columns {
		place, err := w.find(name)
		if err != nil {
			return err
		}
		columns = append(columns, w.table.Columns[place])
	}
	if err := w.checkTokenColumns(columns); err != nil {
		return w.Mark(err, "all needed, in order", w.table.PartitionKey...).At(relation.Offset()).
			Hintf("A token is worked out from the whole partition key. Write token(%s).", Joined(w.table.PartitionKey))
	}
	bound, err := w.prepareBound(scope, relation)
	if err != nil {
		return err
	}
	for _, earlier := range w.tokens {
		if err := tokenConflict(earlier.op, relation.Op, Joined(columns)); err != nil {
			return err.At(relation.Offset())
		}
	}
	w.tokens = append(w.tokens, bound)
	if isLower(bound.op) {
		slices.Reverse(w.tokens) // Cassandra works out the start first.
	}
	return nil
}

func (w *Where) checkTokenColumns(columns []*schema.Column) *fault.Error {
	key := w.table.PartitionKey
	switch {
	case slices.Equal(columns, key):
		return nil
	case slices.ContainsFunc(key, func(c *schema.Column) bool { return !slices.Contains(columns, c) }):
		return fault.Invalid.Errorf(
			"The token() function must be applied to all partition key components or none of them")
	case slices.ContainsFunc(columns, func(c *schema.Column) bool { return c.Kind != schema.PartitionKey }):
		return fault.Invalid.Errorf("The token() function must contains only partition key components")
	case len(columns) > len(key):
		return fault.Invalid.Errorf("The token() function contains duplicate partition key components")
	default:
		return fault.Invalid.Errorf("The token function arguments must be in the partition key order: %s", Joined(key))
	}
}

func tokenConflict(earlier, op syntax.Operator, columns string) *fault.Error {
	const hint = "A token takes one =, or else a lower and an upper bound."
	switch {
	case earlier == syntax.Eq:
		return fault.Invalid.Errorf(
			"%s cannot be restricted by more than one relation if it includes an Equal", columns).Hintf(hint)
	case op == syntax.Eq:
		return fault.Invalid.Errorf(`Columns "%s" cannot be restricted by both an equality and an inequality relation`,
			columns).Hintf(hint)
	default:
		return sameBound(earlier, op, columns)
	}
}

func (w *Where) prepareBound(scope *expr.Scope, relation *syntax.Relation) (b tokenBound, err error) {
	term, t := relation.Value, types.BigInt
	if blob, ok := term.(*syntax.Constant); ok && w.Ordered && blob.Kind == syntax.Hex {
		b.isBlob, t = true, types.Blob
	}
	b.op = relation.Op
	b.token, err = scope.CheckedTerm(term, "partition key token", t, func(value []byte) error {
		if !expr.IsAbsent(value) {
			return nil
		}
		return fault.Invalid.Errorf("Invalid %s token value", expr.Absence(value)).
			Hintf("Give a number, or token(…) of a key.").At(term.Offset())
	})
	if err != nil {
		return b, err
	}
	if call, ok := term.(*syntax.Call); ok && w.Ordered && call.Function.Name == "token" {
		for i, column := range w.table.PartitionKey {
			ref, err := scope.Term(call.Args[i], column.Name, column.Type)
			if err != nil {
				return b, err
			}
			b.arguments = append(b.arguments, value{ref: ref})
		}
	}
	return b, nil
}

// tokensAllow tests a key that the clause names. Unlike in a scan, a start above the end wraps round the ring.
func (w *Where) tokensAllow(env *expr.Env, key row.Key) bool {
	passed, wraps := 0, false
	for i := range w.tokens {
		op, edge := w.tokens[i].op, w.tokens[i].key(env, w.table)
		order := cmp.Compare(key.Token, edge.Token)
		if edge.Bytes != nil {
			order = key.Compare(edge)
		}
		if order == 0 && isInclusive(op) || order != 0 && op != syntax.Eq && order > 0 == isLower(op) {
			passed++
		}
		if len(w.tokens) == 2 && isLower(op) {
			wraps = edge.Compare(w.tokens[1-i].key(env, w.table)) > 0
		}
	}
	return passed == len(w.tokens) || wraps && passed == 1
}

// Range is the part of the ring that the token relations leave, or nil if they leave nothing.
func (w *Where) Range(env *expr.Env) *read.KeyRange {
	keys, isEmpty := read.WholeRing(), false
	for _, bound := range w.tokens {
		lower, upper := bound.op == syntax.Eq || isLower(bound.op), !isLower(bound.op)
		key := bound.key(env, w.table)
		token, inclusive := key.Token, isInclusive(bound.op)
		if key.Bytes != nil {
			if lower {
				keys.From = &read.KeyBound{Key: key, Inclusive: inclusive}
			}
			if upper {
				keys.To = &read.KeyBound{Key: key, Inclusive: inclusive}
			}
			continue
		}
		if lower {
			keys.First = token
			if !inclusive {
				isEmpty = token == math.MaxInt64
				keys.First++
			}
		}
		// As an upper bound the least token stands for the ring's end, where the ring wraps round.
		if upper && token != math.MinInt64 {
			keys.Last = token
			if !inclusive {
				keys.Last--
			}
		}
	}
	if isEmpty || keys.First > keys.Last {
		return nil
	}
	return keys
}

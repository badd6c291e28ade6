package expr

import (
	"cmp"
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

// Selection is a prepared SELECT list. No run changes it.
type Selection struct {
	// Columns describes the result.
	Columns []ResultColumn
	// Needs lists the table's columns that the selectors read, each once. Do not change it.
	Needs []*schema.Column

	table *schema.Table
	// selected is Columns, except that SELECT JSON returns all of these as one.
	selected     []ResultColumn
	json         bool
	outputs      []output
	aggregations []aggregation
	// picked has the latest element or slice that was taken of each collection.
	picked map[string]syntax.Term
	// terms are the Refs from the first up to the second.
	terms [2]Ref
}

// output is a plain column, which is the common case and needs no operand, or anything else.
type output struct {
	column *schema.Column
	operand
}

var jsonColumns = []ResultColumn{{Name: "[json]", Type: types.Text}}

// OnlyStatics reports whether a SELECT list reads a static column, and nothing of a row. Cassandra asks this before it
// checks the WHERE clause, so it then finds the faults of those selectors that it has to look at.
func OnlyStatics(scope *Scope, selectors []syntax.Selector) (bool, error) {
	if len(scope.Table.Static) == 0 {
		return false, nil
	}
	c := &compiler{scope: scope, selection: &Selection{table: scope.Table}}
	hasStatic, hasRow := false, false
	for i := 0; i < len(selectors) && !(hasStatic && hasRow); i++ {
		if _, err := c.columnsIn(nil, selectors[i].Term); err != nil {
			return false, err
		}
		hasStatic = hasStatic || c.reads(selectors[i].Term, schema.Static)
		hasRow = hasRow || c.reads(selectors[i].Term, schema.Clustering, schema.Regular)
	}
	return hasStatic && !hasRow, nil
}

// reads reports whether Cassandra takes a selector to read such a column. For a map's values it has the test backwards.
func (c *compiler) reads(term syntax.Term, kinds ...schema.ColumnKind) bool {
	reads := func(part syntax.Term) bool { return c.reads(part, kinds...) }
	if braces, isMap := term.(*syntax.MapLiteral); isMap {
		return slices.ContainsFunc(braces.Keys, func(key syntax.Term) bool {
			_, isName := key.(*syntax.Column)
			return !isName && reads(key)
		}) || slices.ContainsFunc(braces.Values, func(value syntax.Term) bool { return !reads(value) })
	}
	column, _ := c.column(term)
	return column != nil && slices.Contains(kinds, column.Kind) || slices.ContainsFunc(syntax.Parts(term), reads)
}

// columnsIn adds the columns that a selector reads. It checks that they exist, and that each call fits a function.
func (c *compiler) columnsIn(columns []*schema.Column, term syntax.Term) (_ []*schema.Column, err error) {
	if _, isMap := term.(*syntax.MapLiteral); isMap {
		return columns, nil // Its keys may be the fields of a user type.
	}
	for _, part := range syntax.Parts(term) {
		if columns, err = c.columnsIn(columns, part); err != nil {
			return nil, err
		}
	}
	switch term := term.(type) {
	case *syntax.Column:
		column, err := c.column(term)
		return append(columns, column), err
	case *syntax.TypeHint:
		_, err = c.hintedType(term)
	case *syntax.Call, *syntax.Binary, *syntax.Negation:
		if _, isStamp := c.stampCall(term); !isStamp {
			_, err = c.resolve(term, nil)
		}
	}
	return columns, err
}

// NewSelection prepares a SELECT list, which is empty for SELECT *.
func NewSelection(scope *Scope, selectors []syntax.Selector, json bool) (*Selection, error) {
	table, count := scope.Table, len(selectors)
	if count == 0 {
		count = len(table.Columns)
	}
	s := &Selection{table: table, json: json}
	s.selected, s.outputs = make([]ResultColumn, count), make([]output, count)
	s.Columns = s.selected
	if json {
		s.Columns = jsonColumns
	}
	if len(selectors) == 0 {
		s.Needs = table.SelectOrder()
		for i, column := range s.Needs {
			s.selected[i], s.outputs[i].column = ResultColumn{column.Name, column.Type}, column
		}
		return s, nil
	}
	s.Needs, s.terms[0] = make([]*schema.Column, 0, count), Ref(len(scope.known))
	defer func() { s.terms[1] = Ref(len(scope.known)) }()
	for i, selector := range selectors {
		var err error
		s.selected[i], s.outputs[i], err = s.prepare(scope, selector.Term)
		if err != nil {
			return nil, err
		}
		if t := s.selected[i].Type; !t.IsScalar() {
			if err := scope.memory.Hold(printCopies * len(t.String())); err != nil {
				return nil, err
			}
		}
		if selector.Alias.Name != "" {
			s.selected[i].Name = selector.Alias.Name
		}
	}
	return s, nil
}

func (s *Selection) prepare(scope *Scope, term syntax.Term) (ResultColumn, output, error) {
	if named, ok := term.(*syntax.Column); ok {
		if column := s.table.Column(named.Name); column != nil {
			s.need(column)
			return ResultColumn{column.Name, column.Type}, output{column: column}, nil
		}
	}
	if hasBareParentheses(term, false) {
		scope.Differs(difference.BareParentheses)
	}
	c := &compiler{scope: scope, selection: s}
	if _, err := c.columnsIn(nil, term); err != nil {
		return ResultColumn{}, output{}, c.blame(term, err)
	}
	t, err := c.knownType(term)
	if err != nil {
		if of := container(term); of != nil { // A fault of the whole comes before that of its part.
			_, _, first := s.prepare(scope, of)
			err = cmp.Or(first, err)
		}
		c.earlyFault = nil // Cassandra tests no literal before it knows the type.
		return ResultColumn{}, output{}, c.blame(term, err)
	}
	name := c.header(term)
	if inner := c.unwrap(term, nil); inner != term && t.Kind == types.KindTuple {
		// Parentheses round a tuple would otherwise be read as another tuple.
		term = inner
	}
	built, err := c.build(term, name, t)
	return ResultColumn{name, t}, output{operand: built}, c.blame(term, err)
}

// hasBareParentheses finds parentheses that get no type from an operator or a hint. Cassandra cannot tell them from a
// tuple of one.
func hasBareParentheses(term syntax.Term, typed bool) bool {
	switch term := term.(type) {
	case *syntax.Binary, *syntax.Negation, *syntax.TypeHint:
		typed = true
	case *syntax.TupleLiteral:
		if len(term.Elements) == 1 && !typed {
			return true
		}
	case *syntax.ListLiteral, *syntax.SetLiteral, *syntax.MapLiteral, *syntax.UserLiteral:
	default:
		typed = false
	}
	isBare := func(part syntax.Term) bool { return hasBareParentheses(part, typed) }
	return slices.ContainsFunc(syntax.Parts(term), isBare)
}

func (s *Selection) need(column *schema.Column) {
	if !slices.Contains(s.Needs, column) {
		s.Needs = append(s.Needs, column)
	}
}

// Aggregates reports whether any selector calls an aggregate function.
func (s *Selection) Aggregates() bool { return len(s.aggregations) > 0 }

// NewGrouping prepares a function call in GROUP BY. Its Needs is the one column that it reads, and
// rows belong together while Row gives the same value.
func NewGrouping(scope *Scope, term syntax.Term) (*Selection, error) {
	s, err := NewSelection(scope, []syntax.Selector{{Term: term}}, false)
	if err != nil {
		return nil, err
	}
	if len(s.Needs) != 1 || !keepsOrder(term) {
		c := compiler{scope: scope, selection: s}
		return nil, fault.Invalid.Errorf("Only monotonic functions are supported in the GROUP BY clause. Got: %s ",
			c.groupingSignature(term)).
			Hintf("Groups are runs of neighbouring rows, so the function must keep a clustering column's order, " +
				"as floor(time, 1h) and to_date(time) do.").
			At(term.Offset())
	}
	return s, nil
}

// groupingSignature marks each parameter that reads no column, as Cassandra does in GROUP BY.
func (c *compiler) groupingSignature(term syntax.Term) string {
	name, args := callParts(term)
	if _, isCast := term.(*syntax.Cast); isCast || name == "" {
		return c.label(term)
	}
	f, err := c.resolve(term, nil)
	if err != nil {
		return c.label(term)
	}
	name = f.name
	if binary, isBinary := term.(*syntax.Binary); isBinary {
		name = syntax.OperatorName(binary.Op)
	}
	params := make([]string, len(args))
	for i, arg := range args {
		params[i] = f.params[i].String()
		if !c.reads(arg, schema.PartitionKey, schema.Clustering, schema.Static, schema.Regular) {
			params[i] += "(constant)"
		}
	}
	return signature(name, strings.Join(params, ", "), f.result)
}

// keepsOrder reports whether a term never falls as the column in its first argument rises.
func keepsOrder(term syntax.Term) bool {
	if _, ok := term.(*syntax.Column); ok {
		return true
	}
	switch name, args := callParts(term); name {
	case "floor", "to_date", "todate", "to_timestamp", "totimestamp", "to_unix_timestamp", "tounixtimestamp":
		return keepsOrder(args[0])
	}
	return false
}

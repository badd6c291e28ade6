// Package describe answers DESCRIBE with the text that cqlsh prints, which runs again as a script, or with the rows
// that a driver gets.
package describe

import (
	"cmp"
	"slices"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

// Context is what there is to describe.
type Context struct {
	// Catalog includes the system keyspaces.
	Catalog *schema.Catalog
	// Keyspace is the current one, if any.
	Keyspace string
	Ring     *ring.Ring
}

// Text answers one DESCRIBE.
func (c *Context) Text(s *syntax.Describe) (string, error) {
	switch s.Kind {
	case syntax.DescribeCluster:
		return c.cluster(), nil
	case syntax.DescribeKeyspaces:
		return c.keyspaceNames(), nil
	case syntax.DescribeTables, syntax.DescribeTypes, syntax.DescribeFunctions, syntax.DescribeAggregates:
		return c.elementNames(s.Kind), nil
	}
	w := writer{internals: s.Internals}
	if refusal := c.write(&w, s); refusal != nil {
		return "", refusal.At(s.Name.Offset())
	}
	var text strings.Builder
	for _, e := range w.elements {
		text.WriteString("\n" + e.statement + "\n")
	}
	return text.String(), nil
}

func (c *Context) write(w *writer, s *syntax.Describe) *fault.Error {
	if s.Kind == syntax.DescribeSchema {
		for _, keyspace := range c.keyspaces() {
			if s.Full || !schema.IsSystem(keyspace.Name) {
				w.keyspace(keyspace, false)
			}
		}
		return nil
	}
	bare := s.Kind == syntax.DescribeAny && s.Name.Keyspace == ""
	wholeKeyspace := s.Kind == syntax.DescribeKeyspace ||
		bare && (c.Keyspace == "" || c.Catalog.Keyspace(s.Name.Name) != nil)
	name := cmp.Or(s.Name.Keyspace, c.Keyspace)
	if wholeKeyspace {
		name = cmp.Or(s.Name.Name, c.Keyspace)
	}
	switch keyspace := c.Catalog.Keyspace(name); {
	case name == "":
		return fault.Invalid.Errorf("No keyspace specified and no current keyspace").
			Hintf("USE a keyspace first, or name it. DESCRIBE KEYSPACES lists them.").At(s.Offset())
	case keyspace == nil:
		return fault.Invalid.Errorf("'%s' not found in keyspaces", name).Hintf("%s", c.Catalog.KeyspaceHint(name))
	case wholeKeyspace:
		w.keyspace(keyspace, s.Only)
		return nil
	default:
		if found := w.element(keyspace, s.Kind, s.Name.Name); !found {
			return notFound(keyspace, s.Kind, s.Name.Name)
		}
		return nil
	}
}

func notFound(keyspace *schema.Keyspace, kind syntax.DescribeKind, name string) *fault.Error {
	format, hint := "'%s' not found in keyspace '%s'", keyspace.TableHint(name)
	const noFunctions = "User-defined functions are turned off, so there are none."
	switch kind {
	case syntax.DescribeTable:
		format = "Table '%s' not found in keyspace '%s'"
	case syntax.DescribeView:
		format = "Materialized view '%s' not found in '%s'"
	case syntax.DescribeIndex:
		format, hint = "Table for existing index '%s' not found in '%s'", keyspace.IndexHint(name)
	case syntax.DescribeType:
		format, hint = "User defined type '%s' not found in '%s'", keyspace.TypeHint(name)
	case syntax.DescribeFunction:
		format, hint = "User defined function '%s' not found in '%s'", noFunctions
	case syntax.DescribeAggregate:
		format, hint = "User defined aggregate '%s' not found in '%s'", noFunctions
	}
	if keyspace.Table(name) != nil {
		hint = "Leave out the kind: DESCRIBE " + spelling.QuoteName(name)
	}
	return fault.Invalid.Errorf(format, name, keyspace.Name).Hintf("%s", hint)
}

// element is one part of the schema, with the statement that makes it.
type element struct{ keyspace, kind, name, statement string }

// writer gathers elements.
type writer struct {
	elements  []element
	internals bool
}

func (w *writer) add(keyspace, kind, name, statement string) {
	w.elements = append(w.elements, element{keyspace, kind, name, statement})
}

// element writes the named element of a keyspace, and reports whether there is one of that kind.
func (w *writer) element(keyspace *schema.Keyspace, kind syntax.DescribeKind, name string) bool {
	wants := func(k syntax.DescribeKind) bool { return kind == k || kind == syntax.DescribeAny }
	table := keyspace.Table(name)
	switch indexed, index := keyspace.Index(name); {
	case table != nil && table.View == nil && wants(syntax.DescribeTable):
		w.table(keyspace, table)
	case index != nil && wants(syntax.DescribeIndex):
		w.add(keyspace.Name, "index", name, createIndex(indexed, index))
	case table != nil && table.View != nil && wants(syntax.DescribeView):
		w.add(keyspace.Name, "materialized_view", name, createView(table, w.internals))
	case keyspace.Type(name) != nil && kind == syntax.DescribeType:
		w.add(keyspace.Name, "type", name, createType(keyspace.Type(name)))
	default:
		return false
	}
	return true
}

func (w *writer) keyspace(keyspace *schema.Keyspace, only bool) {
	if slices.Contains(schema.VirtualKeyspaces, keyspace.Name) {
		w.add(keyspace.Name, "keyspace", keyspace.Name,
			"/*\nWarning: Keyspace "+keyspace.Name+" is a virtual keyspace and cannot be recreated with CQL.\n*/")
		return
	}
	w.add(keyspace.Name, "keyspace", keyspace.Name, createKeyspace(keyspace))
	if only {
		return
	}
	written := map[string]bool{}
	for _, t := range keyspace.Types {
		w.userTypes(t, written)
	}
	for _, table := range ignoringCase(keyspace.Tables, tableName) {
		if table.View == nil {
			w.table(keyspace, table)
		}
	}
}

// userTypes writes the user types in t, each after those that it is made of.
func (w *writer) userTypes(t *types.Type, written map[string]bool) {
	for _, inner := range t.Params {
		w.userTypes(inner, written)
	}
	if t.Kind == types.KindUDT && !written[t.Name] {
		written[t.Name] = true
		w.add(t.Keyspace, "type", t.Name, createType(t))
	}
}

func (w *writer) table(keyspace *schema.Keyspace, table *schema.Table) {
	statement := createTable(table, w.internals)
	if slices.Contains(schema.VirtualKeyspaces, keyspace.Name) {
		columns, _, _ := strings.Cut(strings.TrimPrefix(statement, "CREATE"), " WITH ")
		statement = "/*\nWarning: Table " + table.FullName() + " is a virtual table and cannot be recreated with CQL." +
			"\nStructure, for reference:\nVIRTUAL" + columns + ";\n*/"
	}
	w.add(keyspace.Name, "table", table.Name, statement)
	for _, index := range ignoringCase(table.Indexes, func(x *schema.Index) string { return x.Name }) {
		w.add(keyspace.Name, "index", index.Name, createIndex(table, index))
	}
	for _, view := range ignoringCase(keyspace.Views(table), tableName) {
		w.add(keyspace.Name, "materialized_view", view.Name, createView(view, w.internals))
	}
}

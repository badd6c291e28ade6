package csv

import (
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/query"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/event"
)

// target is the table of a COPY, and the column of each field.
type target struct {
	*options
	context *query.Context
	log     *event.Log
	table   *schema.Table
	names   []string
	// columns holds nil for a field that SKIPCOLS drops.
	columns      []*schema.Column
	listsColumns bool
}

func aim(context *query.Context, s *syntax.Copy, permission auth.Permissions) (t target, err error) {
	t.context, t.log, t.listsColumns = context, context.Request.Log, s.Columns != nil
	if t.options, err = parseOptions(s); err != nil {
		return t, err
	}
	if t.table, err = context.Table(s.Table); err != nil {
		return t, err
	}
	if s.Columns == nil {
		t.names = schema.Names(t.table.Columns)
	}
	for _, name := range s.Columns {
		t.names = append(t.names, name.Name)
	}
	for i, name := range t.names {
		column := t.table.Column(name)
		if s.From && (slices.Contains(t.skipColumns, name) || slices.Contains(t.skipColumns, strings.ToUpper(name))) {
			column = nil
		} else if column == nil {
			return t, expr.UndefinedColumn(t.table, name, s.Columns[i].Offset())
		}
		t.columns = append(t.columns, column)
	}
	guarded := t.table
	if view := t.table.View; view != nil {
		guarded = context.Request.Cluster().Schema().Keyspace(t.table.Keyspace).Table(view.Base)
	}
	return t, context.Host.Authorize(permission, guarded)
}

func (t *target) announce() string {
	return "Starting copy of " + t.table.FullName() + " with columns [" + strings.Join(t.names, ", ") + "].\n"
}

// statement is a prepared write, and the field that each of its markers takes.
type statement struct {
	syntax.Command
	fields []int
}

// prepare makes the INSERT that cqlsh would, or the UPDATE for a table of counters. Going through CQL
// gives each row the checks, indexes and views of any other write.
func (t *target) prepare(onlyStatic bool) (statement, error) {
	for _, column := range t.table.PrimaryKey() {
		if !slices.Contains(t.columns, column) {
			return statement{}, fault.Invalid.Errorf("Primary key column '%s' missing or skipped", column.Name).
				Hintf("The key says where a row is stored, so the file must give all of it.")
		}
	}
	var fields, keyFields []int
	var names, increments, keys []string
	counters := t.table.HasCounters()
	for i, column := range t.columns {
		if column == nil || onlyStatic && isOfRow(column) {
			continue
		}
		name := spelling.QuoteName(column.Name)
		names = append(names, name)
		if counters && column.IsKey() {
			keyFields = append(keyFields, i)
			keys = append(keys, name+" = ?")
		} else {
			fields = append(fields, i)
			increments = append(increments, name+" += ?")
		}
	}
	table := t.table.QuotedName()
	using := unless(t.ttl < 0, " USING TTL "+strconv.FormatInt(t.ttl, 10))
	markers := "?" + strings.Repeat(", ?", len(names)-1)
	text := "INSERT INTO " + table + " (" + strings.Join(names, ", ") + ") VALUES (" + markers + ")" + using
	if counters {
		if fields == nil {
			return statement{}, fault.Invalid.Errorf("No counter column specified").
				Hintf("List at least one counter for COPY to add to.")
		}
		text = "UPDATE " + table + using + " SET " + strings.Join(increments, ", ") +
			" WHERE " + strings.Join(keys, " AND ")
	}
	command, err := syntax.Parse(text)
	return statement{command, append(fields, keyFields...)}, err
}

func isOfRow(column *schema.Column) bool {
	return column.Kind == schema.Clustering || column.Kind == schema.Regular
}

func (m *Import) execute(s *statement) error {
	m.bound = m.bound[:0]
	for _, field := range s.fields {
		var value any = m.values[field]
		if m.values[field] == nil && m.table.HasCounters() {
			value = expr.Unset{}
		}
		m.bound = append(m.bound, value)
	}
	_, err := query.Execute(m.context, &s.Command, m.bound)
	return err
}

// Package chebotko gives the facts of a keyspace's Chebotko diagram: its tables with the role of each column, and the
// queries that lead to each table.
package chebotko

import (
	"slices"

	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/shell"
)

const mostColumnsOutsideKey = 40

// Diagram is one keyspace.
type Diagram struct {
	Keyspace string  `json:"keyspace"`
	Tables   []Table `json:"tables"`
}

// Table is a table or a materialized view, with the queries that it answers.
type Table struct {
	Name string `json:"name"`
	// ViewOf names the base table of a materialized view.
	ViewOf string `json:"viewOf,omitempty"`
	// Columns are the primary key in its order, then the static columns, and then the rest as they were declared.
	Columns     []Column `json:"columns"`
	MoreColumns int      `json:"moreColumns,omitempty"`
	Queries     []Query  `json:"queries"`
	MoreQueries int      `json:"moreQueries,omitempty"`
}

// Column is one line of a table.
type Column struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Marks []Mark `json:"marks"`
}

// Mark is a symbol of the notation.
type Mark string

// The marks.
const (
	PartitionKey Mark = "K"
	Ascending    Mark = "C↑"
	Descending   Mark = "C↓"
	Static       Mark = "S"
	Counter      Mark = "++"
	Indexed      Mark = "IDX"
)

// Draw describes a keyspace, or gives nil if there is none of that name. It looks for queries in the comments of the
// tables, and in scripts, which are oldest first. It changes nothing.
func Draw(session *shell.Session, keyspaceName string, scripts []string) *Diagram {
	keyspace := session.Cluster().Schema().Keyspace(keyspaceName)
	if keyspace == nil {
		return nil
	}
	selects := findSelects(session, keyspace, scripts)
	diagram := &Diagram{Keyspace: keyspace.Name, Tables: []Table{}}
	for _, table := range keyspace.Tables {
		drawn := drawColumns(table)
		queries := queriesOf(table, selects[table])
		drawn.Queries = queries[:min(len(queries), mostQueries)]
		drawn.MoreQueries = len(queries) - len(drawn.Queries)
		diagram.Tables = append(diagram.Tables, drawn)
	}
	numberQueries(diagram.Tables)
	return diagram
}

func drawColumns(table *schema.Table) Table {
	drawn := Table{Name: table.Name}
	if table.View != nil {
		drawn.ViewOf = table.View.Base
	}
	var others []*schema.Column
	for _, kind := range []schema.ColumnKind{schema.Static, schema.Regular} {
		for _, column := range table.Slots {
			if column.Kind == kind && !column.Dropped {
				others = append(others, column)
			}
		}
	}
	drawn.MoreColumns = max(len(others)-mostColumnsOutsideKey, 0)
	for _, column := range slices.Concat(table.PrimaryKey(), others[:len(others)-drawn.MoreColumns]) {
		drawn.Columns = append(drawn.Columns, Column{column.Name, column.Type.String(), marksOf(table, column)})
	}
	return drawn
}

func marksOf(table *schema.Table, column *schema.Column) []Mark {
	marks := []Mark{}
	switch {
	case column.Kind == schema.PartitionKey:
		marks = append(marks, PartitionKey)
	case column.Kind == schema.Clustering && column.Descending:
		marks = append(marks, Descending)
	case column.Kind == schema.Clustering:
		marks = append(marks, Ascending)
	case column.IsStatic():
		marks = append(marks, Static)
	}
	if column.Type.Kind == types.KindCounter {
		marks = append(marks, Counter)
	}
	if slices.ContainsFunc(table.Indexes, func(index *schema.Index) bool { return index.Column == column.ID }) {
		marks = append(marks, Indexed)
	}
	return marks
}

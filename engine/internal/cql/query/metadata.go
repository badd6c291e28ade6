package query

import (
	"slices"

	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

// Metadata is what a driver learns when it prepares a statement.
type Metadata struct {
	// Variables describes the bind markers, in the order written.
	Variables []Column
	// PartitionKey has the index among Variables of each column of the partition key. It is nil unless each of
	// those has a marker.
	PartitionKey []int
	// Result is nil except for a SELECT. The columns of a conditional write depend on whether it is applied.
	Result []Column
}

// Column describes a bind marker or a column of a result.
type Column struct {
	Keyspace, Table, Name string
	Type                  *types.Type
}

// Metadata describes the statement without running it.
func (p *Prepared) Metadata() (m Metadata) {
	for _, marker := range p.terms.Markers {
		variable := Column{Keyspace: "[batch]", Table: "[batch]", Name: marker.Name, Type: marker.Type}
		if marker.Table != nil {
			variable.Keyspace, variable.Table = marker.Table.Keyspace, marker.Table.Name
		}
		if marker.Type == nil {
			// A later clause has replaced this marker's, as in USING TTL ? AND TTL ?, so its value is never read.
			variable.Name, variable.Type = "[unused]", types.Blob
		}
		m.Variables = append(m.Variables, variable)
	}
	if s := p.selectPlan; s != nil {
		m.Result = describeColumns(s.table, s.selection.Columns)
	}
	m.PartitionKey = p.partitionKeyMarkers()
	return m
}

func describeColumns(table *schema.Table, columns []expr.ResultColumn) (described []Column) {
	for _, column := range columns {
		described = append(described, Column{table.Keyspace, table.Name, column.Name, column.Type})
	}
	return described
}

// partitionKeyMarkers gives the last marker of each column of the partition key, if all markers belong to one table.
func (p *Prepared) partitionKeyMarkers() (indexes []int) {
	var table *schema.Table
	if p.selectPlan != nil {
		table = p.selectPlan.table
	} else if len(p.writes) > 0 {
		table = p.writes[0].table
	}
	isOfBatch := func(marker expr.Marker) bool { return marker.Table == nil && marker.Type != nil }
	if slices.ContainsFunc(p.terms.Markers, isOfBatch) {
		return nil
	}
	if table == nil || slices.ContainsFunc(p.writes, func(w writePlan) bool { return w.table != table }) {
		return nil
	}
	for _, column := range table.PartitionKey {
		last := -1
		for i, marker := range p.terms.Markers {
			if marker.Receiver == column.Name {
				last = i
			}
		}
		if last < 0 {
			return nil
		}
		indexes = append(indexes, last)
	}
	return indexes
}

package shell

import (
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/data/schema"
)

// noteChangedTables finds the tables that a real server would treat in another way after this change of the schema.
func (c *call) noteChangedTables(before *schema.Catalog, changesType bool) {
	for _, keyspace := range c.cluster.Schema().Keyspaces {
		earlier := before.Keyspace(keyspace.Name)
		if earlier == nil || earlier == keyspace || len(earlier.Tables) != len(keyspace.Tables) {
			continue
		}
		for _, table := range keyspace.Tables {
			if old := earlier.Table(table.Name); old != nil && old != table {
				c.noteChangedTable(old, table, changesType)
			}
		}
	}
}

func (c *call) noteChangedTable(old, table *schema.Table, changesType bool) {
	hasRows := slices.ContainsFunc(c.cluster.Nodes(), func(n *cluster.Node) bool {
		return n.Store(table).Memtable.Partitions() > 0 || n.Store(table).DiskBytes() > 0
	})
	addsIndex := len(table.Indexes) > len(old.Indexes)
	hadSAI := slices.ContainsFunc(old.Indexes, func(index *schema.Index) bool { return index.SAI })
	hadStatic := slices.ContainsFunc(table.Slots, (*schema.Column).IsStatic)
	switch {
	case changesType && len(table.Indexes) > 0, hasRows && addsIndex && hadSAI && hadStatic:
		c.Request.Differs(difference.IndexGaps)
	case hasRows && addsIndex:
		c.Request.Differs(difference.IndexBuild)
	}
	hasEqualForms := func(column *schema.Column) bool { return column.Type.HasEqualForms() }
	if hasRows && (table.HasCounters() || slices.ContainsFunc(table.Clustering, hasEqualForms)) {
		c.Request.Differs(difference.SchemaFlush)
	}
}

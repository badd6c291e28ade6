package describe

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/storage/compaction"
)

const indent = "    "

func createKeyspace(keyspace *schema.Keyspace) string {
	// Cassandra prints two spaces before AND.
	return fmt.Sprintf("CREATE KEYSPACE %s WITH replication = %s  AND durable_writes = %t;",
		spelling.QuoteName(keyspace.Name), mapLiteral(keyspace.ReplicationOptions()), keyspace.DurableWrites)
}

func createType(t *types.Type) string {
	fields := make([]string, len(t.Fields))
	for i, name := range t.Fields {
		fields[i] = spelling.QuoteName(name) + " " + t.Params[i].String()
	}
	return "CREATE TYPE " + spelling.QuoteQualified(t.Keyspace, t.Name) + " " + block(fields) + ";"
}

func block(lines []string) string { return "(\n" + indent + strings.Join(lines, ",\n"+indent) + "\n)" }

// createTable writes a table. With internals it keeps its id and the record of dropped columns, as
// is needed to read its old SSTables.
func createTable(table *schema.Table, internals bool) string {
	name := table.QuotedName()
	var lines []string
	var drops strings.Builder
	for _, column := range table.DescribeOrder() {
		lines = append(lines, declaration(column))
	}
	byName := func(a, b *schema.Column) int { return strings.Compare(a.Name, b.Name) }
	for _, column := range slices.SortedFunc(slices.Values(table.Slots), byName) {
		if !internals || column.DroppedAt == 0 {
			continue
		}
		fmt.Fprintf(&drops, "\nALTER TABLE %s DROP %s USING TIMESTAMP %d;",
			name, spelling.QuoteName(column.Name), column.DroppedAt)
		if column.Dropped {
			lines = append(lines, declaration(column))
		} else {
			fmt.Fprintf(&drops, "\nALTER TABLE %s ADD %s;", name, declaration(column))
		}
	}
	if len(table.PrimaryKey()) == 1 {
		lines[0] += " PRIMARY KEY"
	} else {
		lines = append(lines, primaryKey(table))
	}
	return "CREATE TABLE " + name + " " + block(lines) + withClause(table, internals) + drops.String()
}

func declaration(column *schema.Column) string {
	text := spelling.QuoteName(column.Name) + " " + column.Type.String()
	if column.IsStatic() {
		text += " static"
	}
	return text
}

func nameList(columns []*schema.Column) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = spelling.QuoteName(column.Name)
	}
	return strings.Join(names, ", ")
}

func primaryKey(table *schema.Table) string {
	key := nameList(table.PartitionKey)
	if len(table.PartitionKey) > 1 {
		key = "(" + key + ")"
	}
	if len(table.Clustering) > 0 {
		key += ", " + nameList(table.Clustering)
	}
	return "PRIMARY KEY (" + key + ")"
}

func withClause(table *schema.Table, internals bool) string {
	var clauses, order []string
	if internals {
		clauses = append(clauses, "ID = "+types.UUID.Format(table.UUID))
	}
	for _, column := range table.Clustering {
		direction := " ASC"
		if column.Descending {
			direction = " DESC"
		}
		order = append(order, spelling.QuoteName(column.Name)+direction)
	}
	if order != nil {
		clauses = append(clauses, "CLUSTERING ORDER BY ("+strings.Join(order, ", ")+")")
	}
	for _, option := range options(&table.Options) {
		if table.View == nil || option[0] != "default_time_to_live" {
			clauses = append(clauses, option[0]+" = "+option[1])
		}
	}
	return " WITH " + strings.Join(clauses, "\n"+indent+"AND ") + ";"
}

// options pairs each option with its value as CQL, in Cassandra's order.
func options(o *schema.Options) [][2]string {
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	return [][2]string{
		{"additional_write_policy", spelling.QuoteString(o.AdditionalWritePolicy)},
		{"allow_auto_snapshot", strconv.FormatBool(o.AllowAutoSnapshot)},
		{"bloom_filter_fp_chance", schema.FormatDouble(o.BloomFilterFPChance)},
		{"caching", mapLiteral(o.Caching())},
		{"cdc", strconv.FormatBool(o.CDC)},
		{"comment", spelling.QuoteString(o.Comment)},
		{"compaction", mapLiteral(compaction.Normalize(o.Compaction))},
		{"compression", mapLiteral(o.Compression)},
		{"memtable", spelling.QuoteString(o.Memtable)},
		{"crc_check_chance", schema.FormatDouble(o.CRCCheckChance)},
		{"default_time_to_live", number(int64(o.DefaultTTL))},
		{"extensions", "{}"},
		{"gc_grace_seconds", number(o.GCGraceSeconds)},
		{"incremental_backups", strconv.FormatBool(o.IncrementalBackups)},
		{"max_index_interval", number(o.MaxIndexInterval)},
		{"memtable_flush_period_in_ms", number(o.MemtableFlushMillis)},
		{"min_index_interval", number(o.MinIndexInterval)},
		{"read_repair", spelling.QuoteString(o.ReadRepairName())},
		{"speculative_retry", spelling.QuoteString(o.SpeculativeRetry)},
	}
}

func mapLiteral(entries map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		pairs = append(pairs, spelling.QuoteString(key)+": "+spelling.QuoteString(entries[key]))
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

func createIndex(table *schema.Table, index *schema.Index) string {
	text := "INDEX " + spelling.QuoteName(index.Name) + " ON " + table.QuotedName() +
		" (" + index.TargetText(table) + ")"
	if index.SAI {
		text = "CUSTOM " + text + " USING " + spelling.QuoteString(index.Class)
	}
	if len(index.Options) > 0 {
		text += " WITH OPTIONS = " + mapLiteral(index.Options)
	}
	return "CREATE " + text + ";"
}

func createView(view *schema.Table, internals bool) string {
	selected := "*"
	if !view.View.AllColumns {
		selected = nameList(view.Columns)
	}
	return strings.Join([]string{
		"CREATE MATERIALIZED VIEW " + view.QuotedName() + " AS",
		"SELECT " + selected,
		"FROM " + spelling.QuoteQualified(view.Keyspace, view.View.Base),
		"WHERE " + view.View.Where.String(),
		primaryKey(view),
	}, "\n"+indent) + "\n" + withClause(view, internals)
}

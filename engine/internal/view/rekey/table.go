package rekey

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/view"
)

const (
	// copyMark and the original's name make up the comment of a copy. The link is kept in the schema, so that undo
	// and reloading keep it too.
	copyMark = "copy_of:"
	// longestName leaves room for a number within the 48 characters that every release of Cassandra allows.
	longestName = 44
)

// withKey is the original with another key and no name yet, or the original itself if the key is its own.
// Columns keep their IDs, so a cell of one table is a cell of the other.
func withKey(original *schema.Table, key []view.Column) (*schema.Table, error) {
	table := original.Copy()
	table.Options, table.Indexes, table.View = schema.Options{}, nil, nil
	for _, column := range table.Columns {
		column.Kind, column.Descending = schema.Regular, false
	}
	var placed [schema.Clustering + 1]int
	for _, wanted := range key {
		column, kind := table.Column(wanted.Name), schema.PartitionKey
		if column == nil || column.IsKey() {
			return nil, errors.New("A key can name only columns of the table, and each of them only once.")
		}
		if reason := whyNoKey(original.Column(wanted.Name)); reason != "" {
			return nil, errors.New(column.Name + " cannot be in a key, because " + reason + ".")
		}
		if wanted.Role == view.RoleClustering {
			kind, column.Descending = schema.Clustering, wanted.Descending
		}
		column.Kind, column.Position = kind, placed[kind]
		placed[kind]++
	}
	table.Arrange()
	switch {
	case len(table.PartitionKey) == 0:
		return nil, errors.New("A table needs a partition key. Move another column into it first.")
	case table.HasCounters() && len(key) < len(original.PrimaryKey()):
		return nil, errors.New("In a table of counters, every column that is not a counter must stay in the key.")
	case keyClause(table) == keyClause(original):
		return original, nil
	}
	keepStatics(table, original)
	return table, nil
}

func whyNoKey(column *schema.Column) string {
	switch t := column.Type; {
	case t == types.Counter:
		return "it is a counter, and a key never changes"
	case t.MultiCell():
		return "it is not frozen, and a key is one value that never changes"
	case t.ReferencesDuration():
		return "durations have no order"
	case column.IsStatic():
		return "it is static: it belongs to a partition and not to a row"
	}
	return ""
}

// keepStatics leaves a column static only while the same rows share a partition. Otherwise each row gets the value.
func keepStatics(table, original *schema.Table) {
	moved := func(c *schema.Column) bool {
		return (c.Kind == schema.PartitionKey) != (original.Slots[c.ID].Kind == schema.PartitionKey)
	}
	if len(table.Clustering) == 0 || slices.ContainsFunc(table.Columns, moved) {
		return
	}
	for _, column := range original.Static {
		table.Slots[column.ID].Kind = schema.Static
	}
	table.Arrange()
}

// freeName returns an unused table name, such as events_by_device_day.
func freeName(original, table *schema.Table, isFree func(string) bool) string {
	stem := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '_' {
			return r
		}
		return '_'
	}, original.Name+"_by_"+strings.Join(schema.Names(table.PartitionKey), "_"))
	stem = stem[:min(len(stem), longestName)]
	name := stem
	for n := 2; !isFree(name); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}

func createTable(table, original *schema.Table) string {
	var columns strings.Builder
	for _, column := range table.Slots {
		if column.Dropped {
			continue
		}
		columns.WriteString(spelling.QuoteName(column.Name) + " " + column.Type.String())
		if column.IsStatic() {
			columns.WriteString(" STATIC")
		}
		columns.WriteString(", ")
	}
	return "CREATE TABLE " + table.QuotedName() + " (" + columns.String() + keyClause(table) +
		"comment = " + spelling.QuoteString(copyMark+original.Name) + ";"
}

// keyClause is the part of CREATE TABLE from the primary key to the first option.
func keyClause(table *schema.Table) string {
	var partition, order []string
	var clustering string
	for _, column := range table.PrimaryKey() {
		name := spelling.QuoteName(column.Name)
		if column.Kind == schema.PartitionKey {
			partition = append(partition, name)
			continue
		}
		clustering, order = clustering+", "+name, append(order, name+direction(column.Descending))
	}
	clause := "PRIMARY KEY ((" + strings.Join(partition, ", ") + ")" + clustering + ")) WITH "
	if order != nil {
		clause += "CLUSTERING ORDER BY (" + strings.Join(order, ", ") + ") AND "
	}
	return clause
}

func direction(descending bool) string {
	if descending {
		return " DESC"
	}
	return " ASC"
}

package schema

import (
	"slices"
	"strings"

	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

// TableID identifies a table for its whole life. A table made again under its old name has a new one.
type TableID uint32

// ColumnID is a column's index in Table.Slots. Stored cells carry it in place of a name.
type ColumnID uint16

// ColumnKind is a column's part in its table.
type ColumnKind uint8

// The kinds of column.
const (
	PartitionKey ColumnKind = iota
	Clustering
	Static
	Regular
)

// String names the kind as system_schema.columns does.
func (k ColumnKind) String() string {
	return [...]string{"partition_key", "clustering", "static", "regular"}[k]
}

// Column is one column of a table.
type Column struct {
	ID   ColumnID
	Name string
	Type *types.Type
	Kind ColumnKind
	// Position is a key column's index within the partition key or the clustering columns.
	Position   int
	Descending bool
	// Dropped columns keep their slot, which they use again if they are added back.
	Dropped bool
	// DroppedAt is the timestamp of the latest drop, or 0. Cells written until then stay hidden.
	DroppedAt int64
	// DroppedType is the type that the column had then.
	DroppedType *types.Type
}

// IsKey reports whether the column is part of the primary key.
func (c *Column) IsKey() bool { return c.Kind <= Clustering }

// IsStatic reports whether all rows of a partition share the column.
func (c *Column) IsStatic() bool { return c.Kind == Static }

// Table is a table or a materialized view.
type Table struct {
	ID             TableID
	Keyspace, Name string
	// UUID is the id that CQL shows.
	UUID []byte
	// Slots holds every column that the table ever had, indexed by ColumnID.
	Slots   []*Column
	Options Options
	Indexes []*Index
	// View is nil for an ordinary table.
	View *View

	// Arrange derives the remaining fields from Slots.
	PartitionKey, Clustering, Static, Regular []*Column
	// Columns has the key, then the static and the regular columns, each by name.
	Columns    []*Column
	HasDropped bool
}

// Arrange fills in the lists of columns. Call it after changing Slots, before the table is shared.
func (t *Table) Arrange() {
	t.Columns = slices.DeleteFunc(slices.Clone(t.Slots), func(c *Column) bool { return c.Dropped })
	slices.SortFunc(t.Columns, func(a, b *Column) int {
		switch {
		case a.Kind != b.Kind:
			return int(a.Kind) - int(b.Kind)
		case a.IsKey():
			return a.Position - b.Position
		default:
			return strings.Compare(a.Name, b.Name)
		}
	})
	var byKind [Regular + 1][]*Column
	for _, column := range t.Columns {
		byKind[column.Kind] = append(byKind[column.Kind], column)
	}
	t.PartitionKey = byKind[PartitionKey]
	t.Clustering = byKind[Clustering]
	t.Static = byKind[Static]
	t.Regular = byKind[Regular]
	t.HasDropped = slices.ContainsFunc(t.Slots, func(c *Column) bool { return c.Dropped || c.DroppedAt != 0 })
}

// Column finds a column by name, or returns nil.
func (t *Table) Column(name string) *Column {
	for _, column := range t.Columns {
		if column.Name == name {
			return column
		}
	}
	return nil
}

// PrimaryKey lists the partition key and then the clustering columns.
func (t *Table) PrimaryKey() []*Column { return t.Columns[:len(t.PartitionKey)+len(t.Clustering)] }

// DroppedColumn finds a column that was dropped and has not been added again, or returns nil.
func (t *Table) DroppedColumn(name string) *Column {
	for _, column := range t.Slots {
		if column.Dropped && column.Name == name {
			return column
		}
	}
	return nil
}

// Copy makes a table whose columns and list of indexes may be changed until it is shared.
func (t *Table) Copy() *Table {
	next := *t
	next.Slots, next.Indexes = make([]*Column, len(t.Slots)), slices.Clone(t.Indexes)
	for i, column := range t.Slots {
		copied := *column
		next.Slots[i] = &copied
	}
	next.Arrange()
	return &next
}

// AddColumn gives a column a new slot, or the one that it had before it was dropped.
func (t *Table) AddColumn(column Column) {
	if dropped := t.DroppedColumn(column.Name); dropped != nil {
		dropped.Type, dropped.Dropped = column.Type, false
		return
	}
	column.ID = ColumnID(len(t.Slots))
	t.Slots = append(t.Slots, &column)
}

// Names lists the names of columns.
func Names(columns []*Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

// FullName is keyspace.table.
func (t *Table) FullName() string { return t.Keyspace + "." + t.Name }

// QuotedName is FullName as CQL writes it.
func (t *Table) QuotedName() string {
	return spelling.QuoteQualified(t.Keyspace, t.Name)
}

// HasCounters reports whether this is a counter table.
func (t *Table) HasCounters() bool {
	return slices.ContainsFunc(t.Slots, func(c *Column) bool { return c.Type.Kind == types.KindCounter })
}

// View is what makes a table a materialized view of another, whose columns it shares by name.
type View struct {
	Base string
	// Where restricts the base table. Its offsets are into the script that created the view.
	Where      Clause
	AllColumns bool
}

// Clause is a WHERE clause as the parser read it. Only the CQL layer looks inside.
type Clause interface {
	String() string
	Restricts(column string) bool
}

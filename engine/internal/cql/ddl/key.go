package ddl

import (
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

// setKey makes key columns of those that the clause names, in a table or view that is not yet shared.
func setKey(table *schema.Table, key *syntax.PrimaryKey, noun string) error {
	table.Arrange()
	for kind, names := range [][]syntax.Ident{schema.PartitionKey: key.Partition, schema.Clustering: key.Clustering} {
		for position, name := range names {
			column := table.Column(name.Name)
			switch {
			case column == nil:
				return invalid(name.Offset(), "Unknown column '%s' referenced in PRIMARY KEY for %s '%s'",
					name.Name, noun, table.Name).Hintf("%s", table.ColumnHint(name.Name))
			case column.IsKey():
				return invalid(name.Offset(), "Duplicate column '%s' in PRIMARY KEY clause for %s '%s'",
					name.Name, noun, table.Name).
					Hintf("A column either picks the partition or sorts the rows inside it. Name it once.")
			}
			if refusal := checkKeyColumn(column); refusal != nil {
				if noun != "table" && column.Type.MultiCell() {
					refusal.Differs = difference.ViewWording
				}
				return refusal.At(name.Offset())
			}
			column.Kind, column.Position = schema.ColumnKind(kind), position
		}
	}
	table.Arrange()
	return nil
}

func checkKeyColumn(column *schema.Column) *fault.Error {
	const frozenHint = "A key is hashed and compared as one value that never changes. Declare the column as %s."
	switch t := column.Type; {
	case t.MultiCell() && t.IsCollection():
		return fault.Invalid.Errorf("Invalid non-frozen collection type %s for PRIMARY KEY column '%s'",
			t, column.Name).Hintf(frozenHint, t.Freeze())
	case t.MultiCell():
		return fault.Invalid.Errorf(`Invalid non-frozen user-defined type "%s.%s" for PRIMARY KEY column '%s'`,
			t.Keyspace, t.Name, column.Name).Hintf(frozenHint, t.Freeze())
	case t == types.Counter:
		return fault.Invalid.Errorf("counter type is not supported for PRIMARY KEY column '%s'", column.Name).
			Hintf("A key never changes, and a counter is no auto-increment. For generated ids, use uuid or timeuuid.")
	case t.ReferencesDuration():
		return fault.Invalid.Errorf("duration type is not supported for PRIMARY KEY column '%s'", column.Name).
			Hintf("Keys are sorted, and durations have no order: 1mo may be more or less than 30d. " +
				"Store a number of seconds.")
	case column.IsStatic():
		return fault.Invalid.Errorf("Static column '%s' cannot be part of the PRIMARY KEY", column.Name).
			Hintf("A static column is a value that the rows of a partition share. " +
				"Leave out STATIC, or take it out of the key.")
	}
	return nil
}

func checkOrderNames(table syntax.Name, order []syntax.Ordering) error {
	named := map[string]bool{}
	for _, o := range order {
		if named[o.Column.Name] {
			return invalid(o.Column.Offset(), "Duplicate column '%s' in CLUSTERING ORDER BY clause for table '%s'",
				o.Column.Name, table).Hintf("Name each column once.")
		}
		named[o.Column.Name] = true
	}
	return nil
}

// setClusteringOrder applies CLUSTERING ORDER BY, which may name a prefix of the clustering columns.
func setClusteringOrder(table *schema.Table, order []syntax.Ordering) error {
	clustering := schema.Names(table.Clustering)
	var named, strangers []string
	at := fault.NoOffset
	for _, o := range order {
		name := o.Column.Name
		named = append(named, name)
		if !slices.Contains(clustering, name) {
			strangers = append(strangers, name)
			at = o.Column.Offset()
		}
	}
	if strangers != nil {
		return invalid(at,
			"Only clustering key columns can be defined in CLUSTERING ORDER directive: [%s] are not clustering columns",
			strings.Join(strangers, ", ")).
			Hintf("Only rows inside a partition are sorted; partitions lie in token order. %s", orderHint(table))
	}
	for i, o := range order {
		switch expected := clustering[i]; {
		case expected == o.Column.Name:
			table.Clustering[i].Descending = o.Descending
		case slices.Contains(named, expected):
			return invalid(o.Column.Offset(),
				"The order of columns in the CLUSTERING ORDER directive must match that of the "+
					"clustering columns (%s must appear before %s)", expected, o.Column.Name).
				Hintf("The primary key says which column sorts first; this clause only gives directions. %s",
					orderHint(table))
		default:
			return invalid(o.Column.Offset(), "Missing CLUSTERING ORDER for column %s", expected).
				Hintf("The clause cannot skip a column. %s", orderHint(table))
		}
	}
	return nil
}

func orderHint(table *schema.Table) string {
	if len(table.Clustering) == 0 {
		return "This key has no clustering column: those come after the partition key, as b does in PRIMARY KEY (a, b)."
	}
	return "The clustering columns are, in order: " + strings.Join(schema.Names(table.Clustering), ", ") + "."
}

package export

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

// Statements writes a live row, or a partition's static cells, with what is left of each TTL at the second now.
// A row without a marker is written with UPDATE, so that it disappears with its last cell, as the original does.
func Statements(table *schema.Table, key row.Key, r *row.Row, isStatic bool, now int64) []string {
	keyColumns, columns := table.PrimaryKey(), table.Regular
	if isStatic {
		keyColumns, columns = table.PartitionKey, table.Static
	}
	var names, values, where []string
	for _, column := range keyColumns {
		name, value := spelling.QuoteName(column.Name), column.Type.Literal(row.ValueOf(table, column, key, nil, r))
		names = append(names, name)
		values = append(values, value)
		where = append(where, name+" = "+value)
	}
	inserted := !isStatic && r.Marker.IsLive(now)
	var updates []string
	update := func(stamp row.Stamp, assignment string) {
		head := "UPDATE " + table.QuotedName() + using(table, stamp, now)
		updates = append(updates, head+" SET "+assignment+" WHERE "+strings.Join(where, " AND ")+";")
	}
	for _, column := range columns {
		cells, name := r.CellsOf(column), spelling.QuoteName(column.Name)
		switch {
		case len(cells) == 0:
		case column.Type.Kind == types.KindCounter:
			update(cells[0].Stamp, name+" = "+name+" + "+column.Type.Literal(cells[0].Value))
		case slices.ContainsFunc(cells, func(cell row.Cell) bool { return cell.Deadline != cells[0].Deadline }):
			for i := range cells {
				update(cells[i].Stamp, elementAssignment(column, cells[i]))
			}
		case inserted && cells[0].Deadline == r.Marker.Deadline:
			names = append(names, name)
			values = append(values, column.Type.Literal(r.Value(column)))
		default:
			update(cells[0].Stamp, name+" = "+column.Type.Literal(r.Value(column)))
		}
	}
	if !inserted {
		return updates
	}
	insert := "INSERT INTO " + table.QuotedName() + " (" + strings.Join(names, ", ") +
		") VALUES (" + strings.Join(values, ", ") + ")"
	return append([]string{insert + using(table, r.Marker, now) + ";"}, updates...)
}

func elementAssignment(column *schema.Column, cell row.Cell) string {
	name := spelling.QuoteName(column.Name)
	if column.Type.Kind == types.KindUDT {
		field := binary.BigEndian.Uint16(cell.Path)
		return name + "." + spelling.QuoteName(column.Type.Fields[field]) +
			" = " + column.Type.Params[field].Literal(cell.Value)
	}
	alone := row.Row{Cells: []row.Cell{cell}}
	return name + " = " + name + " + " + column.Type.Literal(alone.Value(column))
}

func using(table *schema.Table, stamp row.Stamp, now int64) string {
	switch {
	case stamp.Life == row.Expiring:
		return " USING TTL " + strconv.FormatInt(stamp.Deadline-now, 10)
	case table.Options.DefaultTTL > 0:
		return " USING TTL 0"
	default:
		return ""
	}
}

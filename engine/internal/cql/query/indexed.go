package query

import (
	"math"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

// checkIndexed refuses a value that is too long for a legacy index, which uses the value as a partition key.
func checkIndexed(updates ...*row.Partition) error {
	for _, update := range updates {
		for _, index := range update.Table.Indexes {
			if index.SAI {
				continue
			}
			column := update.Table.Slots[index.Column]
			if size := longestIndexed(index, column, update); size >= math.MaxUint16 {
				return fault.Invalid.Errorf(
					"Cannot index value of size %d for index %s on %s(%s) (maximum allowed size=%d)",
					size, index.Name, update.Table.QuotedName(), column.Name, math.MaxUint16).
					Hintf("Keep the long value in a column without an index, and index a hash of it.")
			}
		}
	}
	return nil
}

func longestIndexed(index *schema.Index, column *schema.Column, update *row.Partition) (size int) {
	for _, r := range append([]*row.Row{update.Static}, update.Rows...) {
		if column.Kind == schema.Clustering && r != update.Static {
			size = max(size, len(r.Clustering.Value(column.Position)))
		}
		for _, cell := range r.CellsOf(column) {
			size = max(size, indexedBytes(index, column, &cell))
		}
	}
	return size
}

func indexedBytes(index *schema.Index, column *schema.Column, cell *row.Cell) int {
	const lengthBytes = 3
	switch {
	case index.Target == schema.Entries:
		return len(cell.Path) + len(cell.Value) + 2*lengthBytes
	case index.Target == schema.Keys || column.Type.Kind == types.KindSet && column.Type.MultiCell():
		return len(cell.Path)
	}
	return len(cell.Value)
}

package row

import (
	"encoding/binary"
	"slices"
	"sort"

	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

// Row is the cells under one clustering key, or a partition's static cells.
type Row struct {
	Clustering Clustering
	// Marker is written by INSERT, and keeps the row visible when it has no live cell.
	Marker Stamp
	// Deletion is the row tombstone.
	Deletion Stamp
	// Cells are in CompareCells order, with one version of each: see SortCells.
	Cells []Cell
}

// SortCells puts a statement's cells in order, in place, and reconciles any that it wrote twice.
func SortCells(table *schema.Table, cells []Cell) []Cell {
	for i := 1; i < len(cells); i++ {
		if CompareCells(table, &cells[i-1], &cells[i]) >= 0 {
			return sortAndReconcile(table, cells)
		}
	}
	return cells
}

func sortAndReconcile(table *schema.Table, cells []Cell) []Cell {
	slices.SortFunc(cells, func(a, b Cell) int { return CompareCells(table, &a, &b) })
	unique := cells[:1]
	for _, cell := range cells[1:] {
		if last := &unique[len(unique)-1]; CompareCells(table, last, &cell) == 0 {
			*last = Reconcile(table, *last, cell)
		} else {
			unique = append(unique, cell)
		}
	}
	return unique
}

// IsEmpty reports whether the row stores nothing at all.
func (r *Row) IsEmpty() bool {
	return r == nil || len(r.Cells) == 0 && !r.Marker.Exists() && !r.Deletion.Exists()
}

// IsLive reports whether a reader sees the row at the second now. It may be nil.
func (r *Row) IsLive(now int64) bool {
	if r == nil {
		return false
	}
	for i := range r.Cells {
		if r.Cells[i].IsLive(now) {
			return true
		}
	}
	return r.Marker.IsLive(now)
}

// Live is the row as a reader sees it, with only live cells and with counters summed, or nil.
func (r *Row) Live(table *schema.Table, now int64) *Row {
	if !r.IsLive(now) {
		return nil
	}
	if r.allLive(now) && !r.holdsCounters(table) {
		return r
	}
	return r.Rewrite(r.Marker, Stamp{}, func(cell *Cell) Verdict {
		switch {
		case !cell.IsLive(now):
			return Drop
		case table.Slots[cell.Column].Type.Kind == types.KindCounter:
			cell.Value = CounterTotal(cell.Value)
			return Replace
		default:
			return Keep
		}
	})
}

// holdsCounters looks at one cell, because a table has only counters or none.
func (r *Row) holdsCounters(table *schema.Table) bool {
	return len(r.Cells) > 0 && table.Slots[r.Cells[0].Column].Type.Kind == types.KindCounter
}

// Verdict is what Rewrite does with a cell.
type Verdict uint8

// The verdicts. Replace keeps the cell with the changes made to it.
const (
	Keep Verdict = iota
	Replace
	Drop
)

// Rewrite returns the row with another marker and deletion, and with the cells that judge keeps. judge gets a copy of
// each cell. The result is r itself if nothing changed, and nil if nothing is left.
func (r *Row) Rewrite(marker, deletion Stamp, judge func(*Cell) Verdict) *Row {
	cells, changed := r.Cells, false
	var cell Cell
	for i := range r.Cells {
		cell = r.Cells[i]
		verdict := judge(&cell)
		if verdict != Keep && !changed {
			cells = r.Cells[:i:i]
			changed = true
		}
		if changed && verdict != Drop {
			cells = slices.Grow(cells, len(r.Cells)-i)
			cells = append(cells, cell)
		}
	}
	if changed || marker != r.Marker || deletion != r.Deletion {
		r = &Row{Clustering: r.Clustering, Marker: marker, Deletion: deletion, Cells: cells}
	}
	if r.IsEmpty() {
		return nil
	}
	return r
}

// CellsOf is the run of cells that belong to a column. The row may be nil.
func (r *Row) CellsOf(column *schema.Column) []Cell {
	if r == nil {
		return nil
	}
	start := 0
	for start < len(r.Cells) && r.Cells[start].Column < column.ID {
		start++
	}
	end := start
	for end < len(r.Cells) && r.Cells[end].Column == column.ID {
		end++
	}
	return r.Cells[start:end]
}

// Version is the row's own version of a cell, or nil. The row may be nil.
func (r *Row) Version(table *schema.Table, cell *Cell) *Cell {
	if r == nil {
		return nil
	}
	if i, found := r.search(table, cell); found {
		return &r.Cells[i]
	}
	return nil
}

func (r *Row) search(table *schema.Table, cell *Cell) (int, bool) {
	return sort.Find(len(r.Cells), func(i int) int { return CompareCells(table, cell, &r.Cells[i]) })
}

// Same reports whether two versions of a row are identical. Either may be nil.
func (r *Row) Same(other *Row) bool {
	if r == nil || other == nil || r == other {
		return r == other
	}
	return r.Marker == other.Marker && r.Deletion == other.Deletion &&
		slices.EqualFunc(r.Cells, other.Cells, func(a, b Cell) bool {
			return a.Column == b.Column && string(a.Path) == string(b.Path) && a.Same(&b)
		})
}

// Value is a non-key column's value in a Live row, which may be nil. A multi-cell column is
// assembled from its cells, and is null if it has none.
func (r *Row) Value(column *schema.Column) []byte {
	cells := r.CellsOf(column)
	if len(cells) == 0 {
		return nil
	}
	if !column.Type.MultiCell() {
		return cells[0].Value
	}
	return packCells(column, cells)
}

// packCells makes one value of the cells of a collection or a user type.
func packCells(column *schema.Column, cells []Cell) []byte {
	var elements [][]byte
	if column.Type.Kind == types.KindUDT {
		elements = make([][]byte, len(column.Type.Fields))
	}
	for _, cell := range cells {
		switch column.Type.Kind {
		case types.KindUDT:
			elements[binary.BigEndian.Uint16(cell.Path)] = cell.Value
		case types.KindSet:
			elements = append(elements, cell.Path)
		case types.KindMap:
			elements = append(elements, cell.Path, cell.Value)
		default:
			elements = append(elements, cell.Value)
		}
	}
	return column.Type.Pack(elements)
}

// ValueOf is any column's value, given a partition's key, its Live static row and one Live row.
func ValueOf(table *schema.Table, column *schema.Column, key Key, static, r *Row) []byte {
	switch {
	case column.Kind == schema.PartitionKey:
		return key.Value(table, column.Position)
	case column.IsStatic():
		return static.Value(column)
	case r == nil:
		return nil
	case column.Kind == schema.Clustering:
		return r.Clustering.Value(column.Position)
	default:
		return r.Value(column)
	}
}

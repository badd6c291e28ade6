package memtable

import (
	"github.com/google/btree"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

// mostListedCells is how many cells a row keeps in a list, which each write copies. More go into a cellTree.
const mostListedCells = 64

// cellTree holds the cells of a wide row, so that a write costs only as much as it changes. Checkpoints share it, so
// each write changes a clone.
type cellTree = btree.BTreeG[*row.Cell]

// split divides a stored row into the part that a write can affect, and a tree of the other cells. That tree is nil
// if the row is narrow.
func (i item) split(table *schema.Table, written *row.Row) (affected *row.Row, rest *cellTree) {
	switch {
	case i.wide == nil && len(i.Cells) <= mostListedCells:
		return i.Row, nil
	case i.wide == nil || written.Deletion.Exists():
		return i.whole(), btree.NewG(degree, func(a, b *row.Cell) bool { return row.CompareCells(table, a, b) < 0 })
	}
	affected, rest = new(*i.Row), i.wide.Clone()
	take := func(like *row.Cell) {
		if cell, found := rest.Delete(like); found {
			affected.Cells = append(affected.Cells, *cell)
		}
	}
	for c := range written.Cells {
		cell := &written.Cells[c]
		// The tombstone of a whole collection may hide the new element.
		start := &row.Cell{Column: cell.Column}
		take(start)
		take(cell)
		if cell.ClearsCollection(table) {
			i.wide.AscendRange(start, &row.Cell{Column: cell.Column + 1}, func(element *row.Cell) bool {
				take(element)
				return true
			})
		}
	}
	return affected, rest
}

// join moves a row's cells into the tree of its other cells, if it has one.
func join(r *row.Row, rest *cellTree) *row.Row {
	if rest == nil {
		return r
	}
	for _, cell := range r.Cells {
		rest.ReplaceOrInsert(&cell)
	}
	return &row.Row{Clustering: r.Clustering, Marker: r.Marker, Deletion: r.Deletion}
}

// whole is the row with all its cells in a list.
func (i item) whole() *row.Row {
	if i.wide == nil {
		return i.Row
	}
	r := *i.Row
	r.Cells = make([]row.Cell, 0, i.wide.Len())
	i.wide.Ascend(func(cell *row.Cell) bool {
		r.Cells = append(r.Cells, *cell)
		return true
	})
	return &r
}

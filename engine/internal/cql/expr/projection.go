package expr

import (
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/read"
)

// Projection is one run of a Selection. It turns stored rows into the rows of a result: one for one with Row, or
// one for each group with Add and Close.
type Projection struct {
	// RowBytes is the memory that the latest result row will need, from here until it has been printed.
	RowBytes int

	selection *Selection
	env       *Env
	// first is the row that opened the group, and group has the state of each aggregate function.
	first source
	group []accumulator
}

// Project starts a run. The Env must have bound the terms of the selection's statement.
func (s *Selection) Project(env *Env) Projection {
	for ref := s.terms[0]; ref < s.terms[1]; ref++ {
		env.Value(ref) // A bad value is a failure even if no row is read.
	}
	p := Projection{selection: s, env: env}
	p.openGroup()
	return p
}

func (p *Projection) openGroup() {
	p.first, p.group = source{}, p.group[:0]
	for _, a := range p.selection.aggregations {
		p.group = append(p.group, a.function.aggregate())
	}
}

// source is a live row with its partition's key and static row. The zero source reads as nulls.
type source struct {
	present     bool
	key         row.Key
	static, row *row.Row
}

func (s *source) cells(column *schema.Column) []row.Cell {
	if column.IsStatic() {
		return s.static.CellsOf(column)
	}
	return s.row.CellsOf(column)
}

// column reads a column of the current row. The cells of a collection are packed anew each time.
func (e *Env) column(table *schema.Table, column *schema.Column) ([]byte, error) {
	from := &e.row
	if !from.present {
		return nil, nil
	}
	if column.Type.MultiCell() {
		var size read.Size
		size.AddCells(from.cells(column))
		if err := e.Budget.Make(size.Encoded, size.Encoded+size.Cells*callSteps); err != nil {
			return nil, err
		}
	}
	return row.ValueOf(table, column, from.key, from.static, from.row), nil
}

// Row makes the result row for one live row. r is nil in a partition that has only static cells.
func (p *Projection) Row(key row.Key, static, r *row.Row) ([][]byte, error) {
	p.env.row = source{true, key, static, r}
	return p.emit()
}

// Add feeds a live row to the open group.
func (p *Projection) Add(key row.Key, static, r *row.Row) error {
	e := p.env
	e.row = source{true, key, static, r}
	if !p.first.present {
		p.first = e.row
	}
	held := e.Budget.Held()
	for i, state := range p.group {
		if err := p.selection.aggregations[i].addRow(e, state); err != nil {
			return err
		}
	}
	e.Budget.Release(e.Budget.Held() - held)
	return nil
}

// Close returns the row for the open group, which may be empty, and opens the next. Selectors that
// are not aggregates read the group's first row.
func (p *Projection) Close() ([][]byte, error) {
	p.env.row, p.env.group = p.first, p.group
	values, err := p.emit()
	p.env.group = nil
	p.openGroup()
	return values, err
}

// emit holds memory only while it makes the row. A caller that keeps the row charges RowBytes.
func (p *Projection) emit() ([][]byte, error) {
	s, e := p.selection, p.env
	held, printed := e.Budget.Held(), 0
	values := make([][]byte, len(s.outputs))
	for i := range s.outputs {
		var value []byte
		var err error
		if out := &s.outputs[i]; out.column != nil {
			value, err = e.column(s.table, out.column)
		} else {
			value, err = out.get(e)
		}
		if err != nil {
			return nil, err
		}
		if values[i] = value; IsUnset(value) {
			values[i] = []byte{} // Cassandra sends it as an empty value.
		}
		size := s.selected[i].Type.PrintedBytes(values[i])
		if s.json {
			size += len(s.selected[i].Name)
		}
		if err := e.Budget.Make(printCopies*size, aggregateSteps+printSteps*size); err != nil {
			return nil, err
		}
		printed += size
	}
	e.Budget.Release(e.Budget.Held() - held)
	p.RowBytes = printCopies*printed + len(s.Columns)*resultCellBytes
	if s.json {
		return [][]byte{jsonRow(s.selected, values)}, nil
	}
	return values, nil
}

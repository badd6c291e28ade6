package query

import (
	"bytes"
	"cmp"
	"slices"

	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/restrict"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/read"
)

// view is a prepared materialized view. Its terms are those of its WHERE clause.
type view struct {
	table, base *schema.Table
	where       *restrict.Where
	terms       *expr.Terms
}

// boundView derives a view's rows from those of its base table.
type boundView struct {
	*view
	cluster *cluster.Cluster
	// slices and filter are the view's WHERE clause.
	slices []row.Slice
	filter []read.Condition
}

// viewRow is where a base row stands in a view, and what it holds there. The zero value is nowhere.
type viewRow struct {
	key row.Key
	*row.Row
}

func (p *preparer) prepareViews(base *schema.Table) (views []*view, err error) {
	if p.scope.Keyspace == nil {
		return nil, nil
	}
	for _, table := range p.scope.Keyspace.Views(base) {
		v, err := prepareView(p.scope.Keyspace, table)
		if err != nil {
			return nil, err
		}
		views = append(views, v)
	}
	return views, nil
}

func prepareView(keyspace *schema.Keyspace, table *schema.Table) (*view, error) {
	scope := expr.NewScope(syntax.Literals{}, 0)
	scope.Keyspace, scope.Table = keyspace, keyspace.Table(table.View.Base)
	where, err := restrict.New(scope, table.View.Where.(syntax.Where), restrict.Statement{Purpose: restrict.View})
	return &view{table: table, base: scope.Table, where: where, terms: scope.Terms}, err
}

func (c *Context) bindView(prepared *view) (v *boundView, err error) {
	v = &boundView{view: prepared, cluster: c.Request.Cluster()}
	env := &expr.Env{Cluster: v.cluster, Now: c.Request.Timestamp(), Budget: c.Request.Budget()}
	if err := env.Bind(v.terms); err != nil {
		return nil, err
	}
	v.slices, err = v.where.Slices(env, nil)
	if err != nil {
		return nil, cmp.Or(env.Failure(), err)
	}
	v.filter, err = v.where.Filter(env)
	return v, cmp.Or(env.Failure(), err)
}

func (c *Context) openView(table *schema.Table) (*boundView, error) {
	prepared, err := prepareView(c.Request.Cluster().Schema().Keyspace(table.Keyspace), table)
	if err != nil {
		return nil, err
	}
	return c.bindView(prepared)
}

// CheckView refuses a new view whose WHERE clause does not fit its base table.
func CheckView(c *Context, table *schema.Table) error {
	_, err := c.openView(table)
	return err
}

// BuildView fills a new view from the rows that its base table has.
func BuildView(c *Context, table *schema.Table) error {
	v, err := c.openView(table)
	if err != nil {
		return err
	}
	var updates []*row.Partition
	var refusal error
	scan := &read.Command{Table: v.base, Scan: read.WholeRing(), Selection: row.Everything}
	err = c.readOneCopy(scan, func(key row.Key, _, r *row.Row) bool {
		if placed := v.place(key, r); placed.Row != nil {
			updates = append(updates, v.update(placed.key, placed.Row))
			refusal = c.holdUpdates(updates[len(updates)-1:])
		}
		return refusal == nil
	})
	if err != nil || refusal != nil {
		return cmp.Or(err, refusal)
	}
	return c.Request.Write(updates, cluster.View)
}

// appendChanges adds the updates that take the view from one state of a base partition to another.
func (v *boundView) appendChanges(updates []*row.Partition, before, after *row.Partition, now int64) []*row.Partition {
	// A change carries the present time and not the base cell's, which may be older than a tombstone
	// that the row left behind in an earlier move.
	deleted := row.Deleted(v.cluster.Now(), now)
	for _, r := range row.MergePartitions(v.base, before, after).Rows {
		old, current := v.place(before.Key, before.Find(r.Clustering)), v.place(after.Key, after.Find(r.Clustering))
		if old.Row != nil && (current.Row == nil || !bytes.Equal(old.key.Bytes, current.key.Bytes) ||
			row.Compare(v.table, old.Clustering, current.Clustering) != 0) {
			updates = append(updates, v.update(old.key, &row.Row{Clustering: old.Clustering, Deletion: deleted}))
			old = viewRow{}
		}
		if current.Row != nil {
			if change := v.difference(old.Row, current.Row, deleted); !change.IsEmpty() {
				updates = append(updates, v.update(current.key, change))
			}
		}
	}
	return updates
}

func (v *boundView) update(key row.Key, r *row.Row) *row.Partition {
	return &row.Partition{Table: v.table, Header: row.Header{Key: key}, Rows: []*row.Row{r}}
}

// difference is the write that turns old, which may be nil, into current.
func (v *boundView) difference(old, current *row.Row, deleted row.Stamp) *row.Row {
	if old == nil {
		old = &row.Row{}
	}
	change := &row.Row{Clustering: current.Clustering}
	if old.Marker.Life != current.Marker.Life || old.Marker.Deadline != current.Marker.Deadline {
		change.Marker, change.Marker.Timestamp = current.Marker, deleted.Timestamp
	}
	compare := func(a, b row.Cell) int { return row.CompareCells(v.table, &a, &b) }
	for _, cell := range old.Cells {
		if _, kept := slices.BinarySearchFunc(current.Cells, cell, compare); !kept {
			change.Cells = append(change.Cells, row.Cell{Stamp: deleted, Column: cell.Column, Path: cell.Path})
		}
	}
	for _, cell := range current.Cells {
		if i, found := slices.BinarySearchFunc(old.Cells, cell, compare); !found || !old.Cells[i].Same(&cell) {
			cell.Timestamp = deleted.Timestamp
			change.Cells = append(change.Cells, cell)
		}
	}
	change.Cells = row.SortCells(v.table, change.Cells)
	return change
}

// admits reports whether a live base row, which may be nil, passes the view's WHERE clause.
func (v *boundView) admits(key row.Key, r *row.Row) bool {
	return r != nil &&
		slices.ContainsFunc(v.slices, func(s row.Slice) bool { return s.Contains(v.base, r.Clustering) }) &&
		!slices.ContainsFunc(v.filter, func(c read.Condition) bool {
			return !c.Holds(row.ValueOf(v.base, c.Column, key, nil, r))
		})
}

// place derives the view's row from a live base row.
func (v *boundView) place(key row.Key, r *row.Row) viewRow {
	if !v.admits(key, r) {
		return viewRow{}
	}
	life := longestLife(r)
	var values [][]byte
	for _, column := range v.table.PrimaryKey() {
		source := v.base.Column(column.Name)
		value := row.ValueOf(v.base, source, key, nil, r)
		if value == nil {
			return viewRow{}
		}
		values = append(values, value)
		if !source.IsKey() {
			life = r.CellsOf(source)[0].Stamp // the row leaves the view when the cell in its key expires
		}
	}
	split := len(v.table.PartitionKey)
	if restrict.CheckKeySize(v.table.PartitionKey, values[:split]) != nil {
		return viewRow{}
	}
	placed := &row.Row{Clustering: row.PackClustering(values[split:]), Marker: life}
	for _, column := range v.table.Regular {
		for _, cell := range r.CellsOf(v.base.Column(column.Name)) {
			cell.Column = column.ID
			if outlives(cell.Stamp, life) {
				cell.Life, cell.TTL, cell.Deadline = life.Life, life.TTL, life.Deadline
			}
			placed.Cells = append(placed.Cells, cell)
		}
	}
	placed.Cells = row.SortCells(v.table, placed.Cells)
	return viewRow{v.cluster.Key(v.table, values[:split]), placed}
}

// longestLife is the stamp of whatever keeps a live row visible for longest.
func longestLife(r *row.Row) row.Stamp {
	life := r.Marker
	for i := range r.Cells {
		if stamp := r.Cells[i].Stamp; life.Life != row.Plain && life.Life != row.Expiring || outlives(stamp, life) {
			life = stamp
		}
	}
	return life
}

func outlives(a, b row.Stamp) bool {
	return b.Life == row.Expiring && (a.Life == row.Plain || a.Deadline > b.Deadline)
}

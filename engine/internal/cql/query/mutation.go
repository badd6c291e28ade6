package query

import (
	"cmp"
	"math"
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/restrict"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/storage/read"
)

// write is one run of a writePlan.
type write struct {
	*writePlan
	keys []row.Key
	// slices are the same in every partition. Unless the effect is a wider deletion, each is one row.
	slices []row.Slice
	// timestamp is noTimestamp if the coordinator chooses it.
	timestamp int64
	ttl       int32

	// A write of one row needs no more memory than this for its lists. The next statement reuses it, so a read
	// command, which a slow replica may still hold by then, gets copies.
	oneKey    [1]row.Key
	oneSlice  [1]row.Slice
	oneUpdate [1]*row.Partition
}

// modify runs an INSERT, UPDATE or DELETE that is not in a batch.
func (c *Context) modify(plan *writePlan) (*expr.Result, error) {
	writes, w := c.single[:], &c.single[0]
	w.writePlan, w.timestamp = plan, c.defaultTimestamp(plan)
	if err := c.authorizeWrite(plan); err != nil {
		return nil, err
	}
	if w.source.Conditional() {
		return c.compareAndSet(writes, false)
	}
	if err := c.Request.Consistency().CheckWrite(w.kind, w.table); err != nil {
		return nil, err
	}
	if _, isBound := w.source.Using.Timestamp.(*syntax.Marker); isBound {
		c.env.Value(w.usingTimestamp) // Cassandra refuses a null here before it looks at the key.
	}
	if err := c.aimAtPartitions(w); err != nil {
		return nil, err
	}
	updates, err := c.appendUpdates(w.oneUpdate[:0], w)
	if len(updates) == 0 {
		return nil, err
	}
	if err := checkIndexed(updates...); err != nil {
		return nil, err
	}
	if len(w.views) == 0 {
		return nil, c.Request.Write(updates, w.kind)
	}
	return nil, c.withViews(writes, func() error { return c.Request.Write(updates, plan.kind) })
}

func (c *Context) defaultTimestamp(w *writePlan) int64 {
	if c.Timestamp != nil && w.kind != cluster.Counter {
		return *c.Timestamp
	}
	return noTimestamp
}

// bindStamp works out how the write stamps its cells.
func (c *Context) bindStamp(w *write) error {
	w.timestamp = c.numberOr(w.usingTimestamp, w.timestamp)
	return c.bindTTL(w)
}

func (c *Context) bindTTL(w *write) error {
	w.ttl = int32(c.numberOr(w.usingTTL, int64(w.table.Options.DefaultTTL)))
	if w.ttl > 0 && c.Request.Now()+int64(w.ttl) > lastExpiry {
		return c.lateExpiry(w)
	}
	return c.env.Failure()
}

// numberOr is the value of a whole number, or the fallback if that is unset.
func (c *Context) numberOr(ref expr.Ref, fallback int64) int64 {
	if value := c.env.Value(ref); !expr.IsUnset(value) {
		return types.Int64(value)
	}
	return fallback
}

func (c *Context) aimAtPartitions(w *write) (err error) {
	if w.where != nil {
		w.keys, err = w.where.Keys(&c.env, w.oneKey[:0])
		return cmp.Or(c.env.Failure(), err)
	}
	values, err := w.insertedValues(&c.env, 0, len(w.table.PartitionKey))
	if err != nil {
		return err
	}
	if err := restrict.CheckKeySize(w.table.PartitionKey, values); err != nil {
		return err.At(w.key[0].term.Offset())
	}
	w.keys = append(w.oneKey[:0], c.env.Cluster.Key(w.table, values))
	return nil
}

func (c *Context) aimAtRows(w *write) (err error) {
	if w.where != nil {
		w.slices, err = w.where.Slices(&c.env, w.oneSlice[:0])
		if len(w.keys)*len(w.slices) > restrict.MaxCombinations {
			return w.where.TooManyKeys()
		}
		return cmp.Or(c.env.Failure(), err)
	}
	values, err := w.insertedValues(&c.env, len(w.table.PartitionKey), len(w.key))
	if err == nil {
		clustering := row.AppendClustering(c.bytes.take(row.ClusteringRoom(values))[:0], values)
		w.slices = append(w.oneSlice[:0], row.PrefixSlice(clustering))
	}
	return err
}

// checkClustering refuses the start of a slice that is too long to be stored.
func (w *write) checkClustering(slice row.Slice) *fault.Error {
	if len(slice.Start.Prefix) <= math.MaxUint16 {
		return nil
	}
	refusal := restrict.CheckKeySize(w.table.Clustering, slice.Start.Prefix.Values())
	switch {
	case refusal == nil:
		return nil
	case w.where != nil:
		return refusal.At(w.where.Offset)
	}
	return refusal.At(w.key[len(w.table.PartitionKey)].term.Offset())
}

func (c *Context) authorizeWrite(w *writePlan) error {
	err := c.Host.Authorize(auth.Modify, w.table)
	if err == nil && (w.source.Conditional() || len(w.views) > 0) {
		err = c.Host.Authorize(auth.Select, w.table)
	}
	for _, view := range w.views {
		if err == nil {
			err = c.Host.Authorize(auth.Modify, view.table)
		}
	}
	return err
}

func (c *Context) lateExpiry(w *write) error {
	at, kind := w.source.Offset(), "default "
	if term := w.source.Using.TTL; term != nil {
		at, kind = term.Offset(), ""
	}
	return invalid(at, "Request on table %s.%s with %sttl of %d seconds exceeds maximum supported expiration date "+
		"of 2038-01-19T03:14:06+00:00. In order to avoid this use a lower TTL, change the expiration date overflow "+
		"policy or upgrade to a version where this limitation is fixed. "+
		"See CASSANDRA-14092 and CASSANDRA-14227 for more details.", w.table.Keyspace, w.table.Name, kind, w.ttl).
		Hintf("A stock 5.0 keeps expiry times in 32 bits, as 4.x did. "+
			"The longest TTL is now %d seconds, and 0 means never.", max(0, lastExpiry-c.Request.Now()))
}

// updateBytes is the memory of one partition's update and its route, without the rows.
const updateBytes = 512

// appendUpdates adds an unconditional write's update of each of its partitions.
func (c *Context) appendUpdates(updates []*row.Partition, w *write) ([]*row.Partition, error) {
	if err := c.aimAtRows(w); err != nil || len(w.slices) == 0 {
		return updates, err
	}
	lists, err := c.readLists(w)
	if err != nil {
		return nil, err
	}
	if err := c.bindStamp(w); err != nil {
		return nil, err
	}
	for i, key := range w.keys {
		var current *row.Partition
		if lists != nil {
			current = lists[i]
		}
		update, err := c.update(w, key, current)
		if err != nil {
			return nil, err
		}
		updates = append(updates, update)
	}
	return updates, nil
}

// readLists fetches each partition of a write that changes a list by position or by value. Otherwise it gives nil.
func (c *Context) readLists(w *write) (partitions []*row.Partition, _ error) {
	if !w.readsRows() {
		return nil, nil
	}
	if c.Request.Consistency() == cluster.Any {
		return nil, invalid(w.source.Offset(),
			"Write operation require a read but consistency ANY is not supported on reads").
			Hintf("This change of a list must read the list first. Choose another level, such as CONSISTENCY ONE.")
	}
	for _, key := range w.keys {
		current, err := c.readPartition(c.Request.Read, w.table, key, w.slices)
		if err != nil {
			return nil, err
		}
		partitions = append(partitions, current)
	}
	return partitions, nil
}

func (w *writePlan) readsRows() bool {
	for i := range w.operations {
		if w.operations[i].readsRow() {
			return true
		}
	}
	return false
}

// readPartition fetches the live rows in some slices of one partition.
func (c *Context) readPartition(
	run func(*read.Command, read.Visit) error, table *schema.Table, key row.Key, selected []row.Slice,
) (*row.Partition, error) {
	current := &row.Partition{Table: table, Header: row.Header{Key: key}}
	cmd := &read.Command{Table: table, Keys: []row.Key{key}, StaticRow: true}
	cmd.Slices = slices.Clone(selected)
	var refusal error
	err := run(cmd, func(_ row.Key, static, r *row.Row) bool {
		var size read.Size
		size.AddRow(r)
		if current.Static == nil {
			size.AddRow(static)
		}
		current.Static = static
		if r != nil {
			current.Rows = append(current.Rows, r)
		}
		refusal = c.Request.Budget().Hold(size.Decoded() + size.Encoded)
		return refusal == nil
	})
	return current, cmp.Or(err, refusal)
}

// update builds a write's change to one partition. current is that partition's live data, if the write has read it.
func (c *Context) update(w *write, key row.Key, current *row.Partition) (*row.Partition, error) {
	timestamp, now := w.timestamp, c.Request.Now()
	if timestamp == noTimestamp {
		timestamp = c.Request.Timestamp()
	}
	if err := c.Request.Budget().Hold(updateBytes + len(w.slices)*read.RowBytes); err != nil {
		return nil, err
	}
	e := editor{Context: c, table: w.table, key: key}
	e.written, e.deleted = row.Written(timestamp, w.ttl, now), row.Deleted(timestamp, now)
	update := &c.partitions.take(1)[0]
	update.Table, update.Key = w.table, key
	if w.effect == deletePartition {
		update.Deletion = e.deleted
		return update, nil
	}
	var rowFault error
	if !w.staticOnly {
		rowFault = e.addRows(update, w, current)
	}
	// Cassandra changes the static row after the first row, so a fault there comes before that of a later row.
	if !w.operates(schema.Static) || rowFault != nil && len(update.Rows) == 0 {
		return update, rowFault
	}
	if current != nil {
		e.current = current.Static
	}
	cells, err := e.edit(w.staticOperations(), schema.Static)
	if len(cells) > 0 {
		update.Static = &row.Row{Cells: cells}
	}
	return update, cmp.Or(err, rowFault)
}

// staticOperations repeats the operations for each row that IN names, as Cassandra does. So a static counter or list
// grows once for each row.
func (w *write) staticOperations() []operation {
	if w.staticOnly || len(w.slices) < 2 {
		return w.operations
	}
	var once, repeated []operation
	for _, o := range w.operations {
		t := o.column.Type
		if o.column.IsStatic() && !o.readsRow() && (t == types.Counter || t.Kind == types.KindList) {
			repeated = append(repeated, o)
		} else {
			once = append(once, o)
		}
	}
	return append(slices.Repeat(repeated, len(w.slices)), once...)
}

func (e *editor) addRows(update *row.Partition, w *write, current *row.Partition) (err error) {
	if w.effect == deleteRange && len(w.operations) > 0 {
		return w.needsWholeKey("Range deletions are not supported for specific columns",
			"A range tombstone covers whole rows, and a cell's tombstone needs its row's key.")
	}
	update.Rows = e.rowLists.take(len(w.slices))[:0]
	for _, slice := range w.slices {
		if err := w.checkClustering(slice); err != nil {
			return err
		}
		if w.effect == deleteRange {
			update.Ranges = append(update.Ranges, row.RangeTombstone{Slice: slice, Deletion: e.deleted})
			continue
		}
		r := &e.rows.take(1)[0]
		r.Clustering = slices.Clip(slice.Start.Prefix)
		switch w.effect {
		case insertRow:
			r.Marker = e.written
		case deleteRow:
			r.Deletion = e.deleted
		}
		if current != nil {
			e.current = current.Find(r.Clustering)
		}
		r.Cells, err = e.edit(w.operations, schema.Regular)
		if err != nil {
			return err
		}
		if !r.IsEmpty() {
			update.Rows = append(update.Rows, r)
		}
	}
	return nil
}

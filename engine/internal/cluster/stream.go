package cluster

import (
	"fmt"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/index"
	"ringside/engine/internal/storage/read"
	"ringside/engine/internal/storage/sstable"
	"ringside/engine/internal/storage/store"
)

// Traffic counts what was streamed.
type Traffic struct {
	Partitions, Bytes int
}

// stream copies the wanted partitions of a table, tombstones and all, into new SSTables on another node. Data that
// was repaired arrives as repaired. The source is from's store, or a view of it.
func (c *Cluster) stream(
	from, to *Node, source *store.Store, wanted func(row.Key) bool, traffic *Traffic, log *event.Log,
) error {
	partitions, bytes, err := c.admitStream(source, wanted)
	if err != nil {
		return err
	}
	traffic.Partitions += partitions
	unrepaired, repaired := source.ByRepair()
	for _, part := range []*store.Store{repaired, unrepaired} {
		received, err := to.Store(source.Table).
			Receive(c.Env(to, log), part.Everything(read.WholeRing()).Where(wanted), bytes, part == repaired)
		if err != nil {
			return err
		}
		if received != nil {
			traffic.Bytes += received.Bytes()
			c.wake()
			logStream(log, from, to, source.Table, received)
		}
	}
	return nil
}

func logStream(log *event.Log, from, to *Node, table *schema.Table, received *sstable.SSTable) {
	if log.On() {
		log.Add(event.Event{
			Kind: event.Stream, Node: from.Name, To: to.Name, Table: table.FullName(),
			Count: received.Partitions, SSTable: received.ID,
			Text: fmt.Sprintf("%s streamed %s of %s (%s) to %s, as its SSTable %d.", from.Name,
				event.Count(received.Partitions, "partition"), table.Name, units.Size(received.Bytes()),
				to.Name, received.ID),
		})
	}
}

// The steps of passing a partition, and of copying one row, one cell and one byte straight into an SSTable.
const passSteps, copyRowSteps, copyCellSteps, copyByteSteps = 200, 200, 30, 3

// admitStream charges for the wanted partitions of a store before they are copied, and counts them.
func (c *Cluster) admitStream(source *store.Store, wanted func(row.Key) bool) (partitions, bytes int, err error) {
	var size read.Size
	passed := 0
	err = source.Everything(read.WholeRing()).Each(func(stream *row.Stream) error {
		passed++
		if !wanted(stream.Key) {
			return nil
		}
		partitions++
		size.AddHeader(&stream.Header)
		for {
			r, err := stream.Rows.Next()
			if r == nil {
				return err
			}
			size.AddRow(r)
		}
	})
	var postings index.Size
	for _, definition := range source.Table.Indexes {
		if err == nil && c.hasRoom(postings.Bytes) {
			err = source.Everything(read.WholeRing()).Where(wanted).Each(func(stream *row.Stream) error {
				return postings.Add(source.Table, definition, stream)
			})
		}
	}
	if err == nil && size.Encoded > 0 {
		err = c.reserve(size.Encoded + postings.Bytes)
	}
	if err != nil {
		return 0, 0, err
	}
	copying := size.Rows*copyRowSteps + size.Cells*copyCellSteps + size.Encoded*copyByteSteps
	return partitions, size.Encoded, c.budget.Spend(passed*passSteps + copying + postings.Steps())
}

package query

import (
	"cmp"
	"fmt"
	"slices"

	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/event"
)

const notForLoading = "A batch keeps a few related writes together; it is not a way to load data faster. " +
	"Send the writes one by one, or use COPY."

// weighBatch warns of, or refuses, a batch that burdens its coordinator. One that stays in a single
// partition is one write, whatever its size.
func (c *Context) weighBatch(b *syntax.Batch, partitions []*row.Partition) error {
	var tables []string
	mutations := map[[2]string]bool{}
	for _, update := range partitions {
		if name := update.Table.QuotedName(); !slices.Contains(tables, name) {
			tables = append(tables, name)
		}
		mutations[[2]string{update.Table.Keyspace, string(update.Key.Bytes)}] = true
	}
	if len(mutations) <= 1 {
		return nil
	}
	var size int64
	for _, partition := range partitions {
		size += int64(dataSize(partition))
	}
	settings, names := c.Request.Cluster().Settings(), spelling.JavaSet(tables)
	if size > settings.BatchSizeFailBytes {
		return invalid(b.Offset(), "Batch too large").
			Hintf("It holds %d bytes for %s, and batch_size_fail_threshold is %d. %s",
				size, event.Count(len(partitions), "partition"), settings.BatchSizeFailBytes, notForLoading)
	}
	if limit := settings.BatchSizeWarnBytes; size > limit {
		c.Request.Warn(fmt.Sprintf("Batch for %s is of size %d, exceeding specified threshold of %d by %d.",
			names, size, limit, size-limit))
	}
	if b.Kind != syntax.LoggedBatch && int64(len(mutations)) > settings.UnloggedBatchPartitionsWarn {
		c.Request.Warn(fmt.Sprintf("Unlogged batch covering %d partitions detected against %s. "+
			"You should use a logged batch for atomicity, or asynchronous writes for performance.",
			len(mutations), tableList(tables)))
	}
	return nil
}

// dataSize is the size that Cassandra gives an update. Besides the data, it counts timestamps, TTLs and deletion times.
func dataSize(update *row.Partition) int {
	const deletionBytes, rangeBytes, rangeListBytes = 8, 12, 4
	size := deletionBytes + rowSize(update.Table, cmp.Or(update.Static, &row.Row{}))
	for _, r := range update.Rows {
		size += rowSize(update.Table, r)
	}
	for _, tombstone := range update.Ranges {
		size += rangeBytes + valueBytes(tombstone.Start.Prefix) + valueBytes(tombstone.End.Prefix)
	}
	return size + min(len(update.Ranges), 1)*rangeListBytes
}

func rowSize(table *schema.Table, r *row.Row) int {
	const rowBytes, expiryBytes, cellBytes, collectionBytes, incrementBytes = 21, 12, 20, 12, 36
	size := rowBytes + valueBytes(r.Clustering)
	if r.Marker.Life == row.Expiring {
		size += expiryBytes
	}
	for i, cell := range r.Cells {
		t := table.Slots[cell.Column].Type
		if t.MultiCell() && (i == 0 || r.Cells[i-1].Column != cell.Column) {
			size += collectionBytes
		}
		if t == types.Counter && cell.Life != row.Tombstone {
			size += cellBytes + incrementBytes
		} else if !t.MultiCell() || cell.Path != nil {
			size += cellBytes + len(cell.Path) + len(cell.Value)
		}
	}
	return size
}

func valueBytes(clustering row.Clustering) (size int) {
	for _, value := range clustering.Values() {
		size += len(value)
	}
	return size
}

package query

import (
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

type partitionID struct {
	table *schema.Table
	key   string
}

func idOf(update *row.Partition) partitionID {
	return partitionID{update.Table, string(update.Key.Bytes)}
}

// joinUpdates makes the one update of each partition that Cassandra builds from a batch.
func joinUpdates(updates []*row.Partition) map[partitionID]*row.Partition {
	joined := map[partitionID]*row.Partition{}
	for _, update := range updates {
		id := idOf(update)
		if joined[id] == nil {
			joined[id] = &row.Partition{Table: update.Table, Header: row.Header{Key: update.Key}}
		}
		joined[id].Join(update)
	}
	return joined
}

// dropDeletedIncrements removes the increments of a counter whose row or cell the same batch deletes. They never reach
// a replica, so its counter cache does not remember them.
func dropDeletedIncrements(updates []*row.Partition) {
	joined := joinUpdates(updates)
	for _, update := range updates {
		kept := update.Rows[:0]
		for _, r := range update.Rows {
			whole := joined[idOf(update)].Find(r.Clustering)
			r = r.Rewrite(r.Marker, r.Deletion, func(cell *row.Cell) row.Verdict {
				left := whole.CellsOf(update.Table.Slots[cell.Column])
				if len(left) == 0 || left[0].Life != cell.Life && cell.Value != nil {
					return row.Drop
				}
				return row.Keep
			})
			if r != nil {
				kept = append(kept, r)
			}
		}
		update.Rows = kept
	}
}

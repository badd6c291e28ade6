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

// joinedUpdates has the one update of each partition that Cassandra builds from a batch.
type joinedUpdates struct {
	partitions []*row.Partition
	byID       map[partitionID]*row.Partition
}

func joinUpdates(updates []*row.Partition) joinedUpdates {
	var order []partitionID
	groups := map[partitionID][]*row.Partition{}
	for _, update := range updates {
		id := idOf(update)
		if groups[id] == nil {
			order = append(order, id)
		}
		groups[id] = append(groups[id], update)
	}
	joined := joinedUpdates{byID: map[partitionID]*row.Partition{}}
	for _, id := range order {
		joined.byID[id] = row.Join(id.table, groups[id][0].Key, groups[id])
		joined.partitions = append(joined.partitions, joined.byID[id])
	}
	return joined
}

// dropDeletedIncrements removes the increments of a counter whose row or cell the same batch deletes. They never reach
// a replica, so its counter cache does not remember them.
func dropDeletedIncrements(updates []*row.Partition, joined joinedUpdates) {
	for _, update := range updates {
		kept := update.Rows[:0]
		for _, r := range update.Rows {
			whole := joined.byID[idOf(update)].Find(r.Clustering)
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

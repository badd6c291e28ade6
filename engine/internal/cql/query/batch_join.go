package query

import (
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

// joinUpdates gives the one update of each partition that Cassandra builds from a batch.
func joinUpdates(updates []*row.Partition) (joined []*row.Partition) {
	type partitionID struct {
		table *schema.Table
		key   string
	}
	var order []partitionID
	groups := map[partitionID][]*row.Partition{}
	for _, update := range updates {
		id := partitionID{update.Table, string(update.Key.Bytes)}
		if groups[id] == nil {
			order = append(order, id)
		}
		groups[id] = append(groups[id], update)
	}
	for _, id := range order {
		joined = append(joined, row.Join(id.table, groups[id][0].Key, groups[id]))
	}
	return joined
}

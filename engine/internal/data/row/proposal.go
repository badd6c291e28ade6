package row

import (
	"cmp"

	"ringside/engine/internal/data/schema"
)

// ByPartition groups the updates of each partition, in the order in which the partitions first appear.
func ByPartition(updates []*Partition) (groups [][]*Partition) {
	type address struct {
		table schema.TableID
		key   string
	}
	places := map[address]int{}
	for _, update := range updates {
		to := address{update.Table.ID, string(update.Key.Bytes)}
		if _, seen := places[to]; !seen {
			places[to], groups = len(groups), append(groups, nil)
		}
		groups[places[to]] = append(groups[places[to]], update)
	}
	return groups
}

// Join makes one update of several to the same partition. Unlike a merge, it keeps the rows under a partition or range
// tombstone, which Restamped can bring out from under it.
func Join(table *schema.Table, key Key, updates []*Partition) *Partition {
	joined := &Partition{Table: table, Header: Header{Key: key}}
	for _, update := range updates {
		joined.take(update)
	}
	joined.Ranges = Normalize(table, joined.Ranges)
	return joined
}

func (p *Partition) take(update *Partition) {
	p.Deletion = Newer(p.Deletion, update.Deletion)
	p.Ranges = append(p.Ranges, update.Ranges.Where(func(t RangeTombstone) bool { return !t.IsEmpty(p.Table) })...)
	if p.Static == nil {
		p.Static = update.Static
	} else if update.Static != nil {
		merged := MergeRows(p.Table, p.Static, update.Static)
		p.Static = cmp.Or(merged.Shadow(p.Table, Stamp{}), merged)
	}
	for _, r := range update.Rows {
		p.Add(r)
		// Two versions of one row are merged for good, so the row's own tombstone hides what is not newer.
		if i, _ := p.search(r.Clustering); p.Rows[i] != r {
			p.Rows[i] = cmp.Or(p.Rows[i].Shadow(p.Table, Stamp{}), p.Rows[i])
		}
	}
}

// Restamped is the update as Paxos proposes it: all at one time. The tombstone of a partition, a range, a row or a
// collection is one microsecond older, so it hides nothing of the same update.
func (p *Partition) Restamped(timestamp int64) *Partition {
	at := func(s Stamp, timestamp int64) Stamp {
		if s.Exists() {
			s.Timestamp = timestamp
		}
		return s
	}
	restamp := func(r *Row) *Row {
		if r == nil {
			return nil
		}
		return r.Rewrite(at(r.Marker, timestamp), at(r.Deletion, timestamp-1), func(cell *Cell) Verdict {
			cell.Timestamp = timestamp
			if cell.Path == nil && p.Table.Slots[cell.Column].Type.MultiCell() {
				cell.Timestamp--
			}
			return Replace
		})
	}
	proposed := &Partition{Table: p.Table}
	proposed.Key, proposed.Deletion, proposed.Static = p.Key, at(p.Deletion, timestamp-1), restamp(p.Static)
	for _, tombstone := range p.Ranges {
		proposed.Ranges = append(proposed.Ranges, RangeTombstone{tombstone.Slice, at(tombstone.Deletion, timestamp-1)})
	}
	proposed.Ranges = Normalize(p.Table, proposed.Ranges)
	for _, r := range p.Rows {
		if r = restamp(r); r != nil {
			proposed.Rows = append(proposed.Rows, r)
		}
	}
	return proposed
}

package view

import (
	"slices"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

const (
	mostVersions = 24
	mostHomes    = 24
)

// Contest is the versions of one column of one row on all replicas, with the tombstones over it.
type Contest struct {
	// Verdict says what a read of all replicas gives, and why.
	Verdict string `json:"verdict"`
	// Versions has each winner above those that it beats. More counts those left out.
	Versions []Contender `json:"versions"`
	More     int         `json:"more"`
}

// Contender is a Version with the first of the places that hold it. More counts the rest.
type Contender struct {
	Version
	Wins      bool   `json:"wins"`
	Homes     []Home `json:"homes"`
	MoreHomes int    `json:"moreHomes"`
}

// Home is a memtable or SSTable of a node.
type Home struct {
	Node  string `json:"node"`
	Place string `json:"place"`
}

func (v *viewer) drawContest(name string) *Contest {
	columns := declared(v.table)
	i := slices.IndexFunc(columns, func(c *schema.Column) bool { return c.Name == name })
	if i < 0 || v.key == nil {
		return nil
	}
	column, slice := columns[i], row.PrefixSlice(v.around)
	line := v.around.Part()
	over := []row.Part{{Kind: row.KindPartition}, {Kind: row.KindRange, Slice: slice}, line}
	switch {
	case column.IsStatic():
		line, slice = row.Part{Kind: row.KindStatic}, row.Slice{Start: row.AllRows.Start, End: row.AllRows.Start}
		over = []row.Part{over[0], line}
	case v.around == nil && len(v.table.Clustering) > 0:
		return nil
	}
	var homes []Home
	var stored []*row.Partition
	for _, replica := range v.replicas(v.cluster.Ring().Owner(v.key.Token)) {
		node := v.cluster.Nodes()[replica.Member]
		places := v.places(node)
		for _, p := range places {
			homes = append(homes, Home{node.Name, p.name})
		}
		stored = append(stored, v.load(places, *v.key, slice)...)
	}
	report := row.Explain(v.table, stored...)
	var items []row.Item
	for _, at := range over {
		items = append(items, report.Items(at)...)
	}
	items = slices.DeleteFunc(items, func(it row.Item) bool {
		return it.Kind == row.KindMarker || it.Kind == row.KindCell && it.Column != column.ID
	})
	result := report.Merged.Static
	if line.Kind == row.KindRow {
		result = report.Merged.Find(v.around)
	}
	contest := v.rank(items, homes)
	contest.Verdict = v.verdict(column, result.CellsOf(column), items)
	return contest
}

// rank orders the versions, and lists each once however many places hold it.
func (v *viewer) rank(items []row.Item, homes []Home) *Contest {
	v.sortItems(items)
	contest := &Contest{Versions: []Contender{}}
	for i := range items {
		it := &items[i]
		switch {
		case i > 0 && it.Compare(v.table, &items[i-1]) == 0:
		case len(contest.Versions) == mostVersions:
			contest.More++
		default:
			contest.Versions = append(contest.Versions, v.drawContender(it))
		}
		switch last := &contest.Versions[len(contest.Versions)-1]; {
		case contest.More > 0:
		case len(last.Homes) == mostHomes:
			last.MoreHomes++
		default:
			last.Homes = append(last.Homes, homes[it.Source])
		}
	}
	return contest
}

func (v *viewer) drawContender(it *row.Item) Contender {
	stands := it.Fate.Stands()
	c := Contender{
		Version: Version{Cell: v.drawItem(it, stands), Kind: it.Kind}, Wins: stands && it.Kind == row.KindCell,
	}
	switch {
	case !stands:
		c.Why = reasons[it.Fate]
	case it.Kind != row.KindCell:
		c.Why = "hides all that is not newer"
	case it.IsCounter(v.table):
		c.Why = "is added to the sum"
	default:
		c.Why = "wins"
	}
	return c
}

func (v *viewer) verdict(column *schema.Column, winners []row.Cell, versions []row.Item) string {
	tied := func(it row.Item) bool { return it.Kind == row.KindCell && it.Fate.IsTie() }
	beaten := func(it row.Item) bool { return it.Kind != row.KindCell || !it.Fate.Stands() }
	const gives = "A read of all replicas gives "
	live := (&row.Row{Cells: winners}).Live(v.table, v.now)
	switch {
	case len(versions) == 0:
		return gives + "null: no cell is stored."
	case len(winners) == 0:
		return gives + "null: a tombstone hides every version that is not newer than it."
	case live == nil && winners[0].Life == row.Expiring:
		return gives + "null: the winner has expired, and still hides older versions."
	case live == nil:
		return gives + "null: the winner is a tombstone."
	}
	value := gives + shorten(column.Type.Format(live.Value(column)))
	switch {
	case v.table.HasCounters():
		return value + ": the sum of each node's newest shard."
	case column.Type.MultiCell():
		return value + ": each element is a cell, and each has its own winner."
	case slices.ContainsFunc(versions, tied):
		return value + ": the timestamps are equal, so a fixed rule decides."
	case slices.ContainsFunc(versions, beaten):
		return value + ": the highest timestamp wins, wherever it is stored."
	default:
		return value + ": there is only one version."
	}
}

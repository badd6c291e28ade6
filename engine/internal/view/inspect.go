package view

import (
	"errors"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/storage/read"
)

// Question asks for one closer look at what a Query points to.
type Question struct {
	Query
	// About is cell, merge, sstable or partitions. Packages rekey and chebotko answer key and diagram.
	About string `json:"about"`
	// Column is the cell's, in the row Around.
	Column  string `json:"column"`
	SSTable int    `json:"sstable"`
	// Offset is the first step of a merge, or the block of a partition in an SSTable: by default, that of Around.
	Offset *int `json:"offset"`
	// From is the key in hex at which a list of partitions starts.
	From   string `json:"from"`
	Search string `json:"search"`
	// To is another primary key for the table, and Scripts are the latest that ran, oldest first.
	To      []Column `json:"to"`
	Scripts []string `json:"scripts"`
	// Keyspace is the one to draw as a diagram.
	Keyspace string `json:"keyspace"`
}

// Inspect answers a question, with nil if what it names does not exist.
func Inspect(c *cluster.Cluster, q Question) (any, error) {
	v := &viewer{cluster: c, table: findTable(c.Schema(), q.Table, ""), now: c.Now() / units.Second}
	if v.table == nil || v.table.FullName() != q.Table {
		return nil, nil
	}
	v.key, v.around = v.parseKey(q.Key), v.parseClustering(q.Around)
	sample, _ := v.sampleKeys()
	v.node, v.telling = v.findNode(q.Node), v.tellingColumns(sample)
	var answer any
	switch q.About {
	case "cell":
		answer = v.drawContest(q.Column)
	case "merge":
		answer = v.drawMerge(q.Offset)
	case "sstable":
		answer = v.drawFile(q)
	case "partitions":
		answer = v.drawListing(q)
	default:
		return nil, errors.New("there is no view about " + q.About)
	}
	return answer, v.err
}

// keysFrom is the ring from a key in hex onward, or all of it if that is no key.
func (v *viewer) keysFrom(text string) *read.KeyRange {
	keys := read.WholeRing()
	if key := v.parseKey(text); key != nil {
		keys.From = &read.KeyBound{Key: *key, Inclusive: true}
	}
	return keys
}

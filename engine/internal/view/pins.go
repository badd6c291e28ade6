package view

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/cluster"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/storage/read"
)

const mostPins = 64

// Pin is a partition's place on the ring.
type Pin struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	// Values are those of the key's columns, as plain text.
	Values []string `json:"values"`
	// Short leaves out the key columns that all the table's partitions share.
	Short string `json:"short"`
	Token string `json:"token"`
	Owner string `json:"owner"`
	// At is in turns, as an Arc's ends are.
	At float64 `json:"at"`
}

func (v *viewer) pin(key row.Key) Pin {
	r := v.cluster.Ring()
	owner := r.Owner(key.Token)
	at := turn(key.Token)
	if r.Partitioner == ring.SHA256Mod {
		// This partitioner gives only the sector. The hash spreads the pins inside it, away from its edges.
		at = (float64(owner) + 0.1 + 0.8*float64(key.Token)/(1<<32)) / float64(len(r.VNodes))
	}
	return Pin{
		Key: key.Hex(), Label: shorten(key.Label(v.table)),
		Short: v.short(key), Token: strconv.FormatInt(key.Token, 10),
		Owner: r.Members[r.VNodes[owner].Member].Name, At: at, Values: v.keyTexts(key),
	}
}

func (v *viewer) keyTexts(key row.Key) []string {
	texts := key.Texts(v.table)
	for i, text := range texts {
		texts[i] = shorten(text)
	}
	return texts
}

func (v *viewer) short(key row.Key) string {
	var parts []string
	for i, column := range v.table.PartitionKey {
		if v.telling[i] {
			parts = append(parts, column.Type.Plain(key.Value(v.table, i)))
		}
	}
	return shorten(strings.Join(parts, "|"))
}

func (v *viewer) tellingColumns(keys []row.Key) []bool {
	if v.key != nil {
		keys = append(slices.Clip(keys), *v.key)
	}
	telling := make([]bool, len(v.table.PartitionKey))
	for i := range telling {
		telling[i] = slices.ContainsFunc(keys, func(key row.Key) bool {
			return !bytes.Equal(key.Value(v.table, i), keys[0].Value(v.table, i))
		})
	}
	if !slices.Contains(telling, true) {
		return slices.Repeat([]bool{true}, len(telling))
	}
	return telling
}

// sampleKeys is all the table's keys if they are few, and otherwise some from all round the ring.
func (v *viewer) sampleKeys() (keys []row.Key, more bool) {
	nodes := v.cluster.Nodes()
	keys = v.firstKeys(nodes, read.WholeRing(), mostPins+1)
	if len(keys) <= mostPins {
		return keys, false
	}
	segments := v.cluster.Ring().Segments()
	keys = nil
	for i := 0; i < len(segments); i += (len(segments) + mostPins - 1) / mostPins {
		var holders []*cluster.Node
		for _, replica := range v.replicas(segments[i].VNode) {
			holders = append(holders, nodes[replica.Member])
		}
		keys = append(keys,
			v.firstKeys(holders, &read.KeyRange{Span: segments[i].Span}, max(1, mostPins/len(segments)))...)
	}
	return keys, true
}

func (v *viewer) firstKeys(nodes []*cluster.Node, within *read.KeyRange, limit int) []row.Key {
	var scanners []row.Scanner
	for _, node := range nodes {
		for _, p := range v.places(node) {
			scanners = append(scanners, p.keys(within))
		}
	}
	var keys []row.Key
	for next := row.Align(scanners...); len(keys) < limit; {
		versions, _, err := next()
		v.check(err)
		if len(versions) == 0 {
			break
		}
		keys = append(keys, versions[0].Key)
	}
	return keys
}

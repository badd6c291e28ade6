// Package storage makes seeded scripts of writes, deletions, waits, flushes and compactions for one node. After each
// flush and compaction they dump the SSTables, and their reads are traced. Package mechanisms plays them on both sides.
package storage

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"ringside/compare/mechanisms"
)

const rounds = 8

type generator struct {
	*rand.Rand
	commands []string
	// ownTimestamps makes writes arrive out of order, and tie.
	ownTimestamps bool
}

// Scripts makes one script for each of count seeds, from first.
func Scripts(first uint64, count int) (scripts []mechanisms.Script) {
	for seed := first; seed < first+uint64(count); seed++ {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
		g.script()
		scripts = append(scripts,
			mechanisms.Script{Name: fmt.Sprint("storage/", seed), Shape: "nodes=1", Commands: g.commands})
	}
	return scripts
}

func (g *generator) add(format string, args ...any) {
	g.commands = append(g.commands, fmt.Sprintf(format, args...))
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) script() {
	g.ownTimestamps = g.IntN(2) == 0
	g.add("CREATE TYPE pair (x int, y text)")
	// The two sides' bloom filters are wrong about different keys, so the table has none.
	g.add("CREATE TABLE t (p int, c int, d text, s int STATIC, a int, b text, f frozen<list<int>>, m map<int, text>, "+
		"z set<int>, l list<int>, u pair, PRIMARY KEY (p, c, d)) WITH CLUSTERING ORDER BY (c %s, d %s) "+
		"AND gc_grace_seconds = %s AND default_time_to_live = %s AND bloom_filter_fp_chance = 1.0 "+
		"AND compaction = {'class': 'SizeTieredCompactionStrategy', 'enabled': false%s}",
		g.pick("ASC", "DESC"), g.pick("ASC", "DESC"), g.pick("0", "20", "100", "864000"), g.pick("0", "0", "0", "50"),
		g.pick("", "", "", "", ", 'only_purge_repaired_tombstones': true"))
	g.add("TRACING ON")
	for range rounds {
		for range 1 + g.IntN(14) {
			g.add("%s", g.write())
			if g.IntN(6) == 0 {
				g.add("sim wait %s", g.pick("1s", "9s", "10s", "20s", "21s", "60s", "101s"))
			}
		}
		g.read()
		g.add("nodetool %s ks t", g.pick("flush", "flush", "flush", "compact"))
		g.add("sstabledump n1 ks.t")
		if g.IntN(3) == 0 {
			g.add("nodetool %s ks t", g.pick("compact", "compact", "garbagecollect", "garbagecollect -g CELL"))
			g.add("sstabledump n1 ks.t")
		}
		g.read()
	}
}

func (g *generator) partition() string { return fmt.Sprint("p = ", g.IntN(4)) }

func (g *generator) row() string {
	return fmt.Sprintf("%s AND c = %d AND d = %s", g.partition(), g.IntN(4), g.pick("'x'", "'y'"))
}

func (g *generator) slice() string {
	low := fmt.Sprint(" AND c ", g.pick("> ", ">= "), g.IntN(3))
	high := fmt.Sprint(" AND c ", g.pick("< ", "<= "), 1+g.IntN(3))
	group := fmt.Sprint(" AND c = ", g.IntN(4))
	return g.partition() + g.pick(low, high, low+high, group, group+" AND d "+g.pick(">", ">=", "<", "<=")+" 'x'")
}

func (g *generator) using(withTTL bool) string {
	var options []string
	if g.ownTimestamps {
		options = append(options, fmt.Sprint("TIMESTAMP ", 1000*(len(g.commands)/10+1+g.IntN(6))))
	}
	if withTTL && g.IntN(3) == 0 {
		options = append(options, "TTL "+g.pick("0", "10", "30", "200"))
	}
	if len(options) == 0 {
		return ""
	}
	return " USING " + strings.Join(options, " AND ")
}

// values are the choices for each regular column.
var values = [][]string{
	{"a", "null", "1", "2", "-1"}, {"b", "null", "''", "'one'", "'two'"}, {"f", "null", "[]", "[1, 2]"},
	{"m", "null", "{}", "{1: 'a'}", "{1: 'b', 2: 'c'}"}, {"z", "{}", "{1}", "{2, 3}"}, {"l", "[]", "[7]", "[8, 9]"},
	{"u", "null", "{x: 1}", "{x: 2, y: 'b'}"},
}

func (g *generator) write() string {
	column := values[g.IntN(len(values))]
	name, value := column[0], g.pick(column[1:]...)
	switch g.IntN(12) {
	case 0, 1, 2:
		return fmt.Sprintf("INSERT INTO t (p, c, d, %s) VALUES (%d, %d, %s, %s)%s",
			name, g.IntN(4), g.IntN(4), g.pick("'x'", "'y'"), value, g.using(true))
	case 3, 4:
		return fmt.Sprintf("UPDATE t%s SET %s = %s WHERE %s", g.using(true), name, value, g.row())
	case 5, 6:
		change := g.pick("m[1] = 'd'", "m[2] = null", "m = m + {3: 'e'}", "m = m - {1}", "z = z + {4}", "z = z - {1}",
			"l = l + [5]", "u.x = 3", "u.y = null", "a = 3, b = 'both', s = 4")
		return fmt.Sprintf("UPDATE t%s SET %s WHERE %s", g.using(true), change, g.row())
	case 7:
		return fmt.Sprintf("UPDATE t%s SET s = %s WHERE %s", g.using(true), g.pick("1", "2", "null"), g.partition())
	case 8:
		return fmt.Sprintf("DELETE %s FROM t%s WHERE %s", g.pick(name, "m[1]", "u.x"), g.using(false), g.row())
	default:
		where := g.pick(g.row(), g.row(), g.slice(), g.slice(), g.slice(), g.partition())
		return fmt.Sprintf("DELETE FROM t%s WHERE %s", g.using(false), where)
	}
}

func (g *generator) read() {
	for range 3 {
		g.add("SELECT %s FROM t WHERE %s%s", g.pick("*", "*", "a, ttl(a), writetime(a)", "c, d, m", "s, b"),
			g.pick(g.partition(), g.partition(), g.slice(), g.row()),
			g.pick("", "", "", " LIMIT 1", " ORDER BY c DESC", " ORDER BY c ASC LIMIT 2"))
	}
}

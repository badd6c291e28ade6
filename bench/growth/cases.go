//go:build unix

package main

import (
	"strconv"
	"strings"
)

const keyspace = `CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
USE ks;
CREATE TABLE t (p int, c int, v int, PRIMARY KEY (p, c));
CREATE TABLE bag (p int PRIMARY KEY, l list<int>, s set<int>, m map<int, int>);
`

// growthCase is work whose size can be chosen. Only the work is timed, and not the setup before it.
type growthCase struct {
	name    string
	size    int
	scripts func(n int) (setup, work string)
}

// each repeats a text n times. In it, # counts up from 0, and ~ visits those numbers out of order.
func each(n int, text, separator string) string {
	const prime = 7919
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(strings.ReplaceAll(text, "#", strconv.Itoa(i)), "~", strconv.Itoa(i*prime%n))
	}
	return strings.Join(parts, separator)
}

func lines(n int, text string) string { return each(n, text+"\n", "") }

func numbers(n int) string { return each(n, "#", ", ") }

// repeating is the case of a text that is repeated after a setup.
func repeating(setup, text string) func(int) (string, string) {
	return func(n int) (string, string) { return setup, lines(n, text) }
}

const (
	insertRow       = "INSERT INTO t (p, c, v) VALUES (0, #, 1);"
	insertPartition = "INSERT INTO t (p, c, v) VALUES (#, 0, 1);"
	deleteRange     = "DELETE FROM t WHERE p = 0 AND c > ~0 AND c < ~5;"
	readRow         = "SELECT * FROM t WHERE p = 0 AND c = ~7;"
	readSlice       = "SELECT * FROM t WHERE p = 0 AND c > ~0 AND c < ~9;"
	flush           = "nodetool flush ks t\n"
	noCompaction    = "nodetool disableautocompaction\n"
)

// staleQueue deletes all that was inserted while a replica is down, and reads at ALL before its hints arrive.
func staleQueue(insert, remove, between, read string) func(int) (string, string) {
	return func(n int) (string, string) {
		return "ALTER KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 4};\n" +
			"nodetool disablehandoff\n" + lines(n, insert) + "sim stop n2\n" + lines(n, remove) + "sim start n2\n" +
			between + "CONSISTENCY ALL;\n", read
	}
}

func afterRows(insert, between, read string) func(int) (string, string) {
	return func(n int) (string, string) {
		return lines(n, insert) + between, strings.ReplaceAll(read, "#", numbers(n))
	}
}

var cases = []growthCase{
	{"A deleted queue with one stale replica, `LIMIT 1` at ALL", 300,
		staleQueue(insertRow, "DELETE FROM t WHERE p = 0 AND c = #;", "", "SELECT * FROM t WHERE p = 0 LIMIT 1;")},
	{"That queue in SSTables, read backwards", 300, staleQueue(insertRow, "DELETE FROM t WHERE p = 0 AND c = #;",
		flush, "SELECT * FROM t WHERE p = 0 ORDER BY c DESC LIMIT 1;")},
	{"That queue deleted by ranges", 300, staleQueue(insertRow, "DELETE FROM t WHERE p = 0 AND c >= # AND c <= #;",
		flush, "SELECT * FROM t WHERE p = 0 LIMIT 1;")},
	{"That queue as partitions, scanned", 300,
		staleQueue(insertPartition, "DELETE FROM t WHERE p = #;", "", "SELECT * FROM t LIMIT 1;")},

	{"Range deletes, each followed by a point read", 200, repeating("", deleteRange+readRow)},
	{"Range deletes, each followed by a slice", 200, repeating("", deleteRange+readSlice)},
	{"Range deletes, each followed by a `LIMIT 1`", 200, repeating("INSERT INTO t (p, c) VALUES (0, -1);",
		deleteRange+"SELECT * FROM t WHERE p = 0 LIMIT 1;")},
	{"Range deletes in an SSTable, and as many reads of the last row", 200, func(n int) (string, string) {
		return lines(n, deleteRange) + "INSERT INTO t (p, c) VALUES (0, 1000000);" + flush,
			lines(n, "SELECT * FROM t WHERE p = 0 ORDER BY c DESC LIMIT 1;")
	}},
	{"Range deletes in an SSTable, and as many reads", 200, func(n int) (string, string) {
		return lines(n, deleteRange) + flush, lines(n, readRow)
	}},
	{"Range deletes in one batch", 200, func(n int) (string, string) {
		return "", "BEGIN UNLOGGED BATCH " + lines(n, deleteRange) + "APPLY BATCH;"
	}},

	{"Appending to one list", 1000, repeating("", "UPDATE bag SET l = l + [#] WHERE p = 0;")},
	{"Prepending to one list", 1000, repeating("", "UPDATE bag SET l = [#] + l WHERE p = 0;")},
	{"Adding to one set", 1000, repeating("", "UPDATE bag SET s = s + {~} WHERE p = 0;")},
	{"Setting and deleting keys of one map", 1000,
		repeating("", "UPDATE bag SET m[~] = 1 WHERE p = 0; DELETE m[#] FROM bag WHERE p = 0;")},
	{"Setting one column at a time", 99, func(n int) (string, string) {
		return "CREATE TABLE wide (p int PRIMARY KEY, " + each(n, "c# int", ", ") + ");",
			lines(n, "UPDATE wide SET c~ = 1 WHERE p = 0;")
	}},

	{"Flushes with compaction off", 300, repeating(noCompaction, insertRow+flush)},
	{"Flushes with compaction on", 300, repeating("", insertRow+flush)},
	{"Flushes, then a read of all", 300, func(n int) (string, string) {
		return noCompaction + lines(n, insertRow+flush), "SELECT * FROM t WHERE p = 0;"
	}},
	{"Flushes, then a scan", 300, func(n int) (string, string) {
		return noCompaction + lines(n, insertPartition+flush), "SELECT * FROM t;"
	}},
	{"Flushes, then a major compaction", 300, func(n int) (string, string) {
		return noCompaction + lines(n, insertRow+flush), "nodetool compact"
	}},
	{"Creating tables, and writing to each", 15,
		repeating("", "CREATE TABLE t# (p int PRIMARY KEY); INSERT INTO t# (p) VALUES (0);")},

	{"`IN` on a clustering column", 6000, afterRows(insertRow, "", "SELECT * FROM t WHERE p = 0 AND c IN (#);")},
	{"That `IN` on SSTables, backwards", 6000,
		afterRows(insertRow, flush, "SELECT * FROM t WHERE p = 0 AND c IN (#) ORDER BY c DESC;")},
	{"That `IN` at QUORUM", 6000,
		afterRows(insertRow, "CONSISTENCY QUORUM;", "SELECT * FROM t WHERE p = 0 AND c IN (#);")},
	{"`IN` on the partition key, in one SSTable", 6000,
		afterRows(insertPartition, flush+"nodetool compact\n", "SELECT * FROM t WHERE p IN (#);")},
	{"`IN` in an UPDATE", 6000, afterRows(insertRow, "", "UPDATE t SET v = 2 WHERE p = 0 AND c IN (#);")},
	{"`IN` in a DELETE", 6000, afterRows(insertPartition, "", "DELETE FROM t WHERE p IN (#);")},
}

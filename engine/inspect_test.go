package engine

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/compaction"
	"ringside/engine/internal/storage/store"
	"ringside/engine/internal/view"
)

// inspect asks about what the views point at, and decodes the answer.
func (w *viewFixture) inspect(q view.Question, answer any) {
	w.Helper()
	q.Table, q.Key = "k.t", w.query.Key
	encoded, err := json.Marshal(q)
	if err == nil {
		encoded, err = w.engine.Inspect(encoded)
	}
	if err == nil {
		err = json.Unmarshal(encoded, answer)
	}
	if err != nil {
		w.Fatal(err)
	}
}

func (w *viewFixture) store(node string) *store.Store {
	c := w.engine.session.Cluster()
	for _, n := range c.Nodes() {
		if n.Name == node {
			return n.Store(c.Schema().Keyspace("k").Tables[0])
		}
	}
	return nil
}

func expectEqual(t rapid.TB, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("\n got %+v\nwant %+v", got, want)
	}
}

func TestContestSaysWhyEachVersionLoses(t *testing.T) {
	const row = " WHERE p = 1 AND c = 1;"
	for second, want := range map[string][]string{
		"UPDATE t USING TIMESTAMP 6 SET v = 1" + row: {"gives 1: the highest timestamp",
			"1 wins", "2 a newer write wins"},
		"UPDATE t USING TIMESTAMP 5 SET v = 1" + row: {"gives 2: the timestamps are equal",
			"2 wins", "1 same timestamp: the greater bytes win"},
		"UPDATE t USING TIMESTAMP 5 AND TTL 9 SET v = 1" + row: {"gives 1: the timestamps are equal",
			"1 wins", "2 same timestamp: a TTL wins"},
		"DELETE v FROM t USING TIMESTAMP 5" + row: {"null: the winner is a tombstone",
			" wins", "2 same timestamp: a tombstone wins"},
		"DELETE FROM t USING TIMESTAMP 5" + row: {"null: a tombstone hides",
			"2 under a row tombstone", " hides all that is not newer"},
		"DELETE FROM t USING TIMESTAMP 5 WHERE p = 1;": {"null: a tombstone hides",
			"2 under a partition tombstone", " hides all that is not newer"},
		"DELETE FROM t USING TIMESTAMP 5 WHERE p = 1 AND c > 0;": {"null: a tombstone hides",
			"2 under a range tombstone", " hides all that is not newer"},
	} {
		w := watch(t, "(p int, c int, v int, PRIMARY KEY (p, c))")
		w.run("UPDATE t USING TIMESTAMP 5 SET v = 2" + row + "\nnodetool flush\n" + second)
		var contest view.Contest
		w.inspect(view.Question{About: "cell", Column: "v", Query: view.Query{Around: "0400000001"}}, &contest)
		var got []string
		for _, version := range contest.Versions {
			got = append(got, version.Value+" "+version.Why)
			expectEqual(t, len(version.Homes), 3)
			expectEqual(t, version.Homes[0].Place == "SSTable 1", version.Value == "2")
		}
		if !slices.Equal(got, want[1:]) || !strings.Contains(contest.Verdict, want[0]) {
			t.Errorf("%s\n got %s %q\nwant %q", second, contest.Verdict, got, want)
		}
	}
}

// tally counts the fates in all windows of a node's merge as a compaction's report does.
func (w *viewFixture) tally(node string) (report compaction.Report) {
	for offset, total := 0, 1; offset < total; {
		var merge view.Merge
		w.inspect(view.Question{About: "merge", Offset: &offset, Query: view.Query{Node: node}}, &merge)
		offset, total = offset+len(merge.Steps), merge.Total
		for _, step := range merge.Steps {
			unwritten, rangeCounted := 0, false
			for _, v := range step.Versions {
				counters := map[view.Fate]*int{
					"kept": &report.Kept, "shadowed": &report.Shadowed, "disowned": &report.Disowned,
					"purged": &report.Purged, "grace": &report.HeldByGrace, "overlap": &report.HeldByOverlap,
				}
				// The report counts a range tombstone once, after the merge, even if several inputs held it.
				if v.Kind != "marker" &&
					(v.Kind != "range" || v.Fate != "shadowed" && v.Fate != "disowned" && !rangeCounted) {
					*counters[v.Fate]++
					rangeCounted = v.Kind == "range"
				}
				if strings.HasPrefix(v.Why, "expired") {
					report.Expired++
				}
				if v.Kind == "cell" && slices.Contains([]view.Fate{"kept", "grace", "overlap"}, v.Fate) {
					unwritten++
				}
			}
			if step.Written != nil {
				unwritten -= len(step.Written.Cells)
			}
			expectEqual(w, unwritten, 0)
		}
	}
	return report
}

func TestMergeViewAgreesWithTheCompactionsReport(t *testing.T) {
	changes := []string{
		"INSERT INTO t (p, c, v) VALUES (?, ?, ?) USING TIMESTAMP ?;",
		"INSERT INTO t (p, c, v) VALUES (?, ?, ?) USING TIMESTAMP ? AND TTL 60;",
		"UPDATE t USING TIMESTAMP ? SET s = ? WHERE p = ?;",
		"UPDATE t USING TIMESTAMP ? SET e = {?} WHERE p = ? AND c = ?;",
		"UPDATE t USING TIMESTAMP ? SET e = e + {?} WHERE p = ? AND c = ?;",
		"DELETE v FROM t USING TIMESTAMP ? WHERE p = ? AND c = ?;",
		"DELETE FROM t USING TIMESTAMP ? WHERE p = ? AND c = ?;",
		"DELETE FROM t USING TIMESTAMP ? WHERE p = ? AND c >= ? AND c <= ?;",
		"DELETE FROM t USING TIMESTAMP ? WHERE p = ?;", "nodetool flush", "nodetool flush", "sim wait 70s",
	}
	endings := []string{
		"nodetool compact", "nodetool garbagecollect -g CELL", "sim add n5\nnodetool cleanup\nsim add n6",
	}
	rapid.Check(t, func(r *rapid.T) {
		w := watch(t, "(p int, c int, s int STATIC, v int, e set<int>, PRIMARY KEY (p, c)) WITH gc_grace_seconds = 100")
		w.run("nodetool disableautocompaction")
		for _, change := range rapid.SliceOfN(rapid.SampledFrom(changes), 20, 60).Draw(r, "changes") {
			for strings.Contains(change, "?") {
				change = strings.Replace(change, "?", fmt.Sprint(rapid.IntRange(1, 7).Draw(r, "n")), 1)
			}
			w.run(change)
		}
		w.run(rapid.SampledFrom(endings).Draw(r, "ending") + "\nsim wait 1h")
		for _, node := range []string{"n1", "n2"} {
			s := w.store(node)
			if s.LastMerge == nil {
				continue
			}
			report := s.History[len(s.History)-1]
			want := compaction.Report{
				Kept: report.Kept, Shadowed: report.Shadowed, Expired: report.Expired, Disowned: report.Disowned,
				Purged: report.Purged, HeldByGrace: report.HeldByGrace, HeldByOverlap: report.HeldByOverlap,
			}
			for _, input := range s.LastMerge.Task.Inputs {
				if slices.Contains(report.DroppedWhole, input.ID) {
					want.Purged -= input.Cells + input.Tombstones() - input.CellTombstones
				}
			}
			expectEqual(r, w.tally(node), want)
		}
	})
}

func TestFileAccountsForEveryByte(t *testing.T) {
	w := watch(t, "(p int, c int, s int STATIC, v text, m map<int, int>, PRIMARY KEY (p, c))")
	for c := range 100 {
		w.run(fmt.Sprintf("INSERT INTO t (p, c, s, v, m) VALUES (1, %d, 1, 'x', {1: 2}) USING TTL %d;", c, c))
	}
	w.run("DELETE FROM t WHERE p = 1 AND c > 200; nodetool flush")
	node := w.scene().Query.Node
	data, _ := w.store(node).SSTables()[0].Components()
	told, rows := make([]bool, len(data)), 0
	for block, blocks := 0, 1; block < blocks; block++ {
		var file view.File
		w.inspect(view.Question{About: "sstable", Offset: &block, Query: view.Query{Node: node}}, &file)
		blocks = file.Blocks
		rows += len(slices.DeleteFunc(file.Run.Entries, func(e view.Entry) bool { return e.Kind != "row" }))
		for _, field := range file.Fields {
			expectEqual(t, field.Hex, fmt.Sprintf("%x", data[field.Offset:][:field.Length]))
			copy(told[field.Offset:], slices.Repeat([]bool{true}, field.Length))
		}
	}
	expectEqual(t, rows, 100)
	expectEqual(t, slices.Index(told, false), -1)
}

func TestBloomProbesAgreeWithTheFilter(t *testing.T) {
	w := watch(t, "(p int PRIMARY KEY) WITH bloom_filter_fp_chance = 0.2")
	for p := range 200 {
		w.run(fmt.Sprintf("INSERT INTO t (p) VALUES (%d);", p))
	}
	w.run("nodetool flush")
	table := w.store("n1").SSTables()[0]
	verdicts := map[string]bool{}
	for p := 150; p < 300; p++ {
		w.run(fmt.Sprintf("SELECT * FROM t WHERE p = %d;", p))
		var file view.File
		w.inspect(view.Question{About: "sstable", Query: view.Query{Node: "n1"}}, &file)
		set := 0
		for _, probe := range file.Bloom.Probes {
			for _, word := range file.Bloom.Words {
				if probe >= word.Start && int(probe-word.Start) < len(word.Bits) && word.Bits[probe-word.Start] == '1' {
					set++
				}
			}
		}
		maybe := table.Filter().Test([]byte{0, 0, byte(p >> 8), byte(p)})
		expectEqual(t, set == len(file.Bloom.Probes), maybe)
		expectEqual(t, strings.HasPrefix(file.Bloom.Verdict, "Maybe"), maybe)
		verdicts[file.Bloom.Verdict] = true
	}
	expectEqual(t, len(verdicts), 3)
}

func TestListingPagesAndSearches(t *testing.T) {
	w := watch(t, "(a text, b int, PRIMARY KEY ((a, b)))")
	for b := range 100 {
		w.run(fmt.Sprintf("INSERT INTO t (a, b) VALUES ('Key', %d);", b))
	}
	count := func(search string) (n int) {
		for from := ""; ; {
			var listing view.Listing
			w.inspect(view.Question{About: "partitions", From: from, Search: search}, &listing)
			n, from = n+len(listing.Partitions), listing.Next
			if from == "" {
				return n
			}
		}
	}
	expectEqual(t, []int{count(""), count("key"), count("7"), count("nothing")}, []int{100, 100, 19, 0})
	var listing view.Listing
	w.inspect(view.Question{About: "partitions", Search: "Key, 42"}, &listing)
	expectEqual(t, listing.Exact.Label, "('Key', 42)")
}

func TestSweepIsWholeEvenWhenTheLogIsFull(t *testing.T) {
	w := watch(t, "(p int PRIMARY KEY)")
	w.run("sim generate t rows=3000 p=unique")
	job := w.engine.Start("SELECT count(*) FROM t;", Options{Events: true})
	var results []Result
	for !job.Done() {
		results = append(results, job.Step(1)...)
	}
	var events []event.Event
	if err := json.Unmarshal(results[0].Events, &events); err != nil {
		t.Fatal(err)
	}
	reached := "-9223372036854775808"
	for _, e := range events {
		if e.Kind == "sweep" {
			expectEqual(t, e.From, reached)
			reached = e.Token
		}
	}
	expectEqual(t, reached, "9223372036854775807")
	expectEqual(t, len(events) < 1010, true)
}

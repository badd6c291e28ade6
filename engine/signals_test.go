package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func (l labEngine) signal(name string) Signal {
	l.t.Helper()
	all, err := l.Signals("t")
	if err != nil || len(all) != 8 {
		l.t.Fatalf("%d signals: %v", len(all), err)
	}
	return all[slices.IndexFunc(all, func(s Signal) bool { return s.Name == name })]
}

func (l labEngine) expectSignal(name string, value int, alert bool, place string) {
	l.t.Helper()
	got := l.signal(name)
	if got.Value != value || got.Alert != alert || !strings.Contains(got.Partition+got.Node, place) {
		l.t.Errorf("got %+v, want %d at %q with alert %v", got, value, place, alert)
	}
}

const signalTable = "CREATE TABLE t (k text, c int, v int, PRIMARY KEY (k, c));\n"

func TestSizeAndImbalanceAgreeWithQueries(t *testing.T) {
	l := newLab(t, signalTable+
		"sim generate t rows=3000 k=6,hot:80% deletes=10%\nnodetool flush\nsim generate t rows=200 from=3000 k=6")
	sizes, nodeRows, total := l.tally("SELECT k FROM t;"), map[string]int{}, 0
	for key, rows := range sizes {
		for _, node := range l.must("CONSISTENCY ALL\nSELECT * FROM t WHERE k = '" + key + "' LIMIT 1;").Stats.Nodes {
			nodeRows[node], total = nodeRows[node]+rows, total+rows
		}
	}
	l.expectSignal("size", sizes["k1"], true, "k1")
	fullest, got := slices.Max(slices.Collect(maps.Values(nodeRows))), l.signal("imbalance")
	want := (fullest*400 + total/2) / total
	if got.Value != want || nodeRows[got.Node] != fullest || got.Alert != (want >= 120) {
		t.Errorf("got %+v, want %d of %v", got, want, nodeRows)
	}
}

func TestImbalanceNamesBunchedKeysUnderTheOrderedPartitioner(t *testing.T) {
	l := newLab(t, `sim reset partitioner=ordered
CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}; USE k;
`+signalTable+"sim generate t rows=1000 k=500")
	text := l.must("sim signals t imbalance").Text
	if !strings.Contains(text, "ALERT") || !strings.Contains(text, "fall into a few ranges") {
		t.Error(text)
	}
}

func TestRequestSignalsAgreeWithTheRequests(t *testing.T) {
	var script strings.Builder
	for c := range 1200 {
		fmt.Fprintf(&script,
			"INSERT INTO t (k, c) VALUES ('wide', %d); DELETE FROM t WHERE k = 'dead' AND c = %[1]d;\n", c)
	}
	l := newLab(t, signalTable+script.String()+"SELECT * FROM t WHERE k = 'wide' LIMIT 3;")
	l.expectSignal("fanout", 1, false, "wide")
	l.expectSignal("slice", 3, false, "wide")
	l.expectSignal("tombstones", 0, false, "")
	l.must("SELECT * FROM t WHERE k = 'wide'; SELECT * FROM t WHERE k = 'dead'; " +
		"SELECT * FROM t WHERE k IN ('a', 'b', 'c');")
	l.expectSignal("fanout", 3, false, "a")
	l.expectSignal("slice", 1200, true, "wide")
	l.expectSignal("tombstones", 1200, true, "dead")
	// Of the last 1,000 writes and 4 reads, 502 were for that key.
	l.expectSignal("hot", 50, true, "wide")
	before := l.Clone()
	l.must("TRUNCATE t; sim generate t rows=200 k=20,cycle\nSELECT * FROM t;")
	l.expectSignal("fanout", 20, true, "")
	l.expectSignal("slice", 10, false, "")
	l.expectSignal("hot", 5, false, "")
	labEngine{before, t}.expectSignal("hot", 50, true, "wide")
}

func TestBacklogAndRepairAge(t *testing.T) {
	l := newLab(t, signalTable+
		"nodetool -h n2 disableautocompaction\n"+strings.Repeat("sim generate t rows=40 over=1m\nnodetool flush\n", 5))
	l.expectSignal("backlog", 1, true, "n2")
	l.must("nodetool enableautocompaction\nsim wait 11d")
	l.expectSignal("backlog", 0, false, "")
	l.expectSignal("repair", 11*86400+300, true, "n1")
	l.must("nodetool repair\nsim wait 1h")
	l.expectSignal("repair", 3600, false, "n1")
}

func TestSignalsCommandChangesNothing(t *testing.T) {
	l := newLab(t, "sim generate t preset=queue rows=1500")
	before := l.must("nodetool tablestats k.t").Text
	if text := l.must("sim signals t").Text; !strings.Contains(text, "Tombstone scans: ALERT at 'orders'") ||
		!strings.Contains(text, "Repair age: ok") {
		t.Error(text)
	}
	if text := l.must("sim signals k.t imbalance").Text; !strings.Contains(text, "n4") ||
		l.must("nodetool tablestats k.t").Text != before {
		t.Error(text)
	}
	if _, err := l.Signals("none"); err == nil || l.Run("sim signals t none")[0].OK {
		t.Error("an unknown name was accepted")
	}
}

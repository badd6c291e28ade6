package shell

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/data/types"
)

func sessionAfter(t *testing.T, script string) *Session {
	s := New()
	s.Start(script, Options{}).Step(math.MaxInt, func(report *Report) {
		if report.Err != nil {
			t.Fatalf("%s: %v", report.Command, report.Err)
		}
	})
	return s
}

const useKeyspace = "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}; USE k;"

func mustPrepare(t *testing.T, s *Session, text string) *Prepared {
	p, err := Prepare(s.Present(), text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return p
}

func mustRun(t *testing.T, s *Session, p *Prepared, b Binding) (Outcome, []byte) {
	outcome, state := s.ExecutePrepared(s.Present(), p, b)
	if outcome.Err != nil {
		t.Fatalf("%s: %v", p.Text, outcome.Err)
	}
	return outcome, state
}

const manyTypes = useKeyspace + `CREATE TYPE place (x int, y text); CREATE TABLE u (k int PRIMARY KEY, n counter);
	CREATE TABLE t (a int, b text, c int, d int, v int, m map<text, int>, l list<int>, p place,
		PRIMARY KEY ((a, b), c, d));`

// Each statement has its variables, then the indexes of the partition key, and then its result.
var described = [][2]string{
	{"INSERT INTO t (c, d, b, a, l) VALUES (?, 1, :name, ?, [?]) USING TTL ? AND TIMESTAMP ?",
		"c int, name text, a int, value(l) int, [ttl] int, [timestamp] bigint | [2 1] |"},
	{"INSERT INTO t JSON ?", "[json] text | [] |"},
	{"UPDATE t USING TTL ? SET m[?] = ?, l[?] = ?, p.y = ? WHERE b = ? AND a = ? AND c = 1 AND d = 1 IF v IN ?",
		"[ttl] int, key(m) text, value(m) int, idx(l) int, value(l) int, p.y text, b text, a int, " +
			"in(v) list<int> | [7 6] |"},
	{"UPDATE t SET m = m - ?, v = v + ? WHERE a = 1 AND b = ? AND c = 1 AND d = 1 IF m[?] = ?",
		"m frozen<set<text>>, v int, b text, key(m) text, value(m) int | [] |"},
	{"UPDATE u SET n = n - ? WHERE k IN (?)", "n counter, k int | [1] |"},
	{"DELETE m[?] FROM t WHERE a IN ? AND b = ? AND (c, d) = ?",
		"key(m) text, in(a) list<int>, b text, (c,d) frozen<tuple<int, int>> | [] |"},
	{"SELECT c AS x, m[?], (int)? FROM t WHERE a = ? AND b = ? AND (c, d) IN ? PER PARTITION LIMIT ? LIMIT ?",
		"key(m) text, [selection] int, a int, b text, in(c,d) list<frozen<tuple<int, int>>>, " +
			"[per_partition_limit] int, [limit] int | [2 3] | x int, m[?] int, (int)? int"},
	{"SELECT count(*) FROM t WHERE token(a, b) > ? AND token(a, b) < token(?, ?) AND l CONTAINS ? ALLOW FILTERING",
		"partition key token bigint, arg0(system.token) int, arg1(system.token) text, " +
			"value(l) int | [] | count bigint"},
	{"BEGIN BATCH USING TIMESTAMP ? DELETE FROM t WHERE a = ? AND b = ?; DELETE FROM t WHERE a = ? AND b = 'b'; " +
		"APPLY BATCH", "[batch].[batch].[timestamp] bigint, a int, b text, a int | [] |"},
	{"SELECT JSON key FROM system.local WHERE key = ?", "system.local.key text | [0] | system.local.[json] text"},
	{"USE k", "| [] |"},
}

func TestMetadata(t *testing.T) {
	s := sessionAfter(t, manyTypes)
	for _, c := range described {
		m, err := s.Describe(mustPrepare(t, s, c[0]))
		if err != nil {
			t.Fatalf("%s: %v", c[0], err)
		}
		var variables, result []string
		for _, v := range m.Variables {
			variables = append(variables, fmt.Sprint(v.Keyspace, ".", v.Table, ".", v.Name, " ", v.Type))
		}
		for _, v := range m.Result {
			result = append(result, fmt.Sprint(v.Keyspace, ".", v.Table, ".", v.Name, " ", v.Type))
		}
		got := fmt.Sprint(strings.Join(variables, ", "), " | ", m.PartitionKey, " | ", strings.Join(result, ", "))
		got = strings.NewReplacer("k.t.", "", "k.u.", "").Replace(strings.TrimSpace(got))
		if got != c[1] {
			t.Errorf("%s:\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestAnyBytesAreUsedOrRefused(t *testing.T) {
	s := sessionAfter(t, manyTypes+"INSERT INTO t (a, b, c, d, l, m) VALUES (1, 'b', 1, 1, [1], {'b': 1});")
	random, one, succeeded := rand.New(rand.NewPCG(1, 2)), types.IntValue(1), 0
	odd := []any{
		nil, expr.Unset{}, []byte{}, []byte{0xff}, one, types.IntValue(-1), slices.Concat(one, types.IntValue(-1)),
		slices.Concat(one, types.IntValue(0)), slices.Concat(one, types.IntValue(4), one),
	}
	for _, c := range described {
		p := mustPrepare(t, s, c[0])
		m, _ := s.Describe(p)
		for range 300 {
			var values []any
			for _, v := range m.Variables {
				value := any(strings.Trim(v.Type.Example(), "'"))
				if random.IntN(len(m.Variables)) == 0 {
					value = odd[random.IntN(len(odd))]
				}
				values = append(values, value)
			}
			outcome, _ := s.ExecutePrepared(s.Present(), p, Binding{Values: values})
			if outcome.Err == nil {
				succeeded++
			} else if outcome.Err.Class != fault.Invalid {
				t.Fatalf("%s with %v: %s: %v", c[0], values, outcome.Err.Class, outcome.Err)
			}
		}
	}
	if succeeded < 1000 {
		t.Errorf("only %d runs succeeded", succeeded)
	}
}

func TestPreparedFollowsTheSchemaAndKeepsItsKeyspace(t *testing.T) {
	s := sessionAfter(t, useKeyspace+"CREATE TABLE t (k int PRIMARY KEY); INSERT INTO t (k) VALUES (1);")
	p := mustPrepare(t, s, "SELECT * FROM t")
	mustRun(t, s, p, Binding{})
	for _, text := range []string{"ALTER TABLE t ADD v int", "USE system"} {
		mustRun(t, s, mustPrepare(t, s, text), Binding{})
	}
	m, _ := s.Describe(p)
	if outcome, _ := mustRun(t, s, p, Binding{}); len(m.Result) != 2 || len(outcome.Rows.Rows[0]) != 2 {
		t.Errorf("the metadata is %v, and the rows are %v", m.Result, outcome.Rows.Rows)
	}
	mustRun(t, s, mustPrepare(t, s, "DROP TABLE k.t"), Binding{})
	if _, err := s.Describe(p); err == nil || err.Message != "table t does not exist" {
		t.Errorf("a dropped table gave %v", err)
	}
}

func TestClientTimestamps(t *testing.T) {
	s := sessionAfter(t, useKeyspace+"CREATE TABLE t (k int PRIMARY KEY, v int);")
	const insert = "INSERT INTO t (k, v) VALUES (?, 0)"
	for k, c := range []struct {
		text string
		want int64
	}{
		{insert, 7}, {insert + " USING TIMESTAMP 8", 8}, {"BEGIN BATCH " + insert + " APPLY BATCH", 7},
		{"BEGIN BATCH USING TIMESTAMP 9 " + insert + " APPLY BATCH", 9}, {insert + " IF NOT EXISTS", 0},
	} {
		before := s.cluster.Now()
		mustRun(t, s, mustPrepare(t, s, c.text), Binding{Values: []any{k}, Timestamp: new(int64(7))})
		s.restore() // The journal must keep the timestamp too.
		outcome, _ := mustRun(t, s, mustPrepare(t, s, "SELECT writetime(v) FROM t WHERE k = ?"),
			Binding{Values: []any{k}})
		if got := types.Int64(outcome.Rows.Rows[0][0]); got != c.want && (c.want != 0 || got < before) {
			t.Errorf("%s: written at %d, want %d", c.text, got, c.want)
		}
	}
}

// pagedTable has partitions with only static cells, deleted rows, and a replica that has missed writes.
func pagedTable(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	partitioner := pick("murmur3", "murmur3", "ordered", "sha256-mod")
	using := map[string]string{"murmur3": " USING 'sai'"}[partitioner]
	script := "sim reset partitioner=" + partitioner + "\n" + useKeyspace +
		"CREATE TABLE t (k int, j text, a int, b text, s int STATIC, v int, w int, PRIMARY KEY ((k, j), a, b)) " +
		"WITH CLUSTERING ORDER BY (a " + pick("ASC", "DESC") + ", b ASC) AND read_repair = 'NONE';" +
		"CREATE INDEX ON t (v)" + using + "; CREATE INDEX ON t (w); CREATE TABLE flat (k int PRIMARY KEY);" +
		"sim set hinted_handoff_enabled=false\n"
	for i := range 90 {
		const row = " WHERE k = # AND j = 'j' AND a = # AND b = "
		line := pick("UPDATE t SET v = #, w = #"+row+"'#';", "UPDATE t SET v = 1, w = 1"+row+"'#';",
			"UPDATE t SET v = 1"+row+"'';", "UPDATE t SET w = 1"+row+"'#';", "DELETE FROM t"+row+"'#';",
			"UPDATE t SET s = # WHERE k = # AND j = '"+pick("j", "")+"';", "INSERT INTO flat (k) VALUES (##);")
		for strings.Contains(line, "#") {
			line = strings.Replace(line, "#", fmt.Sprint(random.IntN(4)), 1)
		}
		script += line + map[int]string{30: "nodetool flush\n", 60: "sim stop n2\n", 80: "sim start n2\n"}[i]
	}
	return script + "CONSISTENCY ALL\n"
}

func TestPagesJoinUpToTheWholeResult(t *testing.T) {
	const one, several = " WHERE k = 1 AND j = 'j'", " WHERE k IN (3, 0, 1, 9) AND j IN ('', 'j')"
	queries := []string{
		"* FROM t@", "* FROM flat@", "* FROM t" + one + "@", "* FROM t" + several + "@", "s FROM t@",
		"* FROM t" + one + " ORDER BY a DESC@", "* FROM t" + one + " AND a > 0 ORDER BY a ASC@",
		"* FROM t" + several + " AND a IN (0, 2, 3)@", "* FROM t" + one + " AND (a, b) >= (1, '1')@",
		"* FROM t WHERE token(k, j) > token(1, 'j')@", "* FROM t WHERE token(k, j) <= token(2, 'j')@",
		"* FROM t WHERE v = 1@", "* FROM t WHERE w = 1@", "* FROM t WHERE s > 0@ ALLOW FILTERING",
		"* FROM t WHERE k > 0 AND b = '1'@ ALLOW FILTERING",
		"DISTINCT k, j, s FROM t$", "DISTINCT s FROM t" + several + "$",
		"DISTINCT k, j, count(*) FROM t GROUP BY k, j$", "count(*) FROM t$", "k, j, count(*) FROM t GROUP BY k, j@",
		"k, a, sum(v) FROM t GROUP BY k, j, a@", "k, a, count(*) FROM t" + several + " GROUP BY k, j, a, b@",
		"a, max(b) FROM t" + one + " GROUP BY a ORDER BY a DESC@",
		"k, a, count(*) FROM t WHERE v = 1 GROUP BY k, j, a@",
		"* FROM system_schema.columns WHERE keyspace_name IN ('k', 'system_auth')@", "* FROM system.peers@",
		"table_name FROM system_schema.tables@",
	}
	pages := 0
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := sessionAfter(t, pagedTable(random))
		for _, query := range slices.Repeat(queries, 3) {
			limit := []string{"", "", " LIMIT 1", " LIMIT 6", " LIMIT 11"}[random.IntN(5)]
			perPartition := []string{"", "", " PER PARTITION LIMIT 1", " PER PARTITION LIMIT 3"}[random.IntN(4)]
			p := mustPrepare(t, s, "SELECT "+strings.NewReplacer("@", perPartition+limit, "$", limit).Replace(query))
			whole, _ := mustRun(t, s, p, Binding{})
			var joined [][][]byte
			for b, more := (Binding{}), true; more; more = b.PagingState != nil {
				b.PageSize = 1 + random.IntN(4)
				page, state := mustRun(t, s, p, b)
				joined = append(joined, page.Rows.Rows...)
				b.PagingState = state
				rows := len(page.Rows.Rows)
				if rows > b.PageSize || state != nil && rows < b.PageSize || len(joined) > 999 {
					t.Fatalf("seed %d, %s: a page of %d has %d rows", seed, p.Text, b.PageSize, rows)
				}
				pages++
			}
			if len(joined)+len(whole.Rows.Rows) > 0 && !reflect.DeepEqual(joined, whole.Rows.Rows) {
				t.Fatalf("seed %d, %s:\n got %x\nwant %x", seed, p.Text, joined, whole.Rows.Rows)
			}
		}
	}
	if pages < 2000 {
		t.Errorf("only %d pages were read", pages)
	}
}

func TestAPageCostsAPage(t *testing.T) {
	script := useKeyspace + "CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c)); CREATE INDEX ON t (v);"
	for i := range 2000 {
		script += fmt.Sprintf("INSERT INTO t (k, c, v) VALUES (%d, %d, 1);", max(0, i-1000), i)
	}
	s := sessionAfter(t, script)
	for _, query := range []string{
		"* FROM t", "* FROM t WHERE k = 0 ORDER BY c DESC", "* FROM t WHERE k IN (0, 1)", "DISTINCT k FROM t",
		"* FROM t WHERE v = 1", "count(*) FROM t GROUP BY k, c", "* FROM t PER PARTITION LIMIT 2",
	} {
		p, b := mustPrepare(t, s, "SELECT "+query), Binding{PageSize: 10}
		for page := range 90 {
			outcome, state := mustRun(t, s, p, b)
			if rows := outcome.Request.Stats().RowsScanned; rows < 10 || rows > 3*b.PageSize || state == nil {
				t.Fatalf("%s: page %d read %d rows", query, page, rows)
			}
			b.PagingState = state
		}
	}
}

func TestDamagedPagingStatesAreRefused(t *testing.T) {
	s := sessionAfter(t, pagedTable(rand.New(rand.NewPCG(1, 0))))
	p := mustPrepare(t, s, "SELECT * FROM t WHERE k = 1 AND j = 'j' LIMIT 9")
	_, state := mustRun(t, s, p, Binding{PageSize: 2})
	isRefused := func(p *Prepared, state []byte) bool {
		outcome, _ := s.ExecutePrepared(s.Present(), p, Binding{PageSize: 2, PagingState: state})
		if outcome.Err != nil && outcome.Err.Message != "Invalid value for the paging state" {
			t.Fatalf("%x: %v", state, outcome.Err)
		}
		return outcome.Err != nil
	}
	refused := 0
	for i := range state {
		changed := slices.Clone(state)
		changed[i] ^= 0x81
		for _, damaged := range [][]byte{changed, state[:i], state[i:]} {
			if isRefused(p, damaged) {
				refused++
			}
		}
	}
	if refused < 2*len(state) {
		t.Errorf("only %d of %d damaged states were refused", refused, 3*len(state))
	}
	for _, other := range []string{"SELECT * FROM flat", "SELECT * FROM t WHERE k = 2 AND j = 'j'"} {
		if !isRefused(mustPrepare(t, s, other), state) {
			t.Errorf("%s took the state of another query", other)
		}
	}
}

func TestASelectedMarkerOfAnyTypeMayBeUnset(t *testing.T) {
	s := sessionAfter(t, useKeyspace+"CREATE TABLE t (k int PRIMARY KEY); INSERT INTO t (k) VALUES (1);")
	for _, name := range []string{
		"int", "text", "decimal", "duration", "uuid", "date", "inet", "list<int>", "map<int, int>", "tuple<int>",
		"vector<float, 1>",
	} {
		for _, verb := range []string{"SELECT", "SELECT JSON"} {
			p := mustPrepare(t, s, verb+" ("+name+")? FROM t")
			outcome, _ := s.ExecutePrepared(s.Present(), p, Binding{Values: []any{expr.Unset{}}})
			if outcome.Err != nil {
				t.Errorf("%s: %v", p.Text, outcome.Err)
			}
		}
	}
}

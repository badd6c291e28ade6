package engine_test

import (
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"ringside/engine"
)

const labSetup = prelude + `CREATE TABLE t (id int PRIMARY KEY, "jobID" text);
INSERT INTO t (id, "jobID") VALUES (1, 'rope');
nodetool flush
`

var labFiles = fstest.MapFS{"q.cql": {Data: []byte("SELECT \"jobID\" FROM t;\n")}}

// onLab runs a script on a small cluster, and returns its results.
func onLab(script string) []engine.Result {
	e := engine.New()
	e.Run(labSetup)
	return e.Start(script, engine.Options{KeepGoing: true, ReadFile: labFiles.ReadFile}).Step(math.MaxInt)
}

// printed is what the last command of a script shows, with runs of spaces as one.
func printed(t *testing.T, script string) (text string) {
	t.Helper()
	for _, result := range onLab(script) {
		if !result.OK {
			t.Errorf("%s\nfailed at %s: %v", script, result.Command, result.Error)
		}
		text = result.Text
		if result.Rows != nil {
			text = toJSON(result.Rows)
		}
	}
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.Fields(line), " ")
	}
	return strings.Join(lines, "\n")
}

func TestALineForOneMachineStopsOneNode(t *testing.T) {
	for line, node := range map[string]string{
		"nodetool -h node3 drain": "n3",
		"nodetool drain":          "n1", "$  nodetool stopdaemon": "n1", "nodetool drain\nnodetool stopdaemon": "n1",
		"./node2/bin/nodetool stopdaemon": "n2", "/home/ubuntu/node3/resources/cassandra/bin/nodetool drain": "n3",
		"/opt/apache-cassandra-5.0.2/bin/nodetool drain":        "n1",
		"ana@box:~/db$ sudo -u cassandra bin/nodetool drain":    "n1",
		"[root@box db]# time JAVA_HOME=/opt/jdk nodetool drain": "n1", "sim coordinator n3\nnodetool drain": "n3",
		"docker exec cassandra nodetool drain": "n1", "docker exec -it cass2 nodetool stopdaemon": "n2",
		"% sudo docker exec -u root -ti lab-cassandra-3 /opt/cassandra/bin/nodetool drain": "n3",
		"docker exec -it <container-id> nodetool drain":                                    "n1",
		"docker exec 3f4a9b0c1d27 nodetool drain":                                          "n1",
		"docker exec c2 nodetool -h localhost drain":                                       "n2",
		"docker exec c2 nodetool -h n4 drain":                                              "n4",
		"docker compose -f lab.yml exec -T node4 nodetool drain":                           "n4",
		"docker-compose exec n2 nodetool drain":                                            "n2",
		"kubectl exec -it cassandra-0 -- nodetool drain":                                   "n1",
		"ssh ana@node3 nodetool drain":                                                     "n3",

		"kubectl -n db exec cassandra-1 -c cassandra -- nodetool drain": "n2", "ccm node4 nodetool drain;": "n4",

		"docker exec -it \\\r\n  cass3 nodetool \\\n  drain 2>&1 # then wait": "n3",
	} {
		down := printed(t, line+"\nnodetool status | grep ^DN")
		if !strings.HasPrefix(down, "DN "+node+" ") || strings.Contains(down, "\n") {
			t.Errorf("%s: want %s alone down, got %q", line, node, down)
		}
	}
}

func TestAGuessedNodeIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		"docker exec cass2 nodetool flush": "cass2 is taken to be n2", "nodetool drain": "This went to n1 alone",
		`docker exec cass2 cqlsh -e "SELECT * FROM t"`: "cass2 is taken to be n2",
		"cqlsh 172.17.0.2":                      "no node 172.17.0.2",
		"sstabledump ks/t/nb-1-big-Data.db":     "the file on n1",
		"sim stop n3\nnodetool failuredetector": "n1 sees n3 as down",
	} {
		if results := onLab(line); !strings.Contains(toJSON(results[len(results)-1].Warnings), want) {
			t.Errorf("%s: got %s", line, toJSON(results))
		}
	}
}

func TestLabSheetLinesPrint(t *testing.T) {
	const rope = `[["rope"]]`
	for script, want := range map[string]string{
		"nodetool status | grep UN | wc -l": "4", "nodetool status|grep -c '^UN .* rack1$'": "4",
		"sim stop n2\nnodetool status | egrep -c \"^UN|^DN\"": "4", `nodetool status | grep -c 'n1\|n2'`: "2",
		"nodetool status | grep -v rack1 | head -1": "Datacenter: datacenter1", "nodetool status | grep absent": "",
		"nodetool status | tail -n +6 | wc -l": "4", "nodetool status | tail -2 | grep -c n. | less": "2",
		"nodetool info | grep -iA1 'data center'":         "Data Center : datacenter1\nRack : rack1",
		"nodetool info | grep -B 1 -F Rack":               "Data Center : datacenter1\nRack : rack1",
		`nodetool tablestats ks.t | grep "SSTable count"`: "SSTable count: 1",

		`cqlsh -e "SELECT \"jobID\" FROM ks.t;"`:                   rope,
		`$ cqlsh localhost 9042 --execute='SELECT "jobID" FROM t'`: rope,
		"USE system;\ncqlsh -k KS -f q.cql":                        rope, "cqlsh < q.cql": rope,
		"USE system;\ncqlsh -k ks\nSOURCE 'q.cql'":                            rope,
		"cqlsh -e \"\n  USE ks;\n  SELECT \\\"jobID\\\" FROM t;\n\"":          rope,
		"docker exec -i c1 cqlsh <<'EOF'\nSELECT \"jobID\" FROM t;\nEOF":      rope,
		`cqlsh -e "DELETE FROM t WHERE id = 1; EXIT"; SELECT count(*) FROM t`: `[["0"]]`,
		"docker exec -it cass3 cqlsh -u cassandra -p cassandra --no-color\nSHOW HOST": "Connected to " +
			"Test Cluster at n3:9042",

		"ccm node3 cqlsh -e 'SHOW HOST'\nSHOW HOST": "Connected to Test Cluster at n1:9042",

		"cqlsh -k system -e 'CONSISTENCY ALL'\nSELECT * FROM t;\nCONSISTENCY": "Current consistency level is ONE.",

		"CREATE ROLE a WITH PASSWORD = 'b' AND LOGIN = true;\ncqlsh -u a -p b -e 'SHOW HOST'\nSOURCE 'q.cql'": rope,

		"sstabledump /var/lib/cassandra/data/ks/t-5f2b1c3e/nb-1-big-Data.db | grep -c rope": "1",
		"docker exec c1 sstabledump data/ks/t-*/*-Data.db | grep -c rope":                   "1",
		"tools/bin/sstabledump nb-1-big-Data.db | grep -c rope":                             "1",
		"sim wipe n3\nsstabledump n3/data/ks/t/*Data.db | grep -c rope":                     "0",

		"sim crash n2\nsim stop n3\nnodetool gossipinfo | grep -c STATUS:NORMAL": "3",
		"sim stop n3\nnodetool gossipinfo | grep -B1 shutdown":                   "/n3\nSTATUS:shutdown,true",
		"nodetool gossipinfo | head -2":                                          "/n1\ngeneration:1788004800",
		"SELECT * FROM t WHERE id = 1;\n" +
			"nodetool tpstats": "Pool Name Active Pending Completed Blocked All time blocked\n" +
			"ReadStage 0 0 1 0 0\nMutationStage 0 0 1 0 0\nCompactionExecutor 0 0 0 0 0\n" +
			"MemtableFlushWriter 0 0 1 0 0\n\nMessage type Dropped\nREAD_REQ 0\nMUTATION_REQ 0",
		"nodetool drain\nnodetool -h n1 netstats": "Mode: DRAINED\nNot sending any streams.",
		"nodetool failuredetector":                "Endpoint, Phi\n/n2, n/a\n/n3, n/a\n/n4, n/a",
		"nodetool listpendinghints":               "This node does not have any pending hints",
		"sim stop n3\nDELETE FROM t WHERE id = 1;\n" +
			"nodetool listpendinghints | grep -c 'n3.*DOWN.*2026-08-29 12:00:00,00.$'": "1",

		"nodetool upgradesstables ks\nnodetool getsstables ks t 1": "n1/data/ks/t/nb-1-big-Data.db",

		"nodetool upgradesstables -a ks\nnodetool getsstables ks t 1": "n1/data/ks/t/nb-2-big-Data.db",

		"TRUNCATE t; ALTER TABLE t WITH compaction = {'class': 'LeveledCompactionStrategy', 'enabled': false};\n" +
			"DELETE FROM t WHERE id = 1;\nnodetool flush\nsim wait 11d\nnodetool upgradesstables -a\n" +
			"sstabledump n1 t | grep -c marked_deleted": "1",

		"sim reset dcs=DC-Houston\nnodetool status | head -1":              "Datacenter: DC-Houston",
		"sim reset dcs=a, b racks=2\nnodetool -h n4 info | grep Center":    "Data Center : b",
		"sim reset dcs=a\nsim add n5 dc=us.1\nnodetool status | grep us.1": "Datacenter: us.1",
	} {
		if got := printed(t, script); got != want {
			t.Errorf("%s\n got %q\nwant %q", script, got, want)
		}
	}
}

func TestRefusedLinesNameTheirEquivalentAndChangeNothing(t *testing.T) {
	for line, want := range map[string]string{
		"docker stop cass2": "sim stop n2", "$ docker compose start cassandra-3": "sim start n3",
		"ccm node2 stop":                 "sim stop n2",
		"kubectl delete pod cassandra-1": "sim stop n2", "ccm node3 flush": "nodetool -h n3 flush",
		"docker ps -a": "nodetool status", "dsetool status": "nodetool status",
		"docker run --name c1 \\\n -d cassandra:5": "already running", "docker exec -it c1 bash": "no Unix shell",
		"sudo systemctl stop cassandra": "sim stop", "sleep 10": "sim wait", "bin/cassandra -f": "sim start",
		"cassandra-stress write n=1000": "sim generate", "vi conf/cassandra.yaml": "sim set",
		"cat it's.cql | cqlsh": "SOURCE",
		"watch nodetool drain": "the command itself", "nodetool drain > out.txt": "COPY",
		"nodetool drain && ls":              "line of its own",
		"nodetool drain | awk '{print $1}'": "grep, head", "nodetool drain | grep '[UD]N'": "plain text",
		"nodetool drain |":           "piped",
		"nodetool drain | grep -P x": "PATTERN", "docker exec c9 nodetool drain": "n1, n2, n3 and n4",
		`cqlsh -e "DROP TABLE t" | wc -l`: "count(*)", `cqlsh -k nope -e "DROP TABLE ks.t"`: "only ks",
		`nodetool repair –full`: "long dash", `nodetool —h n1 flush`: "long dash",
		`cqlsh -e “DROP TABLE t”`: "curly", `cqlsh -e DROP TABLE t`: `-e "CQL"`,
		`cqlsh n2 -u a -p b -e "DROP TABLE t"`: "LOGIN",
		"cqlsh -k system -f absent.cql":        "file's name", "sstabledump -d nb-1-big-Data.db": "Leave them out",
		"sim reset dcs=a,a": "dcs=", "sim reset dcs=<b>": "letters", "sim reset dcs=a,b,c,d,e": "nodes=5",
	} {
		results := onLab(line + "\nSELECT id FROM t;\nnodetool status | grep -c UN\nSHOW HOST")
		if len(results) != 4 || results[0].OK || !strings.Contains(results[0].Error.Hint, want) ||
			len(results[1].Rows) != 1 || results[2].Text != "4" || !strings.Contains(results[3].Text, "n1") {
			t.Errorf("%s: want a hint with %q, got %s", line, want, toJSON(results))
		}
	}
}

func TestAnErrorInsideCqlshIsPlacedInTheScript(t *testing.T) {
	results := onLab("\ncqlsh -e \"USE  nope\"")
	if e := results[0].Error; len(results) != 1 || e == nil || e.Line != 2 || e.Column != 16 {
		t.Errorf("got %s", toJSON(results))
	}
	if !engine.Incomplete("cqlsh -e \"SELECT *\nFROM t\n") || !engine.Incomplete("cqlsh <<EOF\nUSE ks;\n") {
		t.Error("a prompt must read on inside quotes or a here-document")
	}
}

func TestTheHintForAnUnknownDatacenterIsACommandThatWorks(t *testing.T) {
	for _, factors := range []string{
		"'DC-Houston': 1", "'us-east-1': 3, 'eu.west': '3'", "'East Side': 2, 'datacenter1': 1", "'1': 5",
		"'Zürich': 1",
	} {
		create := "CREATE KEYSPACE k WITH replication = {'class': 'NetworkTopologyStrategy', " + factors + "};"
		e := engine.New()
		_, command, _ := strings.Cut(e.Exec(create).Error.Hint, "run: ")
		if reset, again := e.Exec(command), e.Exec(create); !reset.OK || !again.OK || len(again.Warnings) > 0 {
			t.Errorf("%s: %q gave %v, and then %s", factors, command, reset.Error, toJSON(again))
		}
	}
}

func TestHintsNameTheCause(t *testing.T) {
	const table = "CREATE TABLE u (k int PRIMARY KEY) WITH "
	const single = "CREATE KEYSPACE one WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}"
	const onOne = single + ";\nCREATE TABLE one.u (k int PRIMARY KEY);\n"
	for script, want := range map[string]string{
		"SELECT * FROM t LIMIT 5 OFFSET 5": "token(id) > token(…)", "SELECT * FROM t OFFSET 5": "token(id) > token(…)",
		"SELECT * FROM t WHERE id > 1":                               "token(id) > token(…)",
		"SELECT * FROM t WHERE id <= 1 LIMIT 2":                      "token(id) > token(…)",
		onOne + "sim stop n2 n3\nSELECT * FROM one.u":                "replication factor of one is 1",
		onOne + "CONSISTENCY TWO\nINSERT INTO one.u (k) VALUES (1)":  "replication factor",
		table + "tombstone_gc = {'mode': 'repair'}":                  "ScyllaDB",
		table + "paxos_grace_seconds = 10":                           "ScyllaDB",
		single + " AND tablets = {'enabled': false}":                 "ScyllaDB",
		"SELECT * FROM t BYPASS CACHE":                               "ScyllaDB",
		"UPDATE t USING TIMEOUT 1s SET \"jobID\" = 'a' WHERE id = 1": "ScyllaDB",
		"SELECT jobID FROM t":                                        "lower case",
		"INSERT INTO t (id, jobID) VALUES (1, 'a')":                  "lower case",
		`SELECT * FROM t WHERE "ID" = 1`:                             "lower case",
		"CREATE INDEX ON t (jobID)":                                  "lower case",
		`SELECT * FROM "T"`:                                          "lower case",
	} {
		results := onLab(script)
		if e := results[len(results)-1].Error; e == nil || !strings.Contains(e.Hint, want) {
			t.Errorf("%s: want a hint with %q, got %+v", script, want, toJSON(e))
		}
	}
}

func TestTheExportOfCqlshLinesWritesToTheSameTables(t *testing.T) {
	const other = "CREATE KEYSPACE b WITH replication = {'class': 'SimpleStrategy'};" +
		"CREATE TABLE b.t (id int PRIMARY KEY);\n"
	export := engine.NewExport()
	script := labSetup + other + "cqlsh -k b -e 'INSERT INTO t (id) VALUES (2)'\nINSERT INTO t (id) VALUES (3);"
	export.Add(script, engine.Options{}).Step(math.MaxInt)
	text, err := export.Finish()
	const want = "USE b;\nINSERT INTO t (id) VALUES (2);\nUSE ks;\nINSERT INTO t (id) VALUES (3);\n"
	if err != nil || !strings.HasSuffix(text, want) {
		t.Errorf("got %s, %v", text, err)
	}
}

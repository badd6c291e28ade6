package engine_test

import (
	"strings"
	"testing"

	"ringside/engine"
)

func TestEffectsCountOnlyWhatClientsWrite(t *testing.T) {
	start := engine.New()
	start.Run(`CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 4}; USE k;
		CREATE TABLE t (p int, c int, PRIMARY KEY (p, c));
		sim stop n2
		INSERT INTO t (p, c) VALUES (1, 1);
		sim start n2`)
	const insert = "INSERT INTO t (p, c) VALUES (2, 1)"
	for script, want := range map[string]engine.Effects{
		"BEGIN BATCH " + insert + "; " + insert + "; APPLY BATCH": {Writes: 1, Rows: 1},
		insert + " IF NOT EXISTS":                                 {Writes: 1, Rows: 1},
		"DELETE FROM t WHERE p = 9 AND c = 9 IF EXISTS":           {},
		"TRUNCATE t":                       {Writes: 1},
		"sim generate t rows=5":            {Writes: 5, Rows: 5},
		"sim wait 1m\nnodetool repair":     {},
		"CONSISTENCY":                      {},
		"CONSISTENCY ALL\nSELECT * FROM t": {ClientChanged: true},
	} {
		e := start.Clone()
		mark := e.Mark()
		for _, result := range e.Run(script) {
			if !result.OK {
				t.Errorf("%s: %v", script, result.Error)
			}
		}
		if got := e.EffectsSince(mark); got != want {
			t.Errorf("%s: got %+v, want %+v", script, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	for command, want := range map[string]string{
		"SELECT /* x */ a FROM t WHERE b<='y' -- z": "SELECT a FROM t WHERE b <=",
		"docker exec n1 nodetool repair --full":     "nodetool repair --full",
		"sim race\nSELECT a FROM t;\nsim end":       "sim race SELECT a FROM t ; sim end",
		"BEGIN BATCH DELETE FROM t WHERE a = 1 " +
			"UPDATE t SET b = $$x$$ WHERE a = 2 APPLY BATCH": "DELETE UPDATE",
	} {
		words, parts := engine.Words(command)
		if parts != nil {
			words = []string{parts[0][0], parts[1][0]}
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

package engine_test

import (
	"encoding/json"
	"strings"
	"testing"

	"ringside/engine"
)

func TestARepairSaysWhyItMarkedNothing(t *testing.T) {
	const written = `sim reset nodes=3
		CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
		CREATE TABLE ks.t (k int PRIMARY KEY); INSERT INTO ks.t (k) VALUES (1);
		`
	for script, want := range map[string]string{
		"nodetool repair":                      "so they sent no data.",
		"nodetool repair --force":              "so they sent no data.",
		"nodetool repair --full":               "A full repair marks no SSTable as repaired.",
		"sim stop n3\nnodetool repair --force": "Some replicas took no part, so it marked no SSTable as repaired.",
	} {
		if got := lastSentence(t, written, script); !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestACounterUpdateNamesItsLeader(t *testing.T) {
	const (
		created = `sim reset nodes=3
			CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
			CREATE TABLE ks.t (k int PRIMARY KEY, n counter);`
		add    = "UPDATE ks.t SET n = n + 1 WHERE k = 1;"
		byN1   = "n1 led the counter update, and sent the result to the other replicas. "
		waited = "It waited for 1 answer (level ONE)."
	)
	for script, want := range map[string]string{
		add: byN1 + waited,
		"BEGIN COUNTER BATCH " + add + add + " APPLY BATCH;": byN1 + waited,
		"DELETE n FROM ks.t WHERE k = 1;" + add: byN1 +
			"A counter that it changes was deleted, so a tombstone hides that increment.",
		"UPDATE ks.t SET n = n + 1 WHERE k IN (1, 2);": "One replica led the counter update in each of 2 partitions, " +
			"and sent the result to the other replicas. " + waited,
	} {
		if got := lastSentence(t, created, script); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func lastSentence(t *testing.T, setup, script string) string {
	t.Helper()
	results := start(t, setup).Start(script, engine.Options{Events: true}).Step(10)
	var events []engine.Event
	if err := json.Unmarshal(results[len(results)-1].Events, &events); err != nil {
		t.Fatal(err)
	}
	return events[len(events)-1].Text
}

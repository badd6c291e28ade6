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
		results := start(t, written).Start(script, engine.Options{Events: true}).Step(10)
		var events []engine.Event
		if err := json.Unmarshal(results[len(results)-1].Events, &events); err != nil {
			t.Fatal(err)
		}
		if got := events[len(events)-1].Text; !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

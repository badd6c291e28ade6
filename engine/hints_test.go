package engine_test

import (
	"strings"
	"testing"
)

func TestAHintNamesTheRealMistake(t *testing.T) {
	const (
		table = "CREATE TABLE w (id int, c int, a text, l list<int>, m map<text, int>, d duration, " +
			"PRIMARY KEY (id, c));"
		windows = "ALTER TABLE w WITH compaction = {'class': 'TimeWindowCompactionStrategy', "
	)
	e := start(t, prelude+table+"CREATE ROLE coach;")
	for _, c := range []struct{ command, hint, notes string }{
		{"ALTER TABLE w DROP (a, nope);", "id, c, a,", ""},
		{"ALTER TABLE w RENAME c TO cc AND nope TO x;", "id, c, a,", ""},
		{"ALTER TABLE w ADD (e int, e text);", "adds it twice", ""},
		{"ALTER TABLE w RENAME c TO id AND id TO c;", "a third name", "chained-rename"},
		{"ALTER TABLE w RENAME c TO cc, id TO k;", "RENAME a TO b AND", "syntax-wording"},
		{windows + "'compaction_window_unit': 'weeks'};", "DAYS, HOURS, MINUTES", ""},
		{windows + "'compaction_window_unit': 'days', 'compaction_window_size': 0};", "default is 1", "small-unit"},
		{"UPDATE w SET l = from_json([1]) WHERE id = 1 AND c = 1;", "inside single quotes", "nested-wording"},
		{"UPDATE w SET a = from_json('Bo') WHERE id = 1 AND c = 1;", `from_json('"Ana"')`, "json-wording"},
		{"UPDATE w SET d = 30min WHERE id = 1 AND c = 1;", "1h30m", "syntax-wording"},
		{"UPDATE w SET d = 1.5h WHERE id = 1 AND c = 1;", "1h30m", "syntax-wording"},
		{"SELECT ttl(m)['run'] FROM w;", "ttl(m['key'])", ""},
		{"SELECT sum(l) FROM w;", "collection_sum", ""},
		{"GRANT SELECT ON system TO coach;", "ON KEYSPACE system", ""},
	} {
		result := e.Run(c.command)[0]
		notes := noteIDs(result)
		if result.OK || !strings.Contains(result.Error.Hint, c.hint) || notes != c.notes {
			t.Errorf("%s: got %+v with the notes %v, want %q and %q", c.command, result.Error, notes, c.hint, c.notes)
		}
	}
}

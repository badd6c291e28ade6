package version1

import (
	"cmp"
	"encoding/json"
	"os"
	"testing"
)

func TestUpgrade(t *testing.T) {
	var cases []struct{ Saved, Upgraded string }
	text, err := os.ReadFile("testdata/commands.json")
	if err := cmp.Or(err, json.Unmarshal(text, &cases)); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		want := cmp.Or(c.Upgraded, c.Saved)
		if once := Upgrade(c.Saved); once != want || Upgrade(once) != want {
			t.Errorf("%q became %q and then %q, want %q", c.Saved, once, Upgrade(once), want)
		}
	}
}

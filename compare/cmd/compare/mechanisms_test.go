package main

import (
	"reflect"
	"testing"

	"ringside/compare/mechanisms"
)

func TestAPartialRunKeepsTheRecordingsOfUnchangedScripts(t *testing.T) {
	script := func(name, command string) mechanisms.Script {
		return mechanisms.Script{Name: name, Shape: "nodes=1", Commands: []string{command}}
	}
	recorded := func(s mechanisms.Script, answer string) mechanisms.Recording {
		return mechanisms.Recording{Script: s, Answers: []string{answer}}
	}
	played, failed, changed := script("played", "A"), script("failed", "B"), script("changed", "C")
	got := latest([]mechanisms.Script{failed, played, changed}, []mechanisms.Recording{
		recorded(played, "new"), recorded(played, "old"), recorded(failed, "old"),
		recorded(script("changed", "D"), "old"), recorded(script("deleted", "E"), "old"),
	})
	if want := []mechanisms.Recording{recorded(failed, "old"), recorded(played, "new")}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

package mechanisms

import (
	"slices"
	"strings"
	"testing"

	"ringside/compare"
)

func load(t *testing.T, path string) []Recording {
	recordings, err := compare.Load[Recording](path)
	if err != nil {
		t.Fatal(err)
	}
	return recordings
}

func TestRingsideBehavesAsRealNodesDid(t *testing.T) {
	for _, path := range []string{"testdata/recorded.json.gz", "../storage/testdata/recorded.json.gz"} {
		report, err := Check(load(t, path))
		if err != nil || report.Answers < 500 {
			t.Fatalf("%s gave %d answers to compare: %v", path, report.Answers, err)
		}
		for _, difference := range report.Differences {
			t.Error(difference)
		}
	}
}

// If every repair were full, a wiped node would get its rows back too early.
func TestAPlantedFaultIsFound(t *testing.T) {
	recordings := slices.DeleteFunc(load(t, "testdata/recorded.json.gz"), func(r Recording) bool {
		return r.Name != "repair/only-a-full-repair-refills-a-wiped-node"
	})
	commands := recordings[0].Commands
	commands[slices.Index(commands, "nodetool -h n3 repair ks")] += " --full"
	report, err := Check(recordings)
	if err != nil || len(report.Differences) != 1 || !strings.Contains(report.Differences[0], "SELECT * FROM t") {
		t.Errorf("got %q, %v", report.Differences, err)
	}
}

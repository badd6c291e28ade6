package simulation

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ringside/engine"
)

// sabotage is a bug that is planted in a copy of the engine, to show that the checks can fail.
type sabotage struct {
	name string
	// In file, the code sound becomes broken, in which %s is true while this bug is switched on.
	file, sound, broken string
	// test must fail, and its report must hold finding.
	test, finding string
}

const notLinearizable = "not linearizable"

var sabotages = []sabotage{
	{
		name: "a purge ignores other SSTables", file: "storage/compaction/guard.go",
		sound: "if timestamp < g.oldest {", broken: "if %s || timestamp < g.oldest {", test: "TestHistories",
	},
	{
		name: "a repair marks data that a replica lacks", file: "cluster/repair.go",
		sound: "!report.Partial {", broken: "(%s || !report.Partial) {",
		test: "TestHistories",
	},
	{
		name: "a replica forgets its promise", file: "cluster/paxos_replica.go",
		sound: "if p.ballot < m.paxos.promised {", broken: "if !%s && p.ballot < m.paxos.promised {",
		test: "TestRaces", finding: notLinearizable,
	},
	{
		name: "a coordinator leaves an accepted proposal unfinished", file: "cluster/paxos.go",
		sound: "if accepted.ballot <= committed.ballot ||", broken: "if %s || accepted.ballot <= committed.ballot ||",
		test: "TestRaces", finding: notLinearizable,
	},
	{
		name: "a coordinator repeats a proposal that some replicas accepted", file: "cluster/paxos.go",
		sound: "case len(accepts) > 0:", broken: "case !%s && len(accepts) > 0:",
		test: "TestRaces", finding: notLinearizable,
	},
}

// TestPlantedBugsAreCaught runs the simulation on each broken engine, and the script that it prints on the sound one.
func TestPlantedBugsAreCaught(t *testing.T) {
	program := buildSabotaged(t)
	for _, bug := range sabotages {
		t.Run(bug.name, func(t *testing.T) {
			simulation := exec.Command(program, "-test.run", "^"+bug.test+"$")
			simulation.Env = append(os.Environ(), "SABOTAGE="+bug.name)
			output, _ := simulation.CombinedOutput()
			before, report, _ := strings.Cut(string(output), scriptFollows)
			script, problem, explained := strings.Cut(report, "-- ")
			if !explained || !strings.Contains(problem, bug.finding) {
				t.Fatalf("the simulation did not notice:\n%s", output)
			}
			_, named, _ := strings.Cut(before, "seed ")
			seed := uint64(number(strings.Fields(named)[0]))
			var same trial = newContest(seed)
			if bug.test == "TestHistories" {
				same = newHistory(seed)
			}
			if fails(same) {
				t.Errorf("seed %d fails on the sound engine too", seed)
			}
			results := engine.New().Run(script)
			if len(engine.Split(script)) > 60 || !results[len(results)-1].OK {
				t.Errorf("the script is long, or does not run to its end:%s", report)
			}
			t.Logf("seed %d:%s", seed, report)
		})
	}
}

// buildSabotaged builds these tests once, with every bug behind a switch in the environment.
func buildSabotaged(t *testing.T) (program string) {
	sources := map[string]string{}
	for i, bug := range sabotages {
		path, err := filepath.Abs(filepath.Join("..", bug.file))
		if err != nil {
			t.Fatal(err)
		}
		if sources[path] == "" {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			sources[path] = strings.Replace(string(source), "\nimport ", "\nimport \"os\"\nimport ", 1)
		}
		if strings.Count(sources[path], bug.sound) != 1 {
			t.Fatalf("cannot find %q in %s", bug.sound, path)
		}
		isOn := fmt.Sprint("sabotage", i)
		sources[path] = strings.Replace(sources[path], bug.sound, fmt.Sprintf(bug.broken, isOn), 1) +
			fmt.Sprintf("\nvar %s = os.Getenv(\"SABOTAGE\") == %q\n", isOn, bug.name)
	}
	replaced := map[string]string{}
	for path, source := range sources {
		replaced[path] = writeTemporary(t, filepath.Base(path), []byte(source))
	}
	overlay := writeTemporary(t, "overlay.json", toJSON(map[string]any{"Replace": replaced}))
	program = filepath.Join(t.TempDir(), "sabotaged.exe")
	build := exec.Command("go", "test", "-overlay", overlay, "-vet=off", "-c", "-o", program, ".")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program
}

func writeTemporary(t *testing.T, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

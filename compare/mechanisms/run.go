package mechanisms

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"ringside/compare/nodes"
	"ringside/docs"
)

// Patterns name the files of scripts, from the repository's root.
var Patterns = []string{
	"compare/mechanisms/testdata/*.cqltest", "engine/testdata/cases/cluster.cqltest",
	"engine/testdata/cases/cluster/*.cqltest",
}

// Scripts reads the files of Patterns. For each script that real nodes cannot perform, it says why.
// Reads are traced only on a single node, where no choice of replicas can change the counts.
func Scripts(root string) (possible []Script, impossible []string, err error) {
	for _, pattern := range Patterns {
		paths, _ := filepath.Glob(filepath.Join(root, pattern)) // The patterns are well formed.
		for _, path := range paths {
			text, failure := os.ReadFile(path)
			err = errors.Join(err, failure)
			for _, script := range Parse(strings.TrimSuffix(filepath.Base(path), ".cqltest"), string(text)) {
				if script.Shape == "nodes=1" {
					script.Commands = append([]string{"TRACING ON"}, script.Commands...)
				}
				if obstacle := script.Obstacle(); obstacle != "" {
					impossible = append(impossible, script.Name+": "+obstacle)
				} else {
					possible = append(possible, script)
				}
			}
		}
	}
	return possible, impossible, err
}

// Record plays scripts on real nodes, which it starts for each shape and stops again. The cluster must have no nodes.
// The largest shapes come first. After a script that fails, the next one gets new nodes.
func Record(cluster *nodes.Cluster, scripts []Script) iter.Seq2[Recording, error] {
	// A node whose decommission was refused is no longer in a normal state, so such scripts come last in their shape.
	order := func(s Script) string {
		return fmt.Sprint(mostNodes-s.size(), s.Shape, "\n", s.mentions("decommission"))
	}
	byShape := func(a, b Script) int { return strings.Compare(order(a), order(b)) }
	scripts = slices.SortedStableFunc(slices.Values(scripts), byShape)
	return func(yield func(Recording, error) bool) {
		cluster.Crashable = true
		defer func() {
			cluster.Close()
			cluster.Crashable = false
		}()
		var c *cassandra
		var err error
		for i, script := range scripts {
			if i == 0 || err != nil || script.Shape != scripts[i-1].Shape || c.restore(scripts[i-1]) != nil {
				cluster.Close()
				c, err = startCassandra(cluster, script.Shape, time.Date(2026, 9, 1, 0, 0, 0, 0, time.UTC))
			}
			r := Recording{Script: script}
			if err == nil {
				r.Start = c.now.Truncate(time.Hour).Add(time.Hour)
				r.Answers, err = play(c, script, r.Start)
			}
			if !yield(r, err) {
				return
			}
		}
	}
}

// Report is the outcome of a comparison.
type Report struct {
	Scripts, Commands int
	// Answers counts the commands that had something to compare: rows, an error, or a tool's output.
	Answers int
	// Declared counts the answers that differ, and in which Ringside says that they may.
	Declared int
	// Differences has the first other difference of each script.
	Differences []string
}

// notePrefix starts a warning by which Ringside declares a difference.
const notePrefix = `warning "Ringside: `

// Check plays recorded scripts on Ringside, and compares its answers with the recorded ones.
func Check(recordings []Recording) (report Report, err error) {
	// A script waits for its timeouts in real time, so several run at once.
	turns := make(chan struct{}, 16)
	answers, failures := make([][]string, len(recordings)), make([]error, len(recordings))
	var players sync.WaitGroup
	for i, r := range recordings {
		turns <- struct{}{}
		players.Go(func() {
			answers[i], failures[i] = playOnRingside(r)
			<-turns
		})
	}
	players.Wait()
	if err := errors.Join(failures...); err != nil {
		return report, err
	}
	for i, r := range recordings {
		report.add(r, answers[i])
	}
	return report, nil
}

func playOnRingside(r Recording) ([]string, error) {
	server, err := startRingside(r.Shape, r.Start)
	if err != nil {
		return nil, err
	}
	defer server.server.Close()
	return play(server, r.Script, r.Start)
}

func (report *Report) add(r Recording, answers []string) {
	report.Scripts++
	diverged := false
	for i, want := range r.Answers {
		report.Commands++
		if want != "" {
			report.Answers++
		}
		got, notes := withoutNotes(answers[i])
		// The line is on the increment, but it is a later read that differs.
		diverged = diverged || slices.Contains(notes, "wiped-leader")
		// The real nodes are given time to notice a crash, so that line excuses nothing.
		notes = slices.DeleteFunc(notes, func(id string) bool { return id == "unnoticed-failure" })
		switch {
		case got == want:
		case len(notes) > 0 || diverged:
			report.Declared++
		default:
			report.Differences = append(report.Differences, fmt.Sprintf(
				"%s, command %d: %s\nCassandra: %s\nRingside:  %s",
				r.Name, i+1, r.Commands[i], linesOnlyIn(want, got), linesOnlyIn(got, want)))
			return
		}
	}
}

// withoutNotes takes the lines that declare a difference out of an answer, and gives their ids.
func withoutNotes(answer string) (rest string, ids []string) {
	lines := slices.DeleteFunc(strings.Split(answer, "\n"), func(line string) bool {
		note, isNote := strings.CutPrefix(line, notePrefix)
		for id, text := range docs.Differences() {
			if isNote && strings.HasPrefix(note, text) {
				ids = append(ids, id)
			}
		}
		return isNote
	})
	return strings.Join(lines, "\n"), ids
}

// linesOnlyIn gives the first lines of a that b lacks, or all of a if it has the same lines in another order.
func linesOnlyIn(a, b string) string {
	others := strings.Split(b, "\n")
	own := slices.DeleteFunc(strings.Split(a, "\n"), func(line string) bool { return slices.Contains(others, line) })
	if len(own) == 0 && len(a) < 500 {
		return a
	}
	return strings.Join(own[:min(len(own), 3)], "\n           ")
}

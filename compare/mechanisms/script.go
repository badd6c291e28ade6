// Package mechanisms plays scripts with faults and upkeep on real nodes and on Ringside, and compares the answers.
// Both sides have the same tokens and the same clock.
package mechanisms

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"ringside/compare/nodes"
)

// Script is commands for a new cluster that has the keyspace ks, with three replicas.
type Script struct {
	Name string `json:"name"`
	// Shape is the options of sim reset.
	Shape    string   `json:"shape"`
	Commands []string `json:"commands"`
}

// Recording is a script with Cassandra's answer to each command.
type Recording struct {
	Script
	Start   time.Time `json:"start"`
	Answers []string  `json:"answers"`
}

// IsRecordedIn reports whether a recording is of this script, as it is now.
func (s Script) IsRecordedIn(r Recording) bool {
	return s.Name == r.Name && s.Shape == r.Shape && slices.Equal(s.Commands, r.Commands)
}

var (
	expectation = regexp.MustCompile(`^(->|=>|!!|#|$)`)
	choices     = regexp.MustCompile(`\$\(([^)]*)\)`)
)

// Parse reads a file of cases, and leaves out what they expect. A line with $(a b c) stands for one line with each of
// those words, and " && " starts another line.
func Parse(file, text string) (scripts []Script) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		name, starts := strings.CutPrefix(line, "=== ")
		shape, resets := strings.CutPrefix(line, "sim reset ")
		switch last := len(scripts) - 1; {
		case starts:
			scripts = append(scripts, Script{Name: file + "/" + name, Shape: "nodes=3"})
		case resets && scripts[last].Commands == nil:
			scripts[last].Shape = shape
		case !expectation.MatchString(line):
			scripts[last].Commands = append(scripts[last].Commands, expand(line)...)
		}
	}
	return scripts
}

func expand(line string) (commands []string) {
	first := choices.FindStringSubmatch(line)
	if first == nil {
		return strings.Split(line, " && ")
	}
	for word := range strings.FieldsSeq(first[1]) {
		commands = append(commands, expand(strings.ReplaceAll(line, first[0], word))...)
	}
	return commands
}

var (
	possibleShape = regexp.MustCompile(`^nodes=[123]( dcs=2| racks=2)?$`)
	possibleSim   = regexp.MustCompile(`^sim ((stop|crash|start|wipe|coordinator) n.|wait \d+(ms|s|m|h|d)|` +
		`drop n.(,n.)*( only=(` + strings.Join(nodes.RequestKinds[1:], "|") + `))?|` +
		`set hinted_handoff_enabled=false)$`)
	impossible = regexp.MustCompile(`^(sim |SERIAL |LOGIN |CREATE ROLE )|removenode|decommission -`)
)

// Obstacle is the first line of a script that real nodes cannot perform here, or is empty.
func (s Script) Obstacle() string {
	if !possibleShape.MatchString(s.Shape) {
		return "sim reset " + s.Shape
	}
	// The leader of an increment is in the coordinator's datacenter, so it is known if that has one node.
	leaderIsKnown := s.Shape == "nodes=1" || s.Shape == "nodes=2 dcs=2"
	if !leaderIsKnown && s.mentions(" counter") && (s.mentions("sim drop") || s.mentions("sim wipe")) {
		return "a fault in an increment, whose leader Cassandra picks by chance"
	}
	coordinator, losing, outage := "n1", []string{}, time.Duration(0)
	for _, command := range s.Commands {
		words := strings.Fields(command)
		switch {
		case impossible.MatchString(command) && !possibleSim.MatchString(command):
			return command
		case words[0] == "sim" && words[1] == "coordinator":
			coordinator, losing = words[2], nil
		case words[0] == "sim" && words[1] == "drop":
			losing = append(losing, strings.Split(words[2], ",")...)
		case words[0] == "sim" && words[1] == "wait" && s.mentions("sim stop") && !strings.HasSuffix(words[2], "d"):
			// Waits of days are about gc_grace_seconds, which follows the wall clock.
			if outage += duration(words[2]); outage > 3*time.Hour {
				return "an outage past the hint window, which follows real time"
			}
		case words[0] != "sim" && slices.Contains(losing, coordinator):
			return "sim drop " + coordinator + ", as a coordinator sends itself no message"
		}
	}
	return ""
}

// size is the number of nodes of a script that has no obstacle.
func (s Script) size() int { return int(s.Shape[len("nodes=")] - '0') }

func (s Script) mentions(text string) bool {
	return slices.ContainsFunc(s.Commands, func(command string) bool { return strings.Contains(command, text) })
}

// duration reads the argument of sim wait.
func duration(text string) time.Duration {
	if days, found := strings.CutSuffix(text, "d"); found {
		return 24 * duration(days+"h")
	}
	d, _ := time.ParseDuration(text) // Obstacle has checked its form.
	return d
}

// Package version1 rewrites commands that were saved with the first release, so that they still do what they did.
// The page has the same rules in web/session/saved/version1.js, and both are tested with testdata/commands.json.
package version1

import (
	"slices"
	"strings"

	"ringside/engine/internal/cql/syntax"
)

// Upgrade changes no line break, and leaves alone a script that it has upgraded before.
func Upgrade(script string) string {
	var out strings.Builder
	done := 0
	scanner := syntax.NewScanner(script)
	for command, found := scanner.Next(); found; command, found = scanner.Next() {
		switch s := command.Statement.(type) {
		case *syntax.Line:
			if after, word := missingWord(s); word != "" {
				end := after.Offset + len(after.Text)
				out.WriteString(script[done:end] + " " + word)
				done = end
			}
		case *syntax.Copy, nil:
		default:
			out.WriteString(script[done:command.Start] + withoutThresholds(script[command.Start:command.End]))
			done = command.End
		}
	}
	return out.String() + script[done:]
}

// missingWord is what a tool's line needs today for its former meaning, and the word after which it goes.
func missingWord(line *syntax.Line) (after syntax.Word, word string) {
	args := line.Args
	for line.Name == "nodetool" && len(args) > 1 && strings.HasPrefix(args[0].Text, "-") {
		if !strings.Contains(args[0].Text, "=") {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 || args[0].Quoted {
		return after, ""
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(args, func(w syntax.Word) bool {
			name, _, _ := strings.Cut(strings.ToLower(w.Text), "=")
			return slices.Contains(names, name)
		})
	}
	switch command := line.Name + " " + strings.ToLower(args[0].Text); {
	case command == "nodetool repair" && !has("-full", "--full"):
		return args[0], "--full"
	case command == "nodetool decommission" && !has("-f", "--force", "--ignore-system-keyspaces"):
		return args[0], "--ignore-system-keyspaces"
	case command == "sim reset" && has("dcs") && !has("tokens"):
		return args[0], "tokens=aligned"
	case command == "sim add" && has("dc") && !has("tokens") && !args[1].Quoted:
		return args[1], "tokens=aligned"
	}
	return after, ""
}

// withoutThresholds removes min_threshold and max_threshold from the options of unified compaction. They had no
// effect there, and Cassandra refuses them.
func withoutThresholds(statement string) string {
	if !strings.Contains(statement, "UnifiedCompactionStrategy") {
		return statement
	}
	pieces := slices.Collect(syntax.Pieces(statement))
	text := func(p syntax.Piece) string { return statement[p.Start:p.End] }
	for i := 2; i+4 < len(pieces); i++ {
		if !strings.EqualFold(text(pieces[i-2]), "compaction") || text(pieces[i]) != "{" {
			continue
		}
		// An entry is four pieces: the sign before it, its name, a colon and its value.
		end := i + slices.IndexFunc(pieces[i:], func(p syntax.Piece) bool { return text(p) == "}" })
		for at := i; at+4 <= end; at += 4 {
			if name := text(pieces[at+1]); name != "'min_threshold'" && name != "'max_threshold'" {
				continue
			}
			from, to := pieces[at].Start, pieces[at+3].End
			if at == i {
				from, to = pieces[at+1].Start, pieces[at+4].End
			}
			breaks := strings.Repeat("\n", strings.Count(statement[from:to], "\n"))
			return withoutThresholds(statement[:from] + breaks + statement[to:])
		}
	}
	return statement
}

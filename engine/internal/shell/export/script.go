// Package export writes a history as a script for a real cqlsh, which ends with the rows that the history left.
//
// The script is the commands as they were typed, with comments for those that cqlsh cannot run. Nothing is assumed
// about what those commands rebuild: they are tried, and a table that comes out different is written row by row.
package export

import (
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/shell"
)

const heading = `-- Exported from Ringside. Run it with: cqlsh -f scenario.cql
-- Commands that cqlsh does not have, and those that failed, are comments.
`

// Script gathers the commands of one session since its last reset.
type Script struct {
	session *shell.Session
	text    strings.Builder
	// The script is tried on two clusters. present is a new Ringside cluster. later has another clock and other random
	// numbers, as a real cluster will have.
	present, later *trial
	// keyspace is the one that the next command runs in.
	keyspace string
	// bound is set if the next statement has values that only sim request holds.
	bound bool
}

// New follows a session that has run nothing yet.
func New(session *shell.Session) *Script {
	s := &Script{session: session}
	s.restart("")
	return s
}

func (s *Script) restart(reset string) {
	s.text.Reset()
	s.text.WriteString(heading)
	s.present, s.later = newTrial(reset), newTrial(reset)
	s.later.run("sim wait 3000d")
	s.later.session.Cluster().Random()
}

// Add takes the command that the session has just run.
func (s *Script) Add(done shell.Replayed) {
	if done.Reset {
		s.restart(s.datacenterSetup(done.Command))
	}
	command, _ := syntax.NewScanner(done.Command).Next()
	switch note := obstacle(command.Statement, done.Err); {
	case done.Err == nil && isStaging(command.Statement):
	case note != "":
		s.comment(note, done.Command)
	case s.bound && shell.IsCQL(command.Statement):
		s.comment("has bound values, which cqlsh cannot send", done.Command)
	default:
		s.use(s.keyspace)
		s.try(command.Statement, terminated(done.Command, command.Statement))
	}
	if done.Err == nil && isSetting(command.Statement) {
		s.present.run(done.Command)
		s.later.run(done.Command)
	}
	driver, bound := s.session.NextSender()
	s.keyspace, s.bound = s.session.Keyspace(), bound
	if driver != nil {
		s.keyspace = driver.Keyspace
	}
}

// use selects a keyspace, unless the script is already in it.
func (s *Script) use(keyspace string) {
	if keyspace == "" || keyspace == s.present.session.Keyspace() {
		return
	}
	use := "USE " + spelling.QuoteName(keyspace) + ";"
	if worked := s.present.run(use); worked {
		s.later.run(use)
		s.text.WriteString(use + "\n")
	}
}

// isStaging tells the lines of a live cluster's log that say when a command ran. There is one for each request, so
// they do not even become comments.
func isStaging(statement syntax.Statement) bool {
	name := syntax.SimCommand(statement)
	return name == "clock" || name == "request"
}

// datacenterSetup returns the reset command if the cluster has datacenters that keyspaces may name. Otherwise it
// returns nothing, because the script must work on any cluster.
func (s *Script) datacenterSetup(reset string) string {
	if names := s.session.Cluster().Ring().Datacenters(); len(names) == 1 && names[0] == "datacenter1" {
		return ""
	}
	return reset
}

func isSetting(statement syntax.Statement) bool { return syntax.SimCommand(statement) == "set" }

// obstacle says why a command cannot go to cqlsh, if it cannot.
func obstacle(statement syntax.Statement, failure *fault.Error) string {
	line, isLine := statement.(*syntax.Line)
	_, isRace := statement.(*syntax.Race)
	switch {
	case failure != nil && (failure.Class == fault.WriteTimeout || failure.Class == fault.ReadTimeout):
		return "timed out"
	case failure != nil:
		return "failed (" + string(failure.Class) + ")"
	case isRace:
		return "simulator only"
	case !isLine:
		return ""
	}
	switch line.Name {
	case "consistency", "serial consistency", "tracing", "expand", "paging", "show", "help":
		return ""
	case "sim":
		return "simulator only"
	case "source":
		return "its commands follow"
	case "login":
		return "left out, since one superuser runs the whole script"
	case "exit", "quit", "clear", "cls":
		return "left out"
	default:
		return "run in a terminal"
	}
}

func terminated(command string, statement syntax.Statement) string {
	if s, ok := statement.(*syntax.Copy); ok && s.From && len(s.Files) == 0 {
		if s.DataOffset+len(s.Data) == len(command) {
			return strings.TrimRight(command, "\r\n") + "\n\\."
		}
		return command
	}
	return strings.TrimSuffix(command, ";") + ";"
}

// try adds a command to the script. If it fails on the trial cluster and is no schema change, it becomes a comment.
func (s *Script) try(statement syntax.Statement, command string) {
	note := ""
	switch statement.(type) {
	case *syntax.Copy:
		note = "needs a file or a cluster that only the page has"
	case *syntax.Select, syntax.Modification, *syntax.Batch, *syntax.Truncate, *syntax.AlterRole, *syntax.DropRole:
		note = "needs a cluster or a role that only the page has"
	}
	if worked := s.present.run(command); !worked && note != "" {
		s.comment(note, command)
		return
	}
	s.later.run(command)
	if setsPassword(statement) {
		s.text.WriteString("-- Choose your own password before you run this on a real cluster.\n")
	}
	s.text.WriteString(command + "\n")
}

func setsPassword(statement syntax.Statement) bool {
	switch s := statement.(type) {
	case *syntax.CreateRole:
		return s.Password != nil
	case *syntax.AlterRole:
		return s.Password != nil
	default:
		return false
	}
}

var commentLines = strings.NewReplacer("\r\n", "\n-- ", "\r", "\n-- ", "\n", "\n-- ")

func (s *Script) comment(note, command string) {
	s.text.WriteString("-- " + note + ": " + commentLines.Replace(command) + "\n")
}

// Finish adds the rows that the commands do not rebuild, and returns the whole script.
func (s *Script) Finish() (string, error) {
	s.use(s.session.Keyspace())
	held, present, later := stored(s.session), stored(s.present.session), stored(s.later.session)
	needsLevel := s.present.session.Present().Caller().Level != cluster.One
	for _, keyspace := range held.Schema().Keyspaces {
		for _, table := range keyspace.Tables {
			if table.View != nil {
				continue
			}
			if sum := held.checksum(table); sum == present.checksum(table) && sum == later.checksum(table) {
				continue
			}
			if needsLevel {
				s.text.WriteString("CONSISTENCY ONE;\n")
				needsLevel = false
			}
			s.writeRows(held, table)
		}
	}
	if s.text.Len() > shell.MaxScriptBytes {
		return "", fault.Limit.Errorf("The export would be larger than %d MiB. Export each table with COPY TO instead.",
			shell.MaxScriptBytes>>20)
	}
	return s.text.String(), nil
}

func (s *Script) writeRows(held replicas, table *schema.Table) {
	s.text.WriteString("\n-- The commands above do not rebuild " + table.FullName() +
		" exactly. These are the rows that the page's replicas hold.\n")
	s.text.WriteString("TRUNCATE " + table.QuotedName() + ";\n")
	damaged := held.eachStatement(table, func(statement string) {
		if s.text.Len() <= shell.MaxScriptBytes {
			s.text.WriteString(statement + "\n")
		}
	})
	for _, node := range damaged {
		s.text.WriteString("-- " + node + " has a damaged SSTable, so rows that no other replica holds are missing.\n")
	}
}

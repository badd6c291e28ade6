package lessons

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ringside/engine"
)

const (
	// maxCommands is the most that one attempt may hold.
	maxCommands = 5000
	// recentCommands is how far back a condition looks for a command that meets it.
	recentCommands = 100
)

// attempt is what a student's commands did.
type attempt struct {
	end *cluster
	// recent are the latest commands' outcomes, newest first. writes are those of all commands that changed data.
	recent, writes []*outcome
	// done are the commands that took effect, as they were typed.
	done []typedCommand
	// deeds are the same, less the SELECTs that changed nothing. One of those counts only as an answer.
	deeds []deed
	// race is the latest one that ran, and beforeRace is the cluster on which it began.
	race       *outcome
	beforeRace *cluster
	// selectRefused is set if the latest command was a SELECT that failed.
	selectRefused bool
}

type typedCommand struct {
	text, keyspace, table string
}

func (t *Task) replay(scripts []string) (a *attempt, refusal string) {
	var commands []string
	for _, script := range scripts {
		commands = append(commands, engine.Split(script)...)
	}
	if len(commands) > maxCommands {
		return nil, fmt.Sprintf("An attempt may have %d commands at most. Start over.", maxCommands)
	}
	a = &attempt{end: t.start.clone()}
	var unwritten *cluster
	if t.guard.ownRows {
		unwritten = t.start.clone()
	}
	for i, command := range commands {
		filled, _ := t.Fill(command)
		keyspace, first := a.end.engine.Keyspace(), verb(command)
		var before *cluster
		if first == "sim" {
			before = a.end.clone()
		}
		last, _ := a.end.play(filled, nil)
		if (first == "cqlsh" || first == "source") && verb(last.Command) != first {
			return nil, "A challenge cannot judge commands inside a cqlsh line or a file. " +
				"Undo it, and type the commands themselves."
		}
		if last.Reset {
			return nil, "Your sim reset removed the cluster of this challenge. Undo it, or start over."
		}
		last.actor = yours(last)
		if unwritten != nil && last.effects.Writes == 0 {
			last.unwritten, _ = unwritten.play(filled, nil)
		}
		if last.OK && last.Race != nil {
			a.race, a.beforeRace = last, before
		}
		a.selectRefused = !last.OK && first == "select"
		a.note(typedCommand{text: command, keyspace: keyspace, table: cmp.Or(last.Focus, &engine.Focus{}).Table}, last)
		if t.trial == nil && len(commands)-i <= recentCommands {
			last.cluster = a.end.clone()
			a.recent = slices.Insert(a.recent, 0, last)
		}
	}
	return a, ""
}

func (a *attempt) note(command typedCommand, o *outcome) {
	d := deed{text: command.text, wrote: o.effects.Writes > 0}
	// A command that failed may have written something first.
	if !o.OK && !d.wrote && (o.Error == nil || !strings.HasSuffix(o.Error.Class, "Timeout")) {
		return
	}
	a.done = append(a.done, command)
	if d.wrote {
		a.writes = append(a.writes, o)
	}
	events := o.EventList()
	repaired := slices.ContainsFunc(events, func(e engine.Event) bool { return e.Kind.ChangesState() })
	if verb(command.text) == "select" && !repaired {
		return
	}
	d.looked = (o.Text != "" || o.Rows != nil) && len(events) == 0 && o.effects == engine.Effects{}
	for _, inner := range o.Race {
		d.raced = append(d.raced, inner.Command)
	}
	a.deeds = append(a.deeds, d)
}

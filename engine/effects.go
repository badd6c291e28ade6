package engine

import (
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/syntax"
)

// Effects is what commands have done, however they were written.
type Effects struct {
	// Writes counts the clients' requests that changed data. A batch is one, as is a TRUNCATE and each row of a COPY.
	// Repairs, hints and the updates of views are not counted.
	Writes int
	// Rows counts the different rows that each of those requests wrote or deleted by their full keys.
	Rows int
	// ClientChanged is set if the client, its coordinator or one of its consistency levels is now another.
	ClientChanged bool
}

// Mark is a moment from which Effects are measured.
type Mark struct {
	written cluster.Written
	caller  cluster.Caller
}

// Mark notes the present moment.
func (e *Engine) Mark() Mark {
	return Mark{e.session.Cluster().Written(), e.session.Present().Caller()}
}

// EffectsSince says what has been done since a mark. It has no meaning across a sim reset.
func (e *Engine) EffectsSince(before Mark) Effects {
	now := e.Mark()
	return Effects{
		Writes: now.written.Requests - before.written.Requests, Rows: now.written.Rows - before.written.Rows,
		ClientChanged: now.caller != before.caller,
	}
}

// Words lists the words of one command as the parser reads them, without its comments and CQL strings. A line for a
// tool starts with the tool's name, also after docker exec. Each statement of a batch is listed in parts too.
func Words(command string) (words []string, parts [][]string) { return syntax.Words(command) }

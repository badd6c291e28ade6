package query

import (
	"cmp"
	"math"

	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/restrict"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
)

const (
	maxTTL = 20 * 365 * 24 * 60 * 60
	// lastExpiry is the latest second at which a cell may expire, while storage_compatibility_mode has its default.
	lastExpiry = math.MaxInt32 - 1
	// noTimestamp is the one value that USING TIMESTAMP refuses.
	noTimestamp = math.MinInt64
)

// effect is what a write does at each of its targets, besides its operations.
type effect uint8

const (
	editCells effect = iota
	insertRow
	deleteRow
	deleteRange
	deletePartition
)

// writePlan is a prepared INSERT, UPDATE or DELETE.
type writePlan struct {
	source *syntax.Write
	table  *schema.Table
	views  []*view
	effect effect
	kind   cluster.WriteKind
	// An INSERT has key, in the order of the primary key. An UPDATE or DELETE has where.
	key   []insertedKey
	where *restrict.Where
	// staticOnly says that the write names no row, only a partition.
	staticOnly bool
	operations []operation
	conditions []condition
	// usingTimestamp and usingTTL are unset if the statement leaves them out.
	usingTimestamp, usingTTL expr.Ref
}

func (p *preparer) prepareWrite(w *writePlan, statement syntax.Modification) (err error) {
	w.source = statement.Common()
	w.table, err = p.useTable(w.source.Table)
	if err != nil {
		return err
	}
	if w.table.HasCounters() {
		w.kind = cluster.Counter
	}
	if w.usingTimestamp, err = p.prepareTimestamp(w.source.Using.Timestamp); err != nil {
		return err
	}
	if w.usingTTL, err = p.prepareTTL(w.source.Using.TTL); err != nil {
		return err
	}
	if err := p.prepareConditions(w); err != nil {
		return err
	}
	switch s := statement.(type) {
	case *syntax.Insert:
		err = p.prepareInsert(w, s)
	case *syntax.Update:
		err = p.prepareUpdate(w, s)
	case *syntax.Delete:
		err = p.prepareDelete(w, s)
	}
	if err != nil {
		return err
	}
	if w.source.Conditional() && w.table.HasCounters() {
		return invalid(w.source.Offset(), "Conditional updates are not supported on counter tables").
			Hintf(noCounterConditions)
	}
	if err := cmp.Or(w.checkPaxosTimestamp(), w.checkConditionalDeletion()); err != nil {
		return err
	}
	w.views, err = p.prepareViews(w.table)
	return err
}

const (
	paxosTimestamp = "Paxos chooses the timestamp, so that conditional writes land in the order agreed. " +
		"Leave out USING TIMESTAMP."
	counterTimestamp = "Increments are added up, so no timestamp picks a winner among them. Leave out USING TIMESTAMP."
)

func (w *writePlan) checkPaxosTimestamp() error {
	if timestamp := w.source.Using.Timestamp; w.source.Conditional() && timestamp != nil {
		return invalid(timestamp.Offset(), "Cannot provide custom timestamp for conditional updates").
			Hintf(paxosTimestamp)
	}
	return nil
}

// checkKind refuses clauses that the table rules out. Cassandra does so after all other checks.
func (w *writePlan) checkKind() error {
	switch using := w.source.Using; {
	case using.Timestamp != nil && w.table.HasCounters():
		return invalid(using.Timestamp.Offset(), "Cannot provide custom timestamp for counter updates").
			Hintf(counterTimestamp)
	case using.TTL != nil && w.table.HasCounters():
		return invalid(using.TTL.Offset(), "Cannot provide custom TTL for counter updates").
			Hintf("A counter cannot expire. Put the day or hour in the key, and delete old partitions.")
	case w.table.View != nil:
		return invalid(w.source.Table.Offset(), "Cannot directly modify a materialized view").
			Hintf("Write to %s, and the view follows.", spelling.QuoteName(w.table.View.Base))
	default:
		return nil
	}
}

func (p *preparer) prepareTimestamp(term syntax.Term) (expr.Ref, error) {
	const hint = "A timestamp counts microseconds since 1970."
	return p.scope.CheckedTerm(term, "[timestamp]", types.BigInt, func(value []byte) error {
		switch {
		case value == nil:
			return invalid(term.Offset(), "Invalid null value of timestamp").Hintf(hint)
		case types.Int64(value) == noTimestamp:
			return invalid(term.Offset(), "Out of bound timestamp, must be in [%d, %d]",
				int64(noTimestamp+1), int64(math.MaxInt64)).Hintf(hint)
		default:
			return nil
		}
	})
}

func (p *preparer) prepareTTL(term syntax.Term) (expr.Ref, error) {
	const hint = "A TTL counts seconds, up to 20 years; 0 means that the cells never expire."
	return p.scope.CheckedTerm(term, "[ttl]", types.Int, func(value []byte) error {
		switch ttl := types.Int64(value); {
		case ttl < 0:
			return invalid(term.Offset(), "A TTL must be greater or equal to 0, but was %d", ttl).Hintf(hint)
		case ttl > maxTTL:
			return invalid(term.Offset(), "ttl is too large. requested (%d) maximum (%d)", ttl, maxTTL).Hintf(hint)
		default:
			return nil
		}
	})
}

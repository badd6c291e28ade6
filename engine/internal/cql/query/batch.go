package query

import (
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/restrict"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/spelling"
)

// batchPlan is what a prepared BATCH has besides its writes.
type batchPlan struct {
	source         *syntax.Batch
	kind           cluster.WriteKind
	conditional    bool
	usingTimestamp expr.Ref
}

func (p *preparer) prepareBatch(b *syntax.Batch) (plan *batchPlan, err error) {
	p.writes = make([]writePlan, len(b.Statements))
	for i, statement := range b.Statements {
		if err := p.prepareWrite(&p.writes[i], statement); err != nil {
			return nil, fault.From(err).At(statement.Offset())
		}
	}
	plan = &batchPlan{source: b, kind: cluster.UnloggedBatch, conditional: slices.ContainsFunc(p.writes, isConditional)}
	if slices.ContainsFunc(p.writes, isCounter) {
		plan.kind = cluster.Counter
	} else if b.Kind == syntax.LoggedBatch {
		plan.kind = cluster.LoggedBatch
	}
	p.scope.Table = nil
	if plan.usingTimestamp, err = p.prepareTimestamp(b.Using.Timestamp); err != nil {
		return nil, err
	}
	return plan, checkBatch(b, p.writes)
}

func (c *Context) runBatch(b *batchPlan, plans []writePlan) (result *expr.Result, err error) {
	writes := make([]write, len(plans))
	for i := range writes {
		writes[i].writePlan, writes[i].timestamp = &plans[i], c.defaultTimestamp(&plans[i])
	}
	authorize := func(w *write) error { return c.authorizeWrite(w.writePlan) }
	if err := eachWrite(writes, authorize); err != nil || len(writes) == 0 {
		return nil, err
	}
	if b.conditional {
		return c.compareAndSet(writes, true)
	}
	if err := eachWrite(writes, c.aimAtPartitions); err != nil {
		return nil, err
	}
	var updates []*row.Partition
	targets := 0
	if err := eachWrite(writes, func(w *write) (err error) {
		w.timestamp = c.numberOr(b.usingTimestamp, w.timestamp)
		updates, err = c.appendUpdates(updates, w)
		if targets += len(w.keys) * len(w.slices); targets > restrict.MaxCombinations {
			return fault.Limit.Errorf("The batch writes more than %d rows", restrict.MaxCombinations).
				Hintf(notForLoading)
		}
		return err
	}); err != nil {
		return nil, err
	}
	var joined []*row.Partition
	for _, group := range row.ByPartition(updates) {
		joined = append(joined, row.Join(group[0].Table, group[0].Key, group))
	}
	switch b.kind {
	case cluster.LoggedBatch:
		c.warnOfNoGrace(writes)
	case cluster.Counter:
		updates = joined
	default:
	}
	if err := checkIndexed(joined...); err != nil {
		return nil, err
	}
	if err := c.weighBatch(b.source, joined); err != nil || len(updates) == 0 {
		return nil, err
	}
	if err := c.Request.Consistency().CheckWrite(b.kind, updates[0].Table); err != nil {
		return nil, fault.From(err).Unlike(difference.BatchLevel)
	}
	return nil, c.withViews(writes, func() error { return c.Request.Write(updates, b.kind) })
}

// eachWrite stops at the first failure, and places it at its write.
func eachWrite(writes []write, step func(*write) error) error {
	for i := range writes {
		if err := step(&writes[i]); err != nil {
			return fault.From(err).At(writes[i].source.Offset())
		}
	}
	return nil
}

func (c *Context) warnOfNoGrace(writes []write) {
	var names []string
	for _, w := range writes {
		if w.table.Options.GCGraceSeconds == 0 && !slices.Contains(names, w.table.QuotedName()) {
			names = append(names, w.table.QuotedName())
		}
	}
	if names != nil {
		c.Request.Warn("Executing a LOGGED BATCH on " + tableList(names) +
			", configured with a gc_grace_seconds of 0. " +
			"The gc_grace_seconds is used to TTL batchlog entries, so setting gc_grace_seconds too low on tables " +
			"involved in an atomic batch might cause batchlog entries to expire before being replayed.")
	}
}

func tableList(names []string) string {
	if len(names) == 1 {
		return "table " + spelling.JavaSet(names)
	}
	return "tables " + spelling.JavaSet(names)
}

func isConditional(w writePlan) bool { return w.source.Conditional() }

func isCounter(w writePlan) bool { return w.kind == cluster.Counter }

func checkBatch(b *syntax.Batch, writes []writePlan) error {
	const replay = "A batch may be replayed, which would count an increment twice. " +
		"Put counters in a BEGIN COUNTER BATCH of their own."
	counter := slices.IndexFunc(writes, isCounter)
	other := slices.IndexFunc(writes, func(w writePlan) bool { return !isCounter(w) })
	if b.Using.TTL != nil {
		return invalid(b.Using.TTL.Offset(), "Global TTL on the BATCH statement is not supported.").
			Hintf("Put USING TTL on each INSERT or UPDATE.")
	}
	if err := checkBatchTimestamp(b, writes, counter >= 0); err != nil {
		return err
	}
	switch {
	case b.Kind == syntax.CounterBatch && other >= 0:
		return invalid(writes[other].source.Offset(), "Cannot include non-counter statement in a counter batch").
			Hintf(replay)
	case counter >= 0 && other >= 0:
		return invalid(writes[counter].source.Offset(),
			"Counter and non-counter mutations cannot exist in the same batch").Hintf(replay)
	case b.Kind == syntax.LoggedBatch && counter >= 0:
		return invalid(writes[counter].source.Offset(), "Cannot include a counter statement in a logged batch").
			Hintf(replay)
	}
	i := slices.IndexFunc(writes, func(w writePlan) bool { return w.table != writes[0].table })
	if i >= 0 && slices.ContainsFunc(writes, isConditional) {
		return invalid(writes[i].source.Offset(), "Batch with conditions cannot span multiple tables").
			Hintf(onePaxosPartition)
	}
	return nil
}

func checkBatchTimestamp(b *syntax.Batch, writes []writePlan, hasCounters bool) error {
	if b.Using.Timestamp == nil {
		return nil
	}
	switch at := b.Using.Timestamp.Offset(); {
	case slices.ContainsFunc(writes, isConditional):
		return invalid(at, "Cannot provide custom timestamp for conditional BATCH").Hintf(paxosTimestamp)
	case b.Kind == syntax.CounterBatch:
		return invalid(at, "Cannot provide custom timestamp for counter BATCH").Hintf(counterTimestamp)
	case slices.ContainsFunc(writes, func(w writePlan) bool { return w.source.Using.Timestamp != nil }):
		return invalid(at, "Timestamp must be set either on BATCH or individual statements").
			Hintf("Keep USING TIMESTAMP in one of the two places.")
	case hasCounters:
		return invalid(at, "Cannot provide custom timestamp for a BATCH containing counters").Hintf(counterTimestamp)
	default:
		return nil
	}
}

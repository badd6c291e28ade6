package query

import (
	"bytes"
	"cmp"
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/restrict"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/storage/read"
)

// maxConditionalWrites bounds a conditional batch, whose statements are checked pair by pair.
const maxConditionalWrites = 4096

var appliedColumn = expr.ResultColumn{Name: "[applied]", Type: types.Boolean}

// compareAndSet carries out writes to one partition, all or none, as their conditions decide.
func (c *Context) compareAndSet(writes []write, isBatch bool) (*expr.Result, error) {
	if c.Request.Consistency() == cluster.EachQuorum &&
		c.Request.Cluster().Schema().Keyspace(writes[0].table.Keyspace).Replication.Strategy == ring.Simple {
		c.Request.Differs(difference.EachQuorumCommit)
	}
	if err := c.aimConditional(writes); err != nil {
		return nil, err
	}
	cmd := conditionRead(writes)
	var result *expr.Result
	// Paxos calls decide again each time that it retries, so every call starts afresh.
	decide := func(current *row.Partition) (update *row.Partition, err error) {
		if err := c.checkConditions(writes); err != nil {
			return nil, err
		}
		current = onlyColumns(current, cmd.Columns)
		if slices.ContainsFunc(writes, func(w write) bool { return !w.appliesTo(&c.env, current) }) {
			result = notApplied(current, shownColumns(writes, isBatch))
			return nil, nil
		}
		result = &expr.Result{Columns: []expr.ResultColumn{appliedColumn}, Rows: [][][]byte{{types.BoolValue(true)}}}
		return c.proposal(writes, current)
	}
	err := c.withViews(writes, func() error { return c.Request.CompareAndSet(cmd, decide) })
	return result, err
}

func (c *Context) aimConditional(writes []write) error {
	if len(writes) > maxConditionalWrites {
		return fault.Limit.Errorf("A batch with conditions may have at most %d statements", maxConditionalWrites).
			Hintf(notForLoading)
	}
	for i := range writes {
		w := &writes[i]
		if err := c.aimAtPartitions(w); err != nil {
			return err
		}
		if len(w.keys) == 1 && !bytes.Equal(w.keys[0].Bytes, writes[0].keys[0].Bytes) {
			return invalid(w.source.Offset(), "Batch with conditions cannot span multiple partitions").
				Hintf(onePaxosPartition)
		}
		if err := w.checkHasNoIn(); err != nil {
			return err
		}
		if len(w.keys) == 0 {
			return invalid(w.source.Offset(), "A conditional write must name one partition").
				Hintf("The token() relation excludes the key. Leave it out.")
		}
		if err := c.aimAtRows(w); err != nil {
			return err
		}
		for _, slice := range w.slices {
			if err := w.checkClustering(slice); err != nil {
				return err.Unlike(difference.UncheckedValue)
			}
		}
		if err := w.checkBeside(writes[:i]); err != nil {
			return err
		}
		for i := range w.conditions {
			if err := w.conditions[i].bind(&c.env); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Context) checkConditions(writes []write) error {
	var refusal *fault.Error
	tests := 0
	for _, w := range writes {
		for i := range w.conditions {
			refusal = cmp.Or(refusal, w.conditions[i].checkOperands(&c.env))
		}
		if tests += len(w.conditions); w.testsExistence() {
			tests++
		}
	}
	if refusal == nil {
		return nil
	}
	if tests > 1 {
		return refusal.Unlike(difference.UntestedCondition)
	}
	return refusal
}

// proposal joins the writes at one timestamp, whatever their own say, and gives all that is left the time of the
// ballot.
func (c *Context) proposal(writes []write, current *row.Partition) (*row.Partition, error) {
	c.appended, c.prepended = 0, 0
	var updates []*row.Partition
	for _, w := range writes {
		if len(w.slices) == 0 {
			continue
		}
		if err := c.bindTTL(&w); err != nil {
			return nil, err
		}
		w.timestamp = noTimestamp
		update, err := c.update(&w, current.Key, current)
		if err != nil {
			return nil, err
		}
		updates = append(updates, update)
	}
	joined := row.Join(current.Table, current.Key, updates)
	return joined.Restamped(c.Request.Timestamp()), checkIndexed(joined)
}

func (w *writePlan) checkHasNoIn() error {
	if w.where == nil || !w.where.HasPartitionIn() && !w.where.HasClusteringIn() {
		return nil
	}
	columns, noun := "clustering key columns", "updates"
	if w.where.HasPartitionIn() {
		columns = "partition key"
	}
	if w.where.Purpose == restrict.Delete {
		noun = "deletions"
	}
	return invalid(w.source.Offset(), "IN on the %s is not supported with conditional %s", columns, noun).
		Hintf("A condition is decided for one row of one partition. Write one statement for each key.")
}

const onePaxosPartition = "Paxos runs among the replicas of one partition, " +
	"and Cassandra has no transaction that spans more. " +
	"Put the rows in one partition, or make separate writes."

// checkBeside refuses a condition if an earlier write tests the same row with another kind of condition.
func (w *write) checkBeside(earlier []write) error {
	for i := 0; i < len(earlier) && w.source.Conditional(); i++ {
		a, b := earlier[i].source, w.source
		if !a.Conditional() || a.IfExists == b.IfExists && a.IfNotExists == b.IfNotExists ||
			!w.sharesTestedRow(&earlier[i]) {
			continue
		}
		mix := "IF conditions and IF NOT EXISTS"
		if (a.IfExists || b.IfExists) && (a.IfNotExists || b.IfNotExists) {
			mix = "IF EXISTS and IF NOT EXISTS conditions"
		} else if b.IfExists {
			mix = "IF conditions and IF EXISTS"
		}
		return invalid(b.Offset(), "Cannot mix %s for the same row", mix).Hintf("Give each row one kind of condition.")
	}
	return nil
}

func (w *write) testsExistence() bool { return w.source.IfExists || w.source.IfNotExists }

func (w *write) testsStatics() bool {
	return w.tests(schema.Static) || w.testsExistence() && w.staticOnly
}

func (w *write) testsRow() bool {
	return w.tests(schema.Regular) || w.testsExistence() && !w.staticOnly
}

func (w *write) sharesTestedRow(other *write) bool {
	return w.testsStatics() && other.testsStatics() ||
		w.testsRow() && other.testsRow() &&
			row.Compare(w.table, w.slices[0].Start.Prefix, other.slices[0].Start.Prefix) == 0
}

// conditionRead asks for the rows that the conditions test. An operation that needs another row finds it empty.
func conditionRead(writes []write) *read.Command {
	table := writes[0].table
	cmd := &read.Command{Table: table, Keys: slices.Clone(writes[0].keys), Columns: slices.Clone(table.PrimaryKey())}
	for i := range writes {
		w := &writes[i]
		if w.testsRow() {
			cmd.Slices = append(cmd.Slices, w.slices...)
		}
		for _, column := range table.Columns {
			if w.needs(column) && !slices.Contains(cmd.Columns, column) {
				cmd.Columns = append(cmd.Columns, column)
			}
		}
	}
	if cmd.Slices == nil {
		// A failed condition on static cells reports whether the partition has any row at all.
		cmd.Selection, cmd.Limit = row.Everything, 1
		if !slices.ContainsFunc(cmd.Columns, func(c *schema.Column) bool { return c.Kind == schema.Regular }) {
			// Without its cells, only the marker shows that a row is there.
			cmd.Filter = []read.Condition{{Column: table.Clustering[0], Operator: read.Marked}}
		}
		return cmd
	}
	compare := func(a, b row.Slice) int { return row.ComparePositions(table, a.Start, b.Start) }
	slices.SortFunc(cmd.Slices, compare)
	cmd.Slices = slices.CompactFunc(cmd.Slices, func(a, b row.Slice) bool { return compare(a, b) == 0 })
	return cmd
}

// needs reports whether Cassandra reads the column for this write of a conditional statement.
func (w *write) needs(column *schema.Column) bool {
	if column.IsStatic() {
		return w.source.Conditional() && w.operates(schema.Static) ||
			slices.ContainsFunc(w.conditions, func(c condition) bool { return c.column == column })
	}
	return !w.staticOnly && (w.effect != deletePartition || len(w.table.Clustering) == 0)
}

func (w *write) appliesTo(env *expr.Env, current *row.Partition) bool {
	tested := current.Static
	if w.testsRow() {
		tested = current.Find(w.slices[0].Start.Prefix)
	}
	if w.testsExistence() {
		return (tested != nil) == w.source.IfExists
	}
	for i := range w.conditions {
		c, r := &w.conditions[i], tested
		if c.column.IsStatic() {
			r = current.Static
		}
		if !c.holds(env, r) {
			return false
		}
	}
	return true
}

// shownColumns are those that follow [applied] when a condition fails.
func shownColumns(writes []write, isBatch bool) (columns []*schema.Column) {
	table := writes[0].table
	if isBatch {
		columns = slices.Clone(table.PrimaryKey())
	}
	for i := range writes {
		if writes[i].testsExistence() {
			return table.SelectOrder()
		}
		for _, c := range writes[i].conditions {
			if !slices.Contains(columns, c.column) {
				columns = append(columns, c.column)
			}
		}
	}
	return columns
}

// onlyColumns hides the cells that Cassandra would not have read.
func onlyColumns(current *row.Partition, columns []*schema.Column) *row.Partition {
	hide := func(r *row.Row) *row.Row {
		if r == nil {
			return nil
		}
		return r.Rewrite(r.Marker, r.Deletion, func(cell *row.Cell) row.Verdict {
			if slices.Contains(columns, current.Table.Slots[cell.Column]) {
				return row.Keep
			}
			return row.Drop
		})
	}
	seen := &row.Partition{Table: current.Table, Header: row.Header{Key: current.Key, Static: hide(current.Static)}}
	for _, r := range current.Rows {
		if r = hide(r); r != nil {
			seen.Rows = append(seen.Rows, r)
		}
	}
	return seen
}

func notApplied(current *row.Partition, columns []*schema.Column) *expr.Result {
	result := &expr.Result{Columns: []expr.ResultColumn{appliedColumn}}
	rows := current.Rows
	if len(rows) == 0 {
		rows = []*row.Row{nil}
		if current.Static == nil {
			columns = nil
		}
	}
	for _, column := range columns {
		result.Columns = append(result.Columns, expr.ResultColumn{Name: column.Name, Type: column.Type})
	}
	for _, r := range rows {
		values := [][]byte{types.BoolValue(false)}
		for _, column := range columns {
			values = append(values, row.ValueOf(current.Table, column, current.Key, current.Static, r))
		}
		result.Rows = append(result.Rows, values)
	}
	return result
}

package query

import (
	"cmp"
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/restrict"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/read"
)

// maxResultRows bounds a result, all of which is held in memory.
const maxResultRows = 200_000

// selecting is one run of a selectPlan.
type selecting struct {
	*Context
	*selectPlan
	// The limits are 0 when there are none.
	limit, perPartitionLimit int
	command                  read.Command
	oneKey                   [1]row.Key
	projection               expr.Projection
	// group is set if the plan has a grouping, and similarity, the index's function, if it has a ranking.
	group      *openGroup
	similarity string

	result *expr.Result
	// unsorted holds the rows instead, if they must be sorted before they are limited.
	unsorted []sortable
	failure  error
}

// sortable is a result row with the stored row that decides its place.
type sortable struct {
	values [][]byte
	source *row.Row
	score  float32
	// bytes is what the row was charged.
	bytes int
}

// Pager reads one page of a SELECT, where a run without one reads all. It is an interface so that a program which
// serves no drivers does not contain the code of Page.
type Pager interface {
	readPage(s *selecting, visit read.Visit) error
}

func (c *Context) selectRows(plan *selectPlan) (*expr.Result, error) {
	if err := c.Host.Authorize(auth.Select, plan.guarded); err != nil {
		return nil, err
	}
	if err := c.Request.Consistency().CheckRead(); err != nil {
		return nil, err
	}
	s := &selecting{Context: c, selectPlan: plan}
	s.limit, s.perPartitionLimit = int(c.numberOr(plan.limitTerm, 0)), int(c.numberOr(plan.perPartitionLimitTerm, 0))
	s.projection = plan.selection.Project(&c.env)
	if plan.ranking != nil {
		if err := s.checkRanking(); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(s.bindCommand(), c.env.Failure()); err != nil {
		return nil, err
	}
	result, err := s.run()
	for i := range s.command.Filter {
		s.noteDifferences(&s.command.Filter[i])
	}
	return result, err
}

// bindCommand works out what to ask of the replicas.
func (s *selecting) bindCommand() (err error) {
	cmd, env := &s.command, &s.env
	cmd.Table, cmd.Reversed, cmd.StaticRow = s.table, s.reversed, !s.where.HasRows()
	if cmd.Filter, err = s.where.Filter(env); err != nil {
		return err
	}
	if !s.where.Scans() {
		if cmd.Keys, err = s.where.Keys(env, s.oneKey[:0]); len(cmd.Keys) == 0 {
			return err
		}
	}
	if cmd.Slices, err = s.where.Slices(env, nil); err != nil {
		return err
	}
	if s.where.Scans() && (len(cmd.Slices) > 0 || !s.where.DropsEmptyRead()) {
		cmd.Scan = s.where.Range(env)
	}
	if len(cmd.Keys)*len(cmd.Slices) > restrict.MaxCombinations {
		return s.where.TooManyKeys()
	}
	cmd.Columns = slices.Clip(s.selection.Needs)
	for i := range cmd.Filter {
		if column := cmd.Filter[i].Column; !slices.Contains(cmd.Columns, column) {
			cmd.Columns = append(cmd.Columns, column)
		}
	}
	s.pushLimits()
	return nil
}

// pushLimits passes on those limits that replicas can apply: the ones that count stored rows in stored order.
func (s *selecting) pushLimits() {
	cmd := &s.command
	if s.grouping == nil && s.ranking == nil {
		cmd.Limit, cmd.PerPartitionLimit = s.limit, s.perPartitionLimit
	}
	if s.sortBy != nil {
		cmd.Limit = 0
	}
	if s.statement.Distinct {
		cmd.PerPartitionLimit = 1
	}
}

func (s *selecting) run() (result *expr.Result, err error) {
	s.result = &expr.Result{Columns: s.selection.Columns}
	visit := s.addRow
	if s.grouping != nil {
		s.startGrouping()
		visit = s.addToGroup
	} else if s.limit > 0 {
		s.result.Rows = make([][][]byte, 0, min(s.limit, 16))
	}
	if slices.ContainsFunc(s.command.Filter, func(c read.Condition) bool { return c.Attached || c.Index != nil }) {
		visit = s.notingIndexedRows(visit)
	}
	if err := s.checkPaging(); err != nil {
		return nil, err
	}
	if s.Pager != nil {
		err = s.Pager.readPage(s, visit)
	} else {
		err = s.read(&s.command, visit)
	}
	if err != nil {
		return nil, err
	}
	if s.grouping != nil && s.failure == nil {
		s.closeLastGroup()
	}
	if s.isSorted() {
		s.sortAndLimit()
		for _, sorted := range s.unsorted {
			s.result.Rows = append(s.result.Rows, sorted.values)
		}
	}
	return s.result, s.failure
}

func (s *selecting) read(cmd *read.Command, visit read.Visit) error {
	switch {
	case cmd.Scan == nil && len(cmd.Keys) == 0 || len(cmd.Slices) == 0 && s.where.DropsEmptyRead():
		return nil
	case schema.IsSystem(s.table.Keyspace):
		s.readSystem(cmd, visit)
		return nil
	case s.ranking != nil:
		s.Request.Differs(difference.ExactSearch)
		return s.Request.ReadAt(rankingLevel(s.Request.Consistency()), cmd, visit)
	case len(cmd.Keys) > 1 && s.Request.Consistency().IsSerial() && s.isPaged():
		return s.readEach(cmd, visit)
	default:
		return s.Request.Read(cmd, visit)
	}
}

func (s *selecting) readSystem(cmd *read.Command, visit read.Visit) {
	if s.table.Keyspace != "system_schema" || cmd.Scan != nil ||
		slices.Contains(cmd.Columns, s.table.Column("id")) {
		s.Request.Differs(difference.SystemTables)
	}
	read.Over(cmd, s.Host.SystemRows(s.table), s.Request.Now(), visit)
}

// isPaged reports whether Cassandra reads through a pager, which asks for one partition after another.
func (s *selecting) isPaged() bool {
	limit := int(s.numberOr(s.limitTerm, 0))
	return s.grouping != nil || s.PageSize > 0 && (limit == 0 || limit > s.PageSize)
}

func (s *selecting) readEach(cmd *read.Command, visit read.Visit) (err error) {
	keys, limit, count, more := cmd.Keys, cmd.Limit, 0, true
	for i := 0; i < len(keys) && more && err == nil && (limit == 0 || count < limit); i++ {
		one := *cmd
		one.Keys, one.Limit = keys[i:i+1], max(limit-count, 0)
		err = s.Request.Read(&one, func(key row.Key, static, r *row.Row) bool {
			count, more = count+1, visit(key, static, r)
			return more
		})
	}
	return err
}

func (s *selecting) isSorted() bool { return s.sortBy != nil || s.ranking != nil }

func (s *selecting) addRow(key row.Key, static, r *row.Row) bool {
	values, err := s.projection.Row(key, static, r)
	if err != nil {
		s.failure = err
		return false
	}
	result := sortable{values: values, source: r}
	if s.ranking != nil {
		result.score = s.score(row.ValueOf(s.table, s.ranking.column, key, static, r))
	}
	return s.emit(result)
}

// emit adds a row to the result, and reports whether there was room.
func (s *selecting) emit(result sortable) bool {
	if s.failure != nil {
		return false
	}
	result.bytes = s.projection.RowBytes
	if s.isSorted() && result.source != nil {
		result.bytes += read.RowBytes + len(result.source.Cells)*read.CellBytes
	}
	s.failure = s.Request.Budget().Hold(result.bytes)
	if s.failure != nil {
		return false
	}
	if s.isSorted() {
		s.unsorted = append(s.unsorted, result)
	} else {
		s.result.Rows = append(s.result.Rows, result.values)
	}
	if s.limit > 0 && len(s.unsorted)/2 >= s.limit {
		s.sortAndLimit() // rows that can no longer make the limit need not be kept
	}
	if len(s.result.Rows)+len(s.unsorted) > maxResultRows {
		s.failure = fault.Limit.Errorf("The result has more than %d rows", maxResultRows).
			Hintf("Add a LIMIT, restrict the key further, or ask for count(*).")
	}
	return s.failure == nil
}

func (s *selecting) sortAndLimit() {
	compare := s.compareClustering
	if s.ranking != nil {
		compare = nearestFirst
	}
	slices.SortStableFunc(s.unsorted, compare)
	if s.limit > 0 && s.limit < len(s.unsorted) {
		for _, dropped := range s.unsorted[s.limit:] {
			s.Request.Budget().Release(dropped.bytes)
		}
		s.unsorted = slices.Delete(s.unsorted, s.limit, len(s.unsorted))
	}
}

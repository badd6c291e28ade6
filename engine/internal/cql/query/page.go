package query

import (
	"bytes"
	"slices"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/storage/read"
)

// Page is the Pager of a driver's request. A SELECT returns at most Settings.PageSize rows, and the replicas read
// only those. As in Cassandra, a full page gives a state even if no rows follow, so the last page may be empty.
type Page struct {
	// State is the Next of the page before, or nil for the first page.
	State []byte
	// Next is set by the run. It stays nil after the last page.
	Next []byte
}

// position is how far a SELECT has got: just after one stored row.
type position struct {
	// key has no Bytes before the first row.
	key row.Key
	// clustering is nil if the partition has no more rows to give.
	clustering row.Clustering
	// rows and groups count what the partition has given so far, and results the rows of all earlier pages.
	rows, groups, results int
}

func (p *Page) readPage(s *selecting, visit read.Visit) error {
	p.Next = nil
	// An aggregate over all rows and an ANN search each have one short result, for which they must read everything.
	if s.PageSize <= 0 || s.ranking != nil || s.grouping != nil && s.grouping.everything {
		return s.read(&s.command, visit)
	}
	at, err := s.decodePosition(p.State)
	if err != nil {
		return err
	}
	// From here on, the run's limit is that of this page.
	total := s.limit
	s.limit = s.PageSize
	if total > 0 {
		s.limit = min(s.limit, total-at.results)
	}
	if s.grouping == nil {
		_, err = s.readAfter(&at, s.limit, visit)
	} else {
		err = s.readGroupsAfter(&at, visit)
	}
	if err == nil && s.group != nil && s.group.open && s.failure == nil {
		s.closeGroup()
		at.groups = s.group.inPartition
	}
	at.results += len(s.result.Rows)
	if err == nil && len(s.result.Rows) == s.limit && at.results != total && !s.endsAt(&at) {
		p.Next = s.encodePosition(&at)
	}
	if s.grouping != nil && (len(s.command.Keys) > 1 || s.statement.Distinct) && p.Next != nil ||
		len(s.command.Slices) == 0 && s.where.NamesClustering() && !s.where.DropsEmptyRead() {
		s.Request.Differs(difference.SplitPages)
	}
	return err
}

// endsAt reports whether the position is in the last partition that the query names, and no row of it can follow.
func (s *selecting) endsAt(at *position) bool {
	keys := s.command.Keys
	return len(keys) > 0 && bytes.Equal(keys[len(keys)-1].Bytes, at.key.Bytes) && s.endsPartition(at)
}

func (s *selecting) endsPartition(at *position) bool {
	limit := s.command.PerPartitionLimit
	hasAllGroups := s.grouping != nil && s.perPartitionLimit > 0 && at.groups >= s.perPartitionLimit
	return at.clustering == nil || limit > 0 && at.rows >= limit || hasAllGroups
}

// readGroupsAfter fills a page with groups. Nobody knows how many rows that takes, so each read asks for twice as many.
func (s *selecting) readGroupsAfter(at *position, visit read.Visit) error {
	s.group.key, s.group.inPartition = at.key, at.groups
	for count := s.limit + 1; ; count *= 2 {
		more, err := s.readAfter(at, count, visit)
		at.groups = s.group.inPartition
		if err != nil || !more {
			return err
		}
	}
}

// readAfter visits up to count stored rows, and moves the position past each that the visit accepts. It reports
// whether the count was all that ended the read.
func (s *selecting) readAfter(at *position, count int, visit read.Visit) (more bool, err error) {
	more = true
	advance := func(key row.Key, static, r *row.Row) bool {
		more = visit(key, static, r)
		if more {
			at.moveAfter(key, r)
			count--
		}
		return more
	}
	for _, cmd := range s.commandsAfter(at) {
		cmd.Limit = count
		if err := s.read(&cmd, advance); err != nil {
			return false, err
		}
		if !more || count == 0 {
			return more, nil
		}
	}
	return false, nil
}

func (at *position) moveAfter(key row.Key, r *row.Row) {
	if !bytes.Equal(key.Bytes, at.key.Bytes) {
		at.key, at.rows = key, 0
	}
	at.rows++
	at.clustering = nil
	if r != nil && len(r.Clustering) > 0 {
		at.clustering = r.Clustering
	}
}

// commandsAfter narrows the SELECT's command to the rest of the position's partition, and then the later partitions.
func (s *selecting) commandsAfter(at *position) (commands []read.Command) {
	rest, later := s.command, s.command
	if at.key.Bytes == nil {
		return []read.Command{s.command}
	}
	if !s.endsPartition(at) {
		rest.ResumesScan = rest.Scan != nil
		rest.Keys, rest.Scan, rest.StaticRow = []row.Key{at.key}, nil, false
		_, rest.Selection = rest.Split(s.table, at.clustering)
		rest.PerPartitionLimit = max(0, rest.PerPartitionLimit-at.rows)
		commands = append(commands, rest)
	}
	if scan := later.Scan; scan != nil {
		later.Scan = &read.KeyRange{Span: scan.Span, From: &read.KeyBound{Key: at.key}, To: scan.To}
	} else {
		later.Keys = later.Keys[s.indexOfKey(at.key)+1:]
	}
	return append(commands, later)
}

func (s *selecting) indexOfKey(key row.Key) int {
	return slices.IndexFunc(s.command.Keys, func(named row.Key) bool { return named.Compare(key) == 0 })
}

// A paging state is a tuple of these counts, and then the values of the primary key.
const (
	stateTable = iota
	stateRows
	stateGroups
	stateResults
	stateCounts
)

func stateType(table *schema.Table) *types.Type {
	parts := slices.Repeat([]*types.Type{types.BigInt}, stateCounts)
	for _, column := range table.PrimaryKey() {
		parts = append(parts, column.Type)
	}
	return types.TupleOf(parts...)
}

func (s *selecting) encodePosition(at *position) []byte {
	var parts [][]byte
	for _, count := range [stateCounts]int{
		stateTable: int(s.table.ID), stateRows: at.rows, stateGroups: at.groups, stateResults: at.results,
	} {
		parts = append(parts, types.BigIntValue(int64(count)))
	}
	for i := range s.table.PartitionKey {
		parts = append(parts, at.key.Value(s.table, i))
	}
	return stateType(s.table).Pack(append(parts, at.clustering.Values()...))
}

// decodePosition trusts nothing in a state, which a client may have damaged or taken from another query.
func (s *selecting) decodePosition(state []byte) (at position, err error) {
	if len(state) == 0 {
		return at, nil
	}
	t := stateType(s.table)
	state, err = t.Validate(bytes.Clone(state))
	if err != nil {
		return at, badPagingState()
	}
	parts := t.Elements(state)
	split := stateCounts + len(s.table.PartitionKey)
	if slices.ContainsFunc(parts[:split], isNull) || types.Int64(parts[stateTable]) != int64(s.table.ID) {
		return at, badPagingState()
	}
	at.key = s.Request.Cluster().Key(s.table, parts[stateCounts:split])
	if clustering := parts[split:]; len(clustering) > 0 && !slices.ContainsFunc(clustering, isNull) {
		at.clustering = row.PackClustering(clustering)
	}
	at.rows, at.groups = int(types.Int64(parts[stateRows])), int(types.Int64(parts[stateGroups]))
	at.results = int(types.Int64(parts[stateResults]))
	isSelected := s.indexOfKey(at.key) >= 0 || s.command.Scan != nil && s.command.Scan.Holds(at.key)
	isWithinLimit := min(at.rows, at.groups, at.results) >= 0 && (s.limit == 0 || at.results < s.limit)
	if !isSelected || !isWithinLimit || !bytes.Equal(s.encodePosition(&at), state) {
		return at, badPagingState()
	}
	return at, nil
}

func isNull(value []byte) bool { return value == nil }

func badPagingState() error {
	return fault.Invalid.Errorf("Invalid value for the paging state").
		Hintf("A paging state works only with the statement and the values that gave it. Start again without one.")
}

package cluster

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/budget"
	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/storage/read"
)

// readOrder is a read command as replicas get it.
type readOrder struct {
	read.Command
	// now is the coordinator's clock in seconds.
	now int64
	key [1]row.Key
}

// CheckRead refuses the level that no read can have.
func (level Consistency) CheckRead() error {
	if level == Any {
		return fault.Invalid.Errorf("ANY ConsistencyLevel is only supported for writes").
			Hintf("A hint can stand in for a write, but cannot be read. Choose another level, such as CONSISTENCY ONE.")
	}
	return nil
}

func checkReadLevel(level Consistency, cmd *read.Command) error {
	if level.IsSerial() && len(cmd.Keys) > 1 {
		return fault.Invalid.Errorf(
			"SERIAL/LOCAL_SERIAL consistency may only be requested for one partition at a time").
			Hintf("Paxos runs for each partition apart. Name one partition, or choose CONSISTENCY QUORUM.")
	}
	return level.CheckRead()
}

// orderFor makes the replicas' command. Several replicas must return every column, or their digests could differ by
// what each happened to read. They may also apply only a part of the filter.
func (rd *reader) orderFor(limit int, filtered bool) *readOrder {
	o := &readOrder{Command: *rd.cmd, now: rd.Now()}
	o.Limit = min(limit, pageRows)
	if len(rd.contacts) > 1 {
		o.Columns, o.Filter = nil, o.LooseFilter()
	}
	if !filtered {
		o.Filter = nil
	}
	return o
}

func (o *readOrder) namePartition(key row.Key, selection row.Selection) {
	o.key[0] = key
	o.Keys, o.Scan, o.Selection = o.key[:], nil, selection
}

// fragmentOf is the first of fragments if it has the key, and otherwise an empty one.
func (rd *reader) fragmentOf(fragments []*read.Fragment, key row.Key) *read.Fragment {
	if len(fragments) > 0 && fragments[0].Key.Compare(key) == 0 {
		return fragments[0]
	}
	return &read.Fragment{Partition: row.Partition{Table: rd.cmd.Table, Header: row.Header{Key: key}}}
}

func everyContact(int) bool { return true }

// gather asks the contacts whose index passes a test, and returns their answers in the same order. If the verb is
// verbDigest, contact 0 is asked for the data. If an answer is slow to come, a spare replica is asked too, and
// whichever replicas answer first become the contacts.
func (rd *reader) gather(o *readOrder, verb Verb, asks func(contact int) bool) ([]*message, error) {
	timeout := rd.c.settings.ReadTimeout
	if verb == verbScan {
		timeout = rd.c.settings.RangeTimeout
	}
	began, deadline := rd.c.net.now, rd.beginRound(timeout)
	var room [5]*Node
	answered, answers := room[:0], rd.answers[:0]
	for i, contact := range rd.contacts {
		if asks(i) {
			rd.askToRead(contact, o, i, verb)
		} else {
			answered = append(answered, contact)
		}
	}

	hasData, speculated, retryAt := verb != verbDigest, false, rd.speculationTime(verb)
	for !hasData || !met(rd.plan.demands, answered) {
		var m *message
		if retryAt > began {
			m = rd.nextAnswer(min(retryAt, deadline))
		}
		switch {
		case m != nil:
			if err := rd.checkAnswer(o, m, len(answered), verb == verbDigest && m.part > 0); err != nil {
				return nil, err
			}
			answered = append(answered, m.from)
			answers = append(answers, m)
			hasData = hasData || m.part == 0
		case retryAt < deadline:
			retryAt, speculated = never, rd.speculate(o, verb, answered, hasData)
		default:
			return nil, rd.readTimeout(timeout, slices.Clone(answered), hasData && len(answered) > 0)
		}
	}

	if len(answers) > 1 {
		slices.SortStableFunc(answers, func(a, b *message) int { return a.part - b.part })
	}
	if speculated {
		rd.contacts = withSenders(answered[:len(answered)-len(answers)], answers)
	} else if verb == verbDigest {
		rd.c.requestsTo(rd.cmd.Table.ID).readTimes.Add(rd.c.net.now - began)
	}
	rd.answers = answers
	return answers, nil
}

func withSenders(nodes []*Node, messages []*message) []*Node {
	nodes = slices.Clone(nodes)
	for _, m := range messages {
		nodes = append(nodes, m.from)
	}
	return nodes
}

func (rd *reader) readTimeout(timeout int64, answered []*Node, hasData bool) error {
	failure := rd.timeout(fault.ReadTimeout, timeout, rd.plan, answered)
	failure.Shortfall.DataPresent = hasData
	return failure
}

func (rd *reader) askToRead(replica *Node, o *readOrder, part int, verb Verb) {
	if verb == verbDigest && part == 0 {
		verb = verbData
	}
	about := rd.about(rd.plan.table, o.key[0], part)
	rd.ask(replica, verb, o, &about)
}

// checkAnswer counts an answer's cost, and turns a replica's failure into that of the read.
func (rd *reader) checkAnswer(o *readOrder, m *message, received int, digestOnly bool) error {
	rd.cost.addReading(m.from, o.Table.ID, &m.reading, digestOnly)
	if budget.IsRefusal(m.failure) {
		return m.failure
	}
	if m.failure != nil {
		return rd.failureOf(o, m, received)
	}
	if m.reading.KeptHiddenCell {
		rd.Differs(difference.ExpiredMarker)
	}
	if int64(m.reading.Tombstones) > rd.c.settings.TombstoneWarnThreshold && !rd.warned {
		rd.warnOfTombstones(o, m)
	}
	return nil
}

func (rd *reader) failureOf(o *readOrder, m *message, received int) error {
	cause := fault.From(m.failure)
	failure := cause.Class.Errorf("Operation failed - received %d responses and 1 failures: %s from %s",
		received, cause.Message, m.from.Name)
	failure.Shortfall = &fault.Shortfall{
		Level: rd.plan.level.String(), Required: total(rd.plan.demands), Received: received,
		Failed: m.from.Name, Cause: cause.Message,
	}
	return failure.Hintf("%s", cause.Hint).Unlike(rd.differenceOfFailure(o, m))
}

func (rd *reader) warnOfTombstones(o *readOrder, m *message) {
	rd.warned = true
	rd.Warn(fmt.Sprintf("Read %d live rows and %d tombstone cells for query %s; token %d "+
		"(see tombstone_warn_threshold)", m.reading.TracedRows(), m.reading.Tombstones, rd.quote(o),
		m.reading.LastToken))
	if m.from == rd.coordinator {
		rd.Differs(difference.TombstoneWording)
	} else {
		rd.Differs(difference.RemoteWarning)
	}
}

// quote writes the read as Cassandra's warning does, but of its restrictions only the partition key.
func (rd *reader) quote(o *readOrder) string {
	var names []string
	for _, column := range o.Table.Columns {
		if rd.cmd.Queries(column.ID) && !column.IsKey() {
			names = append(names, spelling.QuoteName(column.Name))
		}
	}
	if len(names) == 0 || len(rd.cmd.Queried()) == len(o.Table.Columns) {
		names = []string{"*"}
	}
	text, joint := "SELECT "+strings.Join(names, ", ")+" FROM "+o.Table.QuotedName(), " WHERE "
	for _, key := range o.Keys {
		for i, column := range o.Table.PartitionKey {
			text += joint + spelling.QuoteName(column.Name) + " = " + column.Type.Literal(key.Value(o.Table, i))
			joint = " AND "
		}
	}
	if rd.cmd.Limit > 0 {
		text += " LIMIT " + strconv.Itoa(rd.cmd.Limit)
	}
	return text + " ALLOW FILTERING"
}

func (rd *reader) appendVersions(versions []*read.Fragment, answers []*message, key row.Key) []*read.Fragment {
	versions = slices.Grow(versions, len(answers))
	for _, m := range answers {
		versions = append(versions, rd.fragmentOf(m.reading.Fragments, key))
	}
	return versions
}

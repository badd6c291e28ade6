package cluster

import (
	"fmt"
	"slices"
	"strconv"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/read"
)

// maxLoggedRows bounds the clustering keys that one event lists.
const maxLoggedRows = 32

var messageNouns = map[Verb]string{
	verbWrite: "the write", verbAck: "an acknowledgement", verbData: "a request for the data",
	verbDigest: "a request for a digest", verbScan: "a request to scan", verbReply: "its answer",
	verbRepair: "what it was missing", verbHint: "its hints", verbBatchLog: "a copy of the batch",
	verbPrepare: "a Paxos prepare", verbPromise: "a promise", verbPropose: "the proposal",
	verbAccept: "its acceptance", verbRefuse: "a refusal", verbCommit: "the commit",
	verbIncrement: "the counter update that it must lead",
}

func messageEvent(log *event.Log, m *message, kind event.Kind, ending string) event.Event {
	target := m.to.Name
	if m.from == m.to {
		target = "itself"
	}
	e := event.Event{
		Kind: kind, Node: m.from.Name, To: m.to.Name, Verb: string(m.verb), Lost: m.lost, Sent: m.sentAt - log.Origin,
		Client: m.client, Key: m.key.Hex(), Text: m.from.Name + " sent " + target + " " + messageNouns[m.verb] + ending,
	}
	if m.table != nil {
		e.Table = m.table.FullName()
	}
	return e
}

// logMessage records a message as it arrives. shed says that its replica dropped it.
func logMessage(log *event.Log, m *message, shed bool) {
	ending := "."
	if shed {
		ending = ", but the queue of " + m.to.Name + " was too long, so it was dropped."
	} else if m.lost {
		ending = ", but it was lost."
	}
	log.Add(messageEvent(log, m, event.Message, ending))
}

func logHold(log *event.Log, m *message) {
	if log.On() {
		log.Add(messageEvent(log, m, event.Hold, ", and it is held on the way."))
	}
}

// logAnswer marks the moment at which the client has its answer.
func (r *Request) logAnswer() {
	if r.cost.bulk || r.latency == 0 || r.disconnected() {
		return
	}
	var late []string
	for _, m := range slices.Concat(r.c.net.inFlight(), r.c.net.held) {
		if m.request == r && !slices.Contains(late, m.replica().Name) {
			late = append(late, m.replica().Name)
		}
	}
	slices.Sort(late)
	text := r.coordinator.Name + " answered the client after " + units.Latency(r.latency)
	if len(late) > 0 {
		text += ", without waiting for " + crowd(late)
	}
	r.Log.Add(event.Event{Kind: event.Answer, Node: r.coordinator.Name, Replicas: late, Text: text + "."})
}

// logLate records the request's messages that have not arrived when its command ends.
func (r *Request) logLate() {
	if !r.Log.On() || r.cost.bulk {
		return
	}
	for _, m := range r.c.net.inFlight() {
		if m.request == r && !m.lost && r.Log.On() {
			due := m.dueAt - r.Log.Origin
			e := messageEvent(r.Log, m, event.Late, ", which arrives only after "+units.Latency(due)+".")
			e.Due = due
			r.Log.Add(e)
		}
	}
}

func logState(log *event.Log, n *Node, format string, args ...any) {
	if log.On() {
		log.Add(event.Event{Kind: event.State, Node: n.Name, Text: fmt.Sprintf(format, args...)})
	}
}

func logAppend(log *event.Log, n *Node, m *mutation) {
	if !log.On() {
		return
	}
	log.Add(event.Event{Kind: event.Append, Node: n.Name, Table: m.table.FullName(), Key: m.Key.Hex(),
		Text: fmt.Sprintf("%s appended %d bytes to its commit log.", n.Name, len(m.encoded))})
}

func logApply(log *event.Log, n *Node, m *mutation) {
	if !log.On() {
		return
	}
	e := event.Event{Node: n.Name, Table: m.table.FullName(), Key: m.Key.Hex()}
	quoted := 0
	for _, r := range m.Rows[:min(len(m.Rows), maxLoggedRows)] {
		if quoted < event.MaxBytes/MaxNodes {
			e.Rows = append(e.Rows, r.Clustering.Hex())
			quoted += len(r.Clustering)
		}
	}
	e.Kind, e.Text = event.Apply, n.Name+" added the write to its memtable, in sorted order."
	log.Add(e)
}

// logRoute also points the views at the partition, and at the replica that serves it first.
func (r *Request) logRoute(p *plan, key row.Key, serving []*Node) {
	if !r.Log.On() {
		return
	}
	focus := event.Focus{Table: p.table.FullName(), Key: key.Hex()}
	if len(serving) > 0 {
		focus.Node = serving[0].Name
	}
	r.Log.Point(focus)
	label, token := key.Label(p.table.Table), strconv.FormatInt(key.Token, 10)
	holders := "no node holds"
	if len(p.replicas) > 0 {
		holders = "belongs to " + list(p.replicas)
	}
	r.Log.Add(event.Event{
		Kind: event.Route, Node: r.coordinator.Name, Table: focus.Table, Key: focus.Key, Label: label, Token: token,
		Replicas: Names(p.replicas), Text: fmt.Sprintf("The key %s has token %s, which %s.", label, token, holders),
	})
}

func (rd *reader) logContacts(key row.Key) {
	if rd.cmd.ResumesScan {
		rd.logSweep(rd.plan, &read.KeyRange{Span: ring.Span{First: key.Token, Last: key.Token}}, rd.contacts)
	} else {
		rd.logRoute(rd.plan, key, rd.contacts)
	}
}

func (r *Request) logSweep(p *plan, keys *read.KeyRange, contacts []*Node) {
	if r.Log == nil {
		return
	}
	r.Log.Point(event.Focus{Table: p.table.FullName()})
	e := event.Event{
		Kind: event.Sweep, Node: r.coordinator.Name, Table: p.table.FullName(), Replicas: Names(contacts),
		From: strconv.FormatInt(keys.First, 10), Token: strconv.FormatInt(keys.Last, 10),
	}
	if keys.First > read.WholeRing().First {
		e.From = strconv.FormatInt(keys.First-1, 10)
	}
	e.Text = fmt.Sprintf("%s asked %s for the tokens after %s up to %s.", e.Node, list(contacts), e.From, e.Token)
	if keys.Modulus > 0 {
		e.From, e.Token = "", strconv.FormatInt(keys.Remainder, 10)
		e.Text = fmt.Sprintf("%s asked %s for the tokens that have remainder %d when divided by %d.",
			e.Node, list(contacts), keys.Remainder, keys.Modulus)
	}
	if !r.Log.On() {
		// In a full log, one event grows to cover the rest, or the scan would seem to stop part of the way round.
		const rest = "the rest"
		if last := r.Log.Events[len(r.Log.Events)-1]; last.Reason == rest {
			e.From, r.Log.Events = last.From, r.Log.Events[:len(r.Log.Events)-1]
		} else if keys.Modulus > 0 {
			e.From = strconv.Itoa(int(keys.Remainder) - 1)
		}
		e.Reason, e.Replicas, e.Text = rest, nil, "The scan continued. Its later steps are not recorded."
	}
	r.Log.Add(e)
}

func (rd *reader) logPartition(kind event.Kind, key row.Key, text string) {
	if rd.Log.On() {
		table := rd.cmd.Table.FullName()
		rd.Log.Add(event.Event{Kind: kind, Node: rd.coordinator.Name, Table: table, Key: key.Hex(), Text: text})
	}
}

func (rd *reader) logSlice(key row.Key) {
	p, sink, reversed := rd.plan, &rd.sink, rd.cmd.Reversed
	e := event.Event{
		Kind: event.Slice, Node: rd.coordinator.Name, Table: p.table.FullName(),
		Key: key.Hex(), Label: key.Label(p.table.Table),
		Token: strconv.FormatInt(key.Token, 10), Count: sink.InPartition, Reversed: reversed,
	}
	if sink.First != nil {
		e.Rows = []string{sink.First.Clustering.Hex(), sink.Last.Clustering.Hex()}
	}
	e.Text = fmt.Sprintf("%s read %s from the partition %s.", e.Node, event.Count(e.Count, "row"), e.Label)
	rd.Log.Point(event.Focus{Table: e.Table, Key: e.Key})
	rd.Log.Add(e)
}

// summarise keeps a sentence for the end of the command, when its last messages have landed.
func (r *Request) summarise(format string, args ...any) {
	if r.Log != nil {
		r.summaries = append(r.summaries, fmt.Sprintf(format, args...))
	}
}

func (r *Request) logSummaries() {
	for _, text := range r.summaries {
		r.Log.Add(event.Event{Kind: event.Done, Node: r.coordinator.Name, Text: text})
	}
	r.summaries = nil
}

func (r *Request) summariseWrite(writes []partitionWrite) {
	if r.Log == nil || len(writes) == 0 {
		return
	}
	if writes[0].leader != nil {
		r.summariseIncrements(writes)
		return
	}
	stats, p, sent := r.Stats(), &writes[0].plan, "the write"
	awaited := event.Count(total(p.demands), "answer")
	if stats.Partitions > 1 {
		sent = "writes for " + event.Count(stats.Partitions, "partition")
		awaited += " for each partition"
	}
	r.summarise("%s sent %s to %s. It waited for %s (level %s).",
		r.coordinator.Name, sent, crowd(stats.Nodes), awaited, p.level)
}

func (r *Request) summariseRead(cmd *read.Command, returned int) {
	stats, self := r.Stats(), r.coordinator.Name
	partitions := event.Count(stats.Partitions, "partition")
	route := fmt.Sprintf("%s asked only %s for %s", self, crowd(stats.Nodes), partitions)
	switch {
	case cmd.ResumesScan:
		route = fmt.Sprintf("The scan continued from the end of its previous page, on %s", crowd(stats.Nodes))
	case cmd.Scan != nil:
		route = fmt.Sprintf("The query gives no partition key, so %s scanned the ring and found %s on %s",
			self, partitions, crowd(stats.Nodes))
	case slices.Contains(stats.Nodes, self):
		route = fmt.Sprintf("%s read %s from its own copy", self, partitions)
		if len(stats.Nodes) > 1 {
			others := slices.DeleteFunc(slices.Clone(stats.Nodes), func(name string) bool { return name == self })
			route += " and from " + crowd(others)
		}
	}
	work := []string{"opened " + event.Count(stats.SSTables, "SSTable")}
	if stats.RowsScanned > returned {
		work = append(work, "examined "+event.Count(stats.RowsScanned, "row"))
	}
	if r.repaired {
		work = append(work, "repaired a stale replica")
	}
	r.summarise("%s. The query %s.", route, event.List(append(work, "fetched "+event.Count(returned, "row"))))
}

// crowd names a few nodes, and counts many.
func crowd(names []string) string {
	if len(names) > 6 || len(names) == 0 {
		return event.Count(len(names), "node")
	}
	return event.List(names)
}

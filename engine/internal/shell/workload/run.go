package workload

import (
	"fmt"
	"slices"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/event"
)

// repeatWindow is how far back, in events, the original of a repeated one may be.
const repeatWindow = 100

// Client is the session that a workload's statements go through.
type Client interface {
	// Table finds a table, as a statement would.
	Table(name syntax.Name) (*schema.Table, error)
	// Execute runs a statement as a command of its own.
	Execute(command *syntax.Command, values []any) *fault.Error
	// ExecuteAtOnce runs a statement at the same moment as the next one, so that no time passes.
	ExecuteAtOnce(command *syntax.Command, values []any) *fault.Error
}

// Run is a workload under way.
type Run struct {
	*plan
	client  Client
	request *cluster.Request
	names   syntax.Word
	targets []target
	values  []any

	sent, repeated, deleted, read, failed int64
	firstFailure                          *fault.Error
}

// Start reads the words after sim generate. Nothing changes before the first Step.
func Start(client Client, request *cluster.Request, words []syntax.Word) (*Run, error) {
	if len(words) == 0 || strings.Contains(words[0].Text, "=") {
		return nil, misused("sim generate needs a table")
	}
	p, err := readPlan(words[1:])
	if err != nil {
		return nil, err
	}
	// The start is rounded to a second, so that the rows do not depend on how many commands ran before this one.
	p.start = (request.Cluster().Now() - p.timeBefore(p.part)) / units.Second * units.Second
	if p.start+p.over > cluster.StartTime+cluster.MaxAge {
		return nil, tooMuch("The days on the clock", maxDays)
	}
	if p.parts > p.rows {
		return nil, misused("A workload of %d rows cannot have %d parts", p.rows, p.parts)
	}
	return &Run{plan: p, client: client, request: request, names: words[0]}, nil
}

func (r *Run) open() error {
	for name := range strings.SplitSeq(r.names.Text, ",") {
		if r.names.Quoted {
			name = spelling.QuoteName(name)
		}
		table, err := r.openTable(name)
		if err != nil {
			return blame(err, r.names.Offset)
		}
		r.tables = append(r.tables, table)
	}
	bytes := int64(0)
	for _, table := range r.tables {
		t, err := r.prepareTarget(table)
		if err != nil {
			return err
		}
		rowBytes, err := t.rowBytes()
		if err != nil {
			return err
		}
		r.targets = append(r.targets, t)
		bytes += rowBytes * r.rows
	}
	for _, name := range r.typedRules {
		if r.fields[name] == nil {
			return r.unknownColumn(name).At(r.rules[name].offset)
		}
	}
	switch {
	case r.rows*int64(len(r.tables)) > maxRows:
		return tooMuch("The rows of all the tables together", maxRows)
	case bytes > maxBytes:
		return tooMuch("The MiB of generated values", maxBytes>>20)
	}
	if _, err := r.bindAll(r.neverMissing); err != nil {
		return err
	}
	if err := r.request.Cluster().CheckRoom(r.leastStoredBytes()); err != nil {
		return err
	}
	r.separateTimes()
	return r.openGroups()
}

// leastStoredBytes counts the large values that are sure to stay on every replica. It leaves out any table whose rows
// may replace each other, expire, be deleted or not arrive, so that no workload that would fit is refused.
func (r *Run) leastStoredBytes() (bytes int) {
	c := r.request.Cluster()
	if r.ttl > 0 || r.deletes > 0 || slices.ContainsFunc(c.Nodes(), func(n *cluster.Node) bool { return !n.IsUp() }) {
		return 0
	}
	for i, table := range r.tables {
		rowBytes, distinct := 0, false
		for _, b := range r.targets[i].write.bindings {
			t := b.column.Type
			isWide := t.IsText() || t == types.Int || t == types.BigInt || t == types.UUID
			distinct = distinct || b.column.IsKey() && b.source == fromUnique && b.each == 1 && isWide
			isPadded := (t.IsText() || t == types.Blob) && (b.source == fromNumbers || b.source == fromUnique)
			if isPadded && b.column.Kind == schema.Regular && b.absent == 0 && b.gate == nil {
				rowBytes += int(b.size)
			}
		}
		if distinct && table.Options.DefaultTTL == 0 {
			bytes += rowBytes * int(r.rowsToSend()) * len(c.Replicas(table, 0))
		}
	}
	return bytes
}

// openTable finds a table, or creates the preset's own under that name.
func (r *Run) openTable(name string) (*schema.Table, error) {
	parsed, isName := parseTableName(name)
	if !isName {
		return nil, misused("'%s' is not the name of a table", name)
	}
	if _, err := r.client.Table(parsed); err != nil && r.preset != nil {
		create, _ := syntax.Parse("CREATE TABLE " + name + " " + r.preset.table)
		if err := r.client.Execute(&create, nil); err != nil {
			return nil, err
		}
	}
	return r.client.Table(parsed)
}

func parseTableName(text string) (name syntax.Name, isName bool) {
	command, _ := syntax.Parse("TRUNCATE " + text)
	if named, ok := command.Statement.(*syntax.Truncate); ok {
		return named.Table, true
	}
	return name, false
}

// Step sends one event, with the repeat, delete and reads that fall due after it.
func (r *Run) Step() (more bool, err error) {
	if r.targets == nil {
		if err := r.open(); err != nil {
			return false, err
		}
	}
	now := r.from + r.rowsBefore(r.part) + r.sent
	victims := r.victims(now)
	err = r.waitUntil(r.arrival(now))
	for _, t := range r.targets {
		if err == nil {
			err = r.sendTo(t, now, victims)
		}
	}
	r.repeated += due(r.repeats, now)
	r.deleted += due(r.deletes, now)
	r.read += due(r.reads, now)
	r.sent++
	if err == nil && r.sent == r.rowsToSend() {
		return false, r.waitUntil(r.start + r.timeBefore(r.part+1))
	}
	return true, err
}

func (p *plan) rowsToSend() int64 { return p.rowsBefore(p.part+1) - p.rowsBefore(p.part) }

func (r *Run) waitUntil(micros int64) error {
	c := r.request.Cluster()
	return c.Wait(max(0, micros-c.Now()), nil)
}

// due says how many repeats, deletes or reads follow an event. Over all events, they add up to exactly the share.
func due(share, event int64) int64 { return (event+1)*share/whole - event*share/whole }

// writes lists what is written when an event arrives: the event, and sometimes an earlier one again.
func (p *plan) writes(now int64) []int64 {
	if due(p.repeats, now) == 0 {
		return []int64{now}
	}
	return []int64{now, now - below(min(now+1, repeatWindow), p.lateSalt+2, now)}
}

// sendTo sends an event's writes, deletes and reads to one table. Each read asks for a random earlier event, so a key
// that is written often is also read often.
func (r *Run) sendTo(t target, now int64, victims []int64) (err error) {
	for _, written := range r.writes(now) {
		if err := r.send(t.write, written, r.cell, r.client.Execute); err != nil {
			return err
		}
	}
	// Deleting a group takes as long as one statement, however many it needs. The clock then advances equally for
	// every table design, and rows expire at the same times.
	victims = r.distinct(t.remove, victims)
	for i, victim := range victims {
		execute := r.client.ExecuteAtOnce
		if i == len(victims)-1 {
			execute = r.client.Execute
		}
		if err := r.send(t.remove, victim, r.value, execute); err != nil {
			return err
		}
	}
	for nth := now * r.reads / whole; err == nil && nth < (now+1)*r.reads/whole; nth++ {
		err = r.send(t.reads[nth%int64(len(t.reads))], below(now+1, r.lateSalt+4, nth), r.value, r.client.Execute)
	}
	return err
}

// outages are the failures that come from the state of the cluster, and not from a mistake in the statement.
var outages = [...]fault.Class{fault.Unavailable, fault.ReadTimeout, fault.WriteTimeout, fault.ReadFailure}

type executor func(*syntax.Command, []any) *fault.Error

// send runs one statement. Like a real client, it counts timeouts and unavailable replicas and continues. Any other
// failure stops the workload.
func (r *Run) send(s *preparedStatement, about int64, value func(binding, int64) any, execute executor) error {
	r.values = r.values[:0]
	for _, b := range s.bindings {
		r.values = append(r.values, value(b, about))
	}
	failure := execute(&s.command, r.values)
	switch {
	case failure == nil:
	case !slices.Contains(outages[:], failure.Class):
		return blame(failure, max(s.offset, r.names.Offset))
	default:
		r.failed++
		if r.firstFailure == nil {
			r.firstFailure = failure
		}
	}
	return nil
}

// Progress counts events.
func (r *Run) Progress() (done, total int) { return int(r.sent), int(r.rowsToSend()) }

// Finish says what was sent, and points the views at the last partition that was written.
func (r *Run) Finish() (*expr.Result, string, error) {
	c, first := r.request.Cluster(), r.tables[0]
	var parts, names []string
	for i, count := range []int64{r.sent, r.repeated, r.deleted, r.read} {
		if count > 0 {
			parts = append(parts, event.Count(int(count), []string{"row", "repeat", "delete", "read"}[i]))
		}
	}
	for _, table := range r.tables {
		names = append(names, table.FullName())
	}
	took := max((c.Now()-r.start)/units.Second*units.Second, r.timeBefore(r.part+1)) - r.timeBefore(r.part)
	text := "Sent " + event.List(parts) + " to " + event.List(names) + " over " + units.TimeInWords(took) + "."
	if r.failed > 0 {
		r.request.Warn(fmt.Sprintf("%s failed, the first with %s: %s",
			event.Count(int(r.failed), "request"), r.firstFailure.Class, r.firstFailure.Message))
	}
	focus := event.Focus{Table: first.FullName()}
	if writes := c.Requests(first).Writes(); len(writes) > 0 {
		focus.Key = c.KeyFromBytes(first, writes[len(writes)-1].Key).Hex()
	}
	r.request.Log.Point(focus)
	r.request.Log.Add(event.Event{Kind: event.Done, Text: text})
	return nil, text, nil
}

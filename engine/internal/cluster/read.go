package cluster

// The read path, from top to bottom:
//
//  1. The coordinator finds the replicas, and chooses the nearest ones that the consistency level needs.
//  2. It asks one for the data, and the others for a digest, which is a hash of the data.
//  3. A replica merges its memtable and its SSTables (see the package store).
//  4. If the digests differ, the coordinator fetches and merges all the data, and repairs the stale replicas.
//  5. If the merge leaves too few rows, it asks for more (see resolve.go).

import (
	"slices"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/codec"
	"ringside/engine/internal/storage/read"
)

// pageRows is the most live rows asked of a replica at once: a driver's default page.
const pageRows = 5000

// Read visits the rows of a command in order, merged from as many replicas as the consistency level asks for.
func (r *Request) Read(cmd *read.Command, visit read.Visit) error {
	return r.ReadAt(r.caller.Level, cmd, visit)
}

// ReadAt is Read at a level other than the request's.
func (r *Request) ReadAt(level Consistency, cmd *read.Command, visit read.Visit) error {
	if err := checkReadLevel(level, cmd); err != nil {
		return err
	}
	if level.IsSerial() && len(cmd.Keys) == 1 {
		if err := r.settlePaxos(level, cmd.Table, cmd.Keys[0]); err != nil {
			return err
		}
	}
	returned, err := r.read(level, cmd, visit)
	if err == nil && r.Log != nil && r.coordinator != nil {
		r.summariseRead(cmd, returned)
	}
	return err
}

// reader is a coordinator that is carrying out one read command.
type reader struct {
	*Request
	cmd  *read.Command
	sink read.Sink
	// The replicas of the partition or range that is being read: contacts are asked, and spare ones could be.
	plan            *plan
	contacts, spare []*Node
	warned          bool
	// unread is the rest of the open partition, and missing is what each contact lacks of the page so far.
	unread  row.Selection
	missing [][]*row.Partition

	partitionPlan plan
}

// read takes the partitions one after another, until the result is full. A scan is in scan.go.
func (r *Request) read(level Consistency, cmd *read.Command, visit read.Visit) (returned int, err error) {
	rd := &reader{Request: r, cmd: cmd, sink: read.NewSink(cmd, r.Now(), visit)}
	r.cost.readFrom, r.c.budget.Reading = cmd.Table.ID, rd
	if cmd.Scan != nil {
		r.cost.swept = true
		err = rd.scan(level)
	}
	for _, key := range cmd.Keys {
		r.cost.name(cmd.Table.ID, key)
		if err == nil && rd.sink.Room() > 0 {
			err = rd.readPartition(level, key)
		}
	}
	return rd.sink.Returned, err
}

// ExpectedRows is how many rows and partitions the contacts would examine if they read the whole table.
func (rd *reader) ExpectedRows() (rows int) {
	for _, n := range rd.c.nodes {
		rows += n.Store(rd.cmd.Table).StoredRows()
	}
	return rows / max(1, len(rd.plan.replicas)) * len(rd.contacts)
}

func (rd *reader) readPartition(level Consistency, key row.Key) error {
	rd.plan = &rd.partitionPlan
	if err := rd.route(rd.plan, level, rd.cmd.Table, key); err != nil {
		return err
	}
	rd.contacts, rd.spare = rd.plan.contacts(rd.coordinator)
	rd.logContacts(key)
	versions, err := rd.fetch(key, rd.cmd.Selection, true, rd.sink.Room())
	if err != nil {
		return err
	}
	return rd.resolve(key, versions)
}

// fetch returns one version of a partition if the contacts agree, and otherwise the version of each contact.
func (rd *reader) fetch(key row.Key, selection row.Selection, filtered bool, limit int) ([]*read.Fragment, error) {
	ask := rd.orderFor(limit, filtered)
	ask.namePartition(key, selection)
	answers, err := rd.gather(ask, verbDigest, everyContact)
	if err != nil {
		return nil, err
	}
	versions := rd.appendVersions(nil, answers, key)
	if digestsMatch(versions) {
		return versions[:1], nil
	}
	rd.logPartition(event.Mismatch, key,
		"The digests do not match, so the coordinator asks every replica for its data.")
	if answers, err = rd.gather(ask, verbData, func(i int) bool { return i > 0 }); err != nil {
		return nil, err
	}
	return rd.appendVersions(versions[:1], answers, key), nil
}

// serve is the replica's part.
func (o *readOrder) serve(c *Cluster, m *message, log *event.Log) (Verb, int64) {
	env := c.Env(m.to, log)
	// Every replica judges expiry by the coordinator's clock, so that their digests can agree.
	env.Now, env.Budget = o.now, &c.budget
	m.reading, m.failure = m.to.stores[m.table.slot].Read(env, &o.Command)
	return verbReply, readTime(&m.reading)
}

func digestsMatch(versions []*read.Fragment) bool {
	if len(versions) == 1 {
		return true
	}
	first := digest(versions[0])
	return !slices.ContainsFunc(versions[1:], func(v *read.Fragment) bool {
		return digest(v) != first || (v.StoppedAt == nil) != (versions[0].StoppedAt == nil)
	})
}

func digest(fragment *read.Fragment) uint64 {
	sum, _ := codec.Digest(fragment.Stream(row.Everything)) // Memory cannot fail.
	return sum
}

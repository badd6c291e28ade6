package store

import (
	"fmt"
	"slices"
	"sync"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/index"
	"ringside/engine/internal/storage/read"
)

// What starting a read and checking one SSTable cost, in the steps of work that package budget counts.
const readSteps, fileSteps = 2000, 100

// Reading is a replica's answer, and the sorted IDs of the SSTables whose data went into it.
type Reading struct {
	read.Answer
	SSTables []int
	// KeptHiddenCell is set if the read used a cell that Cassandra would have skipped. See unqueried.go.
	KeptHiddenCell bool
}

// reader serves one command.
type reader struct {
	*Store
	env            Env
	cmd            *read.Command
	collector      *read.Collector
	touched        []int
	memtable       bool
	deferred       []deferredFile
	keptHiddenCell bool
}

// idleReaders keep their room for deferred files, which would be half of a short read's garbage.
var idleReaders = sync.Pool{New: func() any { return &reader{} }}

func (r *reader) release() {
	*r = reader{deferred: slices.Delete(r.deferred, 0, len(r.deferred))}
	idleReaders.Put(r)
}

// Read answers a command, which names one partition or scans a range. A failed read still says
// what it cost.
func (s *Store) Read(env Env, cmd *read.Command) (Reading, error) {
	s.unshare()
	r, _ := idleReaders.Get().(*reader)
	defer r.release()
	r.Store, r.env, r.cmd, r.collector = s, env, cmd, s.newCollector(env, cmd)
	err := env.Budget.Spend(readSteps + len(s.files)*fileSteps)
	switch {
	case err != nil:
	case index.Used(cmd):
		err = r.throughIndexes()
	case cmd.Scan != nil:
		err = r.scan()
	case s.cachesRows(env):
		err = r.throughRowCache(cmd.Keys[0])
	default:
		err = r.collect(cmd.Keys[0], cmd.Selection)
	}
	reading := Reading{Answer: r.collector.Answer, SSTables: r.touched, KeptHiddenCell: r.keptHiddenCell}
	s.Metrics.noteRead(cmd, &reading)
	if env.Log.On() && (cmd.Scan == nil || reading.Partitions > 0) {
		r.logMerge(&reading)
	}
	return reading, err
}

// mostNamedRows bounds the rows that the event of one reading names.
const mostNamedRows = 48

func (s *Store) newCollector(env Env, cmd *read.Command) *read.Collector {
	purger := row.Purger{Now: env.Now, GCBefore: env.Now - s.Table.Options.GCGraceSeconds}
	collector := read.NewCollector(cmd, purger, int(env.TombstoneFailureThreshold), env.Budget)
	if env.Log.On() {
		collector.Naming = mostNamedRows
	}
	return collector
}

func (r *reader) collect(key row.Key, selection row.Selection) error {
	selection.LazyRanges = true
	merge := (*reader).partition
	if len(selection.Slices) > namesInBatch {
		merge = (*reader).inBatches
	}
	stream, err := merge(r, key, selection)
	if err != nil {
		return err
	}
	err = r.collector.Add(stream)
	if r.env.Log.On() {
		r.skipUnreached()
	}
	return err
}

func (r *reader) scan() error {
	keys, selection := r.cmd.Scan, r.cmd.Selection
	selection.LazyRanges = true
	r.meetUnrepaired(r.Memtable.MinDeadline)
	scanners := []row.Scanner{r.skipAll(onFirst(r.Memtable.Scan(keys, selection), r.touchMemtable), true)}
	for i := range r.files {
		f := &r.files[i]
		if f.Last.Compare(keys.Start()) < 0 || keys.EndsBefore(f.First) {
			continue
		}
		r.meet(f)
		touch := func() { r.touch(f, "holds part of the range") }
		scanners = append(scanners, r.skipAll(onFirst(f.Scan(r.Table, keys, selection), touch), false))
	}
	return r.collector.Drain(row.MergeScanners(r.Table, selection.Reversed, scanners...))
}

// onFirst calls notify when a scanner first yields something.
func onFirst(next row.Scanner, notify func()) row.Scanner {
	return func() (*row.Stream, error) {
		stream, err := next()
		if stream != nil && notify != nil {
			notify()
			notify = nil
		}
		return stream, err
	}
}

func (r *reader) throughIndexes() error {
	keys := r.cmd.Scan
	if keys == nil {
		only := &read.KeyBound{Key: r.cmd.Keys[0], Inclusive: true}
		keys = read.WholeRing()
		keys.From, keys.To = only, only
	}
	segments := slices.Clone(r.memtableIndexes)
	for _, f := range r.files {
		segments = append(segments, f.indexes...)
	}
	candidates, err := index.Search(r.cmd, keys, segments, r.env.Budget)
	if err != nil {
		return err
	}
	if r.env.Log.On() && len(candidates) > 0 {
		named := 0
		for _, candidate := range candidates {
			named += len(candidate.Slices)
		}
		r.log(event.Event{Kind: event.IndexSearch, Count: named,
			Text: fmt.Sprintf("%s searched its own index, which named %s in %s.",
				r.env.Node, event.Count(named, "candidate"), event.Count(len(candidates), "partition"))})
	}
	for i := 0; i < len(candidates) && !r.collector.Full; i++ {
		selection := row.Selection{Slices: candidates[i].Slices, Reversed: r.cmd.Reversed}
		if err := r.collect(candidates[i].Key, selection); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) touchMemtable() {
	if !r.memtable && r.env.Log.On() {
		r.log(event.Event{Kind: event.ReadMemtable, Text: r.env.Node + " read its memtable."})
	}
	r.memtable = true
}

func (r *reader) touch(f *file, reason string) {
	i, found := slices.BinarySearch(r.touched, f.ID)
	if found {
		return
	}
	r.touched = slices.Insert(r.touched, i, f.ID)
	f.reads++
	if r.env.Log.On() {
		r.log(event.Event{Kind: event.ReadSSTable, SSTable: f.ID, Reason: reason,
			Text: fmt.Sprintf("%s read SSTable %d: %s.", r.env.Node, f.ID, reason)})
	}
}

func (r *reader) skip(f *file, reason string) {
	if r.env.Log.On() && r.cmd.Scan == nil {
		r.log(event.Event{Kind: event.SkipSSTable, SSTable: f.ID, Reason: reason,
			Text: fmt.Sprintf("%s skipped SSTable %d: %s.", r.env.Node, f.ID, reason)})
	}
}

func (r *reader) log(e event.Event) {
	e.Node, e.Table = r.env.Node, r.Table.FullName()
	if r.cmd.Scan == nil {
		e.Key = r.cmd.Keys[0].Hex()
	}
	r.env.Log.Add(e)
}

func (r *reader) logMerge(reading *Reading) {
	r.log(event.Event{Kind: event.Merge, Count: reading.LiveRows, Kept: reading.Kept, Examined: reading.Examined,
		Text: r.summary(reading)})
}

func (r *reader) summary(reading *Reading) string {
	var sources []string
	if r.memtable {
		sources = append(sources, "its memtable")
	}
	if len(r.touched) > 0 {
		sources = append(sources, event.Count(len(r.touched), "SSTable"))
	}
	text := r.env.Node + " merged " + event.List(sources) + ", and examined "
	switch {
	case len(sources) == 0:
		text = r.env.Node + " examined "
	case len(sources) == 1 && len(r.touched) < 2:
		text = r.env.Node + " read only " + sources[0] + ", and examined "
	}
	text += event.Count(reading.TracedRows(), "live row")
	if reading.Tombstones > 0 {
		text += " and " + event.Count(reading.Tombstones, "tombstone")
	}
	if reading.StaticRows > 0 {
		text += " (a static row counts too)"
	}
	if reading.Full {
		text += " before it stopped at the limit"
	}
	return text + "."
}

package cluster

import (
	"cmp"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/read"
)

// resolve merges the replicas' versions of a partition into the result, a page at a time.
func (rd *reader) resolve(key row.Key, versions []*read.Fragment) (err error) {
	rd.unread = rd.cmd.Selection
	filtered := len(rd.cmd.Filter) > 0
	for first := true; ; first = false {
		if filtered && len(versions) > 1 {
			// A replica that returned nothing may hold a newer value that fails the filter.
			filtered = false
			rd.logPartition(event.Mismatch, key,
				"The replicas disagree on which rows pass the filter, so they are read again without it.")
			if versions, err = rd.fetch(key, rd.unread, filtered, pageRows); err != nil {
				return err
			}
		}
		if err := rd.takePage(key, versions, first); err != nil {
			return err
		}
		if !rd.wantsMore() {
			break
		}
		if versions, err = rd.fetch(key, rd.unread, filtered, rd.sink.PartitionRoom()); err != nil {
			return err
		}
	}
	rd.sink.Close()
	if rd.Log.On() && rd.sink.InPartition > 0 {
		rd.logSlice(key)
	}
	return nil
}

func (rd *reader) wantsMore() bool { return len(rd.unread.Slices) > 0 && rd.sink.PartitionRoom() > 0 }

// takePage adds up to a page of rows to the result, and then repairs the stale replicas. A replica that stopped at
// its limit has said nothing of later rows. So only the rows up to the earliest stop are trusted, and the replicas
// that stopped there are asked for more while the page is short. That is Cassandra's short-read protection.
func (rd *reader) takePage(key row.Key, versions []*read.Fragment, opens bool) error {
	pageEnd := rd.sink.Returned + pageRows
	rd.missing = nil
	for {
		stop := rd.earliestStop(versions)
		merged := &versions[0].Partition
		if len(versions) > 1 {
			merged = rd.reconcile(versions, stop)
		}
		if opens {
			rd.sink.Open(&merged.Header)
			opens = false
		}
		rd.sink.Add(merged.Rows)
		if stop == nil || rd.sink.PartitionRoom() == 0 {
			rd.unread.Slices = nil
		} else {
			_, rd.unread = rd.unread.Split(rd.cmd.Table, stop.Clustering)
		}
		if len(versions) == 1 || !rd.wantsMore() || rd.sink.Returned >= pageEnd {
			break
		}
		if err := rd.askForMore(key, versions, stop); err != nil {
			return err
		}
	}
	if rd.missing == nil {
		return nil
	}
	return rd.repair(key)
}

func (rd *reader) earliestStop(versions []*read.Fragment) (earliest *row.Row) {
	comesFirst := func(a, b *row.Row) bool {
		ascends := row.Compare(rd.cmd.Table, a.Clustering, b.Clustering) < 0
		return ascends != rd.cmd.Reversed
	}
	for _, v := range versions {
		if v.StoppedAt != nil && (earliest == nil || comesFirst(v.StoppedAt, earliest)) {
			earliest = v.StoppedAt
		}
	}
	return earliest
}

// askForMore replaces the versions that end at a row with their replicas' next rows. As in Cassandra, the request
// has the whole limit of the query, and no spare replica can answer it.
func (rd *reader) askForMore(key row.Key, versions []*read.Fragment, stop *row.Row) error {
	rd.logPartition(event.ShortRead, key,
		"Once merged, the answers hold too few live rows, so the coordinator asks for more.")
	ask := rd.orderFor(cmp.Or(rd.cmd.Limit, pageRows), false)
	ask.namePartition(key, rd.unread)
	rd.spare = nil
	answers, err := rd.gather(ask, verbData, func(i int) bool {
		own := versions[i].StoppedAt
		return own != nil && row.Compare(rd.cmd.Table, own.Clustering, stop.Clustering) == 0
	})
	for _, m := range answers {
		versions[m.part] = rd.fragmentOf(m.reading.Fragments, key)
	}
	return err
}

// mostMissingParts bounds the memory of a repair that is found one row at a time.
const mostMissingParts = 4096

// reconcile merges one version from each contact as far as stop, and notes what each lacks. The newest cell wins.
func (rd *reader) reconcile(versions []*read.Fragment, stop *row.Row) *row.Partition {
	trusted := rd.unread
	if stop != nil {
		trusted, _ = trusted.Split(rd.cmd.Table, stop.Clustering)
	}
	parts := make([]*row.Partition, len(versions))
	for i, v := range versions {
		parts[i] = v.Select(trusted.Slices)
	}
	merged := row.MergePartitions(rd.cmd.Table, parts...)
	if rd.cmd.PassesOnlyMerged(merged, parts, rd.Now()) {
		rd.Differs(difference.MergedMatch)
	}
	if !rd.cmd.Table.Options.ReadRepair {
		return merged
	}
	if rd.missing == nil {
		rd.missing = make([][]*row.Partition, len(parts))
	}
	for i, part := range parts {
		if missing := row.Missing(merged, part, rd.cmd.Columns); !missing.IsEmpty() {
			rd.missing[i] = append(rd.missing[i], missing)
		}
		if len(rd.missing[i]) == mostMissingParts {
			rd.missing[i] = []*row.Partition{mergeByHalves(rd.missing[i])}
		}
	}
	return merged
}

// repair sends each stale contact what it lacks, and waits for it. A later read at the same level then cannot
// return older data than this one does.
func (rd *reader) repair(key row.Key) error {
	deadline := rd.beginRound(rd.c.settings.ReadTimeout)
	about := rd.about(rd.plan.table, key, 0)
	var current []*Node
	for i, replica := range rd.contacts {
		if len(rd.missing[i]) == 0 {
			current = append(current, replica)
			continue
		}
		missing := mergeByHalves(rd.missing[i])
		if err := rd.c.admitOne(missing, 1); err != nil {
			return err
		}
		w := &partitionWrite{mutation: mutation{Partition: missing, table: rd.plan.table}}
		w.encode()
		rd.ask(replica, verbRepair, w, &about)
	}
	for len(current) < len(rd.contacts) {
		ack := rd.nextAnswer(deadline)
		if ack == nil {
			return rd.readTimeout(rd.c.settings.ReadTimeout, current, true)
		}
		if ack.failure != nil {
			return ack.failure
		}
		current, rd.repaired = append(current, ack.from), true
	}
	return nil
}

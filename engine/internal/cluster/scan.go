package cluster

import (
	"slices"

	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/storage/read"
)

// sweep is a scan's progress through one range.
type sweep struct {
	plan     *plan
	contacts []*Node
	keys     read.KeyRange
	// pages has one for each contact. As within a partition, only what comes before the earliest stop is trusted:
	// that is horizon, or nil if none stopped.
	pages   []page
	horizon *row.Key
	// counted is the most partitions that one contact has examined.
	counted int
}

// page is what a contact has sent and the result has not yet taken.
type page struct {
	fragments []*read.Fragment
	// stop is the key at which the contact reached its limit, or nil.
	stop     *row.Key
	examined int
}

// scan sweeps the ring range by range, and stops as soon as the result is full.
func (rd *reader) scan(level Consistency) error {
	table := rd.c.byID(rd.cmd.Table.ID)
	var sweeps []*sweep
	for segments := rd.c.ring.Segments(); len(segments) > 0 && rd.sink.Room() > 0; {
		segment := segments[0]
		segments = segments[1:]
		if _, wanted := rd.cmd.Scan.Within(segment.Span); !wanted {
			continue
		}
		p, err := rd.planRange(level, table, segment.VNode)
		if err != nil {
			rd.summarise("The scan came to a range with too few live replicas, so the whole query failed.")
			return err
		}
		s := &sweep{plan: p}
		s.contacts, _ = p.contacts(rd.coordinator)
		for len(segments) > 0 && rd.canJoin(s, segments[0]) {
			segment.Last, segments = segments[0].Last, segments[1:]
		}
		s.keys, _ = rd.cmd.Scan.Within(segment.Span)
		rd.logSweep(p, &s.keys, s.contacts)
		// The sectors of sha256-mod interleave, so token order needs all of them at once.
		sweeps = append(sweeps, s)
		if segment.Modulus == 0 {
			if err := rd.drain(sweeps); err != nil {
				return err
			}
			sweeps = sweeps[:0]
		}
	}
	return rd.drain(sweeps)
}

// canJoin reports whether the next range has the same contacts, so that one request covers both.
func (rd *reader) canJoin(s *sweep, next ring.Segment) bool {
	p, err := rd.planRange(s.plan.level, s.plan.table, next.VNode)
	if err != nil || next.Modulus > 0 {
		return false
	}
	contacts, _ := p.contacts(rd.coordinator)
	return slices.Equal(contacts, s.contacts)
}

// drain resolves the partitions of the sweeps in key order.
func (rd *reader) drain(sweeps []*sweep) error {
	for rd.sink.Room() > 0 {
		var first *sweep
		var least *row.Key
		for _, s := range sweeps {
			if s.pages == nil || s.horizon != nil && s.next() == nil {
				if err := rd.turnPage(s); err != nil {
					return err
				}
			}
			if key := s.next(); key != nil && (least == nil || key.Compare(*least) < 0) {
				first, least = s, key
			}
		}
		if first == nil {
			return nil
		}
		if err := rd.resolve(*least, rd.take(first, *least)); err != nil {
			return err
		}
	}
	return nil
}

// next is the first key left in the pages that can be trusted, or nil.
func (s *sweep) next() (key *row.Key) {
	for _, page := range s.pages {
		if left := page.fragments; len(left) > 0 && (key == nil || left[0].Key.Compare(*key) < 0) {
			key = &left[0].Key
		}
	}
	if key != nil && s.horizon != nil && key.Compare(*s.horizon) > 0 {
		return nil
	}
	return key
}

// turnPage reads a page from every contact at first, and later from those that stopped at the horizon.
func (rd *reader) turnPage(s *sweep) error {
	if s.horizon == nil {
		s.pages = make([]page, len(s.contacts))
	} else {
		s.keys.From = &read.KeyBound{Key: *s.horizon}
	}
	rd.plan, rd.contacts = s.plan, s.contacts
	ask, keys := rd.orderFor(rd.sink.Room(), true), s.keys
	ask.Scan = &keys
	answers, err := rd.gather(ask, verbScan, func(i int) bool {
		stop := s.pages[i].stop
		return s.horizon == nil || stop != nil && stop.Compare(*s.horizon) == 0
	})
	if err != nil {
		return err
	}
	for _, m := range answers {
		answer, p := &m.reading, &s.pages[m.part]
		*p = page{fragments: answer.Fragments, examined: p.examined + answer.Partitions}
		if answer.Full {
			p.stop = &p.fragments[len(p.fragments)-1].Key
		}
		if p.examined > s.counted {
			rd.cost.scanned, s.counted = rd.cost.scanned+p.examined-s.counted, p.examined
		}
	}
	s.horizon = nil
	for _, p := range s.pages {
		if p.stop != nil && (s.horizon == nil || p.stop.Compare(*s.horizon) < 0) {
			s.horizon = p.stop
		}
	}
	return nil
}

// take removes a partition from the pages. Like fetch, it returns one version if they all agree.
func (rd *reader) take(s *sweep, key row.Key) []*read.Fragment {
	rd.plan, rd.contacts = s.plan, s.contacts
	versions := make([]*read.Fragment, len(s.pages))
	for i, page := range s.pages {
		versions[i] = rd.fragmentOf(page.fragments, key)
		if len(page.fragments) > 0 && page.fragments[0] == versions[i] {
			s.pages[i].fragments = page.fragments[1:]
		}
	}
	if digestsMatch(versions) {
		return versions[:1]
	}
	return versions
}

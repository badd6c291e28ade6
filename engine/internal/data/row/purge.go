package row

// Purger drops tombstones that are older than gc_grace. Its input must be merged, so that the data that they hide is
// already gone.
type Purger struct {
	// Now and GCBefore are seconds: the present, and the present minus gc_grace.
	Now, GCBefore int64
	// Blocked, if set, reports whether something outside the merge may be as old as timestamp.
	Blocked func(timestamp int64) bool
	// Observe, if set, is called with the fate of each tombstone and expired cell.
	Observe func(dead Stamp, fate Fate)
}

// Judge decides the fate of a tombstone or an expired row marker.
func (p *Purger) Judge(dead Stamp) Fate {
	switch {
	case dead.Deadline >= p.GCBefore:
		return HeldByGrace
	case p.Blocked != nil && p.Blocked(dead.Timestamp):
		return HeldByOverlap
	default:
		return Purged
	}
}

// AsTombstone is what an expired cell becomes. It dates from the write, not from the expiry.
func (s Stamp) AsTombstone() Stamp { return Deleted(s.Timestamp, s.Deadline-int64(s.TTL)) }

func (p *Purger) observe(dead Stamp, fate Fate) {
	if p.Observe != nil {
		p.Observe(dead, fate)
	}
}

// stamp is s, or the zero Stamp if it is purged.
func (p *Purger) stamp(s Stamp) Stamp {
	if !s.Exists() || s.IsLive(p.Now) {
		return s
	}
	fate := p.Judge(s)
	p.observe(s, fate)
	if fate == Purged {
		return Stamp{}
	}
	return s
}

// Header purges a partition's header in place.
func (p *Purger) Header(h *Header) {
	h.Deletion = p.stamp(h.Deletion)
	h.Ranges = p.Ranges(h.Ranges)
	h.Static = p.Row(h.Static)
}

// Ranges is the range tombstones that are not purged.
func (p *Purger) Ranges(ranges Ranges) Ranges {
	return ranges.Where(func(t RangeTombstone) bool { return p.stamp(t.Deletion).Exists() })
}

// Row is the purged row, or nil if nothing is left.
func (p *Purger) Row(r *Row) *Row {
	if r == nil || r.allLive(p.Now) {
		return r
	}
	return r.Rewrite(p.stamp(r.Marker), p.stamp(r.Deletion), func(cell *Cell) Verdict {
		verdict := Keep
		if cell.Life == Expiring && !cell.IsLive(p.Now) {
			p.observe(cell.Stamp, Expired)
			cell.Stamp, cell.Value, verdict = cell.AsTombstone(), nil, Replace
		}
		if !p.stamp(cell.Stamp).Exists() {
			return Drop
		}
		return verdict
	})
}

func (r *Row) allLive(now int64) bool {
	for i := range r.Cells {
		if !r.Cells[i].IsLive(now) {
			return false
		}
	}
	return !r.Deletion.Exists() && (!r.Marker.Exists() || r.Marker.IsLive(now))
}

// Stream purges a merged partition as it is read.
func (p *Purger) Stream(s *Stream) *Stream {
	purged := &Stream{Header: s.Header, Rows: &purgedRows{purger: p, rows: s.Rows}}
	p.Header(&purged.Header)
	return purged
}

type purgedRows struct {
	purger *Purger
	rows   Iterator
}

func (it *purgedRows) Next() (*Row, error) {
	for {
		r, err := it.rows.Next()
		if r == nil {
			return nil, err
		}
		r = it.purger.Row(r)
		if r != nil {
			return r, nil
		}
	}
}

// Item is the fate of one thing that has come through a merge.
func (p *Purger) Item(it Item) Fate {
	listener := *p
	listener.Observe = func(_ Stamp, fate Fate) { it.Fate = fate }
	if it.Kind == KindCell {
		listener.Row(&Row{Cells: []Cell{it.Cell}})
	} else {
		listener.stamp(it.Stamp)
	}
	return it.Fate
}

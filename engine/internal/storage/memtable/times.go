package memtable

import (
	"math"

	"ringside/engine/internal/data/row"
)

// noteTimes lowers the memtable's and the partition's earliest times to those of a write.
func (m *Memtable) noteTimes(p *partition, update *row.Partition) {
	written := earliest{m.MinTimestamp, math.MaxInt64}
	written.note(update.Deletion)
	for _, tombstone := range update.Ranges {
		written.note(tombstone.Deletion)
	}
	if update.Static != nil {
		written.noteRow(update.Static)
	}
	for _, r := range update.Rows {
		written.noteRow(r)
	}
	m.MinTimestamp, p.minDeadline = written.timestamp, min(p.minDeadline, written.deadline)
	if written.deadline == math.MaxInt64 {
		written.deadline = 0
	}
	m.MinDeadline = min(m.MinDeadline, written.deadline)
}

type earliest struct{ timestamp, deadline int64 }

func (e *earliest) note(s row.Stamp) {
	if s.Exists() {
		e.timestamp = min(e.timestamp, s.Timestamp)
	}
	if s.Life > row.Plain {
		e.deadline = min(e.deadline, s.Deadline)
	}
}

func (e *earliest) noteRow(r *row.Row) {
	e.note(r.Marker)
	e.note(r.Deletion)
	for i := range r.Cells {
		e.note(r.Cells[i].Stamp)
	}
}

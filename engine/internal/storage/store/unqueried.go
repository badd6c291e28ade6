package store

import "ringside/engine/internal/data/row"

// unqueriedSkipper leaves out of one source the cells that a query does not ask for, if they are older than their row's
// marker. The marker proves that the row is live, so Cassandra neither merges nor counts them.
type unqueriedSkipper struct {
	*reader
	rows row.Iterator
	// elements says whether those of collections are left out too. Cassandra does that only to rows in memory, which
	// include those of an SSTable that it reads backwards.
	elements bool
}

func (r *reader) skipUnqueried(stream *row.Stream, inMemory bool) *row.Stream {
	if stream != nil && r.cmd.Columns != nil {
		stream.Rows = &unqueriedSkipper{r, stream.Rows, inMemory || r.cmd.Reversed}
	}
	return stream
}

func (r *reader) skipAll(next row.Scanner, inMemory bool) row.Scanner {
	return func() (*row.Stream, error) {
		stream, err := next()
		return r.skipUnqueried(stream, inMemory), err
	}
}

func (s *unqueriedSkipper) Next() (*row.Row, error) {
	r, err := s.rows.Next()
	if r == nil || !r.Marker.Exists() || !hasOlderCell(r) {
		return r, err
	}
	return r.Rewrite(r.Marker, r.Deletion, func(cell *row.Cell) row.Verdict {
		switch {
		case cell.Timestamp >= r.Marker.Timestamp || s.cmd.Queries(cell.Column) || cell.ClearsCollection(s.Table):
		case cell.Path != nil && !s.elements:
		case r.Marker.IsLive(s.env.Now):
			return row.Drop
		default:
			// Cassandra skips it although the marker has expired, and can then miss a row that is live.
			s.keptHiddenCell = true
		}
		return row.Keep
	}), nil
}

func hasOlderCell(r *row.Row) bool {
	for i := range r.Cells {
		if r.Cells[i].Timestamp < r.Marker.Timestamp {
			return true
		}
	}
	return false
}

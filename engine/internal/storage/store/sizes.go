package store

import (
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/index"
	"ringside/engine/internal/storage/read"
)

// PartitionSizes measures each partition of each SSTable separately, as Cassandra's histograms do.
func (s *Store) PartitionSizes() (bytes, cells []int, err error) {
	for _, f := range s.files {
		entries := f.Entries(read.WholeRing())
		err = f.Scan(s.Table, read.WholeRing(), row.Everything).Each(func(stream *row.Stream) error {
			entry, err := entries()
			if err != nil {
				return err
			}
			count, r := 0, stream.Static
			if r == nil {
				r, err = stream.Rows.Next()
			}
			for ; r != nil; r, err = stream.Rows.Next() {
				count += len(r.Cells)
			}
			bytes = append(bytes, entry.Bytes())
			cells = append(cells, count)
			return err
		})
		if err != nil {
			return nil, nil, err
		}
	}
	return bytes, cells, nil
}

// Partitions counts the distinct partition keys on the node, deleted ones included.
func (s *Store) Partitions() (count int, err error) {
	err = s.Everything(read.WholeRing()).Each(func(*row.Stream) error {
		count++
		return nil
	})
	return count, err
}

// StoredRows adds up the rows and partitions of the memtable and of each SSTable.
func (s *Store) StoredRows() int {
	rows := s.Memtable.Rows + s.Memtable.Partitions()
	for _, f := range s.files {
		rows += f.Rows + f.Partitions
	}
	return rows
}

// MeasureIndex adds to size what a new index would hold on this node.
func (s *Store) MeasureIndex(size *index.Size, definition *schema.Index) error {
	add := func(stream *row.Stream) error { return size.Add(s.Table, definition, stream) }
	for _, f := range s.files {
		if err := f.Scan(s.Table, read.WholeRing(), row.Everything).Each(add); err != nil {
			return err
		}
	}
	return s.Memtable.Scan(read.WholeRing(), row.Everything).Each(add)
}

// partitionBytes is what a memtable's partition takes beyond its encoded bytes.
const partitionBytes = 320

// MemoryBytes estimates the memory that the store takes up. Its "disk" is memory too.
func (s *Store) MemoryBytes() int {
	m := s.Memtable
	bytes := m.Bytes + m.Partitions()*partitionBytes + m.Rows*read.RowBytes + m.Cells*read.CellBytes + s.rows.bytes
	bytes += s.counters.bytes
	for _, segment := range s.memtableIndexes {
		bytes += segment.Bytes()
	}
	for _, f := range s.files {
		bytes += f.Bytes()
		for _, segment := range f.indexes {
			bytes += segment.Bytes()
		}
	}
	return bytes
}

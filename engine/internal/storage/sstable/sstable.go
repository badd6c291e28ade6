// Package sstable is the immutable file that a flush, a compaction or a stream writes.
//
// The data component is each partition's header and rows in order, as package codec encodes them.
// The index component has one entry a partition:
//
//	entry     = length (4 bytes), token and key, uvarint data offset, uvarint header length,
//	            uvarint rows length, uvarint block count, block…, bytes first clustering…
//	block     = offset within the rows (4 bytes), offset of its first clustering (4 bytes)
//
// The blocks are the row index, which only a partition wider than one block has. Both components
// have a checksum for each chunk. The index summary, the places of range tombstones, the bloom filter and the
// statistics stay in memory.
package sstable

import (
	"github.com/bits-and-blooms/bloom/v3"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/storage/codec"
)

// SSTable is a sorted run of partitions.
type SSTable struct {
	// ID counts up from 1 for each table on each node.
	ID int
	// Level is 0 except under leveled compaction.
	Level int
	// CreatedAt is in seconds.
	CreatedAt int64
	// Repaired is set once an incremental repair has compared its data on every replica.
	Repaired bool
	Stats

	data, index component
	summary     []sample
	// ranges has an index for each partition with many range tombstones, by the partition's place in the data.
	ranges map[int]codec.RangeIndex
	// filter is nil if bloom_filter_fp_chance is 1.
	filter *bloom.BloomFilter
}

// sample is every summaryInterval-th index entry, from which a lookup scans onward.
type sample struct {
	key    row.Key
	offset int
}

// Bytes is the size on disk.
func (t *SSTable) Bytes() int { return len(t.data.bytes) + len(t.index.bytes) }

// Components returns the raw bytes, to be looked at and not changed.
func (t *SSTable) Components() (data, index []byte) { return t.data.bytes, t.index.bytes }

// Filter is the bloom filter, to be looked at and not changed, or nil.
func (t *SSTable) Filter() *bloom.BloomFilter { return t.filter }

// Spans reports whether key lies between the first and last keys.
func (t *SSTable) Spans(key row.Key) bool {
	return t.First.Compare(key) <= 0 && key.Compare(t.Last) <= 0
}

// Overlaps reports whether the spans of two SSTables meet.
func (t *SSTable) Overlaps(other *SSTable) bool {
	return t.First.Compare(other.Last) <= 0 && other.First.Compare(t.Last) <= 0
}

// MayHold asks the bloom filter, which is never wrong when it says no.
func (t *SSTable) MayHold(key row.Key) bool { return t.filter == nil || t.filter.Test(key.Bytes) }

// ShareOfKeys estimates from the index summary what share of the keys pass a test.
func (t *SSTable) ShareOfKeys(test func(row.Key) bool) float64 {
	passed := 0
	for _, s := range t.summary {
		if test(s.key) {
			passed++
		}
	}
	return float64(passed) / float64(len(t.summary))
}

// Damaged is a copy with one bit flipped in the byte at offset, counted through data and then index.
func (t *SSTable) Damaged(offset int) *SSTable {
	damaged := *t
	if offset < len(t.data.bytes) {
		damaged.data = t.data.damaged(offset)
	} else {
		damaged.index = t.index.damaged(offset - len(t.data.bytes))
	}
	return &damaged
}

func (t *SSTable) corrupt(cause error) error {
	return fault.ReadFailure.Errorf("CorruptSSTableException: SSTable %d is corrupted: %v", t.ID, cause).Hintf(
		"The damaged bytes were not returned. " +
			"Wipe that node and run nodetool repair --full to restore it from other replicas.")
}

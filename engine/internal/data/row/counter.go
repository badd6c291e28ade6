package row

import "encoding/binary"

// Shard is one node's running total within a counter cell.
type Shard struct {
	Node  uint32
	Clock int64
	Count int64
}

// A stored counter value is its shards, sorted by node, each as node, clock and count.
const shardBytes = 4 + 8 + 8

// deltaBytes is the size of a counter value in a write that no replica has led yet.
const deltaBytes = 8

// Shards unpacks a stored counter value.
func Shards(value []byte) []Shard {
	shards := make([]Shard, 0, len(value)/shardBytes)
	for ; len(value) >= shardBytes; value = value[shardBytes:] {
		shards = append(shards, Shard{
			Node:  binary.BigEndian.Uint32(value),
			Clock: int64(binary.BigEndian.Uint64(value[4:])),
			Count: int64(binary.BigEndian.Uint64(value[12:])),
		})
	}
	return shards
}

// AppendTo adds the shard to a stored counter value.
func (s Shard) AppendTo(value []byte) []byte {
	value = binary.BigEndian.AppendUint32(value, s.Node)
	value = binary.BigEndian.AppendUint64(value, uint64(s.Clock))
	return binary.BigEndian.AppendUint64(value, uint64(s.Count))
}

// CounterTotal turns a stored counter value into the eight bytes that a reader sees.
func CounterTotal(value []byte) []byte {
	var total int64
	for _, shard := range Shards(value) {
		total += shard.Count
	}
	return binary.BigEndian.AppendUint64(nil, uint64(total))
}

// joinCounters keeps each node's latest shard. Two deltas, which a batch has before they become a shard, are added.
func joinCounters(a, b Cell) Cell {
	if len(a.Value) == deltaBytes {
		sum := binary.BigEndian.Uint64(a.Value) + binary.BigEndian.Uint64(b.Value)
		return Cell{Stamp: Newer(a.Stamp, b.Stamp), Column: a.Column, Value: binary.BigEndian.AppendUint64(nil, sum)}
	}
	left, right := Shards(a.Value), Shards(b.Value)
	var joined []byte
	for len(left) > 0 || len(right) > 0 {
		switch {
		case len(right) == 0 || len(left) > 0 && left[0].Node < right[0].Node:
			joined, left = left[0].AppendTo(joined), left[1:]
		case len(left) == 0 || right[0].Node < left[0].Node:
			joined, right = right[0].AppendTo(joined), right[1:]
		case left[0].Clock < right[0].Clock:
			left = left[1:]
		default:
			right = right[1:]
		}
	}
	return Cell{Stamp: Newer(a.Stamp, b.Stamp), Column: a.Column, Value: joined}
}

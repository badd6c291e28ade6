package view

import (
	"slices"

	"github.com/bits-and-blooms/bloom/v3"

	"ringside/engine/internal/data/row"
	"ringside/engine/internal/storage/codec"
	"ringside/engine/internal/storage/compaction"
	"ringside/engine/internal/storage/sstable"
)

const (
	indexWindow = 30
	mostFields  = 600
	wordBits    = 16
	// mostWholeBits is the largest bloom filter of which every bit is shown.
	mostWholeBits = 256
)

// File is an SSTable opened at one block of one partition: the chosen one, if it is there.
type File struct {
	// ID is the one asked for, or else the newest of the node's IDs.
	ID         int   `json:"id"`
	IDs        []int `json:"ids"`
	Bytes      int   `json:"bytes"`
	Partitions int   `json:"partitions"`
	Rows       int   `json:"rows"`
	Tombstones int   `json:"tombstones"`
	// Index is a window on the entries, which begin at the key First. The next window, if any, starts at Next.
	Index   []IndexEntry `json:"index"`
	First   string       `json:"first"`
	Earlier bool         `json:"earlier"`
	Next    string       `json:"next,omitempty"`
	Run     Run          `json:"run"`
	Block   int          `json:"block"`
	Blocks  int          `json:"blocks"`
	// Fields are the partition's header and the block. MoreFields counts those left out.
	Fields     []Field `json:"fields"`
	MoreFields int     `json:"moreFields"`
	Bloom      Bloom   `json:"bloom"`
}

// IndexEntry is where a partition lies in the data.
type IndexEntry struct {
	Pin
	Position int `json:"position"`
	Bytes    int `json:"bytes"`
}

// Bloom is a bloom filter, asked about the chosen key.
type Bloom struct {
	Bits   uint   `json:"bits"`
	Probes []uint `json:"probes"`
	// Words is all of a small filter, and of a large one the bits around each probe.
	Words   []Word `json:"words"`
	Verdict string `json:"verdict"`
}

// Word is the bits from Start, each as 0 or 1.
type Word struct {
	Start uint   `json:"start"`
	Bits  string `json:"bits"`
}

func (v *viewer) drawFile(q Question) *File {
	tables := v.node.Store(v.table).SSTables()
	if len(tables) == 0 {
		return nil
	}
	ids, t := compaction.IDs(tables), tables[len(tables)-1]
	if i := slices.Index(ids, q.SSTable); i >= 0 {
		t = tables[i]
	}
	entry, err := t.EntryAt(0)
	holds := v.holdsKey(v.sstablePlace(t))
	if holds {
		entry, _, err = t.Find(*v.key)
	}
	v.check(err)
	if v.err != nil {
		return nil
	}
	file := &File{
		ID: t.ID, IDs: ids, Bytes: t.Bytes(), Partitions: t.Partitions,
		Rows: t.Rows, Tombstones: t.Tombstones(), Index: []IndexEntry{},
		First: t.First.Hex(), Blocks: max(1, entry.Blocks()), Bloom: v.drawBloom(t, holds),
	}
	switch {
	case q.Offset != nil:
		file.Block = min(max(0, *q.Offset), file.Blocks-1)
	case holds && v.around != nil:
		file.Block = entry.BlockAt(v.table, v.around.Position())
	}
	if q.From == "" && t.Partitions > indexWindow {
		q.From = entry.Key.Hex()
	}
	v.drawIndex(file, t, q.From)
	v.drawBlock(file, t, &entry)
	return file
}

func (v *viewer) drawIndex(file *File, t *sstable.SSTable, from string) {
	for next := t.Entries(v.keysFrom(from)); file.Next == ""; {
		e, err := next()
		v.check(err)
		switch {
		case e == nil:
			return
		case len(file.Index) == indexWindow:
			file.Next = e.Key.Hex()
		default:
			file.Earlier = file.Earlier || len(file.Index) == 0 && e.Offset > 0
			file.Index = append(file.Index, IndexEntry{v.pin(e.Key), e.Position, e.Bytes()})
		}
	}
}

func (v *viewer) drawBlock(file *File, t *sstable.SSTable, entry *sstable.Entry) {
	slice := row.AllRows
	if file.Block > 0 {
		slice.Start.Prefix, _ = entry.Block(file.Block)
	}
	if file.Block+1 < file.Blocks {
		slice.End.Prefix, _ = entry.Block(file.Block + 1)
		slice.End.Side = row.Before
	}
	file.Run = v.runIn(v.sstablePlace(t), v.places(v.node), entry.Key, slice)
	// Loading the block has verified its checksums.
	if v.err != nil {
		return
	}
	data, _ := t.Components()
	start, length := entry.Extent(file.Block)
	offset, headerEnd := entry.Position, entry.Position+entry.HeaderBytes
	codec.Explain(v.table, data[offset:headerEnd], data[start:start+length],
		func(run []byte, meaning string, data bool) {
			if offset == headerEnd {
				offset = start
			}
			if len(file.Fields) < mostFields {
				file.Fields = append(file.Fields, field(offset, run, meaning, data))
			} else {
				file.MoreFields++
			}
			offset += len(run)
		})
}

func (v *viewer) drawBloom(t *sstable.SSTable, holds bool) Bloom {
	drawn := Bloom{Probes: []uint{}, Words: []Word{}}
	filter := t.Filter()
	switch {
	case filter == nil:
		drawn.Verdict = "There is no filter, because bloom_filter_fp_chance was 1."
		return drawn
	case v.key == nil:
	case holds:
		drawn.Verdict = "Maybe: all bits of this key are 1. The index confirms that the key is here."
	case t.MayHold(*v.key):
		drawn.Verdict = "Maybe: all bits of this key are 1. But the key is not here. This is a false positive."
	default:
		drawn.Verdict = "No: one of this key's bits is 0, so the key cannot be here."
	}
	drawn.Bits = filter.Cap()
	if v.key != nil {
		for _, location := range bloom.Locations(v.key.Bytes, filter.K()) {
			drawn.Probes = append(drawn.Probes, uint(location%uint64(drawn.Bits)))
		}
	}
	for start := uint(0); start < drawn.Bits; start += wordBits {
		probed := drawn.Bits <= mostWholeBits
		for _, probe := range drawn.Probes {
			probed = probed || probe/wordBits == start/wordBits
		}
		if !probed {
			continue
		}
		bits := []byte("0000000000000000")[:min(wordBits, drawn.Bits-start)]
		for i := range bits {
			if filter.BitSet().Test(start + uint(i)) {
				bits[i] = '1'
			}
		}
		drawn.Words = append(drawn.Words, Word{start, string(bits)})
	}
	return drawn
}

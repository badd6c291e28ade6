package admin

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ringside/engine/internal/base/budget"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/storage/codec"
	"ringside/engine/internal/storage/compaction"
	"ringside/engine/internal/storage/read"
	"ringside/engine/internal/storage/sstable"
)

// maxDumpBytes bounds the SSTables of one dump, whose JSON is about ten times their size.
const maxDumpBytes = 4 << 20

func (c *call) sstabledump() error {
	if err := c.readFileName(); err != nil {
		return err
	}
	if err := c.expect(2, 3); err != nil {
		return err
	}
	n, s, files, err := c.chosenSSTables()
	if err != nil {
		return err
	}
	switch {
	case compaction.TotalBytes(files) > maxDumpBytes:
		return fault.Limit.Errorf("sstabledump prints at most %s of SSTables", units.Size(maxDumpBytes)).
			Hintf("Add the number of one small SSTable from %v.", compaction.IDs(files))
	case len(files) == 0:
		c.req.Warn(fmt.Sprintf("%s has no SSTable of %s. Rows reach one only when their memtable is flushed.",
			n.Name, s.Table.Name))
	case len(files) > 1:
		c.req.Warn(fmt.Sprintf("These are the SSTables %v in turn. Add a number to see one alone.",
			compaction.IDs(files)))
	}
	d := dumper{table: s.Table, budget: c.req.Budget(), now: c.cluster.Env(n, nil).Now}
	var partitions []string
	for _, t := range files {
		if partitions, err = d.appendFile(partitions, t); err != nil {
			return err
		}
	}
	c.println(block("[", partitions, "]"))
	return nil
}

// dumper writes JSON with the same order of fields and the same line breaks as the real sstabledump.
type dumper struct {
	table  *schema.Table
	now    int64
	budget *budget.Budget
}

func (d dumper) appendFile(partitions []string, t *sstable.SSTable) ([]string, error) {
	for next := t.Entries(read.WholeRing()); ; {
		entry, err := next()
		if entry == nil {
			return partitions, err
		}
		stream, err := t.Open(d.table, entry, row.Everything)
		if err != nil {
			return nil, err
		}
		p, err := stream.Collect(d.table)
		if err != nil {
			return nil, err
		}
		if err := d.budget.Hold(d.longTextBytes(p)); err != nil {
			return nil, err
		}
		partitions = append(partitions, d.partition(p, entry.Position+entry.HeaderBytes))
	}
}

// longTextBytes estimates the memory that printing a partition needs for column names and nested values. A dump
// repeats these in every row, so it can be far larger than its SSTable.
func (d dumper) longTextBytes(p *row.Partition) (bytes int) {
	const copies = 4
	for _, r := range append([]*row.Row{p.Static}, p.Rows...) {
		for i := 0; r != nil && i < len(r.Cells); i++ {
			column := d.table.Slots[r.Cells[i].Column]
			bytes += len(column.Name)
			if !column.Type.MultiCell() {
				bytes += column.Type.PrintedBytes(r.Cells[i].Value)
			}
		}
	}
	return copies * bytes
}

func (d dumper) partition(p *row.Partition, position int) string {
	key := p.Key.Texts(d.table)
	for i := range key {
		key[i] = quote(key[i])
	}
	header := []string{field("key", inline("[", key, "]")), field("position", strconv.Itoa(position))}
	var items []string
	if p.Static != nil {
		items = append(items, d.row(p.Static, "static_block", position))
	}
	markers := d.markers(p.Ranges)
	for _, r := range p.Rows {
		for len(markers) > 0 && row.ComparePositions(d.table, markers[0].at, r.Clustering.Position()) < 0 {
			items = append(items, markers[0].json)
			markers = markers[1:]
		}
		items = append(items, d.row(r, "row", position))
		position += len(codec.AppendRow(nil, r))
	}
	for _, m := range markers {
		items = append(items, m.json)
	}
	return block("{", []string{
		field("table kind", `"REGULAR"`),
		field("partition", block("{", withDeletion(header, p.Deletion), "}")),
		field("rows", block("[", items, "]")),
	}, "}")
}

type marker struct {
	at   row.Position
	json string
}

// markers lists the start and the end of each range tombstone. Where one range ends and the next starts, the two
// bounds become one boundary.
func (d dumper) markers(ranges row.Ranges) []marker {
	var markers []marker
	add := func(at row.Position, kind string, bounds ...string) {
		fields := append([]string{field("type", quote(kind))}, bounds...)
		markers = append(markers, marker{at: at, json: block("{", fields, "}")})
	}
	for i, t := range ranges {
		start := d.bound("start", t.Start, row.Before, t.Deletion)
		if i > 0 && ranges.Touches(d.table, i-1, t) {
			markers = markers[:len(markers)-1]
			add(t.Start, "range_tombstone_boundary", start, d.bound("end", t.Start, row.After, ranges[i-1].Deletion))
		} else {
			add(t.Start, "range_tombstone_bound", start)
		}
		add(t.End, "range_tombstone_bound", d.bound("end", t.End, row.After, t.Deletion))
	}
	return markers
}

func (d dumper) bound(name string, at row.Position, inclusive row.Side, deletion row.Stamp) string {
	kind := `"exclusive"`
	if at.Side == inclusive {
		kind = `"inclusive"`
	}
	fields := d.withClustering([]string{field("type", kind)}, at.Prefix)
	return field(name, block("{", withDeletion(fields, deletion), "}"))
}

func (d dumper) withClustering(fields []string, prefix row.Clustering) []string {
	if len(prefix) == 0 {
		return fields
	}
	values := slices.Repeat([]string{`"*"`}, len(d.table.Clustering))
	for i, value := range prefix.Values() {
		values[i] = d.table.Clustering[i].Type.JSON(value)
	}
	return append(fields, field("clustering", inline("[", values, "]")))
}

func (d dumper) row(r *row.Row, kind string, position int) string {
	fields := []string{field("type", quote(kind)), field("position", strconv.Itoa(position))}
	fields = d.withClustering(fields, r.Clustering)
	if r.Marker.Exists() {
		// The real tool calls a marker expired one second later than a cell.
		liveness := withExpiry([]string{field("tstamp", instant(r.Marker.Timestamp))}, r.Marker, d.now-1)
		fields = append(fields, field("liveness_info", inline("{", liveness, "}")))
	}
	// Cassandra stores simple columns before multi-cell ones, each by name.
	ordered := slices.Clone(r.Cells)
	slices.SortStableFunc(ordered, func(a, b row.Cell) int { return strings.Compare(d.sortName(a), d.sortName(b)) })
	cells := make([]string, len(ordered))
	for i := range ordered {
		cells[i] = inline("{", d.cell(&ordered[i], r.Marker), "}")
	}
	return block("{", append(withDeletion(fields, r.Deletion), field("cells", block("[", cells, "]"))), "}")
}

func (d dumper) sortName(cell row.Cell) string {
	column := d.table.Slots[cell.Column]
	return strconv.FormatBool(column.Type.MultiCell()) + column.Name
}

func (d dumper) cell(cell *row.Cell, marker row.Stamp) []string {
	column := d.table.Slots[cell.Column]
	fields := []string{field("name", quote(column.Name))}
	if cell.ClearsCollection(d.table) {
		return withDeletion(fields, cell.Stamp)
	}
	if cell.Path != nil {
		path := column.Type.PathType().Plain(cell.Path)
		if column.Type.Kind == types.KindUDT {
			path = column.Type.Fields[types.Int64(cell.Path)]
		}
		fields = append(fields, field("path", inline("[", []string{quote(path)}, "]")))
	}
	switch valueType := column.Type.CellType(cell.Path); {
	case cell.Life == row.Tombstone:
		fields = append(fields, field("deletion_info", inline("{", []string{deleteTime(cell.Stamp)}, "}")))
	case valueType == nil:
		fields = append(fields, field("value", `""`))
	case valueType.Kind == types.KindCounter:
		fields = append(fields, field("value", valueType.JSON(row.CounterTotal(cell.Value))))
	default:
		fields = append(fields, field("value", valueType.JSON(cell.Value)))
	}
	if !marker.Exists() || cell.Timestamp != marker.Timestamp {
		fields = append(fields, field("tstamp", instant(cell.Timestamp)))
	}
	if cell.TTL != marker.TTL {
		fields = withExpiry(fields, cell.Stamp, d.now)
	}
	return fields
}

func withExpiry(fields []string, s row.Stamp, now int64) []string {
	if s.Life != row.Expiring {
		return fields
	}
	return append(fields, field("ttl", strconv.Itoa(int(s.TTL))), field("expires_at", instant(s.Deadline*units.Second)),
		field("expired", strconv.FormatBool(!s.IsLive(now))))
}

func withDeletion(fields []string, s row.Stamp) []string {
	if !s.Exists() {
		return fields
	}
	times := []string{field("marked_deleted", instant(s.Timestamp)), deleteTime(s)}
	return append(fields, field("deletion_info", inline("{", times, "}")))
}

func deleteTime(s row.Stamp) string {
	return field("local_delete_time", instant(s.Deadline*units.Second))
}

// instant writes a time as Java does, with the fraction in groups of three digits.
func instant(micros int64) string {
	fraction := ".000000"
	switch {
	case micros%units.Second == 0:
		fraction = ""
	case micros%units.Millisecond == 0:
		fraction = ".000"
	}
	return quote(time.UnixMicro(micros).UTC().Format("2006-01-02T15:04:05" + fraction + "Z"))
}

func quote(text string) string { return string(types.AppendJSONString(nil, text)) }

func field(name, value string) string { return `"` + name + `" : ` + value }

func inline(open string, items []string, end string) string {
	return open + " " + strings.Join(items, ", ") + " " + end
}

func block(open string, items []string, end string) string {
	if len(items) == 0 {
		return open + " " + end
	}
	return open + "\n  " + strings.ReplaceAll(strings.Join(items, ",\n"), "\n", "\n  ") + "\n" + end
}

package simulation

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// mapKeys is how many keys the map column can have. Each is a column to the model.
const mapKeys = 3

func element(key int) string { return "m[" + strconv.Itoa(key) + "]" }

// columns lists a row's addresses.
var columns = []string{marker, "a", "b", element(0), element(1), element(2)}

// statement is one INSERT, UPDATE or DELETE, and its meaning.
type statement struct {
	// The text is head, then USING, then tail.
	head, tail string
	partition  int
	deletes    bool
	changes    []change
}

type change struct {
	row    int
	column string
	version
}

func (s *statement) set(row int, column string, v version) {
	s.changes = append(s.changes, change{row: row, column: column, version: v})
}

// clear deletes columns of a row, at a distance from the statement's timestamp.
func (s *statement) clear(row int, offset int64, columns ...string) {
	for _, column := range columns {
		s.set(row, column, version{deleted: true, timestamp: offset})
	}
}

// smallInt includes a negative number, which wins ties because bytes compare unsigned.
func smallInt(d dice) version {
	n := d.Int32N(4) - 1
	return version{text: strconv.Itoa(int(n)), bytes: string(binary.BigEndian.AppendUint32(nil, uint32(n)))}
}

// assign gives a column a random value, and returns it as CQL.
func (r *run) assign(d dice, s *statement, row int, column string) string {
	if column == "s" {
		row = staticRow
	}
	if column == "m" {
		s.clear(row, -1, columns[3:]...)
		return r.entries(d, s, row)
	}
	if d.oneIn(6) {
		s.clear(row, 0, column)
		return null
	}
	if column == "b" {
		value := strconv.FormatUint(d.Uint64()>>24, 36) + strings.Repeat(".", r.padding)
		s.set(row, column, version{text: value, bytes: value})
		return "'" + value + "'"
	}
	value := smallInt(d)
	s.set(row, column, value)
	return value.text
}

func (r *run) entries(d dice, s *statement, row int) string {
	var entries []string
	for _, key := range d.Perm(mapKeys)[:d.IntN(mapKeys)] {
		value := smallInt(d)
		s.set(row, element(key), value)
		entries = append(entries, fmt.Sprintf("%d: %s", key, value.text))
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

func (r *run) someColumns(d dice) []string {
	names := []string{"a", "b"}
	if r.hasMap {
		names = append(names, "m")
	}
	if d.oneIn(3) {
		names = append(names, "s")
	}
	d.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names[:d.IntN(len(names)+1)]
}

func (r *run) rowKey(partition, row int) string {
	return fmt.Sprintf("p = %d AND c1 = %d AND c2 = %d", partition, row/r.groupRows, row%r.groupRows)
}

func (r *run) insert(d dice, s *statement, row int) {
	names, values := "p, c1, c2", fmt.Sprintf("%d, %d, %d", s.partition, row/r.groupRows, row%r.groupRows)
	s.set(row, marker, version{})
	for _, column := range r.someColumns(d) {
		names, values = names+", "+column, values+", "+r.assign(d, s, row, column)
	}
	s.head = fmt.Sprintf("INSERT INTO t (%s) VALUES (%s)", names, values)
}

func (r *run) update(d dice, s *statement, row int) {
	names := r.someColumns(d)
	where := r.rowKey(s.partition, row)
	if len(names) == 0 || slices.Equal(names, []string{"s"}) {
		names, where = []string{"s"}, fmt.Sprint("p = ", s.partition)
	}
	var assignments []string
	for _, column := range names {
		switch key, edit := d.IntN(mapKeys), d.IntN(4); {
		case column != "m" || edit == 0:
			assignments = append(assignments, column+" = "+r.assign(d, s, row, column))
		case edit == 1:
			assignments = append(assignments, "m = m + "+r.entries(d, s, row))
		case edit == 2:
			s.clear(row, 0, element(key))
			assignments = append(assignments, fmt.Sprintf("m = m - {%d}", key))
		default:
			assignments = append(assignments, element(key)+" = "+r.assign(d, s, row, element(key)))
		}
	}
	s.head, s.tail = "UPDATE t", " SET "+strings.Join(assignments, ", ")+" WHERE "+where
}

func (r *run) deleteCell(d dice, s *statement, row int) {
	column, where := pick(d, "a", "b", "s", "m", element(d.IntN(mapKeys))), r.rowKey(s.partition, row)
	switch {
	case column == "s" || column[0] == 'm' && !r.hasMap:
		column, where = "s", fmt.Sprint("p = ", s.partition)
		s.clear(staticRow, 0, column)
	case column == "m":
		s.clear(row, 0, columns[3:]...)
	default:
		s.clear(row, 0, column)
	}
	s.head, s.tail, s.deletes = "DELETE "+column+" FROM t", " WHERE "+where, true
}

func (r *run) deleteRows(d dice, s *statement) {
	rows := r.someRows(d)
	if d.oneIn(6) {
		rows = everyRow
		s.clear(staticRow, 0, "s")
	}
	for row := range r.rows() {
		if rows.holds(row/r.groupRows, row%r.groupRows) {
			s.clear(row, 0, columns...)
		}
	}
	s.head, s.tail, s.deletes = "DELETE FROM t", fmt.Sprintf(" WHERE p = %d%s", s.partition, rows.text), true
}

func (r *run) someStatement(d dice) *statement {
	s, row := &statement{partition: d.IntN(r.partitions)}, d.IntN(r.rows())
	switch kind := d.IntN(20); {
	case kind < 10:
		r.insert(d, s, row)
	case kind < 15:
		r.update(d, s, row)
	case kind < 17:
		r.deleteCell(d, s, row)
	default:
		r.deleteRows(d, s)
	}
	return s
}

// stamp chooses a statement's timestamp and TTL, and returns its text.
func (r *run) stamp(d dice, s *statement) string {
	var using []string
	timestamp, ttl := r.timestamp(), r.defaultTTL
	if r.ownTimestamps && d.oneIn(4) {
		recent := r.timestamps[max(0, len(r.timestamps)-pick(d, 3, 10, 1000)):]
		timestamp = pick(d, recent...) + pick[int64](d, 0, 0, 0, -1, 1, 30*second)
		using = append(using, fmt.Sprint("TIMESTAMP ", timestamp))
	}
	if !s.deletes && d.oneIn(5) {
		ttl = pick[int64](d, 0, 1, 10, 11, 100, 5000)
		using = append(using, fmt.Sprint("TTL ", ttl))
	}
	r.timestamps = append(r.timestamps, timestamp)
	for i := range s.changes {
		v := &s.changes[i].version
		v.timestamp, v.written = v.timestamp+timestamp, r.timestamp()/second
		if !v.deleted {
			v.ttl = ttl
		}
	}
	if len(using) == 0 {
		return s.head + s.tail + ";"
	}
	return s.head + " USING " + strings.Join(using, " AND ") + s.tail + ";"
}

// write sends one statement or a batch.
func (r *run) write(d dice) {
	q := r.connect(d, "ANY")
	statements, texts := make([]*statement, pick(d, 1, 1, 1, 1, 1, 2, 5)), []string{}
	for i := range statements {
		statements[i] = r.someStatement(d)
		texts = append(texts, r.stamp(d, statements[i]))
	}
	command, logged := texts[0], len(texts) > 1 && d.oneIn(2)
	switch {
	case logged:
		command, q.demanding, q.logged = "BEGIN BATCH "+strings.Join(texts, " ")+" APPLY BATCH;", true, true
	case len(texts) > 1:
		command = "BEGIN UNLOGGED BATCH " + strings.Join(texts, " ") + " APPLY BATCH;"
	}
	result := r.send(q, command)
	// An unlogged batch may have sent some of its writes before it was refused.
	refused := !result.OK && !timedOut(result)
	if refused && (logged || len(texts) == 1) {
		return
	}
	reached := r.spreadOf(q, result)
	if refused || logged && !result.OK {
		reached = spread{}
	}
	for _, s := range statements {
		for _, c := range s.changes {
			c.spread = reached
			r.model.write(address{partition: s.partition, row: c.row, column: c.column}, c.version, r.now())
		}
	}
}

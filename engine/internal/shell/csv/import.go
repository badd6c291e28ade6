package csv

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/query"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
)

// maxListed is how many bad rows are reported one by one.
const maxListed = 100

// Import is a COPY FROM under way.
type Import struct {
	target
	bareNames []string
	files     []*file
	// file is the open one, which comes after those that are finished.
	file     *file
	finished int
	// before counts the lines ahead of the open file that count for SKIPROWS and MAXROWS.
	before, bytes, bytesRead int
	heading, record          record
	values                   [][]byte
	// static writes a row that holds only a partition's static columns.
	whole, static statement
	// bound is the memory for the values of their markers.
	bound []any
	// In a rehearsal the tally takes the rows instead of the cluster.
	tally     *Tally
	rehearsal bool
	imports   Imports

	rows, imported, parseErrors, insertErrors int64
	failures                                  []*fault.Error
	warned                                    map[string]bool
}

// file has no name if it is STDIN.
type file struct {
	name, text string
	reader
	taken []takenRow
}

// NewImport checks a COPY FROM and reads its files. If tally is not nil, no row is written. If imports is not nil,
// it learns what was taken from the files.
func NewImport(
	context *query.Context, s *syntax.Copy, read func(syntax.Word) (string, *fault.Error), tally *Tally,
	imports Imports,
) (*Import, error) {
	t, err := aim(context, s, auth.Modify)
	if err != nil {
		return nil, err
	}
	m := &Import{target: t, tally: cmp.Or(tally, &Tally{}), rehearsal: tally != nil, imports: imports}
	m.warned = map[string]bool{}
	m.values = make([][]byte, len(t.names))
	m.tally.Examples = make([][]string, len(t.names))
	m.tally.stored, m.tally.partitions = map[uint64]storedRow{}, map[string]*PartitionSize{}
	for _, name := range t.names {
		m.bareNames = append(m.bareNames, bare(name))
	}
	isStatic := func(column *schema.Column) bool { return column != nil && column.IsStatic() }
	m.whole, err = m.prepare(false)
	if err == nil && slices.ContainsFunc(m.columns, isStatic) {
		m.static, err = m.prepare(true)
	}
	if err == nil {
		err = m.openFiles(s, read)
	}
	return m, err
}

func (m *Import) openFiles(s *syntax.Copy, read func(syntax.Word) (string, *fault.Error)) error {
	sources, lines := slices.Clone(s.Files), 0
	if sources == nil {
		sources = []syntax.Word{{Offset: s.Offset()}}
		read = func(syntax.Word) (string, *fault.Error) { return s.Data, nil }
	}
	for ; len(sources) > 0; sources = sources[1:] {
		source := sources[0]
		text, refusal := read(source)
		// As in cqlsh, one string may list several files.
		if first, others, listed := strings.Cut(source.Text, ","); refusal != nil && listed {
			sources[0].Text, source.Text = strings.TrimSpace(others), strings.TrimSpace(first)
			sources = slices.Insert(sources, 0, source)
			text, refusal = read(source)
		}
		if refusal != nil {
			return refusal
		}
		// The file counts as refused until Finish says otherwise.
		if m.imports != nil && m.imports[text] == nil {
			m.imports[text] = nil
		}
		r, refusal := open(text, m.options)
		r.width, m.bytes, lines = len(m.names), m.bytes+len(r.rest), lines+countLineEnds(text)
		if m.bytes > MaxBytes || lines > MaxRows+1 && (m.maxRows < 0 || m.maxRows > MaxRows) {
			refusal = tooLarge()
		}
		if refusal != nil {
			return refusal.At(source.Offset)
		}
		m.files = append(m.files, &file{name: source.Text, text: text, reader: r})
	}
	return nil
}

// Progress counts bytes.
func (m *Import) Progress() (done, total int) { return m.bytesRead, m.bytes + 1 }

// Step imports one row. An error refuses the whole file.
func (m *Import) Step() (more bool, err error) {
	var refusal *fault.Error
	switch f, r := m.file, &m.record; {
	case f == nil:
		m.file = m.files[m.finished]
		refusal = m.begin(&m.file.reader)
	case m.maxRows >= 0 && int64(m.before+f.lines) >= m.maxRows:
		return false, nil
	case f.rest == "":
		m.file = nil
		m.finished++
		m.before += f.lines
	default:
		unread := len(f.rest)
		f.next(r)
		m.bytesRead += unread - len(f.rest)
		if !r.isBlank() {
			refusal = m.importRow(r)
		}
	}
	if refusal != nil {
		refusal.Hint += " Nothing was imported."
		return false, m.inFile(refusal)
	}
	return m.finished < len(m.files) && !m.gaveUp(), nil
}

func (m *Import) gaveUp() bool { return m.maxInsertErrors >= 0 && m.insertErrors > m.maxInsertErrors }

func (m *Import) inFile(problem *fault.Error) *fault.Error {
	problem.Message = unless(len(m.files) == 1, m.file.name+": ") + problem.Message
	return problem
}

func atLine(line int, problem *fault.Error) *fault.Error {
	return problem.Class.Errorf("Line %d: %s", line, problem.Message).Hintf("%s", problem.Hint)
}

func (m *Import) importRow(r *record) (refusal *fault.Error) {
	m.rows++
	problem := m.convert(r)
	m.note(r, func(place int) bool { return problem == nil && m.columns[place] != nil })
	if problem == nil {
		m.warnOfDoubts(r)
		problem = m.write()
		if problem == nil {
			m.imported++
			return nil
		}
		// The values are valid, so a failure that is not an outage would happen for every row. It stops the COPY.
		r.lost = !slices.Contains(outages, problem.Class)
		if !r.lost {
			m.insertErrors++
		}
	} else {
		m.parseErrors++
	}
	reason := problem.Message
	problem = atLine(r.line, problem)
	switch {
	case r.lost:
		return problem
	case m.maxParseErrors >= 0 && m.parseErrors > m.maxParseErrors:
		problem.Message = fmt.Sprintf("Exceeded maximum number of parse errors %d. %s",
			m.maxParseErrors, problem.Message)
		return problem
	case len(m.failures) < maxListed:
		m.failures = append(m.failures, m.inFile(problem))
		m.tally.BadRows = append(m.tally.BadRows, BadRow{r.line, reason})
	}
	return nil
}

var outages = []fault.Class{fault.Unavailable, fault.WriteTimeout, fault.ReadTimeout}

func (m *Import) write() *fault.Error {
	if m.rehearsal {
		m.tally.measure(m)
		return nil
	}
	s, request := &m.whole, m.context.Request
	if m.isOnlyStatic() {
		s = &m.static
	}
	err := m.execute(s)
	// Only the first row records events, as an example of all the rows.
	request.Log = nil
	request.Next()
	if err != nil {
		return fault.From(err)
	}
	m.tally.count(m, 0)
	return nil
}

// isOnlyStatic reports whether the values are those of a partition with no rows, as COPY TO writes it.
func (m *Import) isOnlyStatic() bool {
	for i, column := range m.columns {
		if column != nil && isOfRow(column) && m.values[i] != nil {
			return false
		}
	}
	return m.static.Statement != nil
}

// Finish reports on the import. Like cqlsh it fails if any row did, and keeps the others.
func (m *Import) Finish() (rows *expr.Result, text string, err error) {
	text = m.announce()
	if m.rows == 0 && m.maxRows != 0 {
		m.warn("empty", "There were no rows to import.")
	}
	for _, failure := range m.failures {
		text += failure.Message + "\n"
	}
	failed := int(m.parseErrors + m.insertErrors)
	m.tally.Rejected = failed
	if m.rehearsal {
		m.tally.close(m)
	} else if n, clash := m.tally.Overwritten, m.tally.Clash; n > 0 && !m.table.HasCounters() {
		m.warn("replaced",
			"%s replaced an earlier row with the same primary key, which leaves %s. Line %d replaced line %d.",
			event.Count(n, "row"), event.Count(m.tally.Rows, "row"), clash[1], clash[0])
	}
	for _, f := range m.files {
		if m.imports != nil {
			m.imports[f.text] = append(append([]takenRow{}, m.imports[f.text]...), f.taken...)
		}
	}
	text += unless(failed == len(m.failures), fmt.Sprintf("… and %d more.\n", failed-len(m.failures)))
	text += fmt.Sprintf("%d rows imported from %d files (%d skipped).\n", m.imported, len(m.files), max(m.skipRows, 0))
	imported := event.Count(int(m.imported), "row")
	m.conclude("COPY sent " + imported + " to " + m.table.Name + ", each as a write with its own timestamp.")
	if failed == 0 {
		return nil, text, nil
	}
	first := m.failures[0]
	stopped := unless(!m.gaveUp(), " COPY stopped early, at MAXINSERTERRORS.")
	return nil, text, first.Class.Errorf("Failed to import %s, and imported %d. %s",
		event.Count(failed, "row"), m.imported, first.Message).
		Hintf("%s%s", first.Hint, stopped)
}

// conclude turns the recording of events on again, and adds a summary as the last event.
func (t *target) conclude(summary string) {
	t.context.Request.Log = t.log
	t.log.Add(event.Event{Kind: event.Done, Node: t.context.Request.Coordinator().Name, Text: summary})
}

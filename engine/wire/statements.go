package wire

import (
	"crypto/md5"
	"slices"
	"sync"
	"sync/atomic"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/live"
	"ringside/engine/wire/frame"
)

const (
	// generationBytes bounds each of a cache's two generations, by an estimate of their memory.
	generationBytes = 16 << 20
	// maxCachedText is the longest statement that is kept.
	maxCachedText = 256 << 10
)

// statementID is the id of a prepared statement, and of a result's metadata.
type statementID [md5.Size]byte

func idOf(keyspace, text string) statementID { return md5.Sum([]byte(keyspace + text)) }

// statements holds the parsed statements of all connections. Plain queries have a cache of their own, so that they
// never push out a prepared statement.
type statements struct{ prepared, queries cache }

// cache forgets the statements that were not used while a whole generation of others came.
type cache struct {
	mu         sync.Mutex
	young, old map[statementID]*statement
	bytes      int
}

type statement struct {
	*live.Statement
	// told is what the latest PREPARE said of the statement.
	told atomic.Pointer[description]
}

// description is a statement's metadata under one schema, ready to be sent.
type description struct {
	form   *live.Form
	schema *schema.Catalog
	// signature covers the variables and the result, and resultID only the result.
	signature, resultID statementID
	// hasChanged is set if some client may have been told something else.
	hasChanged bool
}

func (c *cache) get(id statementID) *statement {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.young[id]; s != nil {
		return s
	}
	s := c.old[id]
	if s != nil {
		c.keep(id, s)
	}
	return s
}

// put returns the statement that the id has afterwards, which is an earlier one if there was one.
func (c *cache) put(id statementID, parsed *live.Statement) *statement {
	if s := c.get(id); s != nil {
		return s
	}
	s := &statement{Statement: parsed}
	if len(parsed.Text) <= maxCachedText {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.keep(id, s)
	}
	return s
}

func (c *cache) keep(id statementID, s *statement) {
	const overhead, bytesPerCharacter = 2048, 32
	if c.young == nil || c.bytes > generationBytes {
		c.young, c.old, c.bytes = map[statementID]*statement{}, c.young, 0
	}
	c.young[id], c.bytes = s, c.bytes+overhead+bytesPerCharacter*len(s.Text)
}

// parse reads a statement that is not prepared. Only one with markers is likely to come again.
func (s *Server) parse(keyspace, text string, hasMarkers bool) (*live.Statement, error) {
	var id statementID
	if hasMarkers {
		id = idOf(keyspace, text)
		if known := s.statements.queries.get(id); known != nil {
			return known.Statement, nil
		}
	}
	parsed, refusal := s.cluster.Parse(keyspace, text)
	if refusal != nil {
		return nil, refusal
	}
	if hasMarkers {
		s.statements.queries.put(id, parsed)
	}
	return parsed, nil
}

// prepare gives a statement the same id on every node and in every run of the server, as drivers expect.
func (s *Server) prepare(keyspace, text string) (statementID, *statement, error) {
	if len(text) > maxCachedText {
		return statementID{}, nil, fault.Invalid.Errorf("Prepared statement of size %d bytes is larger than allowed "+
			"maximum of %d bytes", len(text), maxCachedText)
	}
	parsed, refusal := s.cluster.Parse(keyspace, text)
	if refusal == nil && keyspace != "" && parsed.Command.Shape != nil && len(unqualified(parsed)) == 0 {
		parsed, refusal = s.cluster.Parse("", text)
	}
	if refusal != nil {
		return statementID{}, nil, refusal
	}
	id := idOf(parsed.Keyspace, parsed.Text)
	return id, s.statements.prepared.put(id, parsed), nil
}

// unqualified lists the tables that a read or write names without a keyspace.
func unqualified(s *live.Statement) []syntax.Name {
	return slices.DeleteFunc(tablesOf(s.Command.Statement), func(n syntax.Name) bool { return n.Keyspace != "" })
}

func tablesOf(statement syntax.Statement) (tables []syntax.Name) {
	switch s := statement.(type) {
	case *syntax.Select:
		tables = append(tables, s.Table)
	case syntax.Modification:
		tables = append(tables, s.Common().Table)
	case *syntax.Batch:
		for _, write := range s.Statements {
			tables = append(tables, write.Common().Table)
		}
	}
	return tables
}

func (s *Server) describe(statement *live.Statement) *description {
	d := &description{schema: s.view.Load().schema, form: s.cluster.Describe(statement)}
	var out frame.Builder
	appendColumns(&out, d.form.Result, frame.V5)
	d.resultID = md5.Sum(out)
	appendColumns(&out, d.form.Variables, frame.V5)
	d.signature = md5.Sum(out)
	return d
}

// lookUp finds a prepared statement. If a change of the schema has changed its metadata, the client must prepare it
// again, as on a real server.
func (s *Server) lookUp(id []byte) (*statement, *description, error) {
	var found *statement
	if len(id) == len(statementID{}) {
		found = s.statements.prepared.get(statementID(id))
	}
	if found == nil || found.told.Load() == nil {
		return nil, nil, unprepared(id)
	}
	told := found.told.Load()
	if told.schema == s.view.Load().schema {
		return found, told, nil
	}
	now := s.describe(found.Statement)
	if now.form.Refusal != nil || now.signature != told.signature {
		return nil, nil, unprepared(id)
	}
	now.hasChanged = told.hasChanged
	found.told.CompareAndSwap(told, now)
	return found, now, nil
}

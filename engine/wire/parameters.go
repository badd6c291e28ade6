package wire

import (
	"bytes"
	"math"
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/query"
	"ringside/engine/live"
	"ringside/engine/wire/frame"
)

// The flags of QUERY, EXECUTE and BATCH.
const (
	hasValues = 1 << iota
	skipsMetadata
	hasPageSize
	hasPagingState
	hasSerialLevel
	hasTimestamp
	hasNames
	hasKeyspace
	hasNow
)

// levels are the consistency levels, in the order of their codes.
var levels = []cluster.Consistency{
	cluster.Any, cluster.One, cluster.Two, cluster.Three, cluster.Quorum, cluster.All, cluster.LocalQuorum,
	cluster.EachQuorum, cluster.Serial, cluster.LocalSerial, cluster.LocalOne,
}

// parameters is what a request says besides its statement.
type parameters struct {
	live.Request
	flags int
	// names has one for each value, if they were given by name.
	names []string
	// keyspace is that of the request, or else of the connection.
	keyspace string
}

func readLevel(body *frame.Body) cluster.Consistency {
	code := body.Short()
	if code >= len(levels) {
		body.Failf("Unknown code %d for a consistency level", code)
		return cluster.One
	}
	return levels[code]
}

// readParameters copies what it keeps, since the body's buffer is used again.
func (c *connection) readParameters(body *frame.Body) (*parameters, error) {
	p := &parameters{keyspace: c.keyspace}
	p.Coordinator, p.User, p.Server, p.Tracing = c.node.Name, c.user, &c.tables, c.request.Flags&frame.Traced != 0
	p.Level, p.Serial = readLevel(body), cluster.Serial
	if c.version == frame.V4 {
		p.flags = body.Byte() &^ hasKeyspace
	} else {
		p.flags = body.Int()
	}
	if p.flags&hasValues != 0 {
		p.Values, p.names = readValues(body, p.flags&hasNames != 0)
	}
	if p.flags&hasPageSize != 0 {
		p.PageSize = max(body.Int(), 0)
	}
	if p.flags&hasPagingState != 0 {
		p.PagingState = bytes.Clone(body.Bytes())
	}
	if p.flags&hasSerialLevel != 0 {
		// A level that is not serial is of no use to any statement, and some drivers send one by default.
		if level := readLevel(body); level.IsSerial() {
			p.Serial = level
		}
	}
	if p.flags&hasTimestamp != 0 {
		p.Timestamp = new(body.Long())
		if *p.Timestamp == math.MinInt64 {
			body.Failf("Out of bound timestamp, must be in [%d, %d]", int64(math.MinInt64+1), int64(math.MaxInt64))
		}
	}
	if p.flags&hasKeyspace != 0 {
		p.keyspace = body.Text()
	}
	if p.flags&hasNow != 0 && body.Err == nil {
		return nil, fault.NotSimulated.Errorf("A request's own now_in_seconds is not simulated").
			Hintf("To let time pass, use sim wait.")
	}
	return p, body.Err
}

func readValues(body *frame.Body, named bool) (values []any, names []string) {
	values = make([]any, body.Count())
	for i := range values {
		if named {
			names = append(names, body.Text())
		}
		switch value, isUnset := body.Value(); {
		case isUnset:
			values[i] = expr.Unset{}
		case value != nil:
			values[i] = bytes.Clone(value)
		}
	}
	return values, names
}

// putInOrder gives each marker the value with its name. A ? has the name of its column.
func (p *parameters) putInOrder(variables []query.Column) error {
	if p.names == nil {
		return nil
	}
	given := make(map[string]any, len(p.names))
	for i, name := range slices.Backward(p.names) {
		given[name] = p.Values[i]
	}
	p.Values = make([]any, len(variables))
	for i, variable := range variables {
		value, found := given[variable.Name]
		if !found {
			return fault.Invalid.Errorf("Invalid amount of bind variables")
		}
		p.Values[i] = value
	}
	return nil
}

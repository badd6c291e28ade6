package engine

import (
	"encoding/json"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/shell/lab"
)

// Signal is one of the eight things to watch on a table, as sim signals reports it.
type Signal struct {
	// Name is size, fanout, slice, hot, imbalance, backlog, tombstones or repair.
	Name string
	// Value is the worst case, in Unit.
	Value int
	Unit  string
	// Alert is set if the value is past the signal's rule of thumb.
	Alert bool
	// Finding says in a sentence what was measured.
	Finding string
	// Partition, a key's values as CQL, or Node is where the worst case is. Both may be empty.
	Partition, Node string
}

// Signals measures a table, named as keyspace.table or within the selected keyspace. It changes nothing.
func (e *Engine) Signals(table string) ([]Signal, error) {
	subject, err := e.subject(table)
	if err != nil {
		return nil, err
	}
	measured, err := subject.Signals()
	signals := make([]Signal, len(measured))
	for i, s := range measured {
		signals[i] = Signal{
			Name: s.Name, Value: s.Value, Unit: s.Unit, Alert: s.Alert,
			Finding: s.Finding, Partition: s.Partition, Node: s.Node,
		}
	}
	return signals, err
}

// Measure answers the Lab's questions about a table, and changes nothing. The JSON of the query
// and of the answer may change between releases.
func (e *Engine) Measure(query json.RawMessage) (json.RawMessage, error) {
	return e.MeasureWithPauses(query, nil)
}

// MeasureWithPauses is Measure with a function that works as Options.Pause does.
func (e *Engine) MeasureWithPauses(query json.RawMessage, pause func(done, total int) bool) (json.RawMessage, error) {
	var q lab.Query
	if err := json.Unmarshal(query, &q); err != nil {
		return nil, err
	}
	subject, err := e.subject(q.Table)
	if err != nil {
		return nil, err
	}
	subject.Pause = pause
	answer, err := subject.Measure(&q)
	if err != nil {
		return nil, err
	}
	return json.Marshal(answer)
}

func (e *Engine) subject(name string) (lab.Subject, error) {
	c := e.session.Cluster()
	for _, table := range c.Schema().Tables() {
		if table.FullName() == name || table.Keyspace == e.Keyspace() && table.Name == name {
			return lab.Subject{Cluster: c, Table: table}, nil
		}
	}
	return lab.Subject{}, fault.Invalid.Errorf("table %s does not exist", name)
}

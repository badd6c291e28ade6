package system

import (
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/data/types"
	"ringside/engine/internal/event"
)

// Server is what a server adds to the system tables for one of its connections.
type Server struct {
	// Endpoint says where the client can reach a node. A node that it cannot reach is left out.
	Endpoint func(node string) (at Endpoint, known bool)
	Traces   func() []*Trace
	// AsksForLogin is false for a server that has the stock settings.
	AsksForLogin bool
}

// Endpoint is an inet value and a port.
type Endpoint struct {
	Address []byte
	Port    int
}

// Trace is one traced request of a driver. Its times are in microseconds.
type Trace struct {
	ID, Client           []byte
	Coordinator, Request string
	StartedAt, Duration  int64
	Parameters           map[string]string
	Steps                []event.Step
}

// traceRecords fills sessions or events.
func traceRecords(table string, c *cluster.Cluster, traces []*Trace) (records []record) {
	for _, trace := range traces {
		coordinator, err := c.Node(trace.Coordinator)
		if err != nil {
			continue
		}
		if table == "sessions" {
			records = append(records, record{
				"session_id": trace.ID, "client": trace.Client, "command": "QUERY", "request": trace.Request,
				"coordinator": coordinator.Address(), "coordinator_port": storagePort, "parameters": trace.Parameters,
				"duration": trace.Duration, "started_at": trace.StartedAt / units.Millisecond,
			})
			continue
		}
		for i, step := range trace.Steps {
			source, err := c.Node(step.Source)
			if err != nil {
				source = coordinator
			}
			// The low bits keep the steps of one moment in order. Their bytes are compared with a sign.
			id := types.TimeUUIDValue((trace.StartedAt+step.Elapsed)*10, 1<<63|uint64(i/128<<8|i%128))
			records = append(records, record{
				"session_id": trace.ID, "event_id": id, "activity": step.Activity, "source": source.Address(),
				"source_port": storagePort, "source_elapsed": step.SourceElapsed, "thread": source.Name,
			})
		}
	}
	return records
}

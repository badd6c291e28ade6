package engine

import (
	"encoding/json"

	"ringside/engine/internal/view"
	"ringside/engine/internal/view/chebotko"
	"ringside/engine/internal/view/rekey"
)

// ViewQuery says where a view should look. A part that is empty, or names nothing that exists,
// gets a default. Table, Key and Node are as in a Result's Focus.
type ViewQuery struct {
	Table string `json:"table,omitempty"`
	Key   string `json:"key,omitempty"`
	Node  string `json:"node,omitempty"`
	// Around is the id of a row, from an earlier view or an event, that the window should hold.
	Around string `json:"around,omitempty"`
	// With is a second table, whose rows are shown beside those of the first.
	With string `json:"with,omitempty"`
}

// Scene is what the page draws. Its fields, and those of its parts, may change between releases.
type Scene = view.Scene

// TableView is a table in a Scene.
type TableView = view.Table

// PartitionView is the chosen partition in a Scene.
type PartitionView = view.Partition

// LineView is one line of a PartitionView.
type LineView = view.Line

// StorageView is the inside of the chosen node in a Scene.
type StorageView = view.Storage

// CompactionView is the last compaction in a StorageView.
type CompactionView = view.Compaction

// Scene describes the schema, the nodes with their partitions, one partition and one node's storage, for drawing.
// Its size does not grow with the data, and it changes nothing.
func (e *Engine) Scene(query ViewQuery) (*Scene, error) {
	client := view.Client{
		Name: e.Client(), Keyspace: e.Keyspace(), Consistency: e.Consistency(),
		Coordinator: e.session.Present().Caller().Coordinator,
	}
	return view.Draw(e.session.Cluster(), client, view.Query{
		Table: query.Table, Key: query.Key, Node: query.Node, Around: query.Around, With: query.With,
	})
}

// View is the JSON of a Scene.
func (e *Engine) View(query ViewQuery) (json.RawMessage, error) {
	scene, err := e.Scene(query)
	if err != nil {
		return nil, err
	}
	return json.Marshal(scene)
}

// Inspect takes one closer look than View does: at a key's route, a cell's versions, an SSTable, the
// last compaction, the list of partitions, the nodes' load, another key for the table or a keyspace's
// diagram. It too is bounded and changes nothing. The JSON of the question and of the answer may change
// between releases.
func (e *Engine) Inspect(question json.RawMessage) (json.RawMessage, error) {
	var q view.Question
	if err := json.Unmarshal(question, &q); err != nil {
		return nil, err
	}
	if q.About == "key" {
		return json.Marshal(rekey.Ask(e.session, q.Table, q.To, q.Scripts))
	}
	if q.About == "diagram" {
		return json.Marshal(chebotko.Draw(e.session, q.Keyspace, q.Scripts))
	}
	answer, err := view.Inspect(e.session.Cluster(), q)
	if err != nil {
		return nil, err
	}
	return json.Marshal(answer)
}

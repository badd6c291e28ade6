package lessons

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"strings"

	"ringside/engine"
)

// cluster is an engine, and the partition that the page would be showing.
type cluster struct {
	engine *engine.Engine
	focus  engine.ViewQuery
	// files are the lesson's own, and those that COPY TO has made.
	files map[string][]byte
}

// scene is a view in which a table, partition or compaction that does not exist is empty, and not nil.
type scene engine.Scene

func (c *cluster) clone() *cluster {
	return &cluster{engine: c.engine.Clone(), focus: c.focus, files: maps.Clone(c.files)}
}

// readFile finds a file by its base name, as the page does.
func (c *cluster) readFile(name string) ([]byte, error) {
	data, ok := c.files[path.Base(name)]
	if !ok {
		return nil, errors.New("the lesson has no such file, and no COPY TO has made it")
	}
	return data, nil
}

func (c *cluster) writeFile(name string, data []byte) error {
	if c.files == nil {
		c.files = map[string][]byte{}
	}
	c.files[path.Base(name)] = data
	return nil
}

// run runs a script, going on past failures.
func (c *cluster) run(script string) []engine.Result {
	var results []engine.Result
	options := engine.Options{
		KeepGoing: true, Events: true, WholeRaces: true, ReadFile: c.readFile, WriteFile: c.writeFile,
	}
	for job := c.engine.Start(script, options); !job.Done(); {
		for _, result := range job.Step(1) {
			if f := result.Focus; f != nil && f.Table != "" && (f.Key != "" || f.Table != c.focus.Table) {
				c.focus = engine.ViewQuery{Table: f.Table, Key: f.Key}
			}
			results = append(results, result)
		}
	}
	return results
}

// play runs a script that claims are about. Only its last command may fail, and only if they expect that.
func (c *cluster) play(script string, claims []claim) (last *outcome, failures []*engine.Error) {
	last = &outcome{cluster: c}
	mark := c.engine.Mark()
	results := c.run(script)
	last.effects = c.engine.EffectsSince(mark)
	for i, result := range results {
		last.Result = result
		if !expectsError(claims) || i < len(results)-1 {
			failures = append(failures, failuresOf(result)...)
		}
	}
	return last, failures
}

func (c *cluster) use(keyspace string) {
	if keyspace != "" && keyspace != c.engine.Keyspace() {
		c.engine.Exec(`USE "` + keyspace + `"`)
	}
}

// look draws the scene at a target, whose empty parts follow the focus.
func (c *cluster) look(target Target) (*scene, error) {
	query := engine.ViewQuery{Table: cmp.Or(target.Table, c.focus.Table), Node: target.Node}
	if query.Table == c.focus.Table {
		query.Key = c.focus.Key
	}
	s, err := c.view(query)
	switch {
	case err != nil:
		return nil, err
	case target.Table != "" && s.Query.Table != target.Table:
		return nil, fmt.Errorf("no table %s", target.Table)
	case target.Node != "" && s.Query.Node != target.Node:
		return nil, fmt.Errorf("no node %s", target.Node)
	case target.Key == "":
		return s, nil
	}
	var labels []string
	for _, pin := range s.Cluster.Pins {
		labels = append(labels, pin.Label)
		if pin.Label == target.Key {
			query.Key = pin.Key
			return c.view(query)
		}
	}
	return nil, fmt.Errorf("no partition %s among %s", target.Key, clip(strings.Join(labels, "; ")))
}

func (c *cluster) view(query engine.ViewQuery) (*scene, error) {
	s, err := c.engine.Scene(query)
	if err != nil {
		return nil, err
	}
	s.Table, s.Partition = cmp.Or(s.Table, &engine.TableView{}), cmp.Or(s.Partition, &engine.PartitionView{})
	s.Storage.Compaction = cmp.Or(s.Storage.Compaction, &engine.CompactionView{})
	return (*scene)(s), nil
}

package admin

import (
	"fmt"
	"slices"
	"strings"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/compaction"
	"ringside/engine/internal/storage/store"
)

type storeAction func(*cluster.Cluster, *cluster.Node, *store.Store, *event.Log) error

func (c *call) targetsAndTables() ([]*cluster.Node, []*schema.Table, error) {
	nodes, err := c.targets()
	if err != nil {
		return nil, nil, err
	}
	tables, err := c.tables(c.args)
	if len(tables) == 1 {
		c.log.Point(event.Focus{Table: tables[0].FullName()})
	}
	return nodes, tables, err
}

// onStores runs an action for the chosen tables on the chosen nodes.
func onStores(act storeAction) func(*call) error {
	return func(c *call) error {
		nodes, tables, err := c.targetsAndTables()
		if err != nil {
			return err
		}
		return c.each(nodes, func(n *cluster.Node) error {
			for _, table := range tables {
				if err := act(c.cluster, n, n.Store(table), c.log); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

// unlessLogged says why a command had nothing to do, if the log holds no event of the expected kind.
func (c *call) unlessLogged(kind event.Kind, text string) {
	if c.log != nil && !slices.ContainsFunc(c.log.Events, func(e event.Event) bool { return e.Kind == kind }) {
		c.conclude("%s", text)
	}
}

func (c *call) flush() error {
	err := onStores((*cluster.Cluster).Flush)(c)
	if err == nil {
		c.unlessLogged(event.Flush, "The memtables were empty, so no SSTable was written.")
	}
	return err
}

func (c *call) compact() error {
	err := onStores((*cluster.Cluster).Compact)(c)
	if err == nil {
		c.unlessLogged(event.Compact, "There was no SSTable to compact. Memtables are not compacted: flush them first.")
	}
	return err
}

func (c *call) garbageCollect() error {
	granularity := compaction.RowGarbage
	switch word := c.flags["-g"]; strings.ToUpper(word.Text) {
	case "", "ROW":
	case "CELL":
		granularity = compaction.CellGarbage
	default:
		return c.misused("The granularity is ROW or CELL, not %s", word.Text).At(word.Offset)
	}
	return onStores(func(cl *cluster.Cluster, n *cluster.Node, s *store.Store, log *event.Log) error {
		return cl.CollectGarbage(n, s, granularity, log)
	})(c)
}

func (c *call) upgradeSSTables() error {
	if c.has("-a") {
		return onStores((*cluster.Cluster).Upgrade)(c)
	}
	_, _, err := c.targetsAndTables()
	if err == nil {
		c.conclude("Every SSTable has the current format, so none was rewritten. With -a, all are.")
	}
	return err
}

func pauseCompaction(paused bool) func(*call) error {
	return func(c *call) error {
		err := onStores(func(cl *cluster.Cluster, _ *cluster.Node, s *store.Store, _ *event.Log) error {
			cl.PauseCompaction(s, paused)
			return nil
		})(c)
		if err == nil {
			c.conclude("Background compaction is %s.", onOrOff(!paused))
		}
		return err
	}
}

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off until the node restarts"
}

func setHandoff(on bool) func(*call) error {
	return func(c *call) error {
		nodes, err := c.targets()
		for _, n := range nodes {
			n.Handoff = on
		}
		if err == nil {
			c.conclude("On %s, storing hints is %s.", event.List(cluster.Names(nodes)), onOrOff(on))
		}
		return err
	}
}

func shutDown(state cluster.State) func(*call) error {
	return func(c *call) error {
		n, err := c.nodeToShutDown(state)
		if err != nil {
			return err
		}
		err = c.each([]*cluster.Node{n}, func(n *cluster.Node) error { return c.cluster.Stop(n, state, c.log) })
		if err == nil && state == cluster.Stopped {
			c.println("Cassandra has shutdown.")
		}
		return err
	}
}

func (c *call) truncateHints() error {
	nodes, err := c.targets()
	if err == nil {
		err = c.expect(0, 1)
	}
	var target *cluster.Node
	if err == nil && len(c.args) == 1 {
		target, err = c.node(c.args[0])
	}
	if err != nil {
		return err
	}
	for _, n := range nodes {
		n.DropHints(target)
	}
	c.conclude("The hints are gone. Replicas that missed those writes stay stale until a read repair or a repair.")
	return nil
}

func (c *call) setThroughput() error {
	nodes, err := c.targets()
	if err == nil {
		err = c.expect(1, 1)
	}
	if err != nil {
		return err
	}
	mebibytes, err := c.number(c.args[0])
	if err != nil {
		return err
	}
	var read cluster.Settings
	if err := read.Set("compaction_throughput", fmt.Sprintf("%dMiB/s", mebibytes)); err != nil {
		return err
	}
	for _, n := range nodes {
		c.cluster.LimitCompaction(n, read.CompactionThroughput)
	}
	c.conclude("On %s, compaction_throughput is %d MiB/s until the node restarts.",
		event.List(cluster.Names(nodes)), mebibytes)
	return nil
}

func (c *call) getThroughput() error {
	n, err := c.localHost()
	if err == nil {
		c.println(fmt.Sprintf("Current compaction throughput: %v MB/s",
			float64(n.CompactionThroughput)/float64(units.MiB)))
	}
	return err
}

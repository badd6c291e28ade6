package admin

import (
	"fmt"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/store"
)

const maxNameLength = 24

func (c *call) checkName(name string) error {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	lower := strings.ToLower(name)
	if name == "" || len(name) > maxNameLength || strings.Trim(lower, letters+"0123456789_-") != "" ||
		!strings.Contains(letters, lower[:1]) {
		return fault.Usage.Errorf("%q cannot be a name", name).
			Hintf("Use a letter and then up to %d letters, digits, - or _. Write: %s", maxNameLength-1, c.usage)
	}
	return nil
}

func (c *call) add() error {
	if len(c.args) == 0 {
		return c.misused("The new node's name is missing")
	}
	member := ring.Member{Name: strings.ToLower(c.args[0].Text), DC: c.cluster.Nodes()[0].DC, Rack: "rack1"}
	if err := c.checkName(member.Name); err != nil {
		return fault.From(err).At(c.args[0].Offset)
	}
	spacing := ring.Interleaved
	err := c.pairs(c.args[1:], func(name, value string) (err error) {
		switch name {
		case "tokens":
			spacing, err = c.spacing(value)
			return err
		case "dc":
			member.DC = strings.Clone(value)
			return checkDatacenter(value)
		case "rack":
			member.Rack = strings.Clone(value)
		default:
			return c.misused("sim add has no option %s", name)
		}
		return c.checkName(value)
	})
	if err != nil {
		return err
	}
	c.log.Point(event.Focus{Node: member.Name})
	text, err := c.move(member.Name+" joined", func() (cluster.Movement, error) {
		return c.cluster.Add(member, spacing, c.req.Coordinator(), c.log)
	})
	c.conclude("%s Former replicas keep their copies until nodetool cleanup.", text)
	return err
}

// move applies a change of the ring, and describes how much data moved. A change that fails is undone.
func (c *call) move(what string, change func() (cluster.Movement, error)) (text string, err error) {
	var moved cluster.Movement
	err = c.cluster.Atomically(func() (err error) {
		moved, err = change()
		return err
	})
	text = fmt.Sprintf("%s: %.1f%% of the ring changed owner", what, 100*moved.RingShare)
	if moved.Copies == 0 {
		return text + ", and there was no data to move.", err
	}
	percentMoved := 100 * store.Ratio(moved.Partitions, moved.Copies)
	return fmt.Sprintf("%s, and %.1f%% of the data moved (%d of %d partition copies, %s).",
		text, percentMoved, moved.Partitions, moved.Copies, units.Size(moved.Bytes)), err
}

func (c *call) leave(n *cluster.Node, change func() (cluster.Movement, error)) error {
	text, err := c.move(n.Name+" left", change)
	if err == nil {
		c.println(text)
		c.conclude("%s", text)
	}
	return err
}

// systemDistributed has the most replicas among the keyspaces that every cluster has.
var systemDistributed = &schema.Keyspace{
	Name: "system_distributed", Replication: ring.Replication{Strategy: ring.Simple, Factor: 3},
}

func (c *call) decommission() error {
	if err := c.expect(0, 0); err != nil {
		return err
	}
	if !c.has(hostFlag) {
		return c.misused("Say which node is to leave").Hintf("Write: nodetool -h NODE decommission")
	}
	n, err := c.host()
	if err != nil {
		return err
	}
	var guarded []*schema.Keyspace
	if !c.has("-f") {
		guarded = c.cluster.Schema().Keyspaces
	}
	if !c.has("-f") && !c.has("--ignore-system-keyspaces") {
		guarded = append([]*schema.Keyspace{systemDistributed}, guarded...)
	}
	return c.leave(n, func() (cluster.Movement, error) { return c.cluster.Decommission(n, guarded, c.log) })
}

func (c *call) removeNode() error {
	if err := c.expect(1, 1); err != nil {
		return err
	}
	if _, err := c.host(); err != nil {
		return err
	}
	n, err := c.node(c.args[0])
	if err != nil {
		return err
	}
	return c.leave(n, func() (cluster.Movement, error) { return c.cluster.RemoveDead(n, c.log) })
}

package admin

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/event"
	"ringside/engine/internal/shell/workload"
)

// The arguments of two commands that the shell itself runs.
const (
	ClockArguments   = "TIME (such as 2026-12-01T09:30:00Z) or auto"
	RequestArguments = "time=TIME [coordinator=NODE] [keyspace=NAME] [user=NAME] [consistency=LEVEL] [serial=LEVEL] " +
		"[timestamp=N] [page=ROWS] [after=0xSTATE] [values=0xBYTES|null|unset,…]"
)

func simCommands() []command {
	return []command{
		{name: "reset", arguments: resetArguments, summary: "Start again with a new, empty cluster"},
		{
			name: "wait", arguments: waitArguments, run: (*call).wait,
			summary: "Advance the clock, and do the background work of that period",
		},
		{
			name: "stop", arguments: "NODE", run: stopAs(cluster.Stopped),
			summary: "Flush a node's memtables and stop it",
		},
		{name: "crash", arguments: "NODE", summary: "Kill a node, losing its memtables", run: stopAs(cluster.Crashed)},
		{
			name: "start", arguments: "NODE", run: onNodes((*cluster.Cluster).Start),
			summary: "Start a node, which replays its commit log",
		},
		{
			name: "wipe", arguments: "NODE", run: onNodes(infallible((*cluster.Cluster).Wipe)),
			summary: "Make a node lose all its data",
		},
		{name: "add", arguments: "NODE [dc=NAME] [rack=NAME] [tokens=aligned]", summary: "Add a new node",
			run: (*call).add},
		{name: "split", arguments: "NODE,NODE…", summary: "Disconnect nodes from the others", run: (*call).split},
		{name: "heal", summary: "End every split", run: (*call).heal},
		{name: "slow", arguments: slowArguments, summary: "Delay each answer of a node", run: (*call).slow},
		{name: "link", arguments: linkArguments, summary: "Set the delay between two datacenters", run: (*call).link},
		{name: "drop", arguments: dropArguments, summary: "Lose the next message of a node", run: (*call).drop},
		{name: "hold", arguments: holdArguments, summary: "Stop a message on its way", run: (*call).hold},
		{name: "deliver", arguments: deliverArguments, summary: "Let messages arrive now", run: (*call).deliver},
		{
			name: "skew", arguments: "NODE SPAN (such as 5s, -1m or 0s)", run: (*call).skew,
			summary: "Set a node's clock ahead or behind",
		},
		{
			name: "corrupt", arguments: "NODE KEYSPACE.TABLE [SSTABLE [BYTE]]", run: (*call).corrupt,
			summary: "Damage an SSTable by changing one bit",
		},
		{
			name: "coordinator", arguments: "NODE", run: (*call).coordinator,
			summary: "Choose the node that coordinates requests",
		},
		{name: "client", arguments: clientArguments, summary: "Continue as another client", run: (*call).switchClient},
		{
			name: "race", arguments: raceArguments, run: (*call).outsideRace,
			summary: "Start the clients that follow together, up to sim end",
		},
		{name: "end", summary: "Close the list of a race's commands", run: (*call).outsideRace},
		{name: "clock", arguments: ClockArguments, summary: "Set the clock, as the log of a live cluster does"},
		{name: "request", arguments: RequestArguments, summary: "Send the next statement as a driver did"},
		{name: "set", arguments: "[NAME=VALUE…]", summary: "Change settings, or list them", run: (*call).set},
		{name: "generate", arguments: workload.Arguments, summary: "Send generated rows and reads"},
		{name: "traffic", arguments: workload.TrafficArguments, summary: "Send requests from many clients at once"},
		{
			name: "signals", arguments: signalsArguments, run: (*call).signals,
			summary: "Take eight measurements that can reveal problems with a table",
		},
		{
			name: "amplification", arguments: "TABLE", run: (*call).amplification,
			summary: "Measure what a table's compaction strategy costs",
		},
		{
			name: "help", arguments: "[COMMAND]", run: func(c *call) error { return c.help("sim", simCommands()) },
			summary: "Display help information",
		},
	}
}

// sim runs a sim command. Its output is made from events, so it records them even if the request has no log.
func (c *call) sim() error {
	if len(c.args) == 0 {
		return c.help("sim", simCommands())
	}
	cmd, err := lookUp("sim", simCommands(), c.args[0])
	if err != nil {
		return err
	}
	c.args, c.usage, c.log = c.args[1:], cmd.usage("sim"), &event.Log{Watcher: c.req.Log}
	if err := cmd.run(c); err != nil {
		c.req.Log.Clear()
		return err
	}
	c.req.Log.Point(c.log.Focus)
	for _, e := range c.log.Events {
		if e.Kind == event.State || e.Kind == event.Replay || e.Kind == event.Done || e.Kind == event.Hold {
			c.println(e.Text)
		}
	}
	return nil
}

func (c *call) conclude(format string, args ...any) {
	c.log.Add(event.Event{Kind: event.Done, Text: fmt.Sprintf(format, args...)})
}

// nodeList reads names that are separated by commas or spaces.
func (c *call) nodeList() ([]*cluster.Node, error) {
	var nodes []*cluster.Node
	for _, word := range c.args {
		for name := range strings.FieldsFuncSeq(word.Text, func(r rune) bool { return r == ',' }) {
			n, err := c.node(syntax.Word{Text: name, Offset: word.Offset})
			if err != nil {
				return nil, err
			}
			if !slices.Contains(nodes, n) {
				nodes = append(nodes, n)
			}
		}
	}
	if len(nodes) == 0 {
		return nil, c.misused("A node is missing")
	}
	c.log.Point(event.Focus{Node: nodes[0].Name})
	return nodes, nil
}

type nodeAction func(*cluster.Cluster, *cluster.Node, *event.Log) error

func infallible(act func(*cluster.Cluster, *cluster.Node, *event.Log)) nodeAction {
	return func(c *cluster.Cluster, n *cluster.Node, log *event.Log) error {
		act(c, n, log)
		return nil
	}
}

func onNodes(act nodeAction) func(*call) error {
	return func(c *call) error {
		nodes, err := c.nodeList()
		if err != nil {
			return err
		}
		if c.client.InRace() {
			return c.eachInRace(nodes, act)
		}
		return c.each(nodes, func(n *cluster.Node) error { return act(c.cluster, n, c.log) })
	}
}

// eachInRace tries the action on a copy first. A race cannot go back to a checkpoint, which has no waiting clients.
func (c *call) eachInRace(nodes []*cluster.Node, act nodeAction) error {
	if len(nodes) == 1 {
		return act(c.cluster, nodes[0], c.log)
	}
	for _, on := range []*cluster.Cluster{c.cluster.Clone(), c.cluster} {
		var log *event.Log
		if on == c.cluster {
			log = c.log
		}
		for _, named := range nodes {
			n, _ := on.Node(named.Name) // Both have the same nodes.
			if err := act(on, n, log); err != nil {
				return err
			}
		}
	}
	return nil
}

// each acts on every node. If the action fails on one node, it is undone on all of them.
func (c *call) each(nodes []*cluster.Node, act func(*cluster.Node) error) error {
	return c.cluster.Atomically(func() error {
		for _, n := range nodes {
			if err := act(n); err != nil {
				return err
			}
		}
		return nil
	})
}

func stopAs(state cluster.State) func(*call) error {
	return onNodes(func(c *cluster.Cluster, n *cluster.Node, log *event.Log) error { return c.Stop(n, state, log) })
}

func (c *call) split() error {
	nodes, err := c.nodeList()
	if err != nil {
		return err
	}
	return c.cluster.Split(nodes, c.log)
}

func (c *call) heal() error {
	if err := c.expect(0, 0); err != nil {
		return err
	}
	c.cluster.Heal(c.log)
	return nil
}

// span reads a span of time, such as 4h, in microseconds. It may be negative only if signed is true.
func (c *call) span(words []syntax.Word, signed bool) (int64, error) {
	if len(words) == 0 {
		return 0, c.misused("A span of time is missing")
	}
	var text string
	for _, word := range words {
		text += word.Text
	}
	digits, negative := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
	micros, ok := units.ParseTime(digits)
	if !ok || negative && !signed {
		return 0, fault.Usage.Errorf("%s is not a span of time", text).
			Hintf("Give a number with ms, s, m, h or d. Write: %s", c.usage).At(words[0].Offset)
	}
	if negative {
		return -micros, nil
	}
	return micros, nil
}

func (c *call) wait() error {
	micros, err := c.span(c.args, false)
	if err == nil {
		err = c.cluster.Wait(micros, c.log)
	}
	if err != nil {
		return err
	}
	counts := map[event.Kind]int{}
	for _, e := range c.log.Events {
		counts[e.Kind] += max(1, e.Count)
	}
	var happened []string
	note := func(kind event.Kind, noun, verb string) {
		if counts[kind] > 0 {
			happened = append(happened, event.Count(counts[kind], noun)+" "+verb)
		}
	}
	note(event.HintsDelivered, "hint", "arrived")
	note(event.HintsExpired, "hint", "expired")
	note(event.Compact, "compaction", "ran")
	meanwhile := ""
	if len(happened) > 0 && !c.log.Truncated {
		meanwhile = " During that time, " + event.List(happened) + "."
	}
	c.conclude("After %s, the clock reads %s.%s",
		units.TimeInWords(micros), time.UnixMicro(c.cluster.Now()).UTC().Format(time.DateTime), meanwhile)
	return nil
}

func (c *call) skew() error {
	if err := c.expect(2, 3); err != nil {
		return err
	}
	n, err := c.node(c.args[0])
	if err != nil {
		return err
	}
	micros, err := c.span(c.args[1:], true)
	if err != nil {
		return err
	}
	return c.cluster.SetSkew(n, micros, c.log)
}

func (c *call) set() error {
	settings := *c.cluster.Settings()
	if len(c.args) == 0 {
		rows := [][]string{{"Setting", "Value", "Default"}}
		for _, setting := range settings.List() {
			rows = append(rows, []string{setting.Name, setting.Value(), setting.Default})
		}
		c.table(rows)
		return nil
	}
	var names, changes []string
	err := c.pairs(c.args, func(name, value string) error {
		changes = append(changes, name+" is "+value)
		names = append(names, name)
		return settings.Set(name, value)
	})
	if err == nil {
		c.cluster.Configure(settings, names)
		c.conclude("On every node, %s.", event.List(changes))
	}
	return err
}

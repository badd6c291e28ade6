package mechanisms

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"ringside/compare/driver"
	"ringside/compare/nodes"
	"ringside/engine/wire/frame"
)

const (
	mostNodes = 3
	// dispatchInterval is how often both sides send hints and replay batches.
	dispatchInterval = 10 * time.Second
	// landingTime lets a write reach the replicas that its coordinator did not wait for.
	landingTime    = 150 * time.Millisecond
	writeTimeout   = 2 * time.Second
	gossipInterval = time.Second
)

// settings take away what makes a real node's answers depend on chance or on real time.
var settings = []string{
	"dynamic_snitch: false", "auto_bootstrap: false", "auto_snapshot: false", "internode_timeout: false",
	"hints_flush_period: 200ms",
	// These nodes start often and do little.
	"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xverify:none",
}

// cassandra is real nodes, with the faults that a script has caused.
type cassandra struct {
	*nodes.Cluster
	size int
	up   []int
	// silent nodes are down for the others, although they still run.
	silent []int
	now    time.Time
	// lossy is set once a request may have been lost, and hinted once any node may hold a hint.
	lossy, hinted bool
	// hintsOff is the one setting that a script can change.
	hintsOff bool
}

// startCassandra starts nodes with the tokens, datacenters and racks that Ringside gives a shape.
func startCassandra(cluster *nodes.Cluster, shape string, now time.Time) (*cassandra, error) {
	model, err := startRingside(shape, now)
	if err != nil {
		return nil, err
	}
	defer model.server.Close()
	c := &cassandra{Cluster: cluster, size: len(model.server.Nodes())}
	err = c.setClock(now)
	for n := 1; n <= c.size && err == nil; n++ {
		var place []string
		if place, err = placeOf(model.addr(n)); err == nil {
			err = c.start(n, append(place, settings...)...)
		}
	}
	return c, err
}

func query(addr, statement string) ([][][]byte, error) {
	conn, err := driver.Dial(addr)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	answer, err := conn.Exec(statement)
	return answer.Rows, err
}

func placeOf(addr string) (settings []string, err error) {
	rows, err := query(addr, "SELECT data_center, rack, tokens FROM system.local")
	if err != nil {
		return nil, err
	}
	var tokens []string
	set := frame.NewBody(rows[0][2])
	for range set.Int() {
		tokens = append(tokens, string(set.Bytes()))
	}
	return []string{
		"dc=" + string(rows[0][0]), "rack=" + string(rows[0][1]),
		"num_tokens: " + strconv.Itoa(len(tokens)), "initial_token: '" + strings.Join(tokens, ",") + "'",
	}, nil
}

func (c *cassandra) addr(n int) string { return c.Addr(n) }

func (c *cassandra) isUp(n int) bool { return slices.Contains(c.up, n) }

func (c *cassandra) setClock(now time.Time) error {
	c.now = now
	return c.SetClock(now)
}

func (c *cassandra) settle(statement string) error {
	if strings.HasPrefix(statement, "CREATE") || strings.HasPrefix(statement, "ALTER") {
		err := c.awaitAgreement()
		if strings.HasPrefix(statement, "CREATE INDEX") {
			time.Sleep(3 * gossipInterval) // Each node builds the index, and then tells the others.
		}
		return err
	}
	if c.size > 1 {
		time.Sleep(landingTime)
	}
	return nil
}

// awaitAgreement waits until every live node has the same schema, and knows which nodes are up.
func (c *cassandra) awaitAgreement() error {
	return nodes.Await("the nodes to agree", func() (bool, error) {
		var versions []string
		for _, n := range c.up {
			rows, err := query(c.addr(n), "SELECT schema_version FROM system.local")
			if err != nil {
				return false, err
			}
			versions = append(versions, string(rows[0][0]))
			if c.size == 1 {
				break
			}
			status, err := c.Nodetool(n, "status")
			if err != nil || strings.Count(status, "\nUN ") != len(c.up) {
				return false, nil // The tool fails while a node joins.
			}
		}
		return len(slices.Compact(versions)) <= 1, nil
	})
}

func (c *cassandra) onEach(numbers []int, args ...string) (printed string, err error) {
	for _, n := range numbers {
		if printed, err = c.Nodetool(n, args...); err != nil {
			break
		}
	}
	return printed, err
}

// start holds back the node's hints, so that they go out during a sim wait and at no other time.
func (c *cassandra) start(n int, settings ...string) error {
	commands := []string{"pausehandoff"}
	if slices.Contains(c.silent, n) {
		c.silent, commands = without(c.silent, n), append(commands, "enablegossip")
	} else if err := c.Start(n, settings...); err != nil {
		return err
	}
	if c.hintsOff {
		commands = append(commands, "disablehandoff")
	}
	for _, command := range commands {
		if _, err := c.Nodetool(n, command); err != nil {
			return err
		}
	}
	c.up = append(c.up, n)
	slices.Sort(c.up)
	return c.awaitAgreement()
}

func (c *cassandra) stop(n int, how func(int)) error {
	time.Sleep(2 * landingTime) // The commit log marks its end ten times a second.
	how(n)
	c.up, c.hinted = without(c.up, n), true
	return c.awaitAgreement()
}

// silence has a node flush and tell the others that it stops. To them that is a clean stop, and it saves a restart.
func (c *cassandra) silence(n int) error {
	time.Sleep(landingTime)
	_, flushed := c.Nodetool(n, "flush", "ks")
	_, left := c.Nodetool(n, "disablegossip")
	c.up, c.silent, c.hinted = without(c.up, n), append(c.silent, n), true
	return errors.Join(flushed, left, c.awaitAgreement())
}

func without(numbers []int, n int) []int {
	return slices.DeleteFunc(numbers, func(other int) bool { return other == n })
}

func (c *cassandra) sim(words []string) error {
	switch words[0] {
	case "wait":
		return c.dispatch(duration(words[1]))
	case "set":
		c.hintsOff = true
		_, err := c.onEach(c.up, "disablehandoff")
		return err
	}
	switch n := number(words[1]); words[0] {
	case "stop":
		if c.size > 1 {
			return c.silence(n)
		}
		return c.stop(n, c.Stop)
	case "crash":
		return c.stop(n, c.Kill)
	case "start":
		return c.start(n)
	case "wipe":
		return c.wipe(n)
	default:
		return c.drop(strings.Split(words[1], ","), strings.TrimPrefix(strings.Join(words[2:], ""), "only="))
	}
}

// wipe leaves a node up or down, as it was.
func (c *cassandra) wipe(n int) error {
	wasUp := c.isUp(n)
	c.silent = without(c.silent, n)
	if err := errors.Join(c.stop(n, c.Stop), c.Wipe(n, "ks")); err != nil || !wasUp {
		return err
	}
	return c.start(n)
}

func (c *cassandra) drop(names []string, kind string) (err error) {
	c.lossy, c.hinted = true, true
	for _, name := range names {
		err = errors.Join(err, c.Lose(number(name), kind))
	}
	time.Sleep(gossipInterval + landingTime) // A node notices when it next looks at its clock.
	return err
}

// dispatch lets the hints and batch logs go out that a wait is long enough for.
func (c *cassandra) dispatch(wait time.Duration) error {
	if wait < dispatchInterval || !c.hinted {
		return nil
	}
	if c.lossy {
		// A coordinator keeps its hint only after the timeout, and a batch log is looked at every ten seconds.
		time.Sleep(writeTimeout + dispatchInterval)
	}
	time.Sleep(4 * landingTime)
	if !slices.ContainsFunc(c.up, c.HasHints) {
		return nil
	}
	_, err := c.onEach(c.up, "resumehandoff")
	// A node lists a file of hints only after it has closed it, which it does at its next dispatch.
	time.Sleep(dispatchInterval + gossipInterval)
	for _, holder := range c.up {
		err = errors.Join(err, nodes.Await("hints to be delivered", func() (bool, error) {
			rows, err := query(c.addr(holder), "SELECT address FROM system_views.pending_hints")
			return !slices.ContainsFunc(rows, func(row [][]byte) bool { return c.isUp(int(row[0][3])) }), err
		}))
	}
	_, paused := c.onEach(c.up, "pausehandoff")
	return errors.Join(err, paused)
}

// questions go to one node if they have no -h. Other commands go to every live node in turn.
var questions = []string{"getendpoints", "tablestats", "statusautocompaction", "getcompactionthroughput"}

func (c *cassandra) tool(words []string) (printed string, failed bool, err error) {
	if words[0] == "sstabledump" {
		keyspace, table, _ := strings.Cut(words[2], ".")
		dumps, err := c.SSTableDump(number(words[1]), keyspace, table)
		return strings.Join(dumps, "\n"), false, err
	}
	targets, args := c.up, words[1:]
	if args[0] == "-h" {
		targets, args = []int{number(args[1])}, args[2:]
	} else if slices.Contains(questions, args[0]) {
		targets = targets[:1]
	}
	printed, err = c.onEach(targets, args...)
	if args[0] == "repair" {
		time.Sleep(time.Second) // The replicas mark their SSTables after the tool has ended.
	}
	if errors.Is(err, nodes.ErrRefused) {
		return printed, true, nil
	}
	return printed, false, err
}

// drainHints leaves no file of hints. truncatehints would keep an open one, and a node stores no more hints for
// another once such a file is older than the hint window.
func (c *cassandra) drainHints() error {
	isDrained := func() (bool, error) { return !slices.ContainsFunc(c.up, c.HasHints), nil }
	if drained, _ := isDrained(); drained {
		return nil
	}
	_, resumed := c.onEach(c.up, "resumehandoff")
	drained := nodes.Await("old hints to be delivered", isDrained)
	_, paused := c.onEach(c.up, "pausehandoff")
	return errors.Join(resumed, drained, paused)
}

// restore ends every fault, and removes the keyspaces.
func (c *cassandra) restore(last Script) (err error) {
	if c.lossy {
		time.Sleep(writeTimeout)
	}
	c.hintsOff, c.lossy, c.hinted = false, false, false
	for n := 1; n <= c.size; n++ {
		if err = errors.Join(err, c.LoseNothing(n)); !c.isUp(n) {
			err = errors.Join(err, c.start(n))
		}
	}
	if last.mentions("handoff") {
		_, failure := c.onEach(c.up, "enablehandoff")
		err = errors.Join(err, failure)
	}
	err = errors.Join(err, c.drainHints())
	keyspaces, failure := query(c.addr(1), "SELECT keyspace_name FROM system_schema.keyspaces")
	for _, row := range keyspaces {
		if name := string(row[0]); !strings.HasPrefix(name, "system") {
			err = errors.Join(err, c.setClock(c.now.Add(commandTime)))
			_, failure = query(c.addr(1), "DROP KEYSPACE "+name)
		}
		err = errors.Join(err, failure)
	}
	return errors.Join(err, failure, c.awaitAgreement())
}

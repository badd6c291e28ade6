// Package cluster is the nodes, the simulated network and clock between them, and the coordinator
// that turns a read or a write into messages.
package cluster

import (
	"math/rand/v2"
	"strconv"

	"ringside/engine/internal/base/budget"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/suggest"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
)

// StartTime is 2026-08-29 12:00:00 UTC, in microseconds.
const StartTime = 1788004800 * units.Second

// Name and Release are what the cluster says of itself.
const (
	Name    = "Test Cluster"
	Release = "5.0.9"
)

// Limits of a cluster.
const (
	MaxNodes  = 64
	MaxVNodes = 256
	// MaxAge keeps the clock short of January 2038, past which Cassandra 5.0 cannot expire data.
	MaxAge  = 3650 * units.Day
	MaxSkew = 365 * units.Day
)

// Config is the shape of a new cluster.
type Config struct {
	// Nodes is the total, shared among DCs datacenters, each of which has Racks racks.
	Nodes, VNodes, Racks, DCs int
	Partitioner               ring.Partitioner
	Spacing                   ring.Spacing
	Seed                      uint64
	// DCNames, if set, has a name for each datacenter.
	DCNames []string
}

// DefaultConfig is the cluster at start.
func DefaultConfig() Config {
	return Config{Nodes: 4, VNodes: 4, Racks: 1, DCs: 1, Partitioner: ring.Murmur3, Seed: 1}
}

// Cluster is all the state of a simulation.
type Cluster struct {
	config   Config
	settings Settings
	random   rand.PCG
	// now is the true time in microseconds; nextDue is when background work next needs a look.
	now, nextDue int64
	// dispatchedAt is when hints last went out.
	dispatchedAt int64
	// driven is set while the clock is set from outside. See SetClock.
	driven bool
	// nodes are in the order of the ring's members.
	nodes []*Node
	*layout
	// lastID numbers nodes, and the counter shards of a wiped node.
	lastID uint32
	// room is the bytes that may be stored before memory is counted again.
	room int
	// budget is that of the running command.
	budget   budget.Budget
	net      network
	requests []Requests
	written  Written
}

// New makes an empty cluster. The caller has checked the configuration against the limits.
func New(config Config) *Cluster {
	c := &Cluster{config: config, settings: defaultSettings(), now: StartTime, nextDue: never}
	c.random.Seed(config.Seed, 1)
	c.net.random.Seed(config.Seed, 2)
	c.net.now = c.now
	members := make([]ring.Member, config.Nodes)
	for i, inDC := 0, 0; i < config.Nodes; i, inDC = i+1, inDC+1 {
		dc := "datacenter" + strconv.Itoa(i*config.DCs/config.Nodes+1)
		if config.DCNames != nil {
			dc = config.DCNames[i*config.DCs/config.Nodes]
		}
		if i > 0 && dc != members[i-1].DC {
			inDC = 0
		}
		members[i] = ring.Member{
			Name: "n" + strconv.Itoa(i+1), DC: dc, Rack: "rack" + strconv.Itoa(inDC%config.Racks+1),
		}
		c.nodes = append(c.nodes, c.newNode(members[i]))
	}
	tokens := ring.Balanced(config.Partitioner, members, config.VNodes, config.Seed, config.Spacing)
	c.layout = &layout{ring: tokens, catalog: &schema.Catalog{}}
	return c
}

// Clone is a checkpoint. Its cost depends on the number of nodes and tables, not of rows.
func (c *Cluster) Clone() *Cluster {
	clone := *c
	// These would keep the last command's result in memory.
	clone.budget.Pause, clone.budget.Reading = nil, nil
	clone.requests = cloneRequests(c.requests)
	clone.nodes = make([]*Node, len(c.nodes))
	for i, n := range c.nodes {
		clone.nodes[i] = n.clone()
	}
	clone.net = c.net.clone(func(n *Node) *Node { return clone.find(n.Name) })
	return &clone
}

// Config is what the cluster was made with. Nodes may have joined or left since.
func (c *Cluster) Config() Config { return c.config }

// Now is the true time in microseconds, from which a node's clock may be skewed.
func (c *Cluster) Now() int64 { return c.now }

// Random is the next number from the seeded generator.
func (c *Cluster) Random() uint64 { return c.random.Uint64() }

// Settings are to be read. Set changes them.
func (c *Cluster) Settings() *Settings { return &c.settings }

// Ring is the current ring, whose members are in the order of Nodes.
func (c *Cluster) Ring() *ring.Ring { return c.ring }

// Nodes lists the nodes in the order in which they joined.
func (c *Cluster) Nodes() []*Node { return c.nodes }

// Node finds a node by name.
func (c *Cluster) Node(name string) (*Node, error) {
	if n := c.find(name); n != nil {
		return n, nil
	}
	all := Names(c.nodes)
	return nil, fault.Usage.Errorf("There is no node %s", name).
		Hintf("%sThe nodes are %s.", suggest.Phrase(name, all), list(c.nodes))
}

func (c *Cluster) find(name string) *Node {
	for _, n := range c.nodes {
		if n.Name == name {
			return n
		}
	}
	return nil
}

// Coordinator is the chosen node if it is up, or else the first that is, or else nil.
func (c *Cluster) Coordinator(chosen string) *Node {
	var first *Node
	for _, n := range c.nodes {
		if n.IsUp() && (chosen == "" || n.Name == chosen) {
			return n
		}
		if n.IsUp() && first == nil {
			first = n
		}
	}
	return first
}

// Key serialises a partition key and gives it its token.
func (c *Cluster) Key(table *schema.Table, values [][]byte) row.Key {
	return c.KeyFromBytes(table, row.PackKey(values))
}

// KeyFromBytes gives a well-formed serialised partition key its token.
func (c *Cluster) KeyFromBytes(table *schema.Table, serialised []byte) row.Key {
	key := row.Key{Bytes: serialised}
	switch c.ring.Partitioner {
	case ring.Murmur3:
		key.Token = ring.Murmur3Token(serialised)
	case ring.Ordered:
		key.Token = ring.OrderedToken(serialised)
	case ring.SHA256Mod:
		key.Token = ring.SHA256Token(key.Texts(table))
	}
	return key
}

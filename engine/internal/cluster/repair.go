package cluster

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/data/row"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/event"
	"ringside/engine/internal/storage/codec"
	"ringside/engine/internal/storage/read"
	"ringside/engine/internal/storage/store"
)

// RepairOptions are nodetool repair's flags.
type RepairOptions struct {
	// Full compares all the data. Without it the repair is incremental: see incremental.go.
	Full bool
	// PrimaryOnly repairs only ranges for which a node is the first replica, or with Local the first in its datacenter.
	PrimaryOnly bool
	// Local leaves out other datacenters, and Force replicas that are down.
	Local, Force bool
	// Host is the one node on which the real tool would run.
	Host *Node
}

// RepairReport is what a repair found.
type RepairReport struct {
	// Ranges were compared, and OutOfSync of them differed.
	Ranges, OutOfSync int
	// Skipped counts the SSTables that an incremental repair left out because they were repaired.
	Skipped int
	// Marked counts the SSTables that it marked as repaired.
	Marked int
	// Partial is set if some replica took no part.
	Partial bool
	// Alone is set if some range had no second replica to compare.
	Alone bool
	// BeyondHost is set if a range was out of sync that a repair on the host alone would not have compared.
	BeyondHost bool
	Traffic
}

// Add adds the figures of another table.
func (r *RepairReport) Add(other RepairReport) {
	r.Ranges, r.OutOfSync, r.Skipped = r.Ranges+other.Ranges, r.OutOfSync+other.OutOfSync, r.Skipped+other.Skipped
	r.Partitions, r.Bytes, r.Alone = r.Partitions+other.Partitions, r.Bytes+other.Bytes, r.Alone || other.Alone
	r.BeyondHost, r.Partial = r.BeyondHost || other.BeyondHost, r.Partial || other.Partial
	r.Marked += other.Marked
}

// session is the repair of one range among some of its replicas.
type session struct {
	vnode    int
	replicas []*Node
	byHost   bool
}

// leaf is a slice of a range, as fine as its Merkle tree goes.
type leaf struct{ vnode, depth, index int }

// Repair compares the replicas of every range that the initiators hold, and streams the differences.
func (c *Cluster) Repair(
	initiators []*Node, table *schema.Table, options RepairOptions, log *event.Log,
) (report RepairReport, err error) {
	sessions, err := c.repairSessions(initiators, c.byID(table.ID), options)
	if err != nil {
		return report, err
	}
	c.noteRepaired(table, sessions)
	if c.byID(table.ID).replication.Total() < 2 {
		return report, nil
	}
	now := c.Env(initiators[0], nil).Now
	snapshots, hashes := map[*Node]*store.Store{}, map[*Node][][]partitionHash{}
	participants := c.participants(table, sessions)
	for _, p := range participants {
		if snapshots[p.Node], err = c.prepareRepair(p, options.Full, &report, log); err != nil {
			return report, err
		}
		if hashes[p.Node], err = c.validate(snapshots[p.Node], now); err != nil {
			return report, err
		}
	}
	report.Ranges = len(sessions)
	differences := map[[2]*Node]map[leaf]bool{}
	for _, s := range sessions {
		report.Alone = report.Alone || len(s.replicas) == 1
		if c.compare(s, hashes, differences) {
			report.OutOfSync++
			report.BeyondHost = report.BeyondHost || !s.byHost
		}
	}
	for i, a := range c.nodes {
		for _, b := range c.nodes[i+1:] {
			if leaves := differences[[2]*Node{a, b}]; leaves != nil && err == nil {
				err = c.exchange(a, b, snapshots, leaves, &report.Traffic, log)
			}
		}
	}
	report.Partial = !c.reachedEveryReplica(table, sessions)
	if err == nil && !options.Full && !options.Local && !report.Partial {
		report.Marked = c.markRepaired(participants, log)
	}
	return report, err
}

func (c *Cluster) repairSessions(initiators []*Node, table *placed, options RepairOptions) ([]session, error) {
	var sessions []session
	for vnode := range c.ring.VNodes {
		replicas := c.appendReplicas(nil, table, vnode)
		for _, initiator := range initiators {
			invited := slices.DeleteFunc(slices.Clone(replicas), func(n *Node) bool {
				return options.Local && n.DC != initiator.DC
			})
			if rank := slices.Index(invited, initiator); rank < 0 || rank > 0 && options.PrimaryOnly {
				continue
			}
			if away := slices.DeleteFunc(slices.Clone(invited), initiator.Reaches); len(away) > 0 && !options.Force {
				return nil, fault.Unavailable.Errorf(
					"Repair job has failed with the error message: Endpoint not alive: %s", away[0].Name).Hintf(
					"A repair needs every replica, and %s cannot reach %s. "+
						"Bring it back (sim start, sim heal), or add --force to go on without it.",
					initiator.Name, away[0].Name)
			}
			present := slices.DeleteFunc(invited, func(n *Node) bool { return !initiator.Reaches(n) })
			byHost, recent := initiator == options.Host, sessions[max(0, len(sessions)-len(replicas)):]
			isSame := func(s session) bool { return s.vnode == vnode && slices.Equal(s.replicas, present) }
			if same := slices.IndexFunc(recent, isSame); same < 0 {
				sessions = append(sessions, session{vnode: vnode, replicas: present, byHost: byHost})
			} else if byHost {
				recent[same].byHost = true
			}
		}
	}
	return sessions, nil
}

// noteRepaired dates the repair on each node for which it covered every range with every replica.
func (c *Cluster) noteRepaired(table *schema.Table, sessions []session) {
	placement := c.byID(table.ID).replicas
	complete := make([]bool, len(placement))
	for _, s := range sessions {
		complete[s.vnode] = complete[s.vnode] || len(s.replicas) == len(placement[s.vnode])
	}
	behind := make([]bool, len(c.nodes))
	for vnode, members := range placement {
		for _, member := range members {
			behind[member] = behind[member] || !complete[vnode]
		}
	}
	for member, n := range c.nodes {
		if !behind[member] {
			n.Store(table).RepairedAt = c.Env(n, nil).Now
		}
	}
}

type partitionHash struct {
	token int64
	hash  uint64
}

// validate hashes every partition of a store, by range. Tombstones past gc_grace are left out, as another
// replica may rightly have purged them, unless the table has only_purge_repaired_tombstones.
// Every replica is given the same second to judge by.
func (c *Cluster) validate(s *store.Store, now int64) ([][]partitionHash, error) {
	purger := row.Purger{Now: now, GCBefore: now - s.Table.Options.GCGraceSeconds}
	if s.Strategy.Common().OnlyPurgeRepaired {
		purger.GCBefore = math.MinInt64
	}
	byRange := make([][]partitionHash, len(c.ring.VNodes))
	err := s.Everything(read.WholeRing()).Each(func(stream *row.Stream) error {
		hash, err := codec.Digest(purger.Stream(stream))
		if vnode := c.ring.Owner(stream.Key.Token); hash != 0 {
			byRange[vnode] = append(byRange[vnode], partitionHash{token: stream.Key.Token, hash: hash})
		}
		return err
	})
	return byRange, err
}

// compare adds to differences the leaves in which each pair of a session's trees differ.
func (c *Cluster) compare(
	s session, hashes map[*Node][][]partitionHash, differences map[[2]*Node]map[leaf]bool,
) (differed bool) {
	most := 1
	for _, n := range s.replicas {
		most = max(most, len(hashes[n][s.vnode]))
	}
	depth := bits.Len(uint(most - 1))
	trees := make([]merkleTree, len(s.replicas))
	for i, n := range s.replicas {
		trees[i] = newMerkleTree(depth)
		for _, p := range hashes[n][s.vnode] {
			trees[i].add(c.ring.Part(s.vnode, p.token, depth), p.hash)
		}
		for j, other := range s.replicas[:i] {
			pair := [2]*Node{n, other}
			if n.ID > other.ID {
				pair = [2]*Node{other, n}
			}
			trees[i].differences(trees[j], 1, func(index int) {
				if differences[pair] == nil {
					differences[pair] = map[leaf]bool{}
				}
				differences[pair][leaf{vnode: s.vnode, depth: depth, index: index}], differed = true, true
			})
		}
	}
	return differed
}

// exchange streams whole leaves both ways, because a hash cannot say which side is behind.
func (c *Cluster) exchange(
	a, b *Node, snapshots map[*Node]*store.Store, leaves map[leaf]bool, traffic *Traffic, log *event.Log,
) error {
	if log.On() {
		log.Add(event.Event{Kind: event.Compare, Node: a.Name, To: b.Name, Table: snapshots[a].Table.FullName(),
			Count: len(leaves),
			Text: fmt.Sprintf("The Merkle trees of %s and %s differ in %s.",
				a.Name, b.Name, event.Count(len(leaves), "place"))})
	}
	depths := map[int]int{}
	for l := range leaves {
		depths[l.vnode] = l.depth
	}
	wanted := func(key row.Key) bool {
		vnode := c.ring.Owner(key.Token)
		return leaves[leaf{vnode: vnode, depth: depths[vnode], index: c.ring.Part(vnode, key.Token, depths[vnode])}]
	}
	if err := c.stream(a, b, snapshots[a], wanted, traffic, log); err != nil {
		return err
	}
	return c.stream(b, a, snapshots[b], wanted, traffic, log)
}

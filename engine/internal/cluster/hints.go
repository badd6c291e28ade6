package cluster

import (
	"fmt"
	"slices"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/event"
)

// Hint is a write kept for a replica that missed it.
type Hint struct {
	storedWrite
	// graceSeconds is the table's gc_grace when the hint was made.
	graceSeconds int64
}

// HintQueue is the hints for one node, oldest first. It is never empty.
type HintQueue struct {
	Target string
	Hints  []Hint
	bytes  int
}

func (n *Node) hintsFor(target *Node) *HintQueue {
	for i := range n.Hints {
		if n.Hints[i].Target == target.Name {
			return &n.Hints[i]
		}
	}
	return nil
}

func (n *Node) addHint(target *Node, hint Hint) {
	queue := n.hintsFor(target)
	if queue == nil {
		n.Hints = append(n.Hints, HintQueue{Target: target.Name})
		queue = &n.Hints[len(n.Hints)-1]
	}
	queue.Hints = append(queue.Hints, hint)
	queue.bytes += len(hint.encoded)
}

// discardHints copies a queue before changing it, because checkpoints share its array.
func (n *Node) discardHints(unwanted func(*Hint) bool) {
	matches := func(h Hint) bool { return unwanted(&h) }
	for i, queue := range n.Hints {
		if slices.ContainsFunc(queue.Hints, matches) {
			kept := HintQueue{Target: queue.Target, Hints: slices.DeleteFunc(slices.Clone(queue.Hints), matches)}
			for _, hint := range kept.Hints {
				kept.bytes += len(hint.encoded)
			}
			n.Hints[i] = kept
		}
	}
	n.Hints = slices.DeleteFunc(n.Hints, func(q HintQueue) bool { return len(q.Hints) == 0 })
}

// DropHints deletes the hints that a node holds for target, or for all if target is nil.
func (n *Node) DropHints(target *Node) {
	n.Hints = slices.DeleteFunc(n.Hints, func(q HintQueue) bool { return target == nil || q.Target == target.Name })
}

// hintAfterLoss keeps a hint if the lost message was a write, or its acknowledgement.
func (c *Cluster) hintAfterLoss(m *message, log *event.Log) {
	holder := m.from
	if m.isAnswer() {
		holder = m.to
	}
	if m.hintable != nil && holder.IsUp() {
		c.hint(holder, m.replica(), m.hintable, log)
	}
}

// hint has the holder keep a write for the replica that missed it, if the rules allow.
func (c *Cluster) hint(holder, target *Node, w *partitionWrite, log *event.Log) {
	for m := range w.mutations {
		w.hinted = c.hintOne(holder, target, m, log) || w.hinted
	}
}

func (c *Cluster) hintOne(holder, target *Node, m *mutation, log *event.Log) (kept bool) {
	refusal := c.hintRefusal(holder, target, m)
	if refusal == "" {
		holder.addHint(target, Hint{storedWrite: c.stored(m), graceSeconds: m.Table.Options.GCGraceSeconds})
		c.nextDue = min(c.nextDue, c.nextDispatch())
	}
	if log.On() {
		missed := target.Name + " missed the write to " + m.Key.Label(m.Table)
		e := event.Event{
			Kind: event.HintStored, Node: holder.Name, To: target.Name, Table: m.Table.FullName(), Key: m.Key.Hex(),
			Text: fmt.Sprintf("%s, so %s kept a hint for it.", missed, holder.Name),
		}
		if refusal != "" {
			e.Kind, e.Reason = event.HintSkipped, refusal
			e.Text = fmt.Sprintf("%s, and %s kept no hint: %s.", missed, holder.Name, refusal)
		}
		log.Add(e)
	}
	return refusal == ""
}

func (c *Cluster) hintRefusal(holder, target *Node, m *mutation) string {
	window, queue := c.settings.MaxHintWindow, holder.hintsFor(target)
	switch {
	case !c.settings.HintedHandoff || !holder.Handoff:
		return "hinted handoff is off"
	case holder == target:
		return "a node keeps no hints for itself"
	case m.Table.Options.GCGraceSeconds == 0:
		return "with gc_grace_seconds 0 it would expire at once"
	case c.now-c.lastHeard(holder, target) > window:
		return "it has been down for longer than max_hint_window"
	case c.settings.HintWindowPersistent && queue != nil && c.now-queue.Hints[0].CreatedAt > window:
		return "its oldest hint is older than max_hint_window"
	default:
		return ""
	}
}

// lastHeard is when observer last saw target alive.
func (c *Cluster) lastHeard(observer, target *Node) int64 {
	heard := c.now
	if !target.IsUp() {
		heard = target.Since
	}
	if observer.Side != target.Side {
		heard = min(heard, max(observer.sideSince, target.sideSince))
	}
	return heard
}

// outlivedGrace reports whether a deletion that came after a write could have been purged by now,
// so that delivering the write might bring deleted data back.
func (c *Cluster) outlivedGrace(w storedWrite) bool {
	return c.now/units.Second >= w.CreatedAt/units.Second+c.byID(w.table).Options.GCGraceSeconds
}

func (c *Cluster) expireHints(holder *Node, log *event.Log) {
	before := slices.Clone(holder.Hints)
	holder.discardHints(func(h *Hint) bool {
		return c.outlivedGrace(h.storedWrite) || c.now/units.Second >= h.CreatedAt/units.Second+h.graceSeconds
	})
	for _, queue := range before {
		expired := len(queue.Hints)
		if left := holder.hintsFor(c.find(queue.Target)); left != nil {
			expired -= len(left.Hints)
		}
		if expired > 0 && log.On() {
			log.Add(event.Event{Kind: event.HintsExpired, Node: holder.Name, To: queue.Target, Count: expired,
				Text: fmt.Sprintf("%s deleted %s for %s: a hint older than gc_grace is not safe to deliver.",
					holder.Name, event.Count(expired, "hint"), queue.Target)})
		}
	}
}

func (c *Cluster) deliverHints(holder *Node, log *event.Log) error {
	for _, queue := range slices.Clone(holder.Hints) {
		target := c.find(queue.Target)
		if !holder.Reaches(target) {
			continue
		}
		if arrived := c.carry(holder, target, verbHint, log); !arrived {
			continue
		}
		holder.DropHints(target)
		for _, hint := range queue.Hints {
			if err := c.deliver(holder, target, hint); err != nil {
				return err
			}
		}
		if log.On() {
			log.Add(event.Event{Kind: event.HintsDelivered, Node: holder.Name, To: target.Name, Count: len(queue.Hints),
				Text: fmt.Sprintf("%s delivered %s to %s.",
					holder.Name, event.Count(len(queue.Hints), "hint"), target.Name)})
		}
	}
	return nil
}

// deliver hands a hint on to the present replicas if the ring has changed and target is not one.
func (c *Cluster) deliver(holder, target *Node, hint Hint) error {
	m, err := c.decode(hint.storedWrite)
	if err != nil {
		return err
	}
	if c.isReplica(target, m.table, m.Key.Token) {
		return c.apply(target, &m, nil)
	}
	for _, replica := range c.Replicas(m.Table, m.Key.Token) {
		if !holder.Reaches(replica) {
			holder.addHint(replica, hint)
		} else if err := c.apply(replica, &m, nil); err != nil {
			return err
		}
	}
	return nil
}

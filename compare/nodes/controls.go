package nodes

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"time"
)

// A node's file of controls has the time in milliseconds (8 bytes), the number of requests to lose, and their kind.
const timeAt, lossesAt, controlBytes = 0, 8, 16

// RequestKinds are the words of sim drop for what a real node can be made to lose. The first stands for any of them.
var RequestKinds = []string{
	"", "write", "data", "digest", "scan", "repair", "hint", "batchlog", "prepare", "propose", "commit", "increment",
}

// SetClock stops the wall clock of every node at a time, so that days can pass at once and every write has a known
// time. The first call must come before the nodes start, and the time must never go back.
func (c *Cluster) SetClock(now time.Time) (err error) {
	c.clock = now
	for n := range c.nodes {
		err = errors.Join(err, c.control(n, timeAt, binary.BigEndian.AppendUint64(nil, uint64(now.UnixMilli()))))
	}
	return err
}

// Lose has a node ignore one more of the next requests that other nodes send it. It needs SetClock.
func (c *Cluster) Lose(n int, kind string) error {
	controls, err := os.ReadFile(c.path(n, "conf", "controls"))
	if err != nil {
		return err
	}
	return c.control(n, lossesAt, []byte{controls[lossesAt] + 1, byte(slices.Index(RequestKinds, kind))})
}

// LoseNothing cancels Lose.
func (c *Cluster) LoseNothing(n int) error { return c.control(n, lossesAt, []byte{0, 0}) }

// control writes in place, because the node has the file mapped into its memory.
func (c *Cluster) control(n int, at int64, bytes []byte) error {
	file, err := os.OpenFile(c.path(n, "conf", "controls"), os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(bytes, at)
	return errors.Join(err, file.Truncate(controlBytes), file.Close())
}

// clockOptions are the Java options by which a process follows a node's clock.
func (c *Cluster) clockOptions(n int) []string {
	if c.clock.IsZero() {
		return nil
	}
	return []string{"-Dcassandra.clock=Controls", "-Dringside.controls=" + c.path(n, "conf", "controls")}
}

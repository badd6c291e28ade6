package admin

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ringside/engine/internal/base/units"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/storage/compaction"
)

func (c *call) compactionStats() error {
	n, err := c.localHost()
	if err != nil {
		return err
	}
	var byTable [][]string
	pending, completed, bytes := 0, 0, 0
	for _, s := range n.Stores() {
		if due := s.Pending(c.cluster.Env(n, nil)); due > 0 {
			pending += due
			byTable = append(byTable, []string{s.Table.FullName(), strconv.Itoa(due)})
		}
		completed += s.Metrics.Compactions
		bytes += s.Metrics.BytesCompacted
	}
	throughput := float64(n.CompactionThroughput) / float64(units.MiB)
	head := [][]string{{"concurrent compactors", "1"}, {"pending tasks", strconv.Itoa(pending)}}
	c.table(slices.Concat(head, byTable, [][]string{
		{"compactions completed", strconv.Itoa(completed)},
		{"data compacted", c.size(bytes)},
		{"compaction throughput (MiB/s)", fmt.Sprint(throughput)},
	}))
	c.printRunning(n)
	return nil
}

func (c *call) printRunning(n *cluster.Node) {
	running := n.Compacting
	for _, s := range n.Stores() {
		if running == nil || s.Table.ID != running.Table {
			continue
		}
		total := compaction.TotalBytes(running.Task.Inputs)
		progress := float64(c.cluster.Now()-running.StartAt) / float64(running.DoneAt-running.StartAt)
		c.println("")
		c.table([][]string{
			{"compaction type", "keyspace", "table", "completed", "total", "unit", "progress"},
			{"Compaction", s.Table.Keyspace, s.Table.Name, c.size(int(progress * float64(total))),
				c.size(total), "bytes", fmt.Sprintf("%.2f%%", 100*progress)},
		})
		c.println("Active compaction remaining time :   " + units.Time(running.DoneAt-c.cluster.Now()))
	}
}

func (c *call) compactionHistory() error {
	n, err := c.localHost()
	if err != nil {
		return err
	}
	type pastCompaction struct {
		table *schema.Table
		compaction.Report
	}
	var history []pastCompaction
	for _, s := range n.Stores() {
		for _, report := range slices.Backward(s.History) {
			history = append(history, pastCompaction{table: s.Table, Report: report})
		}
	}
	slices.SortStableFunc(history, func(a, b pastCompaction) int { return cmp.Compare(b.At, a.At) })
	rows := [][]string{
		{"keyspace_name", "columnfamily_name", "compacted_at", "bytes_in", "bytes_out", "sstables", "cells", "reason"},
	}
	for _, p := range history {
		rows = append(rows, []string{
			p.table.Keyspace, p.table.Name, time.Unix(p.At, 0).UTC().Format("2006-01-02T15:04:05"),
			strconv.Itoa(p.BytesIn), strconv.Itoa(p.BytesOut),
			fmt.Sprintf("%v -> %v", p.Inputs, p.Outputs), strings.Join(p.Fates(), ", "), p.Reason,
		})
	}
	if len(history) == 0 {
		rows = [][]string{{"There is no compaction history"}}
	}
	c.println("Compaction History: ")
	c.table(rows)
	return nil
}

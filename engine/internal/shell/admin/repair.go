package admin

import (
	"fmt"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/units"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/event"
)

func (c *call) repair() error {
	nodes, tables, err := c.targetsAndTables()
	if err != nil {
		return err
	}
	options := cluster.RepairOptions{
		Full: c.has("-full"), PrimaryOnly: c.has("-pr"), Local: c.has("-local"), Force: c.has("-force"),
	}
	if options.Host, err = c.host(); err != nil {
		return err
	}
	var total cluster.RepairReport
	err = c.cluster.Atomically(func() error {
		for i, table := range tables {
			report, err := c.cluster.Repair(nodes, table, options, c.log)
			if err != nil {
				return err
			}
			total.Add(report)
			if report.Marked > 0 && nodes[0].Store(table).Paused {
				c.req.Differs(difference.PendingRepair)
			}
			if report.Ranges > 0 {
				ranges, partitions := event.Count(report.Ranges, "range"), event.Count(report.Partitions, "partition")
				c.println(fmt.Sprintf("%s: %d of %s out of sync; streamed %s (%s)",
					table.FullName(), report.OutOfSync, ranges, partitions, units.Size(report.Bytes)))
			} else if i == 0 || tables[i-1].Keyspace != table.Keyspace {
				// Cassandra also says this of a keyspace of which the node holds no range.
				c.println("Replication factor is 1. No repair is needed for keyspace '" + table.Keyspace + "'")
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if total.Alone {
		c.req.Differs(difference.LoneRepair)
	}
	if total.BeyondHost {
		c.req.Differs(difference.RepairOnEveryNode)
	}
	if total.Ranges > 0 || len(tables) == 0 {
		c.println("Repair completed successfully")
	}
	c.conclude("%s", repairSummary(total, options))
	return nil
}

func repairSummary(r cluster.RepairReport, options cluster.RepairOptions) string {
	text := "The repair found no differences between the replicas, so they sent no data."
	switch {
	case r.Ranges == 0:
		return "There are no replicas to compare."
	case r.Partitions > 0:
		text = "The repair found differences, so the replicas sent " + event.Count(r.Partitions, "partition") +
			" to each other, counting each copy."
	}
	switch {
	case r.Partial:
		text += " Some replicas took no part, so it marked no SSTable as repaired."
	case options.Full:
		text += " A full repair marks no SSTable as repaired."
	case r.Skipped > 0:
		text += " This repair was incremental, so it skipped " + event.Count(r.Skipped, "repaired SSTable") +
			". With --full, it compares all the data."
	}
	return text
}

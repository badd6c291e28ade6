package admin

import (
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/event"
	"ringside/engine/internal/shell/lab"
)

const signalsArguments = "TABLE [size|fanout|slice|hot|imbalance|backlog|tombstones|repair]"

// signals prints a table's eight signals, or one of them with its chart's figures.
func (c *call) signals() error {
	if err := c.expect(1, 2); err != nil {
		return err
	}
	table, err := c.oneTable(c.args[0])
	if err != nil {
		return err
	}
	all, err := lab.Subject{Cluster: c.cluster, Table: table, Pause: c.req.Budget().Pause}.Signals()
	if err != nil {
		return err
	}
	c.log.Point(event.Focus{Table: table.FullName()})
	if len(c.args) == 1 {
		for i := range all {
			c.printSignal(&all[i])
		}
		return nil
	}
	i := slices.IndexFunc(all, func(s lab.Signal) bool { return strings.EqualFold(s.Name, c.args[1].Text) })
	if i < 0 {
		return c.misused("There is no signal %s", c.args[1].Text).At(c.args[1].Offset)
	}
	c.printSignal(&all[i])
	c.println("  " + all[i].Meaning)
	var rows [][]string
	for _, bar := range all[i].Bars {
		if bar.Partition != bar.Label {
			bar.Note += bar.Partition
		}
		rows = append(rows, []string{"  " + bar.Label, strconv.Itoa(bar.Value), bar.Note})
	}
	c.table(rows)
	c.log.Point(event.Focus{Key: all[i].Key, Node: all[i].Node})
	return nil
}

func (c *call) printSignal(s *lab.Signal) {
	status := ": ok"
	if s.Alert {
		status = ": ALERT"
		if s.Partition != "" {
			status += " at " + s.Partition
		}
	}
	c.println(s.Title + status + "\n  " + s.Finding)
}

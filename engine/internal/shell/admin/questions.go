package admin

import (
	"fmt"
	"strings"
)

func (c *call) describeRing() error {
	if _, err := c.host(); err != nil {
		return err
	}
	if err := c.expect(1, 1); err != nil {
		return err
	}
	keyspace, err := c.findKeyspace(c.args[0])
	if err != nil {
		return err
	}
	c.println("TokenRange: ")
	r := c.cluster.Ring()
	for i, vnode := range r.VNodes {
		var names, details []string
		for _, replica := range r.Replicas(i, keyspace.Replication) {
			n := c.cluster.Nodes()[replica.Member]
			names = append(names, n.Name)
			details = append(details,
				fmt.Sprintf("EndpointDetails(host:%s, datacenter:%s, rack:%s)", n.Name, n.DC, n.Rack))
		}
		c.println(fmt.Sprintf(
			"\tTokenRange(start_token:%s, end_token:%s, endpoints:[%s], rpc_endpoints:[%[3]s], endpoint_details:[%s])",
			c.tokenText(r.Previous(i)), c.tokenText(vnode.Token), strings.Join(names, ", "),
			strings.Join(details, ", ")))
	}
	return nil
}

func running(on bool) string {
	if on {
		return "running"
	}
	return "not running"
}

func (c *call) statusHandoff() error {
	n, err := c.localHost()
	if err == nil {
		c.println("Hinted handoff is " + running(n.Handoff))
	}
	return err
}

func (c *call) statusAutoCompaction() error {
	n, err := c.localHost()
	if err != nil {
		return err
	}
	tables, err := c.tables(c.args)
	if err != nil {
		return err
	}
	off := 0
	for _, table := range tables {
		if n.Store(table).Paused {
			off++
		}
	}
	if off > 0 && off < len(tables) {
		c.out.WriteString("partially ")
	}
	c.println(running(off == 0 || off < len(tables)))
	return nil
}

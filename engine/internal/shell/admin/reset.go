package admin

import (
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/suggest"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/ring"
)

const resetArguments = "[nodes=4] [vnodes=4] [racks=1] [dcs=1|NAME,NAME…] [partitioner=murmur3] [seed=1] " +
	"[tokens=aligned]"

// ResetConfig reads the cluster that sim reset asks for.
func ResetConfig(line *syntax.Line) (cluster.Config, error) {
	c := &call{usage: "sim reset " + resetArguments}
	config := cluster.DefaultConfig()
	err := c.pairs(line.Args[1:], func(name, value string) (err error) {
		switch name {
		case "nodes":
			config.Nodes, err = c.count(name, value, cluster.MaxNodes)
		case "vnodes":
			config.VNodes, err = c.count(name, value, cluster.MaxVNodes)
		case "racks":
			config.Racks, err = c.count(name, value, cluster.MaxNodes)
		case "dcs":
			config.DCs, config.DCNames, err = c.datacenters(value)
		case "partitioner":
			config.Partitioner, err = readPartitioner(value)
		case "tokens":
			config.Spacing, err = c.spacing(value)
		case "seed":
			if config.Seed, err = strconv.ParseUint(value, 10, 64); err != nil {
				err = c.misused("seed must be a whole number, not %s", value)
			}
		default:
			options := []string{"nodes", "vnodes", "racks", "dcs", "partitioner", "seed", "tokens"}
			err = fault.Usage.Errorf("sim reset has no option %s", name).
				Hintf("%sWrite: %s", suggest.Phrase(name, options), c.usage)
		}
		return err
	})
	if err == nil && config.Nodes < config.DCs*config.Racks {
		err = fault.Usage.Errorf("%d nodes cannot fill %d racks", config.Nodes, config.DCs*config.Racks).
			Hintf("nodes is the total, and each datacenter has all the racks: ask for at least nodes=%d.",
				config.DCs*config.Racks)
	}
	return config, err
}

// datacenters reads the value of dcs=, which is a count or a list of names. A number with a comma after it is a name.
func (c *call) datacenters(value string) (count int, names []string, err error) {
	if strings.Trim(value, "+-.0123456789") == "" {
		count, err = c.count("dcs", value, cluster.MaxNodes)
		return count, nil, err
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(value, ","), ",") {
		name = strings.Clone(strings.Trim(name, `'" `))
		switch {
		case len(names) == cluster.MaxNodes:
			return 0, nil, fault.Limit.Errorf("dcs can be at most %d", cluster.MaxNodes).Hintf("Name fewer.")
		case slices.Contains(names, name):
			return 0, nil, c.misused("The datacenter %s is named twice", name)
		}
		if err := checkDatacenter(name); err != nil {
			return 0, nil, err
		}
		names = append(names, name)
	}
	return len(names), names, nil
}

func (c *call) spacing(value string) (ring.Spacing, error) {
	if i := slices.Index([]string{"interleaved", "aligned"}, strings.ToLower(value)); i >= 0 {
		return ring.Spacing(i), nil
	}
	return 0, c.misused("tokens is interleaved or aligned, not %s", value)
}

func checkDatacenter(name string) error {
	if ring.IsDatacenterName(name) {
		return nil
	}
	return fault.Usage.Errorf("%q cannot be the name of a datacenter", name).
		Hintf("Use up to %d letters, digits, spaces or the signs - _ . and :.", ring.MaxDatacenterName)
}

func (c *call) count(name, value string, most int) (int, error) {
	// For a number that is too large, Atoi returns the largest int, so the check of the limit refuses it.
	n, _ := strconv.Atoi(value)
	switch {
	case n < 1:
		return 0, c.misused("%s must be a whole number from 1, not %s", name, value)
	case n > most:
		return 0, fault.Limit.Errorf("%s can be at most %d", name, most).
			Hintf("Every node is really simulated, in this one process.")
	default:
		return n, nil
	}
}

func readPartitioner(value string) (ring.Partitioner, error) {
	names := []string{string(ring.Murmur3), string(ring.Ordered), string(ring.SHA256Mod)}
	if name := strings.ToLower(value); slices.Contains(names, name) {
		return ring.Partitioner(name), nil
	}
	return "", fault.Usage.Errorf("There is no partitioner %s", value).
		Hintf("%sChoose from %s.", suggest.Phrase(value, names), strings.Join(names, ", "))
}

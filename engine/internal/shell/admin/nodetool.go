package admin

import (
	"slices"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/event"
)

const (
	hostFlag       = "-h"
	tableArguments = "[KEYSPACE [TABLE…]]"
)

// connectionFlags say how to reach a node. Only the host is used. The others are accepted so that pasted commands run.
var connectionFlags = []string{hostFlag + "|--host=", "-p|--port=", "-u|--username=", "-pw|--password="}

// formerNames are the spellings that older courses use.
var formerNames = map[string]string{"cfstats": "tablestats", "cfhistograms": "tablehistograms"}

// unsimulated are real nodetool commands that are not built.
const unsimulated = "assassinate bootstrap clearsnapshot clientstats datapaths disableauditlog disablebackup " +
	"disablebinary disablefullquerylog disablegossip disablehintsfordc enableauditlog enablebackup enablebinary " +
	"enablefullquerylog enablegossip enablehintsfordc forcecompact gcstats getauditlog getcompactionthreshold " +
	"getconcurrency getconcurrentcompactors getdefaultrf getfullquerylog getinterdcstreamthroughput " +
	"getlogginglevels getmaxhintwindow getseeds getstreamthroughput gettimeout gettraceprobability import " +
	"invalidatecountercache invalidatecredentialscache invalidatekeycache invalidatepermissionscache " +
	"invalidaterolescache invalidaterowcache join listsnapshots move pausehandoff profileload " +
	"rangekeysample rebuild rebuild_index recompress_sstables refresh refreshsizeestimates reloadlocalschema " +
	"reloadseeds reloadssl reloadtriggers relocatesstables repair_admin replaybatchlog resetfullquerylog " +
	"resetlocalschema resumehandoff scrub setcachecapacity setcachekeystosave setcompactionthreshold setconcurrency " +
	"setconcurrentcompactors setdefaultrf sethintedhandoffthrottlekb setinterdcstreamthroughput setlogginglevel " +
	"setmaxhintwindow setstreamthroughput settimeout settraceprobability sjk snapshot statusbackup statusbinary " +
	"statusgossip stop verify viewbuildstatus"

// unsimulatedFlags are real options of the commands that are built.
var unsimulatedFlags = map[string]string{
	"compact":              "-s --split-output --user-defined -st --start-token -et --end-token --partition",
	"compactionhistory":    "-F --format",
	"compactionstats":      "-V --vtable",
	"statusautocompaction": "-a --all",
	"getsstables":          "-hf --hex-format -l --show-levels",
	"repair": "-dc --in-dc -dcpar --dc-parallel -hosts --in-hosts -st --start-token -et --end-token " +
		"-prv --preview -vd --validate -tr --trace -pl --pull -os --optimise-streams --paxos-only --skip-paxos",
	"tpstats":    "-F --format",
	"tablestats": "-F --format -i -s --sort -t --top",
}

func nodetoolCommands() []command {
	const jobs, resolve = "-j|--jobs=", "-r|--resolve-ip"
	return []command{
		{"cleanup", tableArguments, "Remove the partitions that a node no longer owns",
			onStores((*cluster.Cluster).Cleanup), []string{jobs}},
		{"compact", tableArguments, "Force a major compaction", (*call).compact, nil},
		{"compactionhistory", "", "Print past compactions, why each ran and what became of its cells",
			(*call).compactionHistory, nil},
		{"compactionstats", "", "Print pending and running compactions", (*call).compactionStats,
			[]string{"-H|--human-readable"}},
		{"decommission", "[--force]", "Stream a node's data to the others, and take it out of the ring",
			(*call).decommission, []string{"-f|--force", "--ignore-system-keyspaces"}},
		{"describecluster", "", "Print the name, snitch, partitioner and keyspaces of the cluster",
			(*call).describeCluster, nil},
		{"describering", "KEYSPACE", "Print each token range and its replicas", (*call).describeRing, nil},
		{"disableautocompaction", tableArguments, "Stop background compactions until the node restarts",
			pauseCompaction(true), nil},
		{"disablehandoff", "", "Stop storing hints until the node restarts", setHandoff(false), nil},
		{"drain", "", "Make one node flush every table and stop taking requests", shutDown(cluster.Drained), nil},
		{"enableautocompaction", tableArguments, "Resume background compactions", pauseCompaction(false), nil},
		{"enablehandoff", "", "Resume storing hints", setHandoff(true), nil},
		{"failuredetector", "", "Print the nodes that a node watches, and which it sees as down",
			(*call).failureDetector, []string{resolve}},
		{"flush", tableArguments, "Write memtables out as SSTables", (*call).flush, nil},
		{"garbagecollect", "[-g ROW|CELL] " + tableArguments, "Remove deleted data from each SSTable",
			(*call).garbageCollect, []string{"-g|--granularity=", jobs}},
		{"getcompactionthroughput", "", "Print the throughput limit of compactions", (*call).getThroughput, nil},
		{"getendpoints", "KEYSPACE TABLE KEY[:KEY…]", "Print the nodes that own a key", (*call).getEndpoints, nil},
		{"getsstables", "KEYSPACE TABLE KEY[:KEY…]", "Print the SSTables that hold a key", (*call).getSSTables, nil},
		{"gossipinfo", "", "Print what a node knows about each node", (*call).gossipInfo, []string{resolve}},
		{"help", "[COMMAND]", "Display help information", func(c *call) error {
			return c.help("nodetool", nodetoolCommands())
		}, nil},
		{"info", "", "Print a node's load, caches and tokens", (*call).info, []string{"-T|--tokens"}},
		{"listpendinghints", "", "Print the nodes for which a node holds hints", (*call).listPendingHints, nil},
		{"netstats", "", "Print a node's mode and streams", (*call).netStats, []string{"-H|--human-readable"}},
		{"proxyhistograms", "", "Print percentiles of the latency of the requests that a node has coordinated",
			(*call).proxyHistograms, nil},
		{"removenode", "NODE", "Take a dead node out of the ring, streaming from the survivors",
			(*call).removeNode, nil},
		{"repair", "[--full] [-pr] [-local] [--force] " + tableArguments,
			"Compare the replicas' unrepaired data, or with --full all of it, and stream the differences",
			(*call).repair,
			[]string{
				"-pr|--partitioner-range", "-local|--in-local-dc", "-force|--force",
				"-full|--full", "-seq|--sequential", "-j|--job-threads=",
			}},
		{"ring", "[KEYSPACE]", "Print the token ring", (*call).ring, []string{resolve}},
		{"setcompactionthroughput", "MIB_PER_SECOND", "Limit compactions until the node restarts; 0 means no limit",
			(*call).setThroughput, nil},
		{"status", "[KEYSPACE]", "Print each node's state, load and share of the data", (*call).status,
			[]string{resolve}},
		{"statusautocompaction", tableArguments, "Print whether background compactions run",
			(*call).statusAutoCompaction, nil},
		{"statushandoff", "", "Print whether hints are stored", (*call).statusHandoff, nil},
		{"stopdaemon", "", "Stop one node", shutDown(cluster.Stopped), nil},
		{"tablehistograms", "[KEYSPACE TABLE]", "Print percentiles of SSTables a read, partition size and cell count",
			(*call).tableHistograms, nil},
		{"tablestats", "[KEYSPACE[.TABLE]…]", "Print statistics on tables", (*call).tableStats,
			[]string{"-H|--human-readable"}},
		{"toppartitions", "[-k COUNT] [KEYSPACE TABLE [MILLISECONDS]]", "Print the most read and written partitions",
			(*call).topPartitions, []string{"-k=", "-s=", "-a="}},
		{"tpstats", "", "Print how much work a node has done, and how many requests it has dropped",
			(*call).threadPoolStats, nil},
		{"truncatehints", "[NODE]", "Delete the stored hints, or those for one node", (*call).truncateHints, nil},
		{"upgradesstables", "[-a] " + tableArguments, "Rewrite the SSTables of an older format, or with -a all",
			(*call).upgradeSSTables,
			[]string{"-a|--include-all-sstables", jobs}},
		{"version", "", "Print the Cassandra release that is simulated", (*call).version, nil},
	}
}

func (c *call) nodetool() error {
	c.usage = "nodetool [-h NODE] COMMAND [ARGUMENTS]"
	if err := c.takeFlags(connectionFlags, false); err != nil {
		return err
	}
	if err := c.adoptHost(); err != nil {
		return err
	}
	if len(c.args) == 0 {
		return c.help("nodetool", nodetoolCommands())
	}
	name := c.args[0]
	if current, renamed := formerNames[name.Text]; renamed {
		name.Text = current
	}
	if slices.Contains(strings.Fields(unsimulated), name.Text) {
		return fault.NotSimulated.Errorf("nodetool %s is not simulated", name.Text).
			Hintf("Run nodetool help to list the commands that are.").At(name.Offset)
	}
	cmd, err := lookUp("nodetool", nodetoolCommands(), name)
	if err != nil {
		return err
	}
	c.args, c.usage = c.args[1:], cmd.usage("nodetool [-h NODE]")
	for _, word := range c.args {
		flag, _, _ := strings.Cut(word.Text, "=")
		if !word.Quoted && slices.Contains(strings.Fields(unsimulatedFlags[cmd.name]), flag) {
			return fault.NotSimulated.Errorf("nodetool %s %s is not simulated", cmd.name, flag).
				Hintf("Write: %s", c.usage).At(word.Offset)
		}
	}
	if err := c.takeFlags(cmd.flags, true); err != nil {
		return err
	}
	if cmd.arguments == "" {
		if err := c.expect(0, 0); err != nil {
			return err
		}
	}
	return cmd.run(c)
}

// host is the node that a question goes to: the one named by -h, or else the coordinator.
func (c *call) host() (*cluster.Node, error) {
	word, named := c.flags[hostFlag]
	n := c.req.Coordinator()
	if n == nil {
		n = c.cluster.Nodes()[0]
	}
	if named && word.Text != "localhost" {
		var err error
		if n, err = c.node(word); err != nil {
			return nil, err
		}
		c.log.Point(event.Focus{Node: n.Name})
	}
	// A drained node's process still runs, and still answers nodetool.
	if !n.IsUp() && n.State != cluster.Drained {
		return nil, fault.Unavailable.Errorf(
			"nodetool: Failed to connect to '%s:7199' - ConnectException: 'Connection refused'.", n.Name).
			Hintf("%s has %s. Start it with sim start %s.", n.Name, n.State, n.Name)
	}
	return n, nil
}

// localHost is like host, for commands whose output differs from node to node. It tells the user which node answered.
func (c *call) localHost() (*cluster.Node, error) {
	n, err := c.host()
	if err == nil && !c.has(hostFlag) && len(c.cluster.Nodes()) > 1 {
		c.req.Warn("This is about " + n.Name + " alone. To ask another node, write nodetool -h and its name.")
	}
	return n, err
}

// targets are the nodes that an action runs on: the one named by -h, or else every live one.
func (c *call) targets() ([]*cluster.Node, error) {
	n, err := c.host()
	if err != nil {
		return nil, err
	}
	if c.has(hostFlag) || !n.IsUp() {
		return []*cluster.Node{n}, nil
	}
	return slices.DeleteFunc(slices.Clone(c.cluster.Nodes()), func(n *cluster.Node) bool { return !n.IsUp() }), nil
}

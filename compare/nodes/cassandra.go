package nodes

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// The ports are not the usual ones, so a comparison cannot reach a server that holds someone's data.
const (
	clientPort  = 19042
	storagePort = 17000
	// A node's JMX port is this plus its number, because JMX listens only on 127.0.0.1.
	jmxPorts = 17198
)

// Cluster is real nodes of 1 GB. Node n listens on 127.0.0.n, and the first that starts is the seed.
type Cluster struct {
	// Crashable makes the nodes write their schema to disk at once. That makes schema statements several times
	// slower, but without it a node that is killed forgets its tables.
	Crashable bool

	home  string
	seed  int
	nodes map[int]*node
	tools *toolbox
	// clock is zero while the nodes follow real time.
	clock time.Time
}

type node struct {
	*process
	settings []string
}

func (c *Cluster) jars() string { return filepath.Join(c.home, "lib") }

func (c *Cluster) path(n int, parts ...string) string {
	return filepath.Join(c.home, "nodes", strconv.Itoa(n), filepath.Join(parts...))
}

// Host is a node's IP address.
func Host(n int) string { return "127.0.0." + strconv.Itoa(n) }

// Addr is where a node serves CQL.
func (c *Cluster) Addr(n int) string { return Host(n) + ":" + strconv.Itoa(clientPort) }

// Start returns when a node serves CQL. A setting is a line of cassandra.yaml such as "num_tokens: 4", or dc=NAME or
// rack=NAME, or a Java option such as -Dname=value. A new node starts empty, and one that ran before keeps its data and
// its settings.
func (c *Cluster) Start(n int, settings ...string) (err error) {
	if c.nodes[n] == nil {
		if err := os.RemoveAll(c.path(n)); err != nil {
			return err
		}
		if len(c.nodes) == 0 {
			c.seed = n
		}
		c.nodes[n] = &node{}
	}
	self := c.nodes[n]
	self.settings = append(self.settings, settings...)
	files, options := c.configuration(n, self.settings)
	if err := writeFiles(c.path(n, "conf"), files); err != nil {
		return err
	}
	if !c.clock.IsZero() {
		if err := c.SetClock(c.clock); err != nil {
			return err
		}
	}
	agents, _ := filepath.Glob(filepath.Join(c.jars(), "jamm-*.jar"))
	if len(agents) == 0 {
		return fmt.Errorf("%s is damaged: delete it, so that it is installed again", c.jars())
	}
	server := c.java(n, slices.Concat([]string{
		"-javaagent:" + agents[0], "-ea", "-Xmx1G", "-XX:+UseSerialGC",
		"-XX:-OmitStackTraceInFastThrow", // Otherwise a frequent exception loses its message.
		"-Dcassandra-foreground=yes",
		"-Dcassandra.triggers_dir=" + c.path(n, "conf"), "-Dcassandra.jmx.local.port=" + strconv.Itoa(jmxPorts+n),
		"-Dcassandra.skip_wait_for_gossip_to_settle=0", "-Dcassandra.ring_delay_ms=3000",
		"-Dcassandra.unsafesystem=" + strconv.FormatBool(!c.Crashable),
	}, options, []string{"org.apache.cassandra.service.CassandraDaemon"})...)
	self.process, err = launch(server, c.path(n, "log"), "Startup complete")
	return err
}

// configuration starts from the values of the stock settings file, where those differ from the built-in defaults.
func (c *Cluster) configuration(n int, settings []string) (files map[string]string, javaOptions []string) {
	yaml := []string{
		"cluster_name: Test Cluster",
		"num_tokens: 16",
		"allocate_tokens_for_local_replication_factor: 3",
		"partitioner: org.apache.cassandra.dht.Murmur3Partitioner",
		"endpoint_snitch: GossipingPropertyFileSnitch",
		"commitlog_sync: periodic",
		"commitlog_sync_period: 10000ms",
		"listen_address: " + Host(n),
		"rpc_address: " + Host(n),
		fmt.Sprint("native_transport_port: ", clientPort),
		fmt.Sprint("storage_port: ", storagePort),
		fmt.Sprintf("seed_provider: [{class_name: org.apache.cassandra.locator.SimpleSeedProvider, "+
			"parameters: [{seeds: '%s:%d'}]}]", Host(c.seed), storagePort),
	}
	// In a properties file, the last value of a name counts.
	place := []string{"dc=datacenter1", "rack=rack1"}
	for _, setting := range settings {
		switch name, _, isYAML := strings.Cut(setting, ": "); {
		case strings.HasPrefix(setting, "-"):
			javaOptions = append(javaOptions, setting)
		case isYAML:
			yaml = slices.DeleteFunc(yaml, func(line string) bool { return strings.HasPrefix(line, name+": ") })
			yaml = append(yaml, setting)
		default:
			place = append(place, setting)
		}
	}
	return map[string]string{
		"cassandra.yaml":              strings.Join(yaml, "\n"),
		"cassandra-rackdc.properties": strings.Join(place, "\n"),
		"logback.xml":                 logback,
	}, javaOptions
}

const logback = `<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%-5level %date{HH:mm:ss} %msg%n</pattern></encoder>
  </appender>
  <root level="${level:-INFO}"><appender-ref ref="out"/></root>
</configuration>`

// openPackages are the parts of Java that Cassandra reaches into.
var openPackages = map[string]string{
	"java.base": "java.io java.lang java.lang.module java.lang.reflect java.math java.net java.nio java.util " +
		"java.util.concurrent java.util.concurrent.atomic sun.nio.ch jdk.internal.loader jdk.internal.math " +
		"jdk.internal.misc jdk.internal.module jdk.internal.ref jdk.internal.reflect jdk.internal.util.jar",
	"java.sql":            "java.sql",
	"java.rmi":            "sun.rmi.registry sun.rmi.server",
	"java.management":     "com.sun.jmx.remote.security",
	"java.management.rmi": "com.sun.jmx.remote.internal.rmi",
	"jdk.management":      "com.sun.management.internal",
}

func (c *Cluster) java(n int, args ...string) *exec.Cmd {
	classPath := []string{c.path(n, "conf"), c.classes(), filepath.Join(c.jars(), "*")}
	common := []string{
		"-Djdk.attach.allowAttachSelf=true", "-Djava.security.manager=allow", "-Dfile.encoding=UTF-8",
		"-Duser.timezone=UTC", "-Dcassandra.storagedir=" + c.path(n, "data"),
		"-cp", strings.Join(classPath, string(os.PathListSeparator)),
	}
	for module, packages := range openPackages {
		for name := range strings.FieldsSeq(packages) {
			common = append(common, "--add-opens", module+"/"+name+"=ALL-UNNAMED")
		}
	}
	return exec.Command("java", slices.Concat(common, c.clockOptions(n), args)...)
}

// Log is what a node has printed since it last started.
func (c *Cluster) Log(n int) string { return c.nodes[n].printed() }

// Stop has a node flush its memtables and tell the others that it stops.
func (c *Cluster) Stop(n int) { c.nodes[n].end(syscall.SIGTERM) }

// Kill ends a node as a crash would. The others take about 20 s to notice.
func (c *Cluster) Kill(n int) { c.nodes[n].end(os.Kill) }

// Wipe deletes a stopped node's SSTables of a keyspace, its hints, its batch log and its Paxos state. The node keeps
// its identity, its tokens and its schema.
func (c *Cluster) Wipe(n int, keyspace string) (err error) {
	for _, pattern := range []string{"hints", "data/" + keyspace, "data/system/batches-*", "data/system/paxos-*"} {
		folders, _ := filepath.Glob(c.path(n, "data", pattern)) // The patterns are well formed.
		for _, folder := range folders {
			err = errors.Join(err, os.RemoveAll(folder))
		}
	}
	return err
}

// HasHints reports whether a node has a file of hints.
func (c *Cluster) HasHints(n int) bool {
	files, _ := filepath.Glob(c.path(n, "data", "hints", "*.hints")) // The pattern is well formed.
	return len(files) > 0
}

// Close kills every node and deletes its data, but keeps its log. New nodes can then be started.
func (c *Cluster) Close() {
	for n := range c.nodes {
		c.Kill(n)
		_ = os.RemoveAll(c.path(n, "data")) // The next Start removes what is left.
	}
	clear(c.nodes)
	c.stopTools()
	c.clock = time.Time{}
}

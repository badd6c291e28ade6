package nodes

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// toolbox is the process of java/Tools.java.
type toolbox struct {
	command *exec.Cmd
	in      io.Writer
	out     *bufio.Reader
	runs    int
}

// mostToolRuns is when the process is replaced. Each sstabledump leaks a buffer, and 2,000 of them fill its memory.
const mostToolRuns = 1000

func (c *Cluster) startTools() error {
	command := c.java(c.seed, "-Xmx512M", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dlevel=OFF", "Tools")
	command.SysProcAttr = dieWithParent()
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return err
	}
	c.tools = &toolbox{command: command, in: in, out: bufio.NewReader(out)}
	return nil
}

func (c *Cluster) stopTools() {
	if c.tools != nil {
		_, _ = c.tools.command.Process.Kill(), c.tools.command.Wait() // It ends by this signal.
		c.tools = nil
	}
}

// ErrRefused is the error of a tool that ran, and ended with a status other than 0.
var ErrRefused = errors.New("the tool failed")

func (c *Cluster) tool(class string, args ...string) (string, error) {
	if c.tools != nil && c.tools.runs == mostToolRuns {
		c.stopTools()
	}
	if c.tools == nil {
		if err := c.startTools(); err != nil {
			return "", err
		}
	}
	c.tools.runs++
	fmt.Fprintf(c.tools.in, "org.apache.cassandra.tools.%s\t%s\n", class, strings.Join(args, "\t"))
	printed, _ := c.tools.out.ReadString(0) // The next read fails too.
	status, err := c.tools.out.ReadString('\n')
	if err == nil && strings.TrimSpace(status) != "0" {
		err = ErrRefused
	}
	if printed = strings.TrimSuffix(printed, "\x00"); err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", class, strings.Join(args, " "), err, printed)
	}
	return printed, err
}

// Nodetool gives what the tool printed, also if it failed.
func (c *Cluster) Nodetool(n int, args ...string) (string, error) {
	return c.tool("NodeTool", append([]string{"-h", Host(1), "-p", strconv.Itoa(jmxPorts + n)}, args...)...)
}

// SSTableDump gives the JSON of each SSTable that a node has of a table.
func (c *Cluster) SSTableDump(n int, keyspace, table string) (dumps []string, err error) {
	folder := c.path(n, "data", "data", keyspace, table+"-*")
	// A compaction deletes its inputs in the background, and its log last.
	err = Await("old SSTables to be deleted", func() (bool, error) {
		logs, err := filepath.Glob(filepath.Join(folder, "*.log"))
		return len(logs) == 0, err
	})
	files, _ := filepath.Glob(filepath.Join(folder, "*-Data.db")) // The pattern was well formed above.
	for _, file := range files {
		dump, failure := c.tool("SSTableExport", file)
		dumps, err = append(dumps, dump), errors.Join(err, failure)
	}
	return dumps, err
}

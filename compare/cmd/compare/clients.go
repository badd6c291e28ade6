package main

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ringside/compare"
	"ringside/compare/driver"
	"ringside/compare/nodes"
	"ringside/engine"
)

// compareClients runs the Java driver, and each lesson's exported CQL in the real cqlsh, against both servers.
func compareClients(cluster *nodes.Cluster) (undeclared int, err error) {
	jars, err := nodes.Fetch(".tools", "org.apache.cassandra", "java-driver-core", "4.19.0")
	if err != nil {
		return 0, err
	}
	scripts, err := compare.LessonScripts()
	if err != nil {
		return 0, err
	}
	p, err := startPair(cluster, true)
	if err != nil {
		return 0, err
	}
	defer p.close()
	clients := map[string]client{"the Java driver": func(host, port string) *exec.Cmd {
		return exec.Command("java", "-cp", filepath.Join(jars, "*"), "compare/cmd/compare/JavaDriver.java", host, port)
	}}
	for _, script := range scripts {
		if strings.HasPrefix(script.Name, "lesson ") {
			if clients["the export of "+script.Name], err = exportClient(script); err != nil {
				return 0, err
			}
		}
	}
	lines := 0
	for _, name := range slices.Sorted(maps.Keys(clients)) {
		want, err := clients[name].transcript(p.cassandra)
		got, ownErr := clients[name].transcript(p.ringside)
		if err := errors.Join(err, ownErr); err != nil {
			return 0, fmt.Errorf("%s: %w", name, err)
		}
		lines += len(want)
		if !slices.Equal(want, got) {
			undeclared++
			at := 0
			for at < min(len(want), len(got))-1 && want[at] == got[at] {
				at++
			}
			fmt.Printf("%s, line %d:\nCassandra: %.600s\nRingside:  %.600s\n", name, at+1, want[at], got[at])
		}
	}
	fmt.Printf("The Java driver and %d exported lessons printed or stored %d lines. %d of those runs differ.\n",
		len(clients)-1, lines, undeclared)
	return undeclared, nil
}

// client is a program that connects to a server.
type client func(host, port string) *exec.Cmd

func exportClient(script compare.Script) (client, error) {
	export := engine.NewExport()
	for replay := export.Add(script.Text, engine.Options{KeepGoing: true}); !replay.Done(); {
		replay.Step(1000)
	}
	cql, err := export.Finish()
	path := filepath.Join("dist", "compare", script.Name+".cql")
	if err == nil {
		err = os.WriteFile(path, []byte(compare.OnOneNode(cql)), 0o644)
	}
	return func(host, port string) *exec.Cmd {
		cqlsh := exec.Command(*python, "-m", "cqlshlib", host, port, "-u", "cassandra", "-p", "cassandra",
			"--insecure-password-without-warning", "--disable-history", "-f", path)
		cqlsh.Env = append(os.Environ(), "PYTHONWARNINGS=ignore")
		return cqlsh
	}, err
}

// transcript is what the client prints on an empty server, followed by every row that the server then has.
func (c client) transcript(server compare.Server) ([]string, error) {
	if err := server.Clear(); err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(string(server)) // The address has been dialled.
	command := c(host, port)
	var complaints strings.Builder
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w\n%.2000s", err, complaints.String())
	}
	rows, err := allRows(server)
	return strings.Split(string(printed)+rows, "\n"), err
}

func allRows(server compare.Server) (string, error) {
	conn, err := driver.Dial(string(server))
	if err != nil {
		return "", err
	}
	defer conn.Close()
	tables, err := conn.Exec("SELECT keyspace_name, table_name FROM system_schema.tables")
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, name := range tables.Rows {
		if !compare.IsBuiltIn(string(name[0])) {
			rows, err := conn.Ask(driver.Request{Text: fmt.Sprintf("SELECT * FROM %q.%q", name[0], name[1]),
				PageSize: 1000})
			if err != nil {
				return "", err
			}
			rows.Warnings = nil // Those about tombstones depend on when each server last compacted.
			text.WriteString(rows.String())
		}
	}
	return text.String(), nil
}

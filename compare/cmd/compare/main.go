// Command compare runs the same work on Apache Cassandra and on Ringside, and fails if their answers differ in a way
// that Ringside has not declared. `make compare` runs it in the project's folder, and docs/testing.md describes it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"time"

	"ringside/compare/nodes"
)

var (
	binary     = flag.String("ringside", "dist/compare/ringside", "the program to compare")
	python     = flag.String("python", ".tools/python/bin/python", "a Python that has cqlsh")
	statements = flag.Int("statements", 100_000, "how many generated statements to compare")
	seed       = flag.Uint64("seed", uint64(time.Now().Unix())*1000, "the first seed; by default a fresh one")
	record     = flag.Bool("record", false, "save Cassandra's answers for the tests to replay")
)

// A suite starts the nodes that it needs, prints what it has compared, and counts the undeclared differences.
type suite struct {
	name string
	run  func(*nodes.Cluster) (undeclared int, err error)
}

var suites = []suite{
	{"own", compareOwn}, {"clients", compareClients}, {"generated", compareGenerated},
	{"storage", compareStorage}, {"mechanisms", compareMechanisms},
}

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

// run runs the named suites, or all of them.
func run(names []string) error {
	for _, name := range names {
		if !slices.ContainsFunc(suites, func(s suite) bool { return s.name == name }) {
			return fmt.Errorf("there is no suite named %s", name)
		}
	}
	cluster, err := nodes.Install(".tools")
	if err != nil {
		return err
	}
	defer cluster.Close()
	var failures []error
	for _, s := range suites {
		if len(names) > 0 && !slices.Contains(names, s.name) {
			continue
		}
		fmt.Printf("== %s\n", s.name)
		undeclared, err := s.run(cluster)
		cluster.Close()
		if err == nil && undeclared > 0 {
			err = fmt.Errorf("%d undeclared differences", undeclared)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
		}
	}
	return errors.Join(failures...)
}

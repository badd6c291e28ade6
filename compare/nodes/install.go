// Package nodes runs the two sides of a comparison on loopback: real Cassandra nodes, and ringside serve --cql.
// The real ones need Java 17 and Maven. On Linux, no process outlives the program, however that ends.
package nodes

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Version is the Cassandra release that is installed.
const Version = "5.0.9"

const pom = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>ringside</groupId><artifactId>node</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.apache.cassandra</groupId><artifactId>cassandra-all</artifactId><version>` + Version + `</version>
  </dependency></dependencies>
</project>
`

// Install fetches the server's jars into a folder of tools, unless they are there, and gives a cluster with no nodes.
func Install(tools string) (*Cluster, error) {
	home, err := filepath.Abs(filepath.Join(tools, "cassandra-"+Version))
	if err != nil {
		return nil, err
	}
	c := &Cluster{home: home, nodes: map[int]*node{}}
	if _, err := os.Stat(c.jars()); err == nil {
		return c, nil
	}
	if err := writeFiles(home, map[string]string{"pom.xml": pom}); err != nil {
		return nil, err
	}
	// The jars get their final name last, so a download that was cut short is not taken for a whole one.
	maven := exec.Command("mvn", "-q", "-B", "-f", filepath.Join(home, "pom.xml"),
		"dependency:copy-dependencies", "-DoutputDirectory=partial", "-DincludeScope=runtime")
	if printed, err := output(maven); err != nil {
		return nil, fmt.Errorf("installing Cassandra %s needs Java 17 and Maven: %w\n%s", Version, err, printed)
	}
	return c, os.Rename(filepath.Join(home, "partial"), c.jars())
}

func writeFiles(dir string, files map[string]string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

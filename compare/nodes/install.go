// Package nodes runs the two sides of a comparison on loopback: real Cassandra nodes, and ringside serve --cql.
// The real ones need Java 17 and Maven. On Linux, no process outlives the program, however that ends.
package nodes

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
)

// Version is the Cassandra release that is installed.
const Version = "5.0.9"

const pom = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>ringside</groupId><artifactId>jars</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>
  </dependency></dependencies>
</project>
`

// Fetch has Maven put an artifact and all that it needs into a folder of tools, unless they are there. It returns
// the folder of the jars.
func Fetch(tools, group, artifact, version string) (jars string, err error) {
	home, err := filepath.Abs(filepath.Join(tools, artifact+"-"+version))
	if err != nil {
		return "", err
	}
	jars = filepath.Join(home, "lib")
	if _, err := os.Stat(jars); err == nil {
		return jars, nil
	}
	if err := writeFiles(home, map[string]string{"pom.xml": fmt.Sprintf(pom, group, artifact, version)}); err != nil {
		return "", err
	}
	// The jars get their final name last, so a download that was cut short is not taken for a whole one.
	maven := exec.Command("mvn", "-q", "-B", "-f", filepath.Join(home, "pom.xml"),
		"dependency:copy-dependencies", "-DoutputDirectory=partial", "-DincludeScope=runtime")
	if printed, err := output(maven); err != nil {
		return "", fmt.Errorf("installing %s needs Java 17 and Maven: %w\n%s", artifact, err, printed)
	}
	return jars, os.Rename(filepath.Join(home, "partial"), jars)
}

// Install fetches the server, and gives a cluster with no nodes.
func Install(tools string) (*Cluster, error) {
	jars, err := Fetch(tools, "org.apache.cassandra", "cassandra-all", Version)
	if err != nil {
		return nil, err
	}
	c := &Cluster{home: filepath.Dir(jars), nodes: map[int]*node{}}
	return c, c.compile()
}

var (
	//go:embed java/Controls.java
	controlsSource string
	//go:embed java/Tools.java
	toolsSource string
)

// classes is the folder of this package's Java classes. It has another name for each version of their source.
func (c *Cluster) classes() string {
	return filepath.Join(c.home, fmt.Sprintf("classes-%08x", crc32.ChecksumIEEE([]byte(controlsSource+toolsSource))))
}

func (c *Cluster) compile() error {
	if _, err := os.Stat(filepath.Join(c.classes(), "Tools.class")); err == nil {
		return nil
	}
	err := writeFiles(c.classes(), map[string]string{"Controls.java": controlsSource, "Tools.java": toolsSource})
	if err != nil {
		return err
	}
	javac := exec.Command("javac", "-proc:none", "-cp", filepath.Join(c.jars(), "*"), "Controls.java", "Tools.java")
	javac.Dir = c.classes()
	if printed, err := output(javac); err != nil {
		return fmt.Errorf("compiling needs the JDK of Java 17: %w\n%s", err, printed)
	}
	return nil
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

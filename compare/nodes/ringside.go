package nodes

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"

	"ringside/engine"
	"ringside/engine/live/api"
)

// Ringside is a running ringside serve --cql, on free ports.
type Ringside struct {
	server *process
	dir    string
	page   string
	addrs  map[int]string
}

var (
	pageAddress = regexp.MustCompile(`http://[0-9.:]+`)
	nodeAddress = regexp.MustCompile(`([0-9.]+:[0-9]+) \(n([0-9]+)\)`)
)

// StartRingside serves the cluster that a script sets up, such as "sim reset nodes=3". The flags are those of serve.
func StartRingside(binary, script string, flags ...string) (*Ringside, error) {
	dir, err := os.MkdirTemp("", "ringside-compare-")
	if err != nil {
		return nil, err
	}
	r := &Ringside{dir: dir, addrs: map[int]string{}}
	if err = writeFiles(dir, map[string]string{"setup.cql": script}); err == nil {
		args := []string{
			"serve", "--addr", "127.0.0.1:0", "--cql", "127.0.0.1:0", "--script", filepath.Join(dir, "setup.cql"),
		}
		r.server, err = launch(exec.Command(binary, append(args, flags...)...), filepath.Join(dir, "log"), "#/live")
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	greeting := r.server.printed()
	r.page = pageAddress.FindString(greeting)
	for _, match := range nodeAddress.FindAllStringSubmatch(greeting, -1) {
		n, _ := strconv.Atoi(match[2]) // The pattern takes only digits.
		r.addrs[n] = match[1]
	}
	return r, nil
}

// Addr is where a node that the script made serves CQL.
func (r *Ringside) Addr(n int) string { return r.addrs[n] }

// Run runs commands that a driver cannot send, such as sim and nodetool. A refusal is in the results.
func (r *Ringside) Run(script string) (results []engine.Result, err error) {
	request, _ := json.Marshal(api.Request{Op: "run", Input: script}) // Strings cannot fail.
	response, err := http.Post(r.page+api.Path, "application/json", bytes.NewReader(request))
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		err = json.NewDecoder(response.Body).Decode(&results)
	} else {
		err = fmt.Errorf("ringside answered %s", response.Status)
	}
	return results, errors.Join(err, response.Body.Close())
}

// Close ends the server.
func (r *Ringside) Close() {
	r.server.end(os.Kill)
	_ = os.RemoveAll(r.dir) // It is a temporary folder.
}

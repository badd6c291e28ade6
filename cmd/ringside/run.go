package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"ringside/engine"
)

// sliceLength is how many results are held before they are printed.
const sliceLength = 256

type script struct{ name, text string }

// run carries out `ringside run`.
func (c console) run(args []string) int {
	flags := flag.NewFlagSet("run", flag.ContinueOnError)
	asJSON, keepGoing := flags.Bool("json", false, ""), flags.Bool("keep-going", false, "")
	allowWrite := flags.Bool("allow-write", false, "")
	names, err := parseOptions(flags, args)
	if err != nil {
		return c.misused(err)
	}
	if names == nil {
		return c.misused(errors.New("run needs a file, or - for standard input"))
	}
	scripts, err := c.readScripts(names)
	if err != nil {
		return c.fail(exitUsage, err)
	}
	out := bufio.NewWriter(c.out)
	show := (&printer{out: out, errors: c.err}).print
	if *asJSON {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		show = func(_ string, result *engine.Result) { _ = encoder.Encode(result) } // Flush reports a failed write.
	}
	options := byFlag(*allowWrite).options(*keepGoing)
	options.WholeRaces = !*asJSON
	code := runScripts(scripts, options, show)
	if err := out.Flush(); err != nil {
		return c.fail(exitFailed, err)
	}
	return code
}

func runScripts(scripts []script, options engine.Options, show func(file string, result *engine.Result)) int {
	cluster, code := engine.New(), exitOK
	for _, s := range scripts {
		job := cluster.Start(s.text, options)
		for !job.Done() {
			for _, result := range job.Step(sliceLength) {
				show(s.name, &result)
				if failed(result) {
					code = exitFailed
				}
				if result.Action == engine.ActionExit {
					return code
				}
			}
		}
		if code != exitOK && !options.KeepGoing {
			return code
		}
	}
	return code
}

func failed(result engine.Result) bool { return !result.OK || slices.ContainsFunc(result.Race, failed) }

// readScripts reads them all before any runs, so that a mistyped name costs nothing.
func (c console) readScripts(names []string) ([]script, error) {
	scripts := make([]script, len(names))
	for i, name := range names {
		var data []byte
		var err error
		if name == "-" {
			name = "<stdin>"
			data, err = readLimited(c.in)
		} else {
			data, err = readFile(name)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", name, err)
		}
		if strings.HasSuffix(name, ".ringside.json") {
			return nil, fmt.Errorf("%s is a scenario, not a script. Open it in the page, "+
				"and export it as CQL from the Share menu", name)
		}
		scripts[i] = script{name, engine.ScriptText(data)}
	}
	return scripts, nil
}

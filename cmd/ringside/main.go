// Command ringside runs scripts on a simulated Cassandra cluster, opens a shell on one, serves the site, and marks
// homework.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
)

const usage = `Ringside is a see-through Cassandra 5.0.

Usage:
  ringside                                       open a shell on a new cluster
  ringside run [OPTION...] FILE...               run scripts on one; - is standard input
  ringside serve [OPTION...]                     serve the site, and with --cql a cluster for drivers
  ringside nodetool|sim [--addr HOST:PORT] ...   run that command on the cluster of a running server
  ringside student-copy LESSON                   check a lesson, and print it without its answers
  ringside mark [OPTION...] LESSON FILE...       mark hand-ins, or ZIPs of them; LESSON is a file or a built-in id
  ringside autograder [OPTION...] LESSON ZIP     write an autograder for Gradescope to the file ZIP
  ringside version

Options of run:
  --json         print one line of JSON a command, in place of what cqlsh would print
  --keep-going   go on after a command has failed
  --allow-write  let COPY TO replace files, and write outside the working folder

Options of serve:
  --addr HOST:PORT  serve the site there, in place of 127.0.0.1:8942
  --dir DIR         serve the site in this directory
  --cql HOST:PORT   speak Cassandra's native protocol, with n1 on that port, as in --cql 127.0.0.1:9042
  --script FILE     first run this script on the cluster
  --auth            make drivers log in

Options of mark:
  --format FORMAT   print csv, which is the default, or the file that canvas, moodle or gradescope reads
  --roster FILE     join the marks to this CSV list of the class
  --feedback ZIP    also write a feedback page for each student to this file
  --summary HTML    also write a summary of the class to this file
  --edition FILE    another edition of the lesson that students may have had; give it once for each
  --submitter FILE  Gradescope's submission_metadata.json, which says who handed in

Options of autograder:
  --roster FILE     put this CSV list of the class in it
  --binary FILE     put this ringside for Linux on x86-64 in it, in place of the one that is running
`

// The exit codes.
const (
	exitOK     = 0
	exitFailed = 1
	exitUsage  = 2
)

// console is the process's standard streams.
type console struct {
	in       io.Reader
	out, err io.Writer
}

// collectBytes is the heap size above which Go collects garbage more often. Without it, a full cluster would need
// twice as much memory.
const collectBytes = 640 << 20

func main() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(collectBytes)
	}
	os.Exit(console{os.Stdin, os.Stdout, os.Stderr}.main(os.Args[1:]))
}

func (c console) main(args []string) int {
	if len(args) == 0 {
		return c.shell()
	}
	switch args[0] {
	case "run":
		return c.run(args[1:])
	case "serve":
		if err := serve(args[1:]); err != nil && !errors.Is(err, flag.ErrHelp) {
			return c.fail(exitFailed, err)
		}
	case "student-copy":
		return c.studentCopy(args[1:])
	case "mark":
		return c.mark(args[1:])
	case "autograder":
		return c.autograder(args[1:])
	case judgeCommand:
		return c.judge()
	case "nodetool", "sim":
		return c.remote(args[0], args[1:])
	case "version", "--version":
		fmt.Fprintln(c.out, "ringside", version())
	case "help", "--help", "-h":
		fmt.Fprint(c.out, usage)
	default:
		return c.misused(fmt.Errorf("unknown command %q", args[0]))
	}
	return exitOK
}

func (c console) fail(code int, err error) int {
	fmt.Fprintln(c.err, "ringside:", err)
	return code
}

// parseOptions gives the arguments that are not options. Options may also follow those.
func parseOptions(flags *flag.FlagSet, args []string) (others []string, err error) {
	flags.SetOutput(io.Discard)
	for ; ; args = flags.Args()[1:] {
		if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
			return others, err
		}
		others = append(others, flags.Arg(0))
	}
}

func (c console) misused(err error) int {
	if errors.Is(err, flag.ErrHelp) {
		return c.main([]string{"help"})
	}
	return c.fail(exitUsage, fmt.Errorf("%w\n\n%s", err, usage[:len(usage)-1]))
}

// version is what the Go toolchain stamped into the binary: a tag, or a date and a commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}

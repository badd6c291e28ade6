//go:build unix

// Command growth runs each anti-pattern at two sizes, and prints how much more processor time ten times the work takes.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"syscall"
	"time"

	"ringside/engine"
)

const (
	factor = 10
	target = 15
)

var rounds = flag.Int("rounds", 3, "how many times to measure each size")

func main() {
	only := flag.String("only", "", "run only the cases whose names match this pattern")
	profile := flag.String("cpuprofile", "", "write a processor profile to this file")
	flag.Parse()
	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			log.Fatal(err)
		}
		if err := pprof.StartCPUProfile(file); err != nil {
			log.Fatal(err)
		}
		defer pprof.StopCPUProfile()
	}
	// The page's engine has one thread.
	runtime.GOMAXPROCS(1)
	fmt.Println("| Work | Size | Processor time | Ratio |\n|---|---|---|---|")
	for _, c := range cases {
		if !regexp.MustCompile(*only).MatchString(c.name) {
			continue
		}
		small, large := c.fastest(c.size, factor), c.fastest(factor*c.size, 1)
		ratio, verdict := large/small, ""
		if ratio > target {
			verdict = ", above the target"
		}
		fmt.Printf("| %s | %d → %d | %.1f → %.1f ms | %.1f×%s |\n",
			c.name, c.size, factor*c.size, small, large, ratio, verdict)
	}
}

// fastest is the milliseconds of one run at a size, in the best of the rounds. A round repeats a small size, so that
// both sizes make about the same garbage, and meet the collector equally often.
func (c *growthCase) fastest(size, repeats int) float64 {
	setup, work := c.scripts(size)
	prepared := engine.New()
	c.run(prepared, keyspace+setup)
	best := time.Duration(math.MaxInt64)
	for range *rounds {
		debug.FreeOSMemory()
		engines := make([]*engine.Engine, repeats)
		before := processorTime()
		for i := range engines {
			engines[i] = prepared.Clone()
			c.run(engines[i], work)
		}
		best = min(best, processorTime()-before)
	}
	return best.Seconds() * 1000 / float64(repeats)
}

func (c *growthCase) run(e *engine.Engine, script string) {
	for _, result := range e.Start(script, engine.Options{Quiet: true}).Step(math.MaxInt) {
		if !result.OK {
			log.Panicf("%s: %s", c.name, result.Error)
		}
	}
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for a wrong argument.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

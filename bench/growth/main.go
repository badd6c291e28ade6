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

var rounds = flag.Int("rounds", 11, "how many times to measure each size")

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
		small, large := c.fastest()
		ratio, verdict := large/small, ""
		if ratio > target {
			verdict = ", above the target"
		}
		fmt.Printf("| %s | %d → %d | %.1f → %.1f ms | %.1f×%s |\n",
			c.name, c.size, factor*c.size, small, large, ratio, verdict)
	}
}

// fastest is the milliseconds of one run at each size, in the best of the rounds. The sizes take turns, so that a noisy
// spell falls on both. A round repeats the small size, so that both make about the same garbage.
func (c *growthCase) fastest() (small, large float64) {
	timeSmall, timeLarge := c.prepare(c.size, factor), c.prepare(factor*c.size, 1)
	small, large = math.Inf(1), math.Inf(1)
	for range *rounds {
		small, large = min(small, timeSmall()), min(large, timeLarge())
	}
	return small, large
}

// prepare runs the setup, and returns a function that times the work.
func (c *growthCase) prepare(size, repeats int) func() float64 {
	setup, work := c.scripts(size)
	prepared := engine.New()
	c.run(prepared, keyspace+setup)
	return func() float64 {
		debug.FreeOSMemory()
		engines := make([]*engine.Engine, repeats)
		before := processorTime()
		for i := range engines {
			engines[i] = prepared.Clone()
			c.run(engines[i], work)
		}
		return (processorTime() - before).Seconds() * 1000 / float64(repeats)
	}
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

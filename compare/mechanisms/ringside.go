package mechanisms

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"ringside/engine"
	"ringside/engine/live"
	"ringside/engine/wire"
)

// ringside is the server of ringside serve --cql, in this process so that its clock can be set.
type ringside struct {
	cluster *live.Cluster
	server  *wire.Server
	micros  atomic.Int64
	down    []int
}

func startRingside(shape string, now time.Time) (r *ringside, err error) {
	r = &ringside{}
	r.micros.Store(now.UnixMicro())
	r.cluster = live.New(live.Options{Now: func() time.Time { return time.UnixMicro(r.micros.Load()) }})
	// With real sizes, nothing is flushed or compacted sooner than on a real node.
	if err := errors.Join(r.sim([]string{"reset", shape}), r.sim([]string{"set", "byte_scale=1"})); err != nil {
		return nil, err
	}
	r.server, err = wire.Listen(r.cluster, "127.0.0.1:0", wire.Options{})
	return r, err
}

func (r *ringside) addr(n int) string { return r.server.Nodes()[n-1].Addr.String() }

func (r *ringside) isUp(n int) bool { return !slices.Contains(r.down, n) }

func (r *ringside) setClock(now time.Time) error {
	r.micros.Store(now.UnixMicro())
	r.cluster.Tick()
	return nil
}

func (r *ringside) settle(string) error { return nil }

func (r *ringside) run(words []string) engine.Result {
	return r.cluster.Run(strings.Join(words, " "), engine.Options{Quiet: true})[0]
}

func (r *ringside) sim(words []string) error {
	switch words[0] {
	case "wait":
		return nil
	case "stop", "crash":
		r.down = append(r.down, number(words[1]))
	case "start":
		r.down = without(r.down, number(words[1]))
	}
	if result := r.run(append([]string{"sim"}, words...)); !result.OK {
		return result.Error
	}
	return nil
}

func (r *ringside) tool(words []string) (printed string, failed bool, err error) {
	result := r.run(words)
	if !result.OK {
		return result.Error.Message, true, nil
	}
	for _, d := range result.Differences {
		result.Text += "\n" + notePrefix + d.Line + "\n"
	}
	return result.Text, false, nil
}

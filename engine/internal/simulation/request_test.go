package simulation

import (
	"slices"

	"ringside/engine"
)

// request is the terms on which the next statement runs.
type request struct {
	reach
	// absent counts the nodes that the coordinator sees as down, and deaf those that may lose a request.
	absent, deaf int
	// demanding levels may be unavailable although enough replicas are up, if those are elsewhere.
	demanding bool
	// logged is set for a batch that may wait for a batch log on a node that is down.
	logged bool
}

// connect chooses a coordinator and a consistency level, QUORUM most often.
func (r *run) connect(d dice, more ...string) request {
	levels := append([]string{
		"QUORUM", "QUORUM", "QUORUM", "QUORUM", "ONE", "ONE", "TWO", "ALL", "LOCAL_ONE", "LOCAL_QUORUM", "EACH_QUORUM",
	}, more...)
	return r.connectAt(d, pick(d, levels...))
}

func (r *run) connectAt(d dice, level string) request {
	up := r.where(isUp)
	if n := pick(d, up[0], pick(d, up...)); n != r.coordinator {
		r.coordinator = n
		r.must("sim coordinator %s", n.name)
	}
	if level != r.level {
		r.level = level
		r.must("CONSISTENCY %s;", level)
	}
	q := request{reach: r.reachOf(level)}
	q.demanding = len(r.factors) > 1 && slices.Contains([]string{"LOCAL_ONE", "LOCAL_QUORUM", "EACH_QUORUM"}, level)
	for _, n := range r.nodes {
		if n.down || n.cutOff != r.coordinator.cutOff {
			q.absent++
		} else if n.drops > 0 {
			q.deaf++
		}
	}
	return q
}

func (r *run) reachOf(level string) reach {
	home := r.coordinator.dc
	switch level {
	case "ANY":
		return reach{}
	case "ONE", "LOCAL_ONE":
		return reach{copies: 1}
	case "TWO":
		return reach{copies: 2}
	case "ALL":
		return reach{copies: r.replicas()}
	case "LOCAL_QUORUM":
		return reach{copies: r.factors[home]/2 + 1, localTo: datacenter(home)}
	case "EACH_QUORUM":
		each := reach{localTo: datacenter(home)}
		for _, factor := range r.factors {
			each.copies += factor/2 + 1
		}
		return each
	default:
		return reach{copies: r.replicas()/2 + 1}
	}
}

// send runs a statement, which must succeed unless faults can explain its failure.
func (r *run) send(q request, statement string) engine.Result {
	var excuses []string
	if r.replicas()-q.absent < q.copies || q.absent > 0 && q.demanding {
		excuses = append(excuses, "Unavailable")
	}
	if q.deaf > 0 || q.logged && q.absent > 0 {
		excuses = append(excuses, "ReadTimeout", "WriteTimeout")
	}
	r.tally[readsAndWrites]++
	return r.try(statement, excuses...)
}

// spreadOf is where a write must have got to, given that it was sent to every live replica.
func (r *run) spreadOf(q request, result engine.Result) spread {
	missed := q.absent + q.deaf
	s := spread{copies: max(0, r.replicas()-missed), settled: missed == 0, hinted: r.hints && r.coordinator.drops == 0}
	if result.OK {
		s.copies, s.localTo = max(s.copies, q.copies), q.localTo
	}
	return s
}

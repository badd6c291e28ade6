package ring

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// balancedFactor is cassandra.yaml's allocate_tokens_for_local_replication_factor.
	balancedFactor = 3
	// allocationBudget bounds the virtual nodes examined while looking for a balanced order.
	allocationBudget = 8192
)

// Spacing is where a datacenter's tokens lie among those of the others.
type Spacing uint8

// Interleaved tokens give each datacenter about the same share of the ring, as Cassandra's own choice usually does.
// Aligned tokens lie next to those of the other datacenters, as operators placed them before there were virtual nodes.
const (
	Interleaved Spacing = iota
	Aligned
)

// Balanced gives each member vnodes tokens. Within a datacenter all ranges are equally wide, and
// members follow each other in a shuffled order that also spreads replicas evenly.
func Balanced(partitioner Partitioner, members []Member, vnodes int, seed uint64, spacing Spacing) *Ring {
	members = slices.Clone(members)
	random := rand.NewPCG(seed, 0)
	datacenters := (&Ring{Members: members}).Datacenters()
	for d, dc := range datacenters {
		var local []int
		for i, member := range members {
			if member.DC == dc {
				local = append(local, i)
			}
		}
		order := evenOrder(len(local), vnodes, random)
		width := math.MaxUint64 / uint64(len(order))
		// The last token is close to the highest possible one, so that a drawing shows the wrapping range in one piece.
		token := int64(math.MaxInt64) - int64(random.Uint64()%(width/16))
		if spacing == Interleaved {
			token -= int64(width / uint64(len(datacenters)) * uint64(d))
		}
		for _, owner := range order {
			token += int64(width)
			members[local[owner]].Tokens = append(members[local[owner]].Tokens, token)
		}
	}
	return New(partitioner, members)
}

// evenOrder tries several shuffled orders of owners, and keeps the one with the fairest replicas.
func evenOrder(nodes, vnodes int, random *rand.PCG) []int {
	var best []int
	lowest := math.MaxInt
	for range max(1, allocationBudget/(nodes*vnodes)) {
		order := shuffledLaps(nodes, vnodes, random)
		if score := unevenness(order, nodes); score < lowest {
			best, lowest = order, score
		}
	}
	return best
}

// shuffledLaps lists all the nodes several times, each time in another random order. It does not use rand.Shuffle,
// whose method may change with Go's version, because saved work needs the same tokens in every release.
func shuffledLaps(nodes, laps int, random *rand.PCG) []int {
	order := make([]int, nodes*laps)
	for start := 0; start < len(order); start += nodes {
		lap := order[start : start+nodes]
		for i := range lap {
			j := random.Uint64() % uint64(i+1)
			lap[i], lap[j] = lap[j], i
		}
	}
	return order
}

// unevenness scores an order of nodes, and lower is better. Unequal numbers of replicas raise the score. So does a
// node that follows itself or often follows the same node, because the ring would not show what virtual nodes are for.
func unevenness(order []int, nodes int) int {
	held := make([]int, nodes)
	pairs := make([]int, nodes*nodes)
	score := 0
	replicas := make([]int, 0, balancedFactor)
	for start, owner := range order {
		next := order[(start+1)%len(order)]
		if next == owner {
			score += len(order)
		}
		score += pairs[owner*nodes+next]
		pairs[owner*nodes+next]++
		replicas = replicas[:0]
		for at := start; len(replicas) < min(balancedFactor, nodes); at++ {
			if node := order[at%len(order)]; !slices.Contains(replicas, node) {
				replicas = append(replicas, node)
				held[node]++
			}
		}
	}
	for _, ranges := range held {
		score += 4 * ranges * ranges
	}
	return score
}

// With returns the ring after a member joins. Each of its tokens cuts a piece from the widest
// range of the member that owns most in its datacenter.
func (r *Ring) With(joiner Member, vnodes int, spacing Spacing) *Ring {
	var local []Member
	for _, member := range r.Members {
		if member.DC == joiner.DC {
			local = append(local, member)
		}
	}
	switch {
	case r.Partitioner == SHA256Mod:
	case len(local) == 0 && spacing == Aligned:
		joiner = Balanced(r.Partitioner, []Member{joiner}, vnodes, uint64(len(r.Members)), spacing).Members[0]
	case len(local) == 0:
		joiner.Tokens = r.cutTokens(vnodes)
	default:
		joiner.Tokens = New(r.Partitioner, local).cutTokens(vnodes)
	}
	for i := range joiner.Tokens {
		// Another datacenter may hold the very same token.
		for r.VNodes[r.Owner(joiner.Tokens[i])].Token == joiner.Tokens[i] {
			joiner.Tokens[i]--
		}
	}
	return New(r.Partitioner, append(slices.Clone(r.Members), joiner))
}

func (r *Ring) cutTokens(count int) []int64 {
	widths := make([]uint64, len(r.VNodes))
	owned := make([]uint64, len(r.Members))
	for i, vnode := range r.VNodes {
		widths[i] = r.width(i)
		// A lone member owns one token more than 64 bits can count.
		owned[vnode.Member] += min(widths[i], math.MaxUint64-owned[vnode.Member])
	}
	fairShare := math.MaxUint64 / uint64(len(r.Members)+1)
	var taken uint64
	tokens := make([]int64, count)
	for n := range tokens {
		donor, widest := slices.Index(owned, slices.Max(owned)), -1
		// To spread the new tokens out, each search starts at another place and ignores tiny differences in width.
		for step := range r.VNodes {
			i := (n*len(r.VNodes)/count + step) % len(r.VNodes)
			if r.VNodes[i].Member == donor && (widest < 0 || widths[i]-widths[i]/1024 > widths[widest]) {
				widest = i
			}
		}
		piece := min((fairShare-taken)/uint64(count-n), owned[donor]/2, widths[widest]/8*7)
		widths[widest] -= piece
		owned[donor] -= piece
		taken += piece
		tokens[n] = r.VNodes[widest].Token - int64(widths[widest])
	}
	return tokens
}

// Without returns the ring after the named member leaves.
func (r *Ring) Without(name string) *Ring {
	stays := slices.DeleteFunc(slices.Clone(r.Members), func(m Member) bool { return m.Name == name })
	return New(r.Partitioner, stays)
}

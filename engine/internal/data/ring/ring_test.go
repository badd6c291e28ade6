package ring

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"
)

type placementCase struct {
	Name        string
	Replication map[string]any
	Nodes       []struct {
		Name, DC, Rack string
		Tokens         []string
	}
	Probes []struct {
		Token     string
		Replicas  []string
		WalkOrder []string `json:"walk_order"`
	}
}

func number(t *testing.T, text any) int64 {
	n, err := strconv.ParseInt(fmt.Sprint(text), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func (c placementCase) build(t *testing.T) (*Ring, Replication) {
	var members []Member
	for _, node := range c.Nodes {
		member := Member{Name: node.Name, DC: node.DC, Rack: node.Rack}
		for _, token := range node.Tokens {
			member.Tokens = append(member.Tokens, number(t, token))
		}
		members = append(members, member)
	}
	replication := Replication{Strategy: Strategy(fmt.Sprint(c.Replication["class"]))}
	for name, factor := range c.Replication {
		if name == "replication_factor" {
			replication.Factor = int(number(t, factor))
		} else if name != "class" {
			replication.Datacenters = append(replication.Datacenters,
				DatacenterFactor{Name: name, Factor: int(number(t, factor))})
		}
	}
	return New(Murmur3, members), replication
}

func TestPlacementVectors(t *testing.T) {
	text, err := os.ReadFile("testdata/placement.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []placementCase
	if err := json.Unmarshal(text, &cases); err != nil || len(cases) == 0 {
		t.Fatal("no cases:", err)
	}
	for _, c := range cases {
		r, replication := c.build(t)
		for _, probe := range c.Probes {
			var got []string
			for _, replica := range r.Replicas(r.Owner(number(t, probe.Token)), replication) {
				got = append(got, r.Members[replica.Member].Name)
			}
			if !slices.Equal(got, probe.WalkOrder) ||
				!slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(probe.Replicas))) {
				t.Errorf("%s, token %s: got %v, want %v", c.Name, probe.Token, got, probe.WalkOrder)
			}
		}
	}
}

func balanced(partitioner Partitioner, nodes, vnodes int) *Ring {
	members := make([]Member, nodes)
	for i := range members {
		members[i] = Member{Name: "n" + strconv.Itoa(i+1), DC: "dc"}
	}
	return Balanced(partitioner, members, vnodes, 1, Interleaved)
}

func TestOwnershipIsBalanced(t *testing.T) {
	for _, shape := range [][2]int{{1, 1}, {3, 1}, {4, 4}, {6, 16}, {12, 4}, {48, 16}, {64, 256}} {
		r := balanced(Murmur3, shape[0], shape[1])
		for factor, tolerance := range map[int]float64{1: 0.001, 3: 0.09} {
			fair := float64(min(factor, shape[0])) / float64(shape[0])
			for member, share := range r.Ownership(Replication{Strategy: Simple, Factor: factor}) {
				if math.Abs(share/fair-1) > tolerance {
					t.Errorf("%v at RF %d: member %d owns %.4f, not %.4f", shape, factor, member, share, fair)
				}
			}
		}
	}
}

// Saved work and lessons name nodes, so the default ring may never change.
func TestDefaultTokensAreStable(t *testing.T) {
	r := balanced(Murmur3, 4, 4)
	var owners string
	for _, vnode := range r.VNodes {
		owners += strconv.Itoa(vnode.Member + 1)
	}
	joiner := r.With(Member{Name: "n5", DC: "dc"}, 4, Interleaved).Members[4]
	got := fmt.Sprint(owners, " ", r.VNodes[0].Token, " ", joiner.Tokens)
	want := "2134314231243241 -8084724117206900446 [-8315308418128269857 -2550700895094034965 " +
		"908063618726505960 7825592646367587810]"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAJoinMovesOnlyTheNewShareUnlessRoutingIsByModulo(t *testing.T) {
	for partitioner, want := range map[Partitioner]float64{Murmur3: 0.2, SHA256Mod: 0.8} {
		before := balanced(partitioner, 4, 4)
		after := before.With(Member{Name: "n5", DC: "dc"}, 4, Interleaved)
		moved := 0.0
		for _, piece := range Pieces(before, after) {
			if before.VNodes[before.Owner(piece.Token)].Member != after.VNodes[after.Owner(piece.Token)].Member {
				moved += piece.Share
			}
		}
		if math.Abs(moved-want) > 0.001 {
			t.Errorf("%s moved %.4f, want %.1f", partitioner, moved, want)
		}
	}
}

func TestAJoinerGetsAFairShareOfReplicas(t *testing.T) {
	for _, shape := range [][2]int{{3, 4}, {4, 4}, {6, 16}, {12, 16}} {
		r := balanced(Murmur3, shape[0], shape[1]).With(Member{Name: "new", DC: "dc"}, shape[1], Interleaved)
		got, fair := r.Ownership(Replication{Strategy: Simple, Factor: 3})[shape[0]], 3/float64(shape[0]+1)
		if math.Abs(got/fair-1) > 0.2 {
			t.Errorf("%v: the joiner holds %.3f, not %.3f", shape, got, fair)
		}
	}
}

func TestSegmentsCoverEveryTokenOnceWithItsOwner(t *testing.T) {
	for _, r := range []*Ring{balanced(Murmur3, 1, 1), balanced(Murmur3, 4, 4), balanced(SHA256Mod, 3, 1)} {
		probes := []int64{0, 1, 2, math.MaxUint32}
		if r.Partitioner == Murmur3 {
			probes = append(probes, math.MinInt64, math.MaxInt64, r.VNodes[0].Token, r.VNodes[0].Token+1)
		}
		for _, token := range probes {
			holding := slices.DeleteFunc(r.Segments(), func(s Segment) bool { return !s.Contains(token) })
			if len(holding) != 1 || holding[0].VNode != r.Owner(token) {
				t.Errorf("%s token %d lies in %v, and belongs to %d", r.Partitioner, token, holding, r.Owner(token))
			}
		}
	}
}

func TestTokens(t *testing.T) {
	if got := Murmur3Token([]byte{0, 0, 0, 1}); got != -4069959284402364209 {
		t.Errorf("int 1 has Murmur3 token %d", got)
	}
	if got := SHA256Token([]string{"t1", "d7", "2026-08-29"}); got != 1112926379 {
		t.Errorf("the lesson's key has token %d", got)
	}
	keys := [][]byte{{0}, {0, 1}, {0x7f}, {0x80}, {0xff, 0xff}}
	for i := 1; i < len(keys); i++ {
		if OrderedToken(keys[i-1]) >= OrderedToken(keys[i]) {
			t.Errorf("ordered tokens put %x before %x", keys[i], keys[i-1])
		}
	}
}

func TestDatacentersShareTheRing(t *testing.T) {
	members := []Member{{DC: "a"}, {DC: "a"}, {DC: "a"}, {DC: "b"}, {DC: "b"}, {DC: "b"}}
	for seed := range uint64(20) {
		shares := Balanced(Murmur3, members, 4, seed, Interleaved).Ownership(Replication{Strategy: Simple, Factor: 1})
		if first := shares[0] + shares[1] + shares[2]; first < 0.43 || first > 0.57 {
			t.Errorf("with seed %d, the first datacenter owns %.2f", seed, first)
		}
	}
	joined := balanced(Murmur3, 1, 4).With(Member{DC: "b"}, 4, Interleaved)
	if share := joined.Ownership(Replication{Strategy: Simple, Factor: 1})[1]; share < 0.43 || share > 0.57 {
		t.Errorf("a second node in a new datacenter owns %.2f", share)
	}
}

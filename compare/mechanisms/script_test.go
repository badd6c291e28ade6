package mechanisms

import (
	"slices"
	"testing"
)

func TestParseExpandsChoicesAndDropsExpectations(t *testing.T) {
	scripts := Parse("f",
		"=== one\nsim reset nodes=2\n# why\nA $(1 2) && B $(1 2) $(x y)\n-> []\n=== two\nsim hold n1\n")
	want := []string{"A 1", "B 1 x", "A 1", "B 1 y", "A 2", "B 2 x", "A 2", "B 2 y"}
	if one := scripts[0]; one.Name != "f/one" || one.Shape != "nodes=2" || !slices.Equal(one.Commands, want) {
		t.Errorf("got %+v", one)
	}
	if first, second := scripts[0].Obstacle(), scripts[1].Obstacle(); first != "" || second != "sim hold n1" {
		t.Errorf("the obstacles are %q and %q", first, second)
	}
}

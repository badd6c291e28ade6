package lessons

import (
	"fmt"
	"testing"
)

func TestOnlyFormat1HasItsCommandsUpgraded(t *testing.T) {
	const source = "---\nformat: %d\nid: a\ntitle: A\nminutes: 5\n---\n## One\n\nnodetool repair\n\n" +
		"```cql\nsim wipe n2\nnodetool repair\n```\n"
	for format, want := range map[int]string{1: "nodetool repair --full", 2: "nodetool repair"} {
		lesson, err := Parse(fmt.Sprintf(source, format))
		if err != nil {
			t.Fatal(err)
		}
		prose, script := lesson.Steps[0].Blocks[0].Text, lesson.Steps[0].Blocks[1].Text
		if prose != "nodetool repair" || script != "sim wipe n2\n"+want {
			t.Errorf("format %d has the prose %q and the script %q", format, prose, script)
		}
	}
}

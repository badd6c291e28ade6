package mechanisms

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

var (
	// facts are the parts of nodetool's output that depend neither on sizes in bytes nor on identifiers.
	facts = regexp.MustCompile(`(?m)^(n\d|(not |partially )?running|Current compaction throughput.*)$|` +
		`Percent repaired: .*|No repair is needed for keyspace 'ks'|Endpoint not alive|Not enough live nodes.*|` +
		notePrefix + `.*`)
	address        = regexp.MustCompile(`(?m)^127\.0\.0\.`)
	partlyRepaired = regexp.MustCompile(`Percent repaired: [1-9]\d?\.\d+`)
)

// gist is what both sides must agree on in the output of a tool.
func gist(words []string, printed string, failed bool) string {
	var lines []string
	if words[0] == "sstabledump" && !failed {
		lines = partitions(printed)
	} else {
		printed = partlyRepaired.ReplaceAllString(address.ReplaceAllString(printed, "n"), "Percent repaired: some")
		lines = slices.Compact(facts.FindAllString(printed, -1))
	}
	if failed {
		lines = append(lines, "failed")
	}
	return strings.Join(lines, "\n")
}

// partitions has a line for each partition of each SSTable in dumps. They are sorted, because the files have no order.
func partitions(dumps string) (lines []string) {
	decoder := json.NewDecoder(strings.NewReader(dumps))
	decoder.UseNumber()
	for decoder.More() {
		var file []any
		if err := decoder.Decode(&file); err != nil {
			return []string{"not JSON: " + err.Error(), dumps}
		}
		for _, partition := range file {
			line, _ := json.Marshal(partition) // It has just been decoded.
			lines = append(lines, listPath.ReplaceAllString(position.ReplaceAllString(string(line), ""), "list item"))
		}
	}
	slices.Sort(lines)
	return lines
}

var (
	position = regexp.MustCompile(`,"position":\d+`)
	// listPath is the timeuuid that gives an item its place in a list.
	listPath = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
)

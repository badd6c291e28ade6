package difference

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ringside/docs"
)

func TestTheCodeAndThePageHaveTheSameIDs(t *testing.T) {
	source, err := os.ReadFile("difference.go")
	if err != nil {
		t.Fatal(err)
	}
	var named, listed []string
	for _, match := range regexp.MustCompile(`ID = "(.*)"`).FindAllStringSubmatch(string(source), -1) {
		named = append(named, match[1])
	}
	for id, line := range docs.Differences() {
		listed = append(listed, id)
		if ID(id).Line() != line || !strings.HasSuffix(line, ".") {
			t.Errorf("%s needs one whole sentence on one line, and has %q", id, line)
		}
	}
	slices.Sort(named)
	slices.Sort(listed)
	if !slices.Equal(named, listed) {
		t.Errorf("the code names %v, and the page lists %v", named, listed)
	}
}

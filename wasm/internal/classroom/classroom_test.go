package classroom

import (
	"os"
	"strings"
	"testing"
)

func TestRequests(t *testing.T) {
	example, err := os.ReadFile("../../../lessons/testdata/example-v1.md")
	if err != nil {
		t.Fatal(err)
	}
	untrue := strings.Replace(string(example), "sstable count: 1", "sstable count: 9", 1)
	var c Classroom
	for _, test := range []struct{ request, source, want string }{
		{`{"op":"parse"}`, untrue, `"problems":[]`},
		{`{"op":"check"}`, untrue, `expected sstable count: 9, but the engine gives: 1`},
		{`{"op":"check"}`, string(example), `{"checked":1,"variants":1,"problems":[]}`},
		{`{"op":"student-copy"}`, string(example), "```withheld"},
		{`{"op":"papers","name":"a.json"}`, "Dear teacher", `[{"file":"a.json","problem":`},
		{`{"op":"roster"}`, "Name,Student id\nAda,7", `"people":[{"name":"Ada","ids":["7"]`},
		{`{"op":"plan","class":{"lessons":[""]}}`, "", `{"error":"The lesson has a mistake.`},
		{`{"op":"parse"}`, "", `{"value":{"problems":[{"line":1,`},
		{`{"op":"judge","challenge":"one-file"}`, string(example), `"passed":false`},
		{
			`{"op":"judge","challenge":"one-file","scripts":["nodetool flush","nodetool compact"]}`,
			string(example), `"passed":true`,
		},
		{
			`{"op":"fill","challenge":"newest-readings","script":"SELECT * FROM t WHERE a = :b"}`,
			string(example), `"unknown":["b"]`,
		},
		{`{"op":"judge","challenge":"gone"}`, string(example), `{"error":"lesson example has no challenge gone"}`},
		{`{"op":"judge","challenge":"gone"}`, string(example), `{"error":"lesson example has no challenge gone"}`},
		{`{"op":"dance","challenge":"one-file"}`, string(example), `{"error":"unknown request`},
		{`{`, "", `{"error":`},
	} {
		if got := string(c.Call([]byte(test.request), []byte(test.source))); !strings.Contains(got, test.want) {
			t.Errorf("%s gave %s, without %s", test.request, got, test.want)
		}
	}
}

package lessons

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"ringside/engine"
)

const header = "---\nformat: 1\nid: one\ntitle: One\nminutes: 5\n---\n"

// file writes fences as ~~~, because a raw string cannot hold backticks.
func file(body string) string { return header + strings.ReplaceAll(body, "~~~", "```") }

var small = file(`## First

Some *prose*.

Some more.

~~~predict
How many?
- [ ] 1
- [x] 4
~~~
~~~cql
nodetool status
~~~
~~~expect
text: UN
~~~
~~~notes
Pause here.
~~~
~~~text
## not a step
~~~
`)

func TestParse(t *testing.T) {
	want := &Lesson{Format: 1, ID: "one", Title: "One", Minutes: 5, Steps: []Step{{
		Title: "First", Line: 7, Number: 1, Notes: "Pause here.",
		Blocks: []Block{
			{Kind: Prose, Line: 9, Text: "Some *prose*.\n\nSome more."},
			{Kind: Predict, Line: 14, Text: "How many?", Choices: []Choice{{Text: "1"}, {Text: "4", Correct: true}}},
			{
				Kind: Command, Line: 19, Text: "nodetool status",
				claims: []claim{{line: 22, written: "text", name: "text", value: "UN"}},
			},
			{Kind: Prose, Line: 27, Text: "```text\n## not a step\n```"},
		},
	}}}
	fromWindows := "\ufeff" + strings.ReplaceAll(small, "\n", "\r\n")
	for _, source := range []string{small, fromWindows, strings.NewReplacer("\n", "\r", " ", "\u00a0").Replace(small)} {
		if got, err := Parse(source); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestParseNamesTheLine(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"", "line 1: a lesson starts with a header"},
		{"---\nformat: 3\nbadge: x\n---\n", "line 1: this lesson is in format 3"},
		{strings.Replace(small, "minutes: 5", "minutes: soon", 1), "line 1: the header needs `minutes`"},
		{strings.Replace(small, "id: one", "id: a/b", 1), "line 1: the header needs an `id`"},
		{strings.Replace(small, "id: one", "id: one\nby: me", 1), `line 4: unknown header field "by"`},
		{file(""), "line 7: a lesson needs a step"},
		{file("Hello"), "line 7: text before the first step"},
		{file("## A\n## B\nText"), "line 7: a step needs a title and some content"},
		{file("## A\nText\n~~~cql\nUSE k;"), "line 9: this block has no closing"},
		{file("## A\nText\n~~~sql\nUSE k;\n~~~"), `line 9: unknown block "sql"`},
		{file("## A\n~~~predict\nWhy?\n- [ ] a\n- [ ] b\n~~~"), "line 8: predict needs"},
		{file("## A\nText\n~~~expect\nrows: []\n~~~"), "line 9: expect goes straight after"},
		{file("## A\n~~~cql\nHELP\n~~~\n~~~expect\nrow: []\n~~~"), `line 12: unknown expectation "row"`},
		{file("## A\n~~~cql\nHELP\n~~~\n~~~setup\nHELP\n~~~"), "line 11: setup runs when the step opens"},
	} {
		if _, err := Parse(c.source); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q\n got %v\nwant %s", c.source, err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	example, err := os.ReadFile("testdata/example-v1.md")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(small)
	f.Add(string(example))
	f.Add(designLesson(riders, "given: team\nwhere: at < :x\nreturns: sum(points)\norder: at desc", "HELP"))
	f.Fuzz(func(t *testing.T, source string) {
		lesson, err := Parse(source)
		problems, _ := errors.AsType[Problems](err)
		if (lesson == nil) == (len(problems) == 0) {
			t.Fatalf("got %v and %v", lesson, err)
		}
		if lesson != nil {
			// Data that parses must be made, or refused, without a panic.
			for _, step := range lesson.Steps {
				if c := step.Challenge; c != nil && c.data != nil && c.data.rows <= 100 {
					_, _ = newTask(c, &cluster{engine: engine.New()})
				}
			}
		}
		for _, p := range problems {
			if p.Line < 1 || p.Line > strings.Count(source, "\n")+strings.Count(source, "\r")+1 {
				t.Fatalf("line %d is outside the file", p.Line)
			}
		}
	})
}

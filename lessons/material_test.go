package lessons

import (
	"reflect"
	"strings"
	"testing"
)

func withHeader(field, body string) string {
	return strings.Replace(file(body), "minutes: 5", "minutes: 5\n"+field, 1)
}

func TestLessonWithEveryKindOfMaterial(t *testing.T) {
	lesson := parseFile(t, "testdata/material.md")
	if err := Check(lesson); err != nil {
		t.Fatal(err)
	}
	first, second := lesson.Steps[0], lesson.Steps[1]
	if !lesson.Core || lesson.Language != "ar" || first.Blocks[0].Kind != Outcomes || second.OptionalMinutes != 2 {
		t.Errorf("got %+v", lesson)
	}
	last := lesson.Steps[len(lesson.Steps)-1].Blocks
	if !strings.HasPrefix(lesson.Images["one dot"], "data:image/png") || strings.Contains(last[0].Text, "data:") {
		t.Errorf("the image's definition was not taken out of the prose: %v, %v", lesson.Images, last)
	}
	task, err := Open(lesson, "load-again")
	if err != nil {
		t.Fatal(err)
	}
	if verdict := task.Judge([]string{"COPY towns (name, people) FROM 'towns.csv';"}); !verdict.Passed {
		t.Errorf("a student cannot read the lesson's file: %+v", verdict)
	}
}

func TestEachChoiceHasItsExplanation(t *testing.T) {
	lesson, err := Parse(file("## A\n~~~predict\nWhy?\n- [ ] a\n  One\n\n\ttwo\n\n- [x] b\n- [ ] c\n  Three\n~~~"))
	if err != nil {
		t.Fatal(err)
	}
	want := []Choice{{"a", false, "One\n\ntwo"}, {"b", true, ""}, {"c", false, "Three"}}
	if got := lesson.Steps[0].Blocks[0].Choices; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestLanguageTags(t *testing.T) {
	for tag, valid := range map[string]bool{
		"ar": true, "ckb": true, "pt-BR": true, "pt_BR": true, "zh-Hant-TW": true, "es-419": true,
		"Arabic": false, "": false, "a1": false, "en-": false, "en-GB-GB": false, `en" dir="rtl`: false,
	} {
		if _, err := Parse(withHeader("language: "+tag, "## A\nText")); (err == nil) != valid {
			t.Errorf("%q: got %v", tag, err)
		}
	}
}

func TestMistakesInMaterial(t *testing.T) {
	const table = "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};\n" +
		"CREATE TABLE k.t (k int PRIMARY KEY);\n"
	for _, c := range []struct{ source, want string }{
		{withHeader("path: main", "## A\nText"), `line 6: path cannot be "main"`},
		{file("## A\nText\n~~~outcomes\n- Read\n~~~"), "line 9: outcomes go directly under"},
		{file("## A\nText\n~~~optional\nyes: 1\n~~~"), "line 10: an optional block says how long"},
		{file("## A\nText\n~~~optional\nminutes: 5\n~~~"), "line 1: `minutes` is for the whole lesson"},
		{file("## A\n~~~file\n1\n~~~"), "line 8: a file needs a name"},
		{file("## A\n~~~file a.csv\n1\n~~~\n~~~file a.csv\n2\n~~~"), "line 11: this lesson already has"},
		{file("## A\n~~~svg\n<svg/>\n~~~"), "line 8: describe the image"},
		{file("## A\nText\n~~~svg A ring\nring.svg\n~~~"), "line 9: an svg block holds"},
		{file("## A\n~~~predict\nWhy?\n- [ ] a\nBecause\n- [x] b\n~~~"), "line 11: a choice is one line"},
		{file("## A\n~~~file a.csv\n1\n~~~\n~~~cql\n" + table + "COPY k.t TO 'a.csv';\n~~~"), "line 8: a COPY TO"},
	} {
		lesson, err := Parse(c.source)
		if err == nil {
			err = Check(lesson)
		}
		if err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q\n got %v\nwant %s", c.source, err, c.want)
		}
	}
}

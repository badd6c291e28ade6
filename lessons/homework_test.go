package lessons

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func mustParseFor(t *testing.T, source, student string) *Lesson {
	t.Helper()
	lesson, err := ParseFor(source, student)
	if err != nil {
		t.Fatal(err)
	}
	return lesson
}

func mustCopy(t *testing.T, source string) string {
	t.Helper()
	copied, err := StudentCopy(source)
	if err != nil {
		t.Fatal(err)
	}
	return copied
}

func TestHomework(t *testing.T) {
	paths, _ := filepath.Glob("homework/*.md")
	if len(paths) != 3 {
		t.Fatalf("the course has one homework a week, and not %v", paths)
	}
	for i, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			source := readText(t, path)
			if err := CheckFile(source); err != nil {
				t.Errorf("\n%v", err)
			}
			lesson := mustParseFor(t, source, "")
			if lesson.Week != i+1 || lesson.Variant == "" || lesson.Summary == "" {
				t.Error("a built-in homework has its week, variants and a summary")
			}
			for _, c := range lesson.Challenges() {
				if c.hiddenPoints() > 0 {
					t.Errorf("%s hides a condition, so the page could not mark it from the student copy", c.ID)
				}
				task, err := Open(lesson, c.ID)
				if err != nil {
					t.Fatal(err)
				}
				judgeMutants(t, task, rightMutants(t)[c.ID])
			}
			checkEditionsAreKept(t, source)
		})
	}
}

func checkEditionsAreKept(t *testing.T, source string) {
	t.Helper()
	copied := mustCopy(t, source)
	sameEdition := func(a, b *Challenge) bool { return a.Edition == b.Edition && b.Solution == "" && b.answers == nil }
	for n := range AuditedStudents {
		author, student := mustParseFor(t, source, sampleStudent(n)), mustParseFor(t, copied, sampleStudent(n))
		if !slices.EqualFunc(author.Challenges(), student.Challenges(), sameEdition) {
			t.Fatalf("the student copy gives %s other challenges", sampleStudent(n))
		}
	}
}

func TestStudentCopyGivesNothingAway(t *testing.T) {
	source := readText(t, "testdata/homework.md")
	if err := CheckFile(source); err != nil {
		t.Fatalf("\n%v", err)
	}
	for _, saved := range []string{source, "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n"),
		strings.ReplaceAll(source, "hidden: yes", "hidden:\u00a0yes")} {
		copied := mustCopy(t, saved)
		for _, secret := range []string{"secret", "hidden", "UPDATE", "CREATE TABLE sales", "tombstones", "FILTERING"} {
			if strings.Contains(copied, secret) {
				t.Errorf("the student copy has %q:\n%s", secret, copied)
			}
		}
		for _, kept := range []string{"```hint", "[shelf]: <data:", "points: 3\n```"} {
			if !strings.Contains(copied, kept) {
				t.Errorf("the student copy lacks %q:\n%s", kept, copied)
			}
		}
		checkEditionsAreKept(t, saved)
		if again := mustCopy(t, copied); !mustParseFor(t, again, "").IsStudentCopy() {
			t.Error("a copy of a student copy is not one")
		}
	}
}

// Marks depend on which variant an id gets, so these values must never change.
func TestAnIDAlwaysGetsTheSameVariant(t *testing.T) {
	source := readText(t, "testdata/homework.md")
	for student, want := range map[string]string{
		"s100":      "96 WHERE item = 'bell'",
		"S 100":     "96 WHERE item = 'bell'",
		"s101":      "19 WHERE item = 'pump'",
		"zoë@a.edu": "97 WHERE item = 'bell'",
	} {
		if got := mustParseFor(t, source, student).Challenges()[0].Solution; !strings.Contains(got, want) {
			t.Errorf("%q gets %s, and not %s", student, got, want)
		}
	}
}

func TestMistakesInHomework(t *testing.T) {
	source := readText(t, "testdata/homework.md")
	for _, test := range []struct{ old, mistake, want string }{
		{"{{price}} euros", "{{cost}} euros", "line 38: no variant block has a value named cost"},
		{"```variant price", "```variant", "give this block a name of its own"},
		{"```variant price", "```variant item", "give this block a name of its own"},
		{"| 11..99 |", "| 99..11 |", "99..11 is not a range"},
		{"| 11..99 |", "| 1 | 2 |", "this row has 2 values, and the first row has 1 names"},
		{"| 11..99 |", "", "a row of names, and then one or more rows"},
		{"| price  |", "| item |", `each value needs a name of its own`},
		{"| 11..99 |", "| " + strings.Repeat("1", 400_000) + " |", "at most 1 MiB, with the values"},
		// Only a few students get this row.
		{"| pump | secret-b |", "| pump | secret-b |\n| it's | secret-c |", "for the student id student-"},
		{"```solution\nUPDATE", "```solution drawn\nUPDATE", "cannot draw a solution"},
		{"limit: {{count}}", "limit: {{count}}\nhidden: yes", "cannot hide a query"},
		{`=> rows: [["{{price}}"]]`, `=> rows: [["{{price}}"]]` + "\n=> hidden: yes",
			"needs a condition that is not hidden"},
	} {
		changed := strings.Replace(source, test.old, test.mistake, 1)
		_, err := StudentCopy(changed)
		if err == nil {
			err = CheckFile(changed)
		}
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.60s: got %.300v, want %s", test.mistake, err, test.want)
		}
	}
}

func TestVariantsMustChangeTheAnswer(t *testing.T) {
	const source = "---\nformat: 2\nid: same\ntitle: Same\nminutes: 1\n---\n## One\n```variant n\nn\n1..99\n```\n" +
		"```setup\nsim reset nodes=1\nCREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', " +
		"'replication_factor': 1};\nCREATE TABLE k.t (id int PRIMARY KEY); INSERT INTO k.t (id) VALUES " +
		"({{n}});\n```\n" +
		"```challenge flush\nFlush.\n```\n```condition Flushed\n=> sstable count of k.t: 1\n```\n" +
		"```solution\nnodetool flush\n```\n"
	if err := CheckFile(source); err == nil ||
		!strings.Contains(err.Error(), "passed for another in 100 of 100 tries") {
		t.Errorf("got %v", err)
	}
}

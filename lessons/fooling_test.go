package lessons

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func openBuiltIn(t *testing.T, path, id string) *Task {
	t.Helper()
	task, err := Open(parseFile(t, path), id)
	if err != nil {
		t.Fatal(err)
	}
	return task
}

// edited is a challenge's solution with some of its text replaced.
func edited(t *testing.T, task *Task, oldAndNew ...string) []string {
	t.Helper()
	script := strings.NewReplacer(oldAndNew...).Replace(task.challenge.Solution)
	if script == task.challenge.Solution {
		t.Errorf("the solution has none of %q", oldAndNew)
	}
	return []string{script}
}

func TestACountMustHaveTheRightBounds(t *testing.T) {
	task := openBuiltIn(t, "06-buckets.md", "long-weekend")
	const fails = "The checker deleted the reading at exactly noon on 5 September. Your SELECT then returned (576)"
	judgeAll(t, task, []attemptCase{
		{"other dates", edited(t, task, "09-05", "09-04", "09-06", "09-05", "09-07", "09-06"), "not met: A query"},
		{"other hours", edited(t, task, "12:00", "06:00"), "not met: A query"},
		{"other ends", edited(t, task, ">=", ">", "<", "<="), fails},
		{"a day in 1999", []string{"SELECT count(*) FROM by_day WHERE device = 'd1' " +
			"AND day IN ('2026-09-05', '2026-09-06', '1999-01-01');"}, "not met: A query"},
		{"an earlier try that filtered", []string{
			"SELECT count(*) FROM by_day WHERE temp = 20 ALLOW FILTERING;", task.challenge.Solution,
		}, ""},
		{"an answer that filters", edited(t, task, ";", " ALLOW FILTERING;"), "not met: Do not use ALLOW FILTERING"},
	})
}

func TestEveryWriteOfAnImportCounts(t *testing.T) {
	task := openBuiltIn(t, "09-replication.md", "import-carts")
	row := func(shopper, item string) string {
		return "INSERT INTO carts (shopper, item) VALUES ('" + shopper + "', '" + item + "');"
	}
	batch := func(rows ...string) string { return "BEGIN BATCH " + strings.Join(rows, " ") + " APPLY BATCH;" }
	fay := batch(row("fay", "bell"), row("fay", "lamp"))
	judgeAll(t, task, []attemptCase{
		{"a wide batch first", []string{batch(row("eva", "lock"), row("fay", "bell")), task.challenge.Solution},
			"Your batch touched 2 partitions, but it should touch 1 partition."},
		{"a row twice", []string{batch(row("eva", "lock"), row("eva", "lock")), row("eva", "tyre"), fay},
			"Your batch wrote 1 different row, but it should write 2 different rows."},
		{"COPY", []string{"COPY carts (shopper, item) FROM STDIN;\neva,lock\neva,tyre\n\\.", fay},
			"Your COPY was sent as 2 requests"},
		{"a read of both carts", []string{task.challenge.Solution, "SELECT * FROM carts;"}, ""},
	})
}

func TestANumberInTheAnswerFails(t *testing.T) {
	const tickets = `CREATE TABLE k (n int PRIMARY KEY, t timestamp); INSERT INTO k (n, t) VALUES (:ticket, :at);
		SELECT t FROM k WHERE n = :ticket;`
	task := openBuiltIn(t, "06-buckets.md", "just-enough-shards")
	judgeAll(t, task, []attemptCase{
		{"a stored total", []string{tickets, `CREATE TABLE c (d date PRIMARY KEY, n bigint);
			INSERT INTO c (d, n) VALUES (:day, 480); SELECT n FROM c WHERE d = :day;`}, "not met: How many"},
		{"one shard times eight", []string{tickets, `CREATE TABLE c (d date, s int, n int, PRIMARY KEY ((d, s), n));
			INSERT INTO c (d, s, n) VALUES (:day, :mod8, :ticket);
			SELECT count(*) * 8 FROM c WHERE d = :day AND s = 0;`}, "not met: How many"},
	})
	judgeAll(t, openBuiltIn(t, "14-tombstones.md", "next-job"), []attemptCase{
		{"a literal", []string{"SELECT (int)1140 FROM readings WHERE device = 'd7' AND at > 70 LIMIT 1;"},
			"Your SELECT then returned (1140), but it should return (2000000000)."},
	})
	// An author's data may give the same total every time that it is asked.
	lesson, err := Parse(designLesson("rows: 40\nn int: <row>", "returns: count(*)",
		`CREATE TABLE t (p int PRIMARY KEY, n int);
		INSERT INTO t (p, n) VALUES (0, :n); SELECT (int)40 FROM t;`))
	if err == nil {
		err = Check(lesson)
	}
	if err == nil || !strings.Contains(err.Error(), "only a part of the rows") {
		t.Errorf("got %v", err)
	}
}

func TestRulesJudgeWhatACommandDid(t *testing.T) {
	const wrote = "wrote data in a way that this challenge does not allow"
	task := openBuiltIn(t, "14-tombstones.md", "eleven-days-away")
	judgeAll(t, task, []attemptCase{
		{"sim generate", []string{task.challenge.Solution, "sim generate carts rows=1"}, wrote},
		{"sim traffic", []string{task.challenge.Solution, "sim traffic carts rate=5 for=1s"}, wrote},
		{"a race", []string{task.challenge.Solution,
			"sim race\nDELETE FROM carts WHERE owner = 'cy' AND item = 'tyre';\nsim end"}, wrote},
		{"docker", []string{"sim start n4\nsim wipe n4\ndocker exec n1 nodetool repair"}, ""},
	})
	task = openBuiltIn(t, "14-tombstones.md", "forget-a-morning")
	solution := task.challenge.Solution
	judgeAll(t, task, []attemptCase{
		{"commands that only look", []string{"CONSISTENCY\nsim signals\nnodetool status\nsim set", solution}, ""},
		{"a batch", []string{"BEGIN BATCH " + solution + " APPLY BATCH;"}, ""},
		{"a batch with more", []string{"BEGIN BATCH " + solution +
			" UPDATE readings SET temp = 1 WHERE device = 'x' AND at = 1; APPLY BATCH;"}, wrote},
		{"a new level", []string{"CONSISTENCY ALL", solution}, "does not allow your command “CONSISTENCY ALL”."},
		{"a silent setting", []string{"nodetool setcompactionthroughput 3", solution}, "does not allow"},
	})
}

func TestAReasonIsAboutTheCommandThatWasMeant(t *testing.T) {
	task := openBuiltIn(t, "06-buckets.md", "size-the-bucket")
	solution := task.challenge.Solution
	first := task.Judge([]string{solution[:strings.LastIndex(solution, "SELECT")]}).Findings
	if !first[0].Met || first[1].Why != "You have not yet run a successful SELECT for this." {
		t.Errorf("got %+v", first[:2])
	}
	first = openBuiltIn(t, "05-scatter-gather.md", "tame-a-query").
		Judge([]string{"SELECT total FROM orders WHERE customer = 1 AND id = 4;"}).Findings
	if !first[0].Met || first[1].Why != "You have not run a command that does this yet." {
		t.Errorf("got %+v", first[:2])
	}
	judgeAll(t, openBuiltIn(t, "09-replication.md", "second-site"), []attemptCase{
		{"no refusal", nil, "succeeded, but it should be refused with the error Unavailable."},
	})
}

func TestASuggestedKeyComesWithAWarningAboutGrowth(t *testing.T) {
	last, _ := openBuiltIn(t, "06-buckets.md", "long-weekend").start.clone().
		play("SELECT * FROM by_day WHERE temp = 20;", nil)
	if hint := last.Error.Hint; !strings.Contains(hint, "PRIMARY KEY") || !strings.Contains(hint, "keep growing") {
		t.Errorf("got %s", hint)
	}
}

// No built-in challenge matches words, lists its key, or falls back on a reason that names a measure.
func TestBuiltInChallengesJudgeEffectsInSentences(t *testing.T) {
	for _, path := range lessonPaths(t) {
		for _, step := range parseFile(t, path).Steps {
			c := step.Challenge
			if c == nil {
				continue
			}
			for _, q := range c.Queries {
				if slices.ContainsFunc(q.Listed, func(name string) bool { return c.data.find(name) >= 0 }) {
					t.Errorf("%s lists the columns of its key: use knows in place of given", c.ID)
				}
			}
			for _, p := range c.probes {
				for _, s := range p.stages {
					checkWording(t, path, s)
				}
			}
		}
	}
}

var wholeSentences = regexp.MustCompile(`^[A-Z].*\.$`)

func checkWording(t *testing.T, path string, s stage) {
	t.Helper()
	for _, c := range s.claims {
		_, worded := wordings[c.name]
		worded = worded || slices.Contains([]string{"error", "answer", "number", "members", "replicas agree"}, c.name)
		if c.name == "command" || !worded && !wholeSentences.MatchString(c.otherwise) {
			t.Errorf("%s:%d: %s needs an otherwise line, or another measure", path, c.line, c.name)
		}
	}
	if s.replay != "" && !wholeSentences.MatchString(s.replay) {
		t.Errorf("%s:%d: a replay needs a whole sentence", path, s.line)
	}
}

package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"ringside/lessons"
	"ringside/marking"
)

// TestMain lets the test binary stand in for ringside when marking starts a process, or an autograder runs.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && (os.Args[1] == judgeCommand || os.Args[1] == "mark") {
		main()
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const classSize = 120

func write(name string, data []byte) string {
	must(0, os.MkdirAll(filepath.Dir(name), 0o777))
	return must(name, os.WriteFile(name, data, 0o666))
}

// handIn answers the challenges of a student copy in turn. An empty script is a challenge that was not tried.
func handIn(copied, id string, scripts ...string) []byte {
	lesson := must(lessons.ParseFor(copied, id))
	var answers []marking.Answer
	for i, c := range lesson.Challenges() {
		if scripts[i] != "" {
			answers = append(answers, marking.Answer{
				Lesson: lesson.ID, Challenge: c.ID, Edition: c.Edition, Scripts: scripts[i : i+1],
			})
		}
	}
	return must(json.Marshal(map[string]any{
		"format": "ringside-handin", "version": 2, "student": "Typed Name", "id": id, "answers": answers, "score": 100,
	}))
}

func solutions(source, id string) (scripts []string) {
	for _, c := range must(lessons.ParseFor(source, id)).Challenges() {
		scripts = append(scripts, c.Solution)
	}
	return scripts
}

// canvasClass writes the ZIP and the roster that Canvas gives. A student whose file is nil handed nothing in.
func canvasClass(folder string, fileOf func(n int, id string) []byte) (submissions, roster string) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	list := "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
	for n := range classSize {
		id := fmt.Sprint("s", 100+n)
		list += fmt.Sprintf("\"Student, No%d\",%d,%s,login%d,A\n", n, 5000+n, id, n)
		if file := fileOf(n, id); file != nil {
			must(must(archive.Create(fmt.Sprintf("studentno%d_%d_%d_work.json", n, 5000+n, 70000+n))).Write(file))
		}
	}
	must(0, archive.Close())
	return write(folder+"/submissions.zip", packed.Bytes()), write(folder+"/roster.csv", []byte(list))
}

func unzip(name string) map[string]string {
	texts := map[string]string{}
	data := must(os.ReadFile(name))
	for _, f := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		texts[f.Name] = string(must(io.ReadAll(must(f.Open()))))
	}
	return texts
}

const homework = "../../lessons/testdata/homework.md"

func TestFromTheAuthorsFileToTheGradebook(t *testing.T) {
	source, folder := string(must(os.ReadFile(homework))), t.TempDir()
	copied, stderr, code := invoke("", "student-copy", homework)
	if code != exitOK || strings.Contains(copied, "solution") {
		t.Fatalf("exit %d: %s%s", code, stderr, copied)
	}
	want := map[string]string{}
	submissions, roster := canvasClass(folder, func(n int, id string) []byte {
		right := solutions(source, id)
		var file []byte
		switch n % 8 {
		case 0, 1:
			want[id], file = "10", handIn(copied, id, right...)
		case 2:
			want[id], file = "5", handIn(copied, id, "", right[1])
		case 3: // This fails only a hidden condition, which is worth 3.
			want[id], file = "7", handIn(copied, id, strings.Replace(right[0], "SET", "SET note = null,", 1), right[1])
		case 4:
			want[id], file = "0", handIn(copied, id, "SELECT * FROM prices", "junk")
		case 5: // The first student's answer is right for that student alone.
			want[id], file = "5", handIn(copied, id, solutions(source, "s100")[0], right[1])
			if right[0] == solutions(source, "s100")[0] {
				want[id] = "10"
			}
		case 6:
			want[id], file = "", handIn(copied, id, right...)[:100]
		}
		return file
	})
	feedback, summary := folder+"/feedback.zip", folder+"/summary.html"
	args := []string{
		"mark", "--format", "canvas", homework, submissions, "--roster", roster, "--feedback", feedback, "--summary",
		summary,
	}
	gradebook, stderr, code := invoke("", args...)
	rows := must(csv.NewReader(strings.NewReader(gradebook)).ReadAll())
	if code != exitOK || len(rows) != 2+classSize || rows[0][5] != "Prices" || rows[1][5] != "10" {
		t.Fatalf("exit %d: %s%s", code, stderr, gradebook)
	}
	for _, row := range rows[2:] {
		if row[5] != want[row[2]] {
			t.Errorf("%v should have the grade %q", row, want[row[2]])
		}
	}
	pages := unzip(feedback)
	if page := pages["studentno3_5003_70003_feedback.html"]; len(pages) != 105 ||
		!strings.Contains(page, "7 of 10 points") {
		t.Errorf("%d pages, such as %s", len(pages), page)
	}
	page := string(must(os.ReadFile(summary)))
	for _, part := range []string{"with a mark: 90.",
		"No tombstone was written<small>A new price</small><td>15 of 75"} {
		if !strings.Contains(page, part) {
			t.Errorf("the summary lacks %q:\n%s", part, page)
		}
	}
	if _, stderr, code := invoke("", args...); code != exitUsage || !strings.Contains(stderr, "already exists") {
		t.Errorf("a second run gave exit %d: %s", code, stderr)
	}
}

func TestAnEndlessAnswerCostsOnlyItsOwnRow(t *testing.T) {
	defer func(before time.Duration) { patience = before }(patience)
	patience = 3 * time.Second
	source, folder := string(must(os.ReadFile(homework))), t.TempDir()
	endless := strings.Repeat("sim generate prices rows=200000\nTRUNCATE prices;\n", 2000)
	write(folder+"/a.json", handIn(source, "a", endless, ""))
	write(folder+"/b.json", handIn(source, "b", solutions(source, "b")...))
	marks, stderr, code := invoke("", "mark", homework, folder)
	rows := must(csv.NewReader(strings.NewReader(marks)).ReadAll())
	if code != exitOK || rows[1][6] != "Answers that could not be checked: 1." || rows[2][8] != "10" {
		t.Errorf("exit %d: %s%s", code, stderr, marks)
	}
}

func TestAutograder(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("Gradescope runs Linux on x86-64")
	}
	folder := t.TempDir()
	roster := write(folder+"/list.csv", []byte("Email,Student id\nada@uni.example,s100\ngrace@uni.example,s101\n"))
	if _, stderr, code := invoke("", "autograder", "--roster", roster, "homework-3", folder+"/a.zip"); code != exitOK {
		t.Fatal(stderr)
	}
	files := unzip(folder + "/a.zip")
	for name, text := range files {
		must(0, os.Chmod(write(folder+"/source/"+name, []byte(text)), 0o755))
	}
	write(folder+"/submission/work.json", handIn(files["lesson.md"], "s100", solutions(files["lesson.md"], "s100")...))
	for email, wantsFullMarks := range map[string]bool{"ada@uni.example": true, "grace@uni.example": false} {
		write(folder+"/submission_metadata.json", []byte(`{"users":[{"name":"A","email":"`+email+`"}]}`))
		write(folder+"/results/results.json", nil)
		run := exec.Command("source/run_autograder")
		run.Dir = folder
		output, err := run.CombinedOutput()
		results := string(must(os.ReadFile(folder + "/results/results.json")))
		if err != nil || files["setup.sh"] == "" || !json.Valid([]byte(results)) ||
			strings.Contains(results, `"failed"`) == wantsFullMarks {
			t.Errorf("%s: %v %s%s", email, err, output, results)
		}
	}
}

func TestMarkingRefusals(t *testing.T) {
	folder := t.TempDir()
	source := string(must(os.ReadFile(homework)))
	copied := write(folder+"/copy.md", []byte(must(lessons.StudentCopy(source))))
	taken := write(folder+"/taken.md", []byte(strings.Replace(source, "id: prices", "id: keys", 1)))
	for want, args := range map[string][]string{
		"mark needs a lesson":      {"mark", "keys"},
		`"xml" is not one`:         {"mark", "--format", "xml", "keys", copied},
		"built-in ids are atlas":   {"mark", "kes", copied},
		"cannot read none.json":    {"mark", "keys", "none.json"},
		"lacks the hidden":         {"mark", copied, copied},
		"needs a row that names":   {"mark", "--roster", copied, "keys", copied},
		"not a program for it":     {"autograder", "--binary", copied, "keys", folder + "/a.zip"},
		"lesson has the id keys":   {"student-copy", taken},
		"check the author's file":  {"student-copy", copied},
		"student-copy needs one l": {"student-copy"},
	} {
		if stdout, stderr, code := invoke("", args...); stdout != "" || code == exitOK ||
			!strings.Contains(stderr, want) {
			t.Errorf("%v: exit %d, %.200s", args, code, stderr)
		}
	}
}

var classFolder = flag.String("class", "", "keep the benchmark's files in this folder, to mark them in the page")

// BenchmarkMarking marks a ZIP of 120 right answers to each built-in homework.
func BenchmarkMarking(b *testing.B) {
	for _, id := range []string{"homework-1", "homework-2", "homework-3"} {
		b.Run(id, func(b *testing.B) {
			source := must(readLesson(id))
			submissions, roster := canvasClass(filepath.Join(cmp.Or(*classFolder, b.TempDir()), id),
				func(_ int, student string) []byte {
					return handIn(source, student, solutions(source, student)...)
				})
			for b.Loop() {
				marks, _, _ := invoke("", "mark", "--roster", roster, id, submissions)
				if solved := strings.Count(marks, ",4,4,1,1,1,1,"); solved != classSize {
					b.Fatalf("%d solved it", solved)
				}
			}
		})
	}
}

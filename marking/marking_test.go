package marking

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"ringside/lessons"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fileText(path string) string { return string(must(os.ReadFile(path))) }

var homework = fileText("../lessons/testdata/homework.md")

// handInOf gives the right answers for an id, worth 10 points.
func handInOf(name, id string) *HandIn {
	h := &HandIn{Student: name, ID: id}
	for _, c := range must(lessons.ParseFor(homework, id)).Challenges() {
		h.Answers = append(h.Answers, Answer{
			Lesson: "prices", Challenge: c.ID, Edition: c.Edition, Scripts: []string{c.Solution},
		})
	}
	return h
}

func markAll(class Class) *Sheet {
	if class.Lessons == nil {
		class.Lessons = []string{homework}
	}
	sheet := must(NewSheet(class))
	plan, outcomes := sheet.Plan(), map[string]Outcome{}
	var examiner Examiner
	for _, job := range plan.Jobs {
		outcomes[job.Key] = examiner.Judge(plan.Lessons[job.Lesson], job)
	}
	sheet.Fill(outcomes)
	return sheet
}

func expectRows(t *testing.T, sheet *Sheet, want ...string) {
	t.Helper()
	var got []string
	for _, r := range sheet.Rows {
		got = append(got,
			strings.TrimSpace(fmt.Sprint(r.Student, "|", r.ID, "|", r.Points, "|", strings.Join(r.Remarks, " "))))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func expectFile(t *testing.T, got []byte, want ...string) {
	t.Helper()
	if string(got) != strings.Join(want, "\r\n")+"\r\n" {
		t.Errorf("got\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

const canvasRoster = `Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Prices (8),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,20.00,(read only)
"Byron, Ada",41,s100,abyron,A,3,,60
"Hopper, Grace",42,s101,ghopper,A,4,,80
"Lamarr, Hedy",43,s102,hlamarr,B,4,12.00,80
"Noether, Emmy",44,s103,enoether,B,4,,80
`

func TestCanvas(t *testing.T) {
	sheet := markAll(Class{Roster: must(ReadRoster([]byte(canvasRoster))), Papers: []Paper{
		{File: "byronada_LATE_41_900_a.json", HandIn: handInOf("Ada", "ABYRON")},
		{File: "byronada_LATE_41_901_essay.pdf", Problem: "Not JSON."},
		// Grace hands in Emmy's whole file, under a name that imitates Moodle's.
		{File: "hoppergrace_42_902_Emmy_44_assignsubmission_file_b.json", HandIn: handInOf("Emmy", "s103")},
		{File: "noetheremmy_44_903_b.json", HandIn: handInOf("Emmy", "s103")},
		{File: "visitor_99_904_c.json", HandIn: handInOf("Hedy Lamarr", "s102")},
	}})
	expectRows(t, sheet,
		"Byron, Ada|s100|10|Other files from this student that could not be read: 1. Canvas says that this was late.",
		"Hedy Lamarr|s102|10|This student is not on the roster.",
		"Hopper, Grace|s101|0|The file has the id s103, which is not this student's. It was marked for the id s101. "+
			"The student wrote 2 of the answers for another student id, or for an edition of the lesson that was "+
			"not found. Other students with the same answers: 1.",
		"Lamarr, Hedy|s102|0|No file was handed in.",
		"Noether, Emmy|s103|10|Other students with the same answers: 1.")
	expectFile(t, must(sheet.CanvasCSV()),
		"Student,ID,SIS User ID,SIS Login ID,Section,Prices (8)", "Points Possible,,,,,20.00",
		`"Byron, Ada",41,s100,abyron,A,20`, `"Hopper, Grace",42,s101,ghopper,A,0`,
		`"Lamarr, Hedy",43,s102,hlamarr,B,12.00`, `"Noether, Emmy",44,s103,enoether,B,20`)
	if pages := unzip(sheet.Feedback()); len(pages) != 4 || pages["byronada_LATE_41_900_feedback.html"] == "" ||
		strings.Contains(pages["noetheremmy_44_903_feedback.html"], "same answers") {
		t.Errorf("the feedback is %v", pages)
	}
}

func TestACanvasRosterThatASpreadsheetHasChanged(t *testing.T) {
	const roster = "Prices (8);Section;SIS Login ID;ID;Student\n%s;;;;points\u00a0possible\n;A;7.0;41.0;Ada\n"
	papers := []Paper{{File: "ada_41_9_a.json", HandIn: handInOf("A", "7")}}
	write := func(possible string) ([]byte, error) {
		return markAll(Class{Roster: must(ReadRoster(fmt.Appendf(nil, roster, possible))), Papers: papers}).CanvasCSV()
	}
	expectFile(t, must(write("1.000,00")),
		"Student,ID,SIS Login ID,Section,Prices (8)", `Points Possible,,,,"1.000,00"`, "Ada,41,7,A,1000")
	for _, unclear := range []string{"NaN", "$20", "1,000"} {
		if _, err := write(unclear); err == nil || !strings.Contains(err.Error(), unclear) {
			t.Errorf("%s gave %v", unclear, err)
		}
	}
}

func TestMoodle(t *testing.T) {
	const worksheet = "\ufeff" + `Identifier,"Full name","Email address",Status,Grade,"Maximum Grade",` +
		`"Last modified (grade)","Feedback comments"
"Participant 7","Ada Byron",ada@uni.example,Submitted,,"100,00",-,
"Participant 8","Grace Hopper",grace@uni.example,Submitted,55.00,"100,00","Monday, 1 June 2026, 9:00 AM",Good
`
	ada := handInOf("Ada", "ada")
	ada.Answers = ada.Answers[1:]
	papers := []Paper{
		{File: "Ada Byron_7_assignsubmission_file/x_8_9_a.json", HandIn: ada},
		{File: "Grace Hopper_8_assignsubmission_file_b.json", Problem: "Damaged."},
	}
	const header = "Identifier,Full name,ID number,Grade,Maximum Grade,Last modified (grade)"
	sheet := markAll(Class{Roster: must(ReadRoster([]byte(worksheet))), Papers: papers})
	expectFile(t, must(sheet.MoodleCSV()), header, `Participant 7,Ada Byron,ada@uni.example,50,100,-`,
		`Participant 8,Grace Hopper,grace@uni.example,55.00,100,"Monday, 1 June 2026, 9:00 AM"`)
	if pages := unzip(sheet.Feedback()); !strings.Contains(pages["Ada Byron_7_assignsubmission_file_feedback.html"],
		"5 of 10") {
		t.Errorf("the feedback is %v", pages)
	}
	expectFile(t, must(markAll(Class{Papers: papers}).MoodleCSV()), header,
		"Participant 7,Ada,ada,5,10,-", "Participant 8,Grace Hopper,,,10,-")
}

func TestPlainRoster(t *testing.T) {
	junk, byName := handInOf("Not Ada", "0100"), handInOf("byron ada", "")
	junk.Answers, byName.Answers = []Answer{}, handInOf("", "100").Answers[:1]
	sheet := markAll(Class{
		Roster: must(ReadRoster([]byte("Student number;First name;Last name\n100;Ada;Byron\n101;Grace;Hopper\n"))),
		Papers: []Paper{{File: "a", HandIn: junk}, {File: "b", HandIn: byName}, {File: "c", Problem: "Damaged."}},
	})
	expectRows(t, sheet,
		"Ada Byron|100|0|This hand-in has no answer to any of these challenges. "+
			"Another file has this student's name or id, and that file counts.",
		"Ada Byron|100|5|The student was found on the roster by name alone. "+
			"Another file has this student's name or id, and this file counts.",
		"||0|Damaged.", "Grace Hopper|101|0|No file was handed in.")
}

func TestRostersAsPeopleSaveThem(t *testing.T) {
	const clean = "Student ID,Name\ns1,Zoë Ek\ns2,Bo Li\n"
	utf16 := []byte{0xff, 0xfe}
	for _, r := range strings.ReplaceAll(clean, ",", "\t") {
		utf16 = append(utf16, byte(r), byte(r>>8))
	}
	for file, want := range map[string]string{
		clean: "", string(utf16): "",
		strings.ReplaceAll(clean, "\n", "\r"): "", strings.ReplaceAll(clean, ",", " ; "): "",
		"sep=;\nDatabases, 2026\n\n" + strings.ReplaceAll(clean, "\n", ",,\n,,\n"): "",

		strings.Replace(clean, "ë", "\xeb", 1): "not UTF-8",
		"s1,Ada\n":                             "needs a row that names its columns",
		"Student ID,Name\n":                    "has no students",
		clean + "S1,Cy\n":                      "Lines 2 and 4 of the roster have the same id",
		clean + "s3,Li, Cy\n":                  "Line 4 of the roster has more values",
		clean + "s3,\"Cy\ns4,Di\n":             `Line 4 of the roster has a "`,
	} {
		roster, err := ReadRoster([]byte(file))
		got := fmt.Sprint(err)
		if want == "" && err == nil {
			p := roster.People
			got, want = fmt.Sprint(len(p), p[0].Name, p[0].IDs, p[1].IDs), "2Zoë Ek[s1] [s2]"
		}
		if want == "" || !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", file, got, want)
		}
	}
}

func TestDamagedHandIns(t *testing.T) {
	const start, answer = `{"format":"ringside-handin","version":2,`, `{"lesson":"a","challenge":"b","scripts":["x"]}`
	for file, want := range map[string]string{
		"": "not a JSON object", "\xff": "not UTF-8", "[]": "not a JSON object", "{}": "not a Ringside hand-in",
		`{"format":"ringside-progress"}`:                                          "exported progress",
		`{"format":"ringside-handin","version":3}`:                                "made by a newer Ringside",
		`{"format":"ringside-handin","version":"1"}`:                              "its version",
		start + `"student":7,"answers":[]}`:                                       `"student" and "id" must be text`,
		start + `"student":"Al"}`:                                                 "no list of answers",
		start + `"student":"Al","answers":[null]}`:                                "answer 1 does not name a lesson",
		start + `"student":"Al","answers":[` + answer + "," + answer + "]}":       "a challenge twice",
		start + `"student":"Al","answers":[` + answer[:len(answer)-5] + "1]}]}":   "no list of scripts",
		start + `"student":"Al","answers":[` + strings.Repeat("0,", 2000) + "0]}": "more than the 2000",

		start + `"student":"Al","answers":[],"x":"` + strings.Repeat("a", 8<<20) + `"}`: "at most 8 MiB",
		"PK\x03\x04": "ZIP is damaged",
	} {
		if got := ReadPapers("f", []byte(file)); len(got) != 1 || !strings.Contains(got[0].Problem, want) {
			t.Errorf("%.100s: got %.200v, want %s", file, got, want)
		}
	}
}

func zipOf(files map[string][]byte) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, data := range files {
		// These two state a size that is not theirs.
		size, lies := map[string]uint64{"bomb": 1 << 40, "liar": 100}[name]
		if lies {
			must(must(archive.CreateRaw(&zip.FileHeader{
				Name: name, CRC32: crc32.ChecksumIEEE(data), CompressedSize64: uint64(len(data)),
				UncompressedSize64: size,
			})).Write(data))
		} else {
			must(must(archive.Create(name)).Write(data))
		}
	}
	must(0, archive.Close())
	return file.Bytes()
}

func unzip(file []byte) map[string]string {
	texts := map[string]string{}
	for _, f := range must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File {
		texts[f.Name] = string(must(io.ReadAll(must(f.Open()))))
	}
	return texts
}

func TestABadEntryCostsOnlyItself(t *testing.T) {
	good := []byte(fileText("../web/test/fixtures/handin-v1.json"))
	large, many := map[string][]byte{}, map[string][]byte{}
	for i := range maxInnerEntries + 1 {
		many[fmt.Sprint(i)] = good
	}
	for i := range 17 {
		large[fmt.Sprint(i)] = make([]byte, maxHandInBytes)
	}
	problems := map[string]string{}
	for _, paper := range ReadPapers("class.zip", zipOf(map[string][]byte{
		"good": good, "bomb": good, "liar": make([]byte, 1<<20), "__MACOSX/._good": nil, "folder/": nil,
		"own.zip": zipOf(map[string][]byte{"good": good, "deeper.zip": zipOf(many)}), "many.zip": zipOf(many),
		"large.zip": zipOf(large), "cut.zip": zipOf(many)[:200],
	})) {
		if name := paper.File; !strings.HasPrefix(name, "large.zip/") || paper.Problem == noRoom {
			problems[strings.TrimRight(name, "0123456789")] = paper.Problem
		}
	}
	want := map[string]string{
		"good": "", "own.zip/good": "", "bomb": "too large", "liar": "could not be unpacked",
		"large.zip/":         "largest files",
		"own.zip/deeper.zip": "not a Ringside hand-in", "many.zip": "more than the 100", "cut.zip": "ZIP is damaged",
	}
	for name, problem := range problems {
		if part, known := want[name]; !known || !strings.Contains(problem, part) || (part == "") != (problem == "") {
			t.Errorf("%s: %s", name, problem)
		}
	}
	if len(problems) != len(want) {
		t.Errorf("got %v", problems)
	}
}

func TestTextStaysText(t *testing.T) {
	for name, written := range map[string]string{
		"=1+1": "'=1+1", " \t+1": "' \t'+1", "@a;-2": "'@a;'-2", "a\n\"=b\",=c": "a\n'\"=b\",'=c", "＝1": "'＝1",
		"Anne-Marie O'Neil": "Anne-Marie O'Neil", "../../<script>%s": "../../<script>%s",
	} {
		h := handInOf(name, "<b>")
		h.Answers[0].Scripts = []string{"</pre><script>", "UPDATE prices SET note = '<img>' WHERE item = 'bell'"}
		sheet := markAll(Class{
			Papers: []Paper{{File: "a", HandIn: h}, {File: "b", HandIn: &HandIn{Student: "~", Answers: h.Answers}}},
		})
		for _, file := range [][]byte{sheet.CSV(), must(sheet.CanvasCSV()), must(sheet.MoodleCSV())} {
			if cells := slices.Concat(must(csv.NewReader(bytes.NewReader(file)).ReadAll())...); !slices.Contains(cells,
				written) {
				t.Errorf("%q is not among %q", written, cells)
			}
		}
		pages := unzip(sheet.Feedback())
		pages["summary"] = string(sheet.SummaryPage())
		for file, page := range pages {
			if strings.ContainsAny(file, `/\<`) || strings.Contains(page, "<script") ||
				strings.Contains(page, "<img") ||
				strings.Contains(page, "%!") {
				t.Errorf("%s: %s", file, page)
			}
		}
	}
}

func TestEditions(t *testing.T) {
	earlier := strings.NewReplacer("'pump', 5", "'pump', 6", "points: 4", "points: 9").Replace(homework)
	h := handInOf("Ada", "s100")
	for i, c := range must(lessons.ParseFor(earlier, "s100")).Challenges() {
		h.Answers[i].Edition = c.Edition
	}
	h.Answers[0].SolutionSeen = true
	class := Class{
		Papers: []Paper{{File: "a", HandIn: h}}, Others: []string{"a draft", must(lessons.StudentCopy(earlier))},
	}
	expectRows(t, markAll(class),
		"Ada|s100|10|The student wrote 2 of the answers for another student id, "+
			"or for an edition of the lesson that was not found. Solutions seen: 1.")
	class.Others = append(class.Others, earlier)
	expectRows(t, markAll(class), "Ada|s100|10|Solutions seen: 1.")
	if _, err := NewSheet(Class{Lessons: class.Others[1:2]}); err == nil ||
		!strings.Contains(err.Error(), "student copy") {
		t.Errorf("marking by a student copy gave %v", err)
	}
}

func TestVersion1(t *testing.T) {
	const released = `{"format":"ringside-handin","version":%d,"student":"Ada","answers":[` +
		`{"lesson":"atlasmart","challenge":"door-log","scripts":["nodetool repair"]}]}`
	for version, want := range map[int]string{1: "nodetool repair --full", 2: "nodetool repair"} {
		if got := must(readHandIn(fmt.Appendf(nil, released, version))).Answers[0].Scripts[0]; got != want {
			t.Errorf("version %d gives %q", version, got)
		}
	}
	papers := ReadPapers("v1.json", []byte(fileText("../web/test/fixtures/handin-v1.json")))
	sheet := markAll(Class{Lessons: []string{fileText("../lessons/testdata/example-v1.md")}, Papers: papers})
	if row := strings.Split(string(sheet.CSV()), "\r\n")[1]; !strings.HasPrefix(row, "Ada Byron,v1.json,2,3,1,0,1,,,") {
		t.Errorf("got %s", row)
	}
	// The challenges of the released first lesson are now in the second.
	builtIn := lessons.BuiltIn()
	for _, source := range []string{builtIn[0], builtIn[1], fileText("../lessons/testdata/atlasmart-v1.md")} {
		sheet := must(NewSheet(Class{Lessons: []string{source}, BuiltIn: builtIn}))
		if sheet.column("atlasmart/door-log") == nil || sheet.column("atlasmart/own-reading") == nil {
			t.Errorf("%.40q has the columns %s", source, sheet.CSV())
		}
	}
}

func TestGradescope(t *testing.T) {
	for _, test := range []struct {
		sid, id string
		want    float64
	}{{`"s100"`, "s100", 10}, {`"s101"`, "s103", 0}, {`null`, "s103", 10}, {`"s101"`, "ada", 10}} {
		metadata := `{"users":[{"id":5,"name":"Ada","email":"ada@uni.example","sid":` + test.sid + `}]}`
		submitter := must(ReadSubmitter([]byte(metadata)))
		sheet := markAll(Class{Submitter: submitter, Papers: []Paper{
			{File: "notes.txt", Problem: "Not JSON."}, {File: "a", HandIn: handInOf("Ada", test.id)},
		}})
		var results struct {
			Score float64
			Tests []struct {
				Score      float64
				Max        float64 `json:"max_score"`
				Visibility string
			}
		}
		must(0, json.Unmarshal(must(sheet.Gradescope()), &results))
		want := "[{2 2 visible} {3 3 after_published} {4 4 visible} {1 1 after_published}]"
		if results.Score != test.want || test.want > 0 && fmt.Sprint(results.Tests) != want {
			t.Errorf("%v: got %v", test, results)
		}
	}
	two := markAll(Class{Papers: []Paper{{HandIn: handInOf("Ada", "1")}, {HandIn: handInOf("Bo", "2")}}})
	if _, err := two.Gradescope(); err == nil {
		t.Error("two students got one result")
	}
}

package marking

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// CSV writes a row for each file, for a spreadsheet.
func (s *Sheet) CSV() []byte {
	header := []string{"student", "file", "solved", "of"}
	more := []string{"remarks", "id", "points", "out of", "hints seen", "solutions seen"}
	for _, c := range s.Columns {
		header, more = append(header, c.Name), append(more, c.Name+" points")
	}
	table := [][]string{append(header, more...)}
	for _, row := range s.Rows {
		var solved, points []string
		hints, solutions := 0, 0
		for _, m := range row.Marks {
			m = cmp.Or(m, &Mark{})
			checked := m.Findings != nil
			solved = append(solved, onlyIf(checked && m.Problem == "", strconv.Itoa(countIf(m.Solved))))
			points = append(points, onlyIf(checked, number(m.Points)))
			hints, solutions = hints+m.Hints, solutions+countIf(m.SolutionSeen)
		}
		ifRead := func(count int) string { return onlyIf(row.Read, strconv.Itoa(count)) }
		table = append(table, slices.Concat(
			[]string{row.Student, row.File, ifRead(row.Solved), strconv.Itoa(len(s.Columns))}, solved,
			[]string{strings.Join(row.Remarks, " "), row.ID, onlyIf(row.Read, number(row.Points)),
				strconv.Itoa(s.Points)},
			[]string{ifRead(hints), ifRead(solutions)}, points))
	}
	// Without the byte-order mark, Excel misreads accented names.
	return append([]byte("\ufeff"), writeCSV(table)...)
}

// canvasColumns are those by which Canvas knows a student, in the order that it requires.
var canvasColumns = []string{
	"Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account",
	"Section",
}

// CanvasCSV writes the file that Canvas's gradebook imports. With Canvas's own roster, it fills in the assignment that
// has the sheet's title.
func (s *Sheet) CanvasCSV() ([]byte, error) {
	header := []string{"Student", "ID", "SIS User ID", "SIS Login ID", "Section"}
	title, possible, assignment := s.Title, "", -1
	roster := s.rosterOf(Canvas)
	var columns []int
	if roster != nil {
		header = nil
		for _, name := range canvasColumns {
			if i := roster.column(columnKey(name)); i >= 0 {
				header, columns = append(header, name), append(columns, i)
			}
		}
		assignment = slices.IndexFunc(roster.Header, s.isAssignment)
		title, possible = cmp.Or(cell(roster.Header, assignment), title), cell(roster.Possible, assignment)
	}
	most, err := s.maximum(possible)
	second := make([]string, len(header))
	second[0] = "Points Possible"
	table := [][]string{append(header, title), append(second, cmp.Or(possible, number(most)))}
	for _, row := range s.gradebookRows(roster) {
		who, before := []string{row.Student, row.numberOn(Canvas), row.ID, "", ""}, ""
		if roster != nil {
			who, before = nil, cell(row.person.Cells, assignment)
			for _, i := range columns {
				who = append(who, idIn(row.person.Cells, i))
			}
		}
		table = append(table, append(who, s.grade(row, most, before)))
	}
	return writeCSV(table), err
}

// isAssignment allows for the id that Canvas adds to a title, as in "Homework (4021)".
func (s *Sheet) isAssignment(column string) bool {
	id := strings.LastIndexAny(column, "(（")
	hasID := id >= 0 && isNumber(columnKey(column[id:]))
	return columnKey(column) == columnKey(s.Title) || hasID && columnKey(column[:id]) == columnKey(s.Title)
}

// MoodleCSV writes a grading worksheet. It has no column for comments, so that Moodle keeps those that it has.
func (s *Sheet) MoodleCSV() ([]byte, error) {
	table := [][]string{{"Identifier", "Full name", "ID number", "Grade", "Maximum Grade", "Last modified (grade)"}}
	roster := s.rosterOf(Moodle)
	for _, row := range s.gradebookRows(roster) {
		of := func(key string) string {
			if roster == nil {
				return ""
			}
			return cell(row.person.Cells, roster.column(key))
		}
		most, err := s.maximum(of("maximumgrade"))
		if err != nil {
			return nil, err
		}
		participant := row.numberOn(Moodle)
		table = append(table, []string{
			cmp.Or(of("identifier"), onlyIf(participant != "", "Participant "+participant)), row.Student, row.ID,
			s.grade(row, most, of("grade")), number(most), cmp.Or(of("lastmodifiedgrade"), "-"),
		})
	}
	return writeCSV(table), nil
}

// maximum reads how many points the platform's assignment has. Both platforms write it with two decimals, so the last
// point or comma is the decimal one.
func (s *Sheet) maximum(text string) (float64, error) {
	whole, decimals := text, "0"
	if at := strings.LastIndexAny(text, ".,"); at >= 0 {
		whole, decimals = strings.NewReplacer(",", "", ".", "").Replace(text[:at]), text[at+1:]
	}
	if text != "" && (!isNumber(whole) || !isNumber(decimals) || len(decimals) > 2 || len(whole) > 9) {
		return 0, fmt.Errorf("The roster says that the assignment has %q points. Write a number such as 20.00.", text)
	}
	most, _ := strconv.ParseFloat(whole+"."+decimals, 64) // Both parts are digits.
	return cmp.Or(most, float64(s.Points)), nil
}

func (s *Sheet) rosterOf(platform Platform) *Roster {
	if r := s.class.Roster; r != nil && r.Platform == platform {
		return r
	}
	return nil
}

// gradebookRows has one row for each student whom the platform can know.
func (s *Sheet) gradebookRows(roster *Roster) []*Row {
	return slices.DeleteFunc(slices.Clone(s.Rows), func(row *Row) bool {
		return !row.Counted || roster != nil && row.person == nil || row.Student == "" && row.ID == ""
	})
}

func (r *Row) numberOn(platform Platform) string {
	return onlyIf(r.sender.platform == platform, r.sender.number)
}

// grade gives a row's points as a share of the most that the platform allows. A student without a mark keeps the grade
// that they had before.
func (s *Sheet) grade(row *Row, most float64, before string) string {
	if !row.Read {
		return before
	}
	return number(scale(row.Points, s.Points, most))
}

func onlyIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func writeCSV(table [][]string) []byte {
	var file bytes.Buffer
	writer := csv.NewWriter(&file)
	writer.UseCRLF = true
	for _, row := range table {
		for i, text := range row {
			row[i] = inert(text)
		}
	}
	_ = writer.WriteAll(table) // A buffer accepts every write.
	return file.Bytes()
}

// inert puts an apostrophe before text that could start a formula, also after anything at which a spreadsheet might
// split the text.
func inert(text string) string {
	if text == "-" {
		return text
	}
	var backwards []rune
	startsFormula := false
	for _, r := range slices.Backward([]rune(text)) {
		if startsFormula && strings.ContainsRune(",;\t\r\n", r) {
			backwards = append(backwards, '\'')
		}
		backwards = append(backwards, r)
		startsFormula = strings.ContainsRune("=+-@＝＋－＠", r) || startsFormula && (unicode.IsSpace(r) || r == '"')
	}
	slices.Reverse(backwards)
	return onlyIf(startsFormula, "'") + string(backwards)
}

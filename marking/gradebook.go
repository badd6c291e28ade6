package marking

import (
	"bytes"
	"cmp"
	"encoding/csv"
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
			[]string{strings.Join(row.Remarks, " "), row.ID, s.grade(row, "", ""), strconv.Itoa(s.Points)},
			[]string{ifRead(hints), ifRead(solutions)}, points))
	}
	// Without the byte-order mark, Excel misreads accented names.
	return append([]byte("\ufeff"), writeCSV(table)...)
}

// CanvasCSV writes the file that Canvas's gradebook imports. With Canvas's own roster, it fills in the assignment that
// has the sheet's title.
func (s *Sheet) CanvasCSV() []byte {
	header := []string{"Student", "ID", "SIS User ID", "SIS Login ID", "Section"}
	title, possible, assignment := s.Title, strconv.Itoa(s.Points), -1
	roster := s.rosterOf(Canvas)
	if roster != nil {
		header = roster.Header[:roster.column("section")+1]
		assignment = slices.IndexFunc(roster.Header, func(name string) bool {
			// Canvas adds the assignment's id, as in "Homework (4021)".
			id, named := strings.CutPrefix(strings.ToLower(name), strings.ToLower(s.Title))
			return named && (id == "" || strings.HasPrefix(id, " (") && isNumber(strings.Trim(id, " ()")))
		})
		title, possible = cmp.Or(cell(roster.Header, assignment), title),
			cmp.Or(cell(roster.Possible, assignment), possible)
	}
	second := make([]string, len(header))
	second[0] = "Points Possible"
	table := [][]string{append(slices.Clone(header), title), append(second, possible)}
	for _, row := range s.gradebookRows(roster) {
		who, before := []string{row.Student, row.numberOn(Canvas), row.ID, "", ""}, ""
		if roster != nil {
			who, before = make([]string, len(header)), cell(row.person.Cells, assignment)
			copy(who, row.person.Cells)
		}
		table = append(table, append(who, s.grade(row, possible, before)))
	}
	return writeCSV(table)
}

// MoodleCSV writes a grading worksheet. It has no column for comments, so that Moodle keeps those that it has.
func (s *Sheet) MoodleCSV() []byte {
	table := [][]string{{"Identifier", "Full name", "ID number", "Grade", "Maximum Grade", "Last modified (grade)"}}
	roster := s.rosterOf(Moodle)
	for _, row := range s.gradebookRows(roster) {
		participant := row.numberOn(Moodle)
		identifier, most, before, modified := onlyIf(participant != "", "Participant "+participant), "", "", ""
		if roster != nil {
			of := func(key string) string { return cell(row.person.Cells, roster.column(key)) }
			identifier, most, before, modified = of("identifier"), of("maximumgrade"), of("grade"),
				of("lastmodifiedgrade")
		}
		table = append(table, []string{
			identifier, row.Student, row.ID, s.grade(row, most, before), cmp.Or(most, strconv.Itoa(s.Points)),
			cmp.Or(modified, "-"),
		})
	}
	return writeCSV(table)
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
func (s *Sheet) grade(row *Row, most, before string) string {
	if !row.Read {
		return before
	}
	if total, err := strconv.ParseFloat(strings.Replace(most, ",", ".", 1), 64); err == nil && total > 0 {
		return number(scale(row.Points, s.Points, total))
	}
	return number(row.Points)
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

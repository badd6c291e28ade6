package marking

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

const (
	maxRosterBytes = 8 << 20
	maxStudents    = 10_000
	// maxTitleRows is how many rows may stand above the names of the columns.
	maxTitleRows = 20
)

// Roster is the list of a class.
type Roster struct {
	// Platform is set for Canvas's export of the gradebook, and for Moodle's grading worksheet.
	Platform Platform `json:"platform,omitempty"`
	Header   []string `json:"header"`
	// Possible is Canvas's row of Points Possible.
	Possible []string `json:"possible,omitempty"`
	People   []Person `json:"people"`
}

// Person is one student of a roster.
type Person struct {
	Name string `json:"name"`
	// IDs are all that the student may have typed as their id. The first is the usual one.
	IDs []string `json:"ids,omitempty"`
	// Number is the platform's own, as in the names of its files.
	Number string `json:"number,omitempty"`
	// Cells are the roster's row.
	Cells []string `json:"cells,omitempty"`
}

// The names of columns, as columnKey gives them.
var (
	idColumns = []string{
		"sisuserid", "studentid", "studentnumber", "studentno", "idnumber", "sid", "id", "sisloginid", "loginid",
		"netid",
		"userid", "username", "login", "emailaddress", "email",
	}
	nameColumns      = []string{"student", "fullname", "name", "studentname"}
	firstNameColumns = []string{"firstname", "givenname"}
	lastNameColumns  = []string{"lastname", "surname", "familyname"}
)

func columnKey(name string) string { return strings.Join(wordsOf(name), "") }

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit)
	})
}

// ReadRoster reads a CSV file: Canvas's gradebook, Moodle's grading worksheet, or any list with a column of ids.
func ReadRoster(file []byte) (*Roster, error) {
	if len(file) > maxRosterBytes {
		return nil, fmt.Errorf("This file is too large: a roster may be at most %d MiB.", maxRosterBytes>>20)
	}
	text, ok := textOf(file)
	if !ok {
		return nil, errors.New(`The roster is not UTF-8 text. Save it as "CSV UTF-8", and open it again.`)
	}
	lines := strings.SplitN(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n", maxTitleRows+2)
	for i, line := range lines[:min(len(lines), maxTitleRows+1)] {
		for _, separator := range ",;\t|" {
			header, _ := tableReader(line, separator).Read()
			if r := rosterWith(header); r != nil {
				return r, r.readPeople(tableReader(strings.Join(lines[i+1:], "\n"), separator), i+1)
			}
		}
	}
	return nil, errors.New("The roster needs a row that names its columns, in English. " +
		`One column must hold ids, with a name such as "Student id", "SIS User ID", "Identifier" or "Email".`)
}

func tableReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// rosterWith gives nil for a row that is not a roster's header.
func rosterWith(header []string) *Roster {
	r := &Roster{Header: header}
	switch {
	case r.column("identifier") >= 0 && r.column("grade") >= 0:
		r.Platform = Moodle
	case r.column("id") >= 0 && r.column("section") >= 0 && (r.column("sisloginid") >= 0 || r.column("student") == 0):
		r.Platform = Canvas
	case r.column(idColumns...) < 0:
		return nil
	}
	return r
}

// column finds the first of the columns that the roster has, or gives -1.
func (r *Roster) column(keys ...string) int {
	for _, key := range keys {
		if i := slices.IndexFunc(r.Header, func(name string) bool { return columnKey(name) == key }); i >= 0 {
			return i
		}
	}
	return -1
}

func cell(cells []string, column int) string {
	if column < 0 || column >= len(cells) {
		return ""
	}
	return strings.TrimSpace(cells[column])
}

// idIn undoes what a spreadsheet does to an id that it takes for a decimal number.
func idIn(cells []string, column int) string {
	id := cell(cells, column)
	if whole, _ := strings.CutSuffix(id, ".0"); isNumber(whole) {
		return whole
	}
	return id
}

func (r *Roster) readPeople(reader *csv.Reader, linesAbove int) error {
	read := r.personReader()
	lineOf := map[string]int{}
	for {
		cells, err := reader.Read()
		if mistake, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf(`Line %d of the roster has a " in the wrong place.`, linesAbove+mistake.StartLine)
		}
		if errors.Is(err, io.EOF) {
			break
		}
		line, _ := reader.FieldPos(0)
		line += linesAbove
		p := read(cells)
		key := cmp.Or(p.Number, matchKey(p.id()))
		switch {
		case r.Platform == Canvas && p.Number == "" && columnKey(p.Name) == "pointspossible":
			r.Possible = cells
		case columnKey(key) == "" && (p.Name == "" || r.Platform != ""), slices.Equal(cells, r.Header):
		case strings.Join(cells[min(len(cells), len(r.Header)):], "") != "":
			return fmt.Errorf("Line %d of the roster has more values than there are columns. "+
				"A name with a comma needs quotes around it.", line)
		case key != "" && lineOf[key] > 0:
			return fmt.Errorf("Lines %d and %d of the roster have the same id, %s.",
				lineOf[key], line, cmp.Or(p.Number, p.id()))
		case len(r.People) == maxStudents:
			return fmt.Errorf("A roster may have at most %d students.", maxStudents)
		default:
			lineOf[key] = line
			r.People = append(r.People, p)
		}
	}
	if r.People == nil {
		return errors.New("The roster has no students.")
	}
	return nil
}

func (r *Roster) personReader() func(cells []string) Person {
	name, first, last := r.column(nameColumns...), r.column(firstNameColumns...), r.column(lastNameColumns...)
	number := -1
	switch r.Platform {
	case Canvas:
		number = r.column("id")
	case Moodle:
		number = r.column("identifier")
	}
	var ids []int
	for _, key := range idColumns {
		if i := r.column(key); i >= 0 && i != number {
			ids = append(ids, i)
		}
	}
	return func(cells []string) Person {
		p := Person{Cells: cells, Number: strings.TrimLeftFunc(idIn(cells, number), func(r rune) bool {
			return !unicode.IsDigit(r)
		})}
		p.Name = cmp.Or(cell(cells, name), strings.TrimSpace(cell(cells, first)+" "+cell(cells, last)))
		for _, i := range ids {
			if id := idIn(cells, i); id != "" {
				p.IDs = append(p.IDs, id)
			}
		}
		return p
	}
}

func (p *Person) id() string { return cmp.Or(p.IDs...) }

package marking

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ringside/lessons"
)

// matchKey is the form in which ids are compared. A spreadsheet drops the zeros at the start of a number.
func matchKey(id string) string {
	key := strings.TrimPrefix(lessons.StudentKey(id), "'")
	return cmp.Or(strings.TrimLeft(key, "0"), key)
}

// directory finds the people of a roster. A key that several people share finds nobody.
type directory struct {
	platform               Platform
	byNumber, byID, byName map[string]*Person
}

func newDirectory(roster *Roster) *directory {
	d := &directory{byNumber: map[string]*Person{}, byID: map[string]*Person{}, byName: map[string]*Person{}}
	if roster == nil {
		return d
	}
	d.platform = roster.Platform
	for i := range roster.People {
		p := &roster.People[i]
		list(d.byNumber, p.Number, p)
		for _, key := range p.idKeys() {
			list(d.byID, key, p)
		}
		// Platforms put the family name first or last.
		words := wordsOf(p.Name)
		for at := range min(len(words), maxNameWords) {
			list(d.byName, strings.Join(slices.Concat(words[at:], words[:at]), ""), p)
		}
	}
	return d
}

const maxNameWords = 8

func list(index map[string]*Person, key string, p *Person) {
	if other, taken := index[key]; taken && other != p || key == "" {
		p = nil
	}
	index[key] = p
}

// idKeys includes the part of an email address before the @.
func (p *Person) idKeys() (keys []string) {
	for _, id := range p.IDs {
		user, _, _ := strings.Cut(id, "@")
		keys = append(keys, matchKey(id), matchKey(user))
	}
	return keys
}

// identify decides whose a row is, and by whose variant it is marked. It trusts the platform over the student.
func (s *Sheet) identify(row *Row, d *directory) {
	claimed := d.byID[matchKey(row.ID)]
	uploader := d.byName[columnKey(row.sender.name)]
	if row.sender.platform == d.platform && d.platform != "" {
		uploader = d.byNumber[row.sender.number]
	}
	// Gradescope knows who uploaded, and sometimes their id.
	mustMatch := false
	if submitter := s.class.Submitter; submitter != nil {
		uploader, mustMatch = submitter, submitter.id() != "" && !strings.Contains(submitter.id(), "@")
		for _, id := range submitter.IDs {
			if listed := d.byID[matchKey(id)]; listed != nil {
				uploader, mustMatch = listed, false
			}
		}
	}
	row.variant = row.ID
	// An uploader whom the platform's own roster lacks is not the student whose id they typed.
	isStranger := uploader == nil && row.sender.platform == d.platform && d.platform != ""
	switch {
	case isStranger:
	case uploader != nil:
		row.person = uploader
	case claimed != nil:
		row.person = claimed
	case row.Read:
		if row.person = d.byName[columnKey(row.Student)]; row.person != nil {
			row.remark("The student was found on the roster by name alone.")
		}
	}
	p := row.person
	switch {
	case p == nil && s.class.Roster != nil && (row.Read || isStranger):
		row.remark("This student is not on the roster.")
	case p == nil:
	case row.ID == "":
		row.variant = p.id()
	case slices.Contains(p.idKeys(), matchKey(row.ID)):
	case claimed != nil || mustMatch:
		row.variant = p.id()
		row.tell(fmt.Sprintf("The file has the id %s, which is not this student's. It was marked for the id %s.",
			row.ID, row.variant))
	case s.class.Roster != nil && p.id() != "":
		row.remark(fmt.Sprintf("The file has the id %s, which is not on the roster.", row.ID))
	}
	if p != nil {
		row.Student, row.ID = cmp.Or(p.Name, row.Student), cmp.Or(p.id(), row.ID)
	}
	row.Student = cmp.Or(row.Student, row.sender.name)
}

// owner is the same for all the rows of one student.
type owner struct {
	person       *Person
	sender, name string
}

func (r *Row) owner() owner {
	if r.person != nil {
		return owner{person: r.person}
	}
	return owner{sender: r.sender.key(), name: cmp.Or(matchKey(r.ID), columnKey(r.Student), r.File)}
}

package lessons

import (
	"fmt"
	"slices"
	"strings"
)

// span is where a fenced block stands among the lines of a file.
type span struct {
	name, title string
	// opening and closing are the indexes of its two fence lines.
	opening, closing int
}

func (s span) body(lines []string) []string { return lines[s.opening+1 : s.closing] }

// spansOf finds the fenced blocks. One that is never closed is left for the parser to report.
func spansOf(lines []string) (spans []span) {
	for i := 0; i < len(lines); i++ {
		if !strings.HasPrefix(lines[i], "```") {
			continue
		}
		info := strings.TrimLeft(lines[i], "`")
		marks := strings.TrimSuffix(lines[i], info)
		length := slices.IndexFunc(lines[i+1:], func(line string) bool { return strings.TrimSpace(line) == marks })
		if length < 0 {
			break
		}
		name, title, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(info, "\u00a0", " ")), " ")
		spans = append(spans, span{name: name, title: strings.TrimSpace(title), opening: i, closing: i + 1 + length})
		i += 1 + length
	}
	return spans
}

// StudentKey is the form of a student's id that decides their variant. Capital letters and spaces do not count.
func StudentKey(id string) string { return strings.ToLower(strings.Join(strings.Fields(id), "")) }

// vary puts one student's values in place of each {{name}}, and empties the variant blocks. No line changes its number.
// Marks depend on which values a student gets, so the way in which they are chosen must not change.
func (p *parser) vary(student string) (ok bool) {
	problemsBefore := len(p.problems)
	values := map[string]string{}
	var titles []string
	for _, s := range spansOf(p.lines) {
		if s.name != "variant" {
			continue
		}
		if !isID(s.title) || slices.Contains(titles, s.title) {
			p.problems.add(s.opening+1, "give this block a name of its own, in small letters, as in ```variant city")
		}
		titles = append(titles, s.title)
		p.chooseRow(s, p.lesson.ID+" "+s.title+" "+StudentKey(student), values)
		clear(p.exactLines[s.opening : s.closing+1])
	}
	if titles == nil || len(p.problems) > problemsBefore {
		return titles == nil
	}
	room := maxSourceBytes
	for i := p.read; i < len(p.lines) && room >= 0; i++ {
		p.exactLines[i] = p.substitute(i, values, room)
		p.lines[i] = strings.ReplaceAll(p.exactLines[i], "\u00a0", " ")
		room -= len(p.lines[i])
	}
	if room < 0 {
		p.problems.add(1, "a lesson may be at most 1 MiB, with the values of its variants put in")
	}
	p.lesson.Variant = strings.Join(p.exactLines, "\n")
	return len(p.problems) == problemsBefore
}

// chooseRow reads a variant block, which is a table, and adds one of its rows to values.
func (p *parser) chooseRow(s span, seed string, values map[string]string) {
	var rows [][]string
	for i, line := range s.body(p.lines) {
		cells := cellsOf(line)
		if cells == nil {
			continue
		}
		if rows != nil && len(cells) != len(rows[0]) {
			p.problems.add(s.opening+2+i, "this row has %d values, and the first row has %d names", len(cells),
				len(rows[0]))
			return
		}
		rows = append(rows, cells)
	}
	if len(rows) < 2 {
		p.problems.add(s.opening+1, "a variant block has a row of names, and then one or more rows of values")
		return
	}
	row := rows[1+seeded(seed).below(len(rows)-1)]
	for i, name := range rows[0] {
		if _, taken := values[name]; taken || !isName(name) {
			p.problems.add(s.opening+2,
				"each value needs a name of its own, of small letters, digits and _, and %q is not one",
				name)
		}
		values[name] = row[i]
		if first, last, _ := strings.Cut(row[i], ".."); isDigits(first) && isDigits(last) {
			values[name] = p.chooseNumber(s, row[i], seeded(seed+" "+name))
		}
	}
}

func (p *parser) chooseNumber(s span, bounds string, random *dice) string {
	choose := parseRange(bounds)
	if choose == nil {
		p.problems.add(s.opening+1, "%s is not a range of whole numbers, such as 3..9", bounds)
		return bounds
	}
	return choose(&draft{dice: random})
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// cellsOf splits a row of a variant block. It gives nil for an empty line, and for the rule under a Markdown table's
// names.
func cellsOf(line string) []string {
	if strings.Trim(line, "|-: \t") == "" {
		return nil
	}
	line = strings.TrimSpace(strings.ReplaceAll(line, `\|`, "\x00"))
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), "\x00", "|")
	}
	return cells
}

// substitute fills in one line. It stops early once the line is longer than room.
func (p *parser) substitute(index int, values map[string]string, room int) string {
	parts := strings.Split(p.exactLines[index], "}}")
	var line strings.Builder
	for _, part := range parts[:len(parts)-1] {
		at := strings.LastIndex(part, "{{")
		name := strings.TrimSpace(part[min(at+2, len(part)):])
		value, known := values[name]
		switch {
		case line.Len() > room:
			return line.String()
		case at < 0 || !isName(name):
			line.WriteString(part + "}}")
		case !known:
			p.problems.add(index+1, "no variant block has a value named %s", name)
		default:
			line.WriteString(part[:at] + value)
		}
	}
	return line.String() + parts[len(parts)-1]
}

// sampleStudent is the id of one of the students for whom an Audit tries a lesson.
func sampleStudent(number int) string { return fmt.Sprintf("student-%d", number+1) }

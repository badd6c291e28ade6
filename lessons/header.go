package lessons

import (
	"strconv"
	"strings"
)

// header reports whether the rest of the file is in a format that is worth reading.
func (p *parser) header() bool {
	p.read = 1
	body, closed := p.until("---")
	if strings.TrimSpace(p.lines[0]) != "---" || !closed {
		p.problems.add(1, "a lesson starts with a header between two `---` lines")
		return false
	}
	l := &p.lesson
	p.fields(body, 2, p.headerField)
	if l.Format > Format {
		p.problems = nil
		p.problems.add(1, "this lesson is in format %d, which needs a newer Ringside", l.Format)
		return false
	}
	require := func(ok bool, what string) {
		if !ok {
			p.problems.add(1, "the header needs %s", what)
		}
	}
	require(l.Format > 0, "`format: 2`")
	require(isID(l.ID), "an `id` of small letters, digits and hyphens")
	require(l.Title != "", "a `title`")
	require(l.Minutes > 0, "`minutes`, as a whole number")
	return true
}

func (p *parser) headerField(line int, name, value string) {
	l := &p.lesson
	switch name {
	case "format":
		l.Format, _ = strconv.Atoi(value)
	case "minutes":
		l.Minutes, _ = strconv.Atoi(value)
	case "id":
		l.ID = value
	case "title":
		l.Title = value
	case "summary":
		l.Summary = value
	case "week":
		l.Week = p.number(line, name, value, 99)
	case "path":
		p.requireAmong(line, name, []string{"core", "optional"}, value)
		l.Core = value == "core"
	case "language":
		l.Language = strings.ReplaceAll(value, "_", "-")
		if !isLanguageTag(l.Language) {
			p.problems.add(line, "language is a code such as de, ar, pt-BR or zh-Hant")
		}
	default:
		p.problems.add(line, "unknown header field %q: the fields are "+
			"format, id, title, minutes, week, summary, path and language", name)
	}
}

// isLanguageTag accepts the usual BCP 47 tags: a language, then an optional script and an optional region.
func isLanguageTag(tag string) bool {
	parts := strings.Split(strings.ToLower(tag), "-")
	take := func(characters string, length int) bool {
		fits := len(parts) > 0 && len(parts[0]) == length && strings.Trim(parts[0], characters) == ""
		if fits {
			parts = parts[1:]
		}
		return fits
	}
	const letters = "abcdefghijklmnopqrstuvwxyz"
	if !take(letters, 2) && !take(letters, 3) {
		return false
	}
	take(letters, 4)
	if !take(letters, 2) {
		take("0123456789", 3)
	}
	return len(parts) == 0
}

package marking

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"html"
	"strings"
	"time"
	"unicode"

	"ringside/lessons"
)

// page is an HTML document that needs no other file, and may load or run nothing.
type page struct{ bytes.Buffer }

const pageStyle = `body{font:16px/1.5 system-ui,sans-serif;max-width:46rem;margin:2rem auto;padding:0 1rem}
h2{margin:2rem 0 .5rem;font-size:1.2rem}h2 span{float:right}table{width:100%;border-collapse:collapse}
td,th{padding:.4rem;border-top:1px solid #ccc;text-align:left;vertical-align:top}
td:last-child,th:last-child{text-align:right;white-space:nowrap}small{display:block;white-space:pre-wrap;color:#555}
pre{padding:.75rem;background:#f3f3f3;white-space:pre-wrap}
body{overflow-wrap:anywhere}.met{color:#14692e}.not{color:#b3261e}`

func newPage(title string) *page {
	p := &page{}
	p.WriteString(`<!doctype html><html lang="en"><meta charset="utf-8">` +
		`<meta name="viewport" content="width=device-width">` +
		`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">` +
		"<style>" + pageStyle + "</style>\n")
	p.add("<title>%s</title><h1>%s</h1>", title, title)
	return p
}

// add writes markup, in which each %s stands for a value as plain text.
func (p *page) add(markup string, values ...any) {
	for i, value := range values {
		values[i] = html.EscapeString(fmt.Sprint(value))
	}
	fmt.Fprintf(p, markup+"\n", values...)
}

// markOf gives a mark that has a finding for each condition, and what the student should know about all of them.
func (c *Column) markOf(m *Mark) (mark Mark, problem string) {
	mark = *cmp.Or(m, &Mark{Problem: "The hand-in has no answer to this challenge."})
	if mark.Findings == nil {
		for i, worth := range c.challenge.Worths {
			// The wording of a condition may depend on the variant.
			name := fmt.Sprintf("Condition %d", i+1)
			mark.Findings = append(mark.Findings, lessons.Finding{
				Name: name, Points: worth.Points, Hidden: worth.Hidden,
			})
		}
	}
	return mark, mark.Problem
}

func reason(f lessons.Finding) string {
	if f.Met && f.Earned == 0 {
		return "This was true before you began. It earns its points when you also meet another condition."
	}
	return f.Why
}

// feedbackPage names no other student, and shows no solution.
func (s *Sheet) feedbackPage(row *Row) []byte {
	p := newPage(s.Title)
	p.add("<p><bdi>%s</bdi> <bdi>%s</bdi></p>", row.Student, onlyIf(row.ID != "", "("+row.ID+")"))
	for _, note := range row.notes {
		p.add(`<p class="not">%s</p>`, note)
	}
	if !row.Read {
		return p.Bytes()
	}
	p.add("<p><b>You earned %s of %s points.</b></p>", number(row.Points), s.Points)
	for i, column := range s.Columns {
		mark, problem := column.markOf(row.Marks[i])
		p.add("<h2>%s <span>%s of %s</span></h2>", column.Title, number(mark.Points), column.Points)
		if problem != "" {
			p.add(`<p class="not">%s</p>`, problem)
		}
		if row.Marks[i] == nil {
			continue
		}
		p.add("<table>")
		for _, f := range row.Marks[i].Findings {
			class, word := "not", "✗ Not met"
			if f.Met {
				class, word = "met", "✓ Met"
			}
			p.add(`<tr><td class="%s" style="white-space:nowrap">%s<td>%s<small>%s</small><td>%s of %s`,
				class, word, strings.ReplaceAll(f.Name, "`", ""), reason(f), f.Earned, f.Points)
		}
		p.add("</table><p>Your commands:</p><pre>%s</pre>", mark.Commands)
	}
	return p.Bytes()
}

// Feedback writes a ZIP with a page for each student who handed in. The names are those by which Canvas and Moodle
// give a file back to its student.
func (s *Sheet) Feedback() []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	taken := map[string]bool{}
	for _, row := range s.Rows {
		if !row.Counted || row.File == "" {
			continue
		}
		prefix := cmp.Or(row.sender.feedbackPrefix, strings.TrimSpace(row.ID+" "+row.Student)+" ")
		prefix = strings.TrimLeft(strings.Map(fitForName, shorten(prefix, maxNameCharacters)), "- ")
		name := prefix + "feedback.html"
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%sfeedback-%d.html", prefix, n)
		}
		taken[strings.ToLower(name)] = true
		// A buffer accepts every write.
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: earliestZIPTime})
		_, _ = entry.Write(s.feedbackPage(row))
	}
	_ = archive.Close()
	return file.Bytes()
}

// earliestZIPTime keeps the bytes the same from one run to the next.
var earliestZIPTime = time.Date(1980, time.January, 2, 0, 0, 0, 0, time.UTC)

func fitForName(r rune) rune {
	if r == '_' || r == ' ' || unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) {
		return r
	}
	return '-'
}

// SummaryPage writes the class summary. It names students, so it is for the instructor.
func (s *Sheet) SummaryPage() []byte {
	p, summary := newPage(s.Title+": class summary"), s.Summary
	p.add("<p>Students with a mark: %s. Files that could not be read: %s. Students with no file: %s.</p>",
		summary.Marked, summary.Unread, summary.Absent)
	p.add("<p>The mean is %s and the median is %s, of %s points.</p>",
		number(summary.Mean), number(summary.Median), s.Points)
	p.add("<h2>Conditions most often failed</h2><p>%s</p>",
		onlyIf(summary.Varied, "The wording is that of one variant."))
	p.add("<table><tr><th>Condition<th>Failed, of those who tried")
	for _, f := range summary.Failures {
		p.add("<tr><td>%s<small>%s</small><td>%s of %s", strings.ReplaceAll(f.Condition, "`", ""), f.Challenge,
			f.Failed, f.Tried)
	}
	p.add("</table><h2>Identical answers</h2><p>They change no mark. Short answers are often the same by " +
		"chance.</p><table>")
	for _, twins := range summary.Twins {
		p.add("<tr><td>%s<small>%s</small><td>%s students",
			twins.Challenge, strings.Join(twins.Students, "; "), len(twins.Students))
	}
	p.add("</table>")
	return p.Bytes()
}

// Export writes one of the files that marking can give.
func (s *Sheet) Export(format string) ([]byte, error) {
	switch format {
	case "csv":
		return s.CSV(), nil
	case "canvas":
		return s.CanvasCSV()
	case "moodle":
		return s.MoodleCSV()
	case "gradescope":
		return s.Gradescope()
	case "feedback":
		return s.Feedback(), nil
	case "summary":
		return s.SummaryPage(), nil
	}
	return nil, fmt.Errorf("unknown format %q", format)
}

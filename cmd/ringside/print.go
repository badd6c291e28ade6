package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"ringside/engine"
)

// printer writes results as cqlsh does.
type printer struct {
	out    *bufio.Writer
	errors io.Writer
	// more is set on a terminal. It waits between pages, and reports whether to go on.
	more func() bool
}

// errorFormats wrap a message as the Python driver does. Other classes print as "Class: message".
var errorFormats = map[string]string{
	"Syntax":          `SyntaxException: %s`,
	"Configuration":   `ConfigurationException: %s`,
	"Invalid":         `InvalidRequest: Error from server: code=2200 [Invalid query] message="%s"`,
	"Unauthorized":    `Unauthorized: Error from server: code=2100 [Unauthorized] message="%s"`,
	"FunctionFailure": `FunctionFailure: Error from server: code=1400 [User Defined Function failure] message="%s"`,
	"Unavailable":     `Unavailable: Error from server: code=1000 [Unavailable exception] message="%s"`,
	"WriteTimeout": `WriteTimeout: Error from server: ` +
		`code=1100 [Coordinator node timed out waiting for replica nodes' responses] message="%s"`,
	"ReadTimeout": `ReadTimeout: Error from server: ` +
		`code=1200 [Coordinator node timed out waiting for replica nodes' responses] message="%s"`,
	"ReadFailure": `ReadFailure: Error from server: code=1300 [Replica(s) failed to execute read] message="%s"`,
}

// print writes one result of the named script. A command typed at the prompt has no file.
func (p *printer) print(file string, result *engine.Result) {
	if result.Race != nil && result.Error == nil {
		p.race(file, result.Race)
	}
	if result.Error != nil {
		p.failure(cmp.Or(result.File, file), result.Tool, result.Error)
	}
	if result.Columns != nil {
		p.rows(result)
	}
	fmt.Fprint(p.out, result.Text)
	if result.Text != "" && !strings.HasSuffix(result.Text, "\n") {
		fmt.Fprintln(p.out)
	}
	if len(result.Warnings) > 0 {
		fmt.Fprintf(p.out, "\nWarnings :\n%s\n\n", strings.Join(result.Warnings, "\n\n"))
	}
	for _, difference := range result.Differences {
		p.remark("Note: " + difference.Line)
	}
	if result.Trace != nil {
		p.trace(result.Trace)
	}
	if result.Action == engine.ActionClear && p.more != nil {
		fmt.Fprint(p.out, "\x1b[H\x1b[2J")
	}
}

// race says who sent each statement and when, since the results come in the order written and not that of time.
func (p *printer) race(file string, results []engine.Result) {
	for i := range results {
		result, turn := &results[i], results[i].Turn
		if turn.Client != "" && (result.Stats != nil || result.Error != nil) {
			fmt.Fprintf(p.out, "%s, from %.3f to %.3f ms> %s\n",
				turn.Client, float64(turn.Started)/1000, float64(turn.Ended)/1000, result.Command)
		}
		p.print(file, result)
	}
}

func (p *printer) failure(file, tool string, e *engine.Error) {
	place := ""
	if file != "" {
		place = fmt.Sprintf("%s:%d:", file, e.Line)
	}
	p.remark(place + errorText(tool, e))
	p.remark(fmt.Sprintf("Hint (line %d, column %d): %s", e.Line, e.Column, e.Hint))
}

// remark writes a line that is no part of a command's output.
func (p *printer) remark(line string) {
	_ = p.out.Flush() // This only keeps the streams in order: the last Flush reports a failed write.
	fmt.Fprintln(p.errors, line)
}

// errorText is the message for a failure. A tool such as nodetool uses no driver, so its message starts with its name.
func errorText(tool string, e *engine.Error) string {
	format, wrapped := errorFormats[e.Class]
	if !wrapped {
		return e.Error()
	}
	if tool != "" && tool != "cqlsh" {
		return tool + ": " + strings.TrimPrefix(e.Message, tool+": ")
	}
	return fmt.Sprintf(format, e.Message)
}

func (p *printer) rows(result *engine.Result) {
	names := make([]string, len(result.Columns))
	for i, column := range result.Columns {
		names[i] = column.Name
	}
	fmt.Fprintln(p.out)
	if len(result.Rows) == 0 {
		p.table(names, nil, true)
		fmt.Fprintln(p.out)
	}
	shown := 0
	for page := range slices.Chunk(result.Rows, cmp.Or(result.PageSize, len(result.Rows), 1)) {
		if shown > 0 && p.more != nil {
			if wanted := p.more(); !wanted {
				return
			}
		}
		p.page(names, printable(page), shown, result.Expanded)
		shown += len(page)
	}
	if conditionalWrite := names[0] == "[applied]"; conditionalWrite {
		return
	}
	if p.more == nil {
		fmt.Fprintln(p.out)
	}
	fmt.Fprintf(p.out, "(%d rows)\n", shown)
}

func printable(rows [][]*string) [][]string {
	texts := make([][]string, len(rows))
	for r, row := range rows {
		texts[r] = slices.Repeat([]string{"null"}, len(row))
		for i, value := range row {
			if value != nil {
				texts[r][i] = *value
			}
		}
	}
	return texts
}

// page writes some rows. As in cqlsh, each page has its own column widths.
func (p *printer) page(names []string, rows [][]string, before int, expanded bool) {
	if !expanded {
		p.table(names, rows, before == 0 || p.more != nil)
		if p.more != nil {
			fmt.Fprintln(p.out)
		}
		return
	}
	nameWidth, valueWidth := slices.Max(widths(names, nil)), slices.Max(widths(rows[0], rows))
	if isMostlyPadding([]int{valueWidth}, rows) {
		valueWidth = nameWidth
	}
	for r, row := range rows {
		fmt.Fprintf(p.out, "@ Row %d\n%s\n", before+r+1, rule([]int{nameWidth, valueWidth}))
		for i, value := range row {
			fmt.Fprintf(p.out, " %s%s | %s\n", names[i], padding(names[i], nameWidth), value)
		}
		fmt.Fprintln(p.out)
	}
}

func (p *printer) table(names []string, rows [][]string, header bool) {
	columns := widths(names, rows)
	if isMostlyPadding(columns, rows) {
		columns = widths(names, nil)
	}
	cells := make([]string, len(names))
	if header {
		for i, name := range names {
			cells[i] = name + padding(name, columns[i])
		}
		fmt.Fprintf(p.out, " %s\n%s\n", strings.TrimRight(strings.Join(cells, " | "), " "), rule(columns))
	}
	for _, row := range rows {
		for i, value := range row {
			cells[i] = padding(value, columns[i]) + value
		}
		fmt.Fprintf(p.out, " %s\n", strings.Join(cells, " | "))
	}
}

func (p *printer) trace(trace *engine.Trace) {
	var rows [][]string
	for _, step := range trace.Steps {
		rows = append(rows, []string{step.Activity, step.Source, strconv.FormatInt(step.SourceElapsed, 10)})
	}
	fmt.Fprintf(p.out, "\nTracing session: %s\n\n", trace.Session)
	p.table([]string{"activity", "source", "source_elapsed"}, rows, true)
	fmt.Fprintln(p.out)
}

func widths(names []string, rows [][]string) []int {
	columns := make([]int, len(names))
	for i, name := range names {
		columns[i] = displayWidth(name)
		for _, row := range rows {
			columns[i] = max(columns[i], displayWidth(row[i]))
		}
	}
	return columns
}

// isMostlyPadding is true of a large table in which a few long values would stretch all the rows.
func isMostlyPadding(columns []int, rows [][]string) bool {
	const largeBytes, mostStretch = 256 << 10, 4
	padded, plain := 0, 0
	for _, n := range columns {
		padded += n * len(rows)
	}
	for _, row := range rows {
		for _, value := range row {
			plain += len(value)
		}
	}
	return padded > largeBytes && padded > mostStretch*plain
}

func rule(columns []int) string {
	dashes := make([]string, len(columns))
	for i, n := range columns {
		dashes[i] = strings.Repeat("-", n+2)
	}
	return strings.Join(dashes, "+")
}

func padding(text string, columns int) string {
	return strings.Repeat(" ", max(0, columns-displayWidth(text)))
}

// displayWidth counts a terminal's columns: two for a wide character, none for a combining mark.
func displayWidth(text string) (columns int) {
	for _, r := range text {
		if r <= unicode.MaxASCII {
			columns++
			continue
		}
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		default:
			columns++
		}
	}
	return columns
}

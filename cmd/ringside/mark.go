package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ringside/lessons"
	"ringside/marking"
)

// mark carries out `ringside mark`.
func (c console) mark(args []string) int {
	flags := flag.NewFlagSet("mark", flag.ContinueOnError)
	format := flags.String("format", "csv", "")
	roster, submitter := flags.String("roster", "", ""), flags.String("submitter", "", "")
	extras := map[string]*string{
		"feedback": flags.String("feedback", "", ""), "summary": flags.String("summary", "", ""),
	}
	class := marking.Class{BuiltIn: lessons.BuiltIn()}
	flags.Func("edition", "", func(name string) error {
		source, err := readLesson(name)
		class.Others = append(class.Others, source)
		return err
	})
	names, err := parseOptions(flags, args)
	switch {
	case err != nil:
		return c.misused(err)
	case len(names) < 2:
		return c.misused(errors.New("mark needs a lesson, and one or more hand-ins"))
	case !slices.Contains([]string{"csv", "canvas", "moodle", "gradescope"}, *format):
		return c.misused(fmt.Errorf("the formats are csv, canvas, moodle and gradescope, and %q is not one", *format))
	}
	var rosterErr, submitterErr, lessonErr, papersErr error
	class.Lessons = make([]string, 1)
	class.Lessons[0], lessonErr = readLesson(names[0])
	class.Roster, rosterErr = readOptional(*roster, marking.ReadRoster)
	class.Submitter, submitterErr = readOptional(*submitter, marking.ReadSubmitter)
	class.Papers, papersErr = readPapers(names[1:])
	err = errors.Join(lessonErr, rosterErr, submitterErr, papersErr, areNew(*extras["feedback"], *extras["summary"]))
	if err != nil {
		return c.fail(exitUsage, err)
	}
	sheet, err := marking.NewSheet(class)
	if err != nil {
		return c.fail(exitUsage, err)
	}
	outcomes, err := judgeAll(sheet.Plan())
	if err == nil {
		sheet.Fill(outcomes)
		err = c.writeMarks(sheet, *format, extras)
	}
	if err != nil {
		return c.fail(exitFailed, err)
	}
	return exitOK
}

// writeMarks prints one format, and writes each of the extras that has a file's name.
func (c console) writeMarks(sheet *marking.Sheet, format string, extras map[string]*string) error {
	marks, err := sheet.Export(format)
	if err != nil {
		return err
	}
	if _, err := c.out.Write(marks); err != nil {
		return err
	}
	// Only the plain CSV has a column for the remarks. Quoting keeps a student's text from steering the terminal.
	for _, row := range sheet.Rows {
		if format != "csv" && row.Remarks != nil {
			fmt.Fprintf(c.err, "%q %q: %q\n", row.Student, row.File, strings.Join(row.Remarks, " "))
		}
	}
	for format, name := range extras {
		if *name != "" {
			file, exportErr := sheet.Export(format)
			err = errors.Join(err, exportErr, os.WriteFile(*name, file, 0o666))
		}
	}
	return err
}

// areNew refuses to replace a file, because one forgotten argument would make the class's ZIP the output.
func areNew(names ...string) error {
	for _, name := range names {
		if _, err := os.Lstat(name); err == nil {
			return fmt.Errorf("%s already exists. Remove it, or choose another name", name)
		}
	}
	return nil
}

// readLesson reads a file, or else finds the built-in lesson with that id.
func readLesson(name string) (string, error) {
	source, err := readFile(name)
	if err == nil && !utf8.Valid(source) {
		return "", fmt.Errorf("the lesson %s is not UTF-8 text. Save it as UTF-8", name)
	} else if err == nil {
		return string(source), nil
	}
	var ids []string
	for _, source := range lessons.BuiltIn() {
		lesson, _ := lessons.Parse(source) // Tests parse every built-in lesson.
		if lesson.ID == name {
			return source, nil
		}
		ids = append(ids, lesson.ID)
	}
	return "", fmt.Errorf("cannot read the lesson %s: %w. The built-in ids are %s", name, err, strings.Join(ids, ", "))
}

func readOptional[T any](name string, read func([]byte) (*T, error)) (*T, error) {
	if name == "" {
		return nil, nil
	}
	file, err := readFile(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return read(file)
}

// readPapers reads files, and all the files in folders. A file that is named twice counts once.
func readPapers(names []string) (papers []marking.Paper, err error) {
	seen := map[string]bool{}
	for _, name := range names {
		if _, err := os.Stat(name); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", name, withoutPath(err))
		}
		err = errors.Join(err, filepath.WalkDir(name, func(path string, entry fs.DirEntry, err error) error {
			// A link inside a student's folder could lead to any file of the instructor's.
			if err != nil || entry.IsDir() || seen[path] || path != name && !entry.Type().IsRegular() {
				return err
			}
			seen[path] = true
			file, err := os.Open(path)
			if err != nil {
				return err
			}
			data, err := io.ReadAll(io.LimitReader(file, marking.MaxFileBytes+1))
			papers = append(papers, marking.ReadPapers(filepath.ToSlash(path), data)...)
			return errors.Join(err, file.Close())
		}))
	}
	return papers, err
}

// studentCopy carries out `ringside student-copy`.
func (c console) studentCopy(args []string) int {
	names, err := parseOptions(flag.NewFlagSet("student-copy", flag.ContinueOnError), args)
	if err == nil && len(names) != 1 {
		err = errors.New("student-copy needs one lesson")
	}
	if err != nil {
		return c.misused(err)
	}
	source, err := readLesson(names[0])
	if err != nil {
		return c.fail(exitUsage, err)
	}
	copied, err := lessons.StudentCopy(source)
	if err == nil {
		err = errors.Join(hasOwnID(source), lessons.CheckFile(source))
	}
	if err == nil {
		_, err = io.WriteString(c.out, copied)
	}
	if err != nil {
		return c.fail(exitFailed, err)
	}
	return exitOK
}

// hasOwnID refuses a changed copy of a built-in lesson that has kept its id.
func hasOwnID(source string) error {
	lesson, err := lessons.Parse(source)
	if err != nil || slices.Contains(lessons.BuiltIn(), source) {
		return err
	}
	for _, text := range lessons.BuiltIn() {
		if other, _ := lessons.Parse(text); other.ID == lesson.ID {
			return fmt.Errorf("a built-in lesson has the id %s, so students' answers to the two would mix: "+
				"give this lesson an id of its own", lesson.ID)
		}
	}
	return nil
}

package main

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"ringside/marking"
)

// The two scripts that Gradescope needs. It runs them in /autograder, and unpacks the ZIP into source/ there.
const (
	setupScript = "#!/usr/bin/env bash\nchmod +x /autograder/source/ringside\n"
	runScript   = `#!/usr/bin/env bash
source/ringside mark --format gradescope --submitter submission_metadata.json%s \
  source/lesson.md submission > results/results.json
`
)

// autograder carries out `ringside autograder`.
func (c console) autograder(args []string) int {
	flags := flag.NewFlagSet("autograder", flag.ContinueOnError)
	self, _ := os.Executable() // Without it, reading the binary fails below.
	roster, binary := flags.String("roster", "", ""), flags.String("binary", self, "")
	names, err := parseOptions(flags, args)
	if err == nil && len(names) != 2 {
		err = errors.New("autograder needs a lesson, and a name for the ZIP")
	}
	if err != nil {
		return c.misused(err)
	}
	files, err := autograderFiles(names[0], *roster, *binary)
	if err = errors.Join(err, areNew(names[1])); err != nil {
		return c.fail(exitUsage, err)
	}
	var bundle bytes.Buffer
	archive := zip.NewWriter(&bundle)
	for _, file := range files {
		header := &zip.FileHeader{Name: file.name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(0o755)
		// A buffer accepts every write.
		entry, _ := archive.CreateHeader(header)
		_, _ = entry.Write([]byte(file.text))
	}
	if err := errors.Join(archive.Close(), os.WriteFile(names[1], bundle.Bytes(), 0o666)); err != nil {
		return c.fail(exitFailed, err)
	}
	return exitOK
}

func autograderFiles(lesson, roster, binary string) ([]script, error) {
	source, err := readLesson(lesson)
	if err != nil {
		return nil, err
	}
	if _, err := marking.NewSheet(marking.Class{Lessons: []string{source}}); err != nil {
		return nil, err
	}
	program, err := readFile(binary)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", binary, err)
	}
	if file, err := elf.NewFile(bytes.NewReader(program)); err != nil || file.Machine != elf.EM_X86_64 {
		return nil, fmt.Errorf("Gradescope runs Linux on x86-64, and %s is not a program for it. Make one with "+
			"`GOOS=linux GOARCH=amd64 go build -o ringside-linux ./cmd/ringside`, and give it with --binary", binary)
	}
	files := []script{{"setup.sh", setupScript}, {"ringside", string(program)}, {"lesson.md", source}}
	option := ""
	_, err = readOptional(roster, func(file []byte) (*marking.Roster, error) {
		files, option = append(files, script{"roster.csv", string(file)}), " --roster source/roster.csv"
		return marking.ReadRoster(file)
	})
	return append(files, script{"run_autograder", fmt.Sprintf(runScript, option)}), err
}

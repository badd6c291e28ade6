package compare

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"ringside/compare/driver"
	"ringside/engine"
	"ringside/lessons"
)

const prelude = "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};\nUSE ks;\n"

// Script is commands of the project, in the language of the page.
type Script struct{ Name, Text string }

// OwnScripts gives every case, every lesson with its solutions, and the examples of each page of the docs.
func OwnScripts(project fs.FS) (scripts []Script, err error) {
	if scripts, err = LessonScripts(); err != nil {
		return nil, err
	}
	const cases = "engine/testdata/cases/"
	for _, pattern := range []string{cases + "*.cqltest", cases + "*/*.cqltest", "*.md", "*/*.md"} {
		paths, _ := fs.Glob(project, pattern) // The patterns are valid.
		for _, path := range paths {
			text, err := fs.ReadFile(project, path)
			if err != nil {
				return nil, err
			}
			if strings.HasSuffix(path, ".cqltest") {
				scripts = append(scripts, caseScripts(path, string(text))...)
			} else if examples := examplesIn(string(text)); examples != "" && !strings.HasPrefix(path, "lessons/") {
				scripts = append(scripts, Script{path, prelude + examples})
			}
		}
	}
	return scripts, nil
}

var (
	notCommand = regexp.MustCompile(`(?m)^(->|=>|!!|#).*`)
	example    = regexp.MustCompile("(?s)```(?:sql|cql)\n(.*?)```")
)

func caseScripts(path, text string) (scripts []Script) {
	for _, one := range strings.Split("\n"+notCommand.ReplaceAllString(text, ""), "\n=== ")[1:] {
		name, commands, _ := strings.Cut(one, "\n")
		scripts = append(scripts, Script{path + ": " + name, prelude + commands})
	}
	return scripts
}

func examplesIn(page string) (text string) {
	for _, match := range example.FindAllStringSubmatch(page, -1) {
		text += match[1] + ";\n"
	}
	return text
}

// LessonScripts gives each lesson's own commands, and those up to each challenge followed by its solution.
func LessonScripts() (scripts []Script, err error) {
	for _, source := range lessons.BuiltIn() {
		lesson, err := lessons.Parse(source)
		if err != nil {
			return nil, err
		}
		var commands string
		for _, step := range lesson.Steps {
			for _, block := range step.Blocks {
				if block.Kind == lessons.Setup || block.Kind == lessons.Command {
					commands += block.Text + "\n"
				}
			}
			if c := step.Challenge; c != nil {
				scripts = append(scripts, Script{"challenge " + c.ID, commands + c.Solution})
			}
		}
		scripts = append(scripts, Script{"lesson " + lesson.ID, commands})
	}
	return scripts, nil
}

var (
	replicas  = regexp.MustCompile(`('(?:replication_factor|datacenter1)'\s*:\s*'?)[2-9]\b`)
	elsewhere = regexp.MustCompile(`('datacenter[2-9]'\s*:\s*'?)[1-9]\b`)
)

// OnOneNode keeps one copy of each row, because one node could not give a quorum of more.
func OnOneNode(cql string) string {
	return elsewhere.ReplaceAllString(replicas.ReplaceAllString(cql, "${1}1"), "${1}0")
}

var verbs = []string{
	"SELECT", "INSERT", "UPDATE", "DELETE", "BEGIN", "CREATE", "ALTER", "DROP", "TRUNCATE", "USE", "DESC", "DESCRIBE",
	"GRANT", "REVOKE", "LIST", "LOGIN",
}

// Work is the statements of a script that a driver can send. Those with markers are prepared.
func (s Script) Work() Work {
	work := Work{Name: s.Name}
	for _, command := range engine.Split(s.Text) {
		words, _ := engine.Words(command)
		if len(words) == 0 || !slices.Contains(verbs, strings.ToUpper(words[0])) {
			continue
		}
		statement, err := engine.Prepare(command)
		work.Requests = append(work.Requests,
			driver.Request{Text: OnOneNode(command), Prepared: err == nil && len(statement.Markers()) > 0,
				PageSize: 100})
	}
	return work
}

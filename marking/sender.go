package marking

import (
	"path"
	"slices"
	"strings"
)

// Platform is a learning platform.
type Platform string

// The platforms whose files are understood.
const (
	Canvas Platform = "canvas"
	Moodle Platform = "moodle"
)

// sender is who uploaded a file, as the platform wrote it into the file's name. A student cannot choose it.
type sender struct {
	platform Platform
	// number is Canvas's id of the user, or Moodle's number of the participant.
	number, name string
	late         bool
	// feedbackPrefix starts the name of a file that the platform gives back to this sender.
	feedbackPrefix string
}

// senderOf reads the names in a platform's ZIP:
//
//	Canvas  byronada_LATE_4021_99120_work.json
//	Moodle  Ada Byron_4021_assignsubmission_file/work.json, or the same with _ in place of /
//
// Only the first number is looked at, because the student chose all that follows the platform's part.
func senderOf(file string) sender {
	parts := strings.Split(file, "/")
	for i, part := range parts {
		words := strings.Split(part, "_")
		at := 1 + slices.IndexFunc(words[1:], isNumber)
		if at == 0 || at == len(words)-1 {
			continue
		}
		s := sender{number: words[at], name: strings.Join(words[:at], "_")}
		prefix, next := strings.Join(words[:at+2], "_"), words[at+1]
		isFile := i == len(parts)-1 || strings.EqualFold(path.Ext(part), ".zip")
		switch {
		case next == "assignsubmission":
			s.platform, s.feedbackPrefix = Moodle, prefix+"_file_"
		case isFile && isNumber(next) && at+2 < len(words):
			s.platform, s.feedbackPrefix = Canvas, prefix+"_"
			s.name, s.late = strings.CutSuffix(s.name, "_LATE")
		default:
			continue
		}
		return s
	}
	return sender{}
}

// key is the same for all the files of one sender, and empty if the sender is not known.
func (s sender) key() string {
	if s.platform == "" {
		return ""
	}
	return s.name + "_" + s.number
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

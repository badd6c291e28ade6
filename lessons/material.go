package lessons

import (
	"strings"

	"ringside/engine"
)

// fileBlock reads a file that the lesson's scripts and the student's commands can name in COPY FROM or SOURCE.
func (p *parser) fileBlock(name string, body []string, opening int) {
	switch {
	case name == "" || strings.ContainsAny(name, `/\`):
		p.problems.add(opening, "a file needs a name without a folder, as in ```file readings.csv")
	case p.fileNames[name]:
		p.problems.add(opening, "this lesson already has a file named %s", name)
	}
	p.fileNames[name] = true
	p.add(Block{Kind: File, Line: opening + 1, Name: name, Text: strings.Join(body, "\n") + "\n"})
}

func (p *parser) svg(description, text string, opening int) {
	if description == "" {
		p.problems.add(opening, "describe the image for people who cannot see it, as in ```svg Three nodes in a ring")
	}
	start := strings.Index(text, "<svg")
	if start < 0 {
		p.problems.add(opening, "an svg block holds an SVG image, which starts with <svg")
		return
	}
	// SVG that is copied from a web page has no namespace, and a browser does not show it as an image without one.
	if !strings.Contains(text, "xmlns=") {
		text = text[:start] + `<svg xmlns="http://www.w3.org/2000/svg"` + text[start+len("<svg"):]
	}
	p.add(Block{Kind: Image, Line: opening + 1, Name: description, Text: strings.TrimSpace(text)})
}

// imageDefinition reads a line such as `[map]: <data:image/png;base64,…>`, and reports whether it was one. Word
// processors put these lines at the end of the file, so they apply to every step.
func (p *parser) imageDefinition(line string) bool {
	label, address, _ := strings.Cut(strings.TrimSpace(line), "]:")
	address = strings.Trim(address, " \t<>")
	if !strings.HasPrefix(label, "[") || !strings.HasPrefix(address, "data:image/") {
		return false
	}
	if p.lesson.Images == nil {
		p.lesson.Images = map[string]string{}
	}
	p.lesson.Images[strings.ToLower(strings.Join(strings.Fields(label[1:]), " "))] = address
	return true
}

// files are the lesson's File blocks.
func (l *Lesson) files() (files []Block) {
	for _, step := range l.Steps {
		for _, block := range step.Blocks {
			if block.Kind == File {
				files = append(files, block)
			}
		}
	}
	return files
}

// newCluster is the cluster on which the lesson starts.
func (l *Lesson) newCluster() *cluster {
	c := &cluster{engine: engine.New(), files: map[string][]byte{}}
	for _, file := range l.files() {
		c.files[file.Name] = []byte(file.Text)
	}
	return c
}

// checkFilesAreKept reports each of the lesson's files that a script has replaced. The page gives every step the
// original, so the page and the checker would then disagree.
func (c *checker) checkFilesAreKept(lesson *Lesson) {
	for _, file := range lesson.files() {
		if string(c.cluster.files[file.Name]) != file.Text {
			c.problems.add(file.Line-1, "a COPY TO in this lesson replaces %s: give its output another name", file.Name)
		}
	}
}

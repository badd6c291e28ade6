package marking

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

const (
	// MaxFileBytes is the size of the largest ZIP.
	MaxFileBytes = 256 << 20
	// maxUnpackedBytes is how much is unpacked from one ZIP. The ZIPs inside it may take as much again.
	maxUnpackedBytes = 128 << 20
	maxEntries       = 10_000
	// maxInnerEntries is for a ZIP that one student made.
	maxInnerEntries = 100
)

var (
	tooLarge = fmt.Sprintf("This file is too large: a hand-in may be at most %d MiB.", maxHandInBytes>>20)
	noRoom   = fmt.Sprintf("The ZIP unpacks to more than %d MiB, so its largest files were not read.",
		maxUnpackedBytes>>20)
)

// Paper is one file that was handed in.
type Paper struct {
	File   string  `json:"file"`
	HandIn *HandIn `json:"hand_in,omitempty"`
	// Problem is why the file could not be read.
	Problem string `json:"problem,omitempty"`
}

// ReadPapers reads a hand-in, or a ZIP of them. Whatever cannot be read becomes a Paper that says why.
func ReadPapers(name string, file []byte) []Paper {
	if !bytes.HasPrefix(file, []byte("PK")) {
		return []Paper{readPaper(name, file)}
	}
	entries, problem := entriesOf("", file, maxEntries)
	if problem != "" {
		return []Paper{{File: name, Problem: problem}}
	}
	var papers []Paper
	var files []entry
	isZIP := func(e entry) bool { return strings.EqualFold(path.Ext(e.name), ".zip") }
	unpack(slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !isZIP(e) }), &papers,
		func(name string, file []byte) {
			inner, problem := entriesOf(name+"/", file, maxInnerEntries)
			if files = append(files, inner...); problem != "" {
				papers = append(papers, Paper{File: name, Problem: problem})
			}
		})
	unpack(append(files, slices.DeleteFunc(entries, isZIP)...), &papers,
		func(name string, file []byte) { papers = append(papers, readPaper(name, file)) })
	// One student's ZIP has the name that the learning platform gave it.
	if len(papers) == 1 && senderOf(name).platform != "" {
		papers[0].File = name + "/" + papers[0].File
	}
	slices.SortStableFunc(papers, func(a, b Paper) int { return strings.Compare(a.File, b.File) })
	return papers
}

func readPaper(name string, file []byte) Paper {
	if len(file) > maxHandInBytes {
		return Paper{File: name, Problem: tooLarge}
	}
	handIn, err := readHandIn(file)
	if err != nil {
		return Paper{File: name, Problem: err.Error()}
	}
	return Paper{File: name, HandIn: handIn}
}

type entry struct {
	name string
	*zip.File
}

// entriesOf lists the files of a ZIP, without those that an operating system adds.
func entriesOf(folder string, file []byte, most int) (entries []entry, problem string) {
	if len(file) > MaxFileBytes {
		return nil, fmt.Sprintf("This file is too large: a ZIP may be at most %d MiB.", MaxFileBytes>>20)
	}
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, "This ZIP is damaged. Its download may have been cut short."
	}
	for _, f := range archive.File {
		name := strings.ReplaceAll(strings.ToValidUTF8(f.Name, "\ufffd"), `\`, "/")
		base := path.Base(name)
		if !strings.HasSuffix(name, "/") && !strings.HasPrefix(base, "._") && base != ".DS_Store" &&
			base != "Thumbs.db" {
			entries = append(entries, entry{folder + name, f})
		}
	}
	switch {
	case len(entries) == 0:
		return nil, "This ZIP holds no files."
	case len(entries) > most:
		return nil, fmt.Sprintf("This ZIP holds more than the %d files allowed.", most)
	}
	return entries, ""
}

// unpack passes each entry's bytes to take, or adds a paper that says why it cannot. It goes from the smallest to the
// largest, so that large files use up no room that ordinary ones need.
func unpack(entries []entry, papers *[]Paper, take func(name string, file []byte)) {
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Compare(a.UncompressedSize64, b.UncompressedSize64)
	})
	room := uint64(maxUnpackedBytes)
	for _, e := range entries {
		problem := ""
		switch size := e.UncompressedSize64; {
		case size > maxHandInBytes:
			problem = tooLarge
		case size > room:
			problem = noRoom
		default:
			room -= size
			if file, err := e.read(); err != nil {
				problem = "This file could not be unpacked. It is damaged, or has a password."
			} else {
				take(e.name, file)
			}
		}
		if problem != "" {
			*papers = append(*papers, Paper{File: e.name, Problem: problem})
		}
	}
}

// read fails as soon as the entry gives more bytes than its header states.
func (e entry) read() ([]byte, error) {
	reader, err := e.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close() //nolint:errcheck // It only reads from memory.
	return io.ReadAll(reader)
}

package host

import "ringside/engine"

func (s *session) currentExport() *engine.Export {
	if s.export == nil {
		s.export = engine.NewExport()
	}
	return s.export
}

// replay runs a script again because it is about to leave the page. The session's cluster does not change. A trim
// ends by writing its files in the place of the whole ones.
func (h *Host) replay(t *task, s *session, script, purpose string) error {
	files := engine.Options{ReadFile: h.readFile, WriteFile: h.writeFile}
	if purpose == "export" {
		t.finish(s.currentExport().Add(script, files))
		return nil
	}
	trim := s.engine.StartTrim(script, files)
	if t.finish(&trim.Replay); t.stopped {
		return nil
	}
	t.out.Trimmed = new(trim.Result())
	for _, file := range t.out.Trimmed.Files {
		if err := h.files.Write(file.Name, file.Data); err != nil {
			return err
		}
	}
	return nil
}

func (t *task) finish(r *engine.Replay) {
	for r.Step(commandsPerStep); !r.Done(); r.Step(commandsPerStep) {
		if !t.pause(r.Progress()) {
			r.Cancel()
			return
		}
	}
}

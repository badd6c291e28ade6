package classroom

import (
	"encoding/json"
	"fmt"

	"ringside/marking"
)

// markingRequest holds all that an answer depends on, so nothing is lost when a worker is stopped.
type markingRequest struct {
	// Name is that of the file to read.
	Name     string                     `json:"name"`
	Class    marking.Class              `json:"class"`
	Outcomes map[string]marking.Outcome `json:"outcomes"`
	Format   string                     `json:"format"`
}

// mark answers the requests of the page that marks. None of them runs a student's commands.
func mark(op string, requestJSON, file []byte) (any, error) {
	var r markingRequest
	if err := json.Unmarshal(requestJSON, &r); err != nil {
		return nil, err
	}
	switch op {
	case "papers":
		return marking.ReadPapers(r.Name, file), nil
	case "roster":
		return marking.ReadRoster(file)
	case "plan", "sheet", "export":
	default:
		return nil, fmt.Errorf("unknown request %q", op)
	}
	sheet, err := marking.NewSheet(r.Class)
	if err != nil {
		return nil, err
	}
	if op == "plan" {
		return sheet.Plan(), nil
	}
	sheet.Fill(r.Outcomes)
	if op == "sheet" {
		return sheet, nil
	}
	return sheet.Export(r.Format)
}

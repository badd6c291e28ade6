//go:build js && wasm

// Command wasm is the engine as the page's worker runs it. It defines one JavaScript function,
// ringsideCall(request, script), which takes and returns bytes, and reaches files through the
// worker's ringsideFile(name) and ringsideSave(name, bytes). Started under the name "course", it
// answers as the lesson parser and checker instead.
package main

import (
	"errors"
	"os" //nolint:depguard // Only for the name that the program is started under.

	"github.com/hack-pad/safejs"

	"ringside/wasm/internal/bridge"
	"ringside/wasm/internal/classroom"
	"ringside/wasm/internal/host"
)

func main() {
	if os.Args[0] == "course" {
		bridge.Serve(new(classroom.Classroom).Call)
	} else {
		bridge.Serve(host.New(workerFiles{}).Call)
	}
}

type workerFiles struct{}

func (workerFiles) Write(name string, data []byte) error {
	file, err := bridge.BytesToJS(data)
	if err == nil {
		_, err = safejs.Global().Call("ringsideSave", name, file)
	}
	return err
}

func (workerFiles) Read(name string) ([]byte, error) {
	file, err := safejs.Global().Call("ringsideFile", name)
	if err != nil {
		return nil, err
	}
	if file.IsUndefined() {
		return nil, errors.New("no file of that name has been dropped on the page")
	}
	return bridge.BytesFromJS(file)
}

//go:build wasip1

// Command wasm is the engine as the page's workers run it. It is a library, whose other side is web/worker/program.js.
// The build runs its start and stores the resulting memory, so nothing at package level may depend on the visit.
package main

import (
	"ringside/wasm/internal/classroom"
	"ringside/wasm/internal/host"
)

var (
	sessions = host.New(workerFiles{})
	course   classroom.Classroom
)

func main() {}

//go:wasmexport engine
func answerAsEngine() { send(sessions.Call(receive(), receive())) }

//go:wasmexport course
func answerAsCourse() { send(course.Call(receive(), receive())) }

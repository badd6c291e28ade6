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

// Engine answers a request about a cluster.
//
//go:wasmexport engine
func Engine() { send(sessions.Call(receive(), receive())) }

// Course answers a request about a lesson.
//
//go:wasmexport course
func Course() { send(course.Call(receive(), receive())) }

//go:build wasip1

package main

import (
	"errors"
	"unsafe"
)

//go:wasmimport worker nextLength
func nextLength() uint32

//go:wasmimport worker copyNext
func copyNext(to *byte)

//go:wasmimport worker reply
func reply(bytes *byte, length uint32)

// openFile makes a file the next thing to receive, if there is one of that name.
//
//go:wasmimport worker openFile
func openFile(name string) bool

//go:wasmimport worker saveFile
func saveFile(name string, bytes *byte, length uint32)

// receive takes the next run of bytes that the worker holds ready.
func receive() []byte {
	bytes := make([]byte, nextLength())
	copyNext(unsafe.SliceData(bytes))
	return bytes
}

func send(bytes []byte) { reply(unsafe.SliceData(bytes), uint32(len(bytes))) }

type workerFiles struct{}

func (workerFiles) Write(name string, data []byte) error {
	saveFile(name, unsafe.SliceData(data), uint32(len(data)))
	return nil
}

func (workerFiles) Read(name string) ([]byte, error) {
	if !openFile(name) {
		return nil, errors.New("no file of that name has been dropped on the page")
	}
	return receive(), nil
}

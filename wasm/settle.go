//go:build wasip1

package main

import (
	"runtime"
	"runtime/debug"
	"unsafe"
)

// ballast spaces out the early collections. With one thread, a small heap would spend a fifth of a
// long load on them. Nothing touches these bytes, so they take no real memory.
var ballast []byte

// filler keeps the objects of fillGaps off the stack.
var filler unsafe.Pointer

// Settle is the build's last call before it stores the memory.
//
//go:wasmexport settle
func Settle() {
	ballast = make([]byte, 32<<20)
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	// Garbage would be part of the download. A new object is all zeros, so this puts one in each gap of the heap.
	for words := 1; words <= 1024; words += words/16 + 1 {
		fillGaps[uint64](words)
		fillGaps[*byte](words)
	}
	runtime.GC()
}

// fillGaps makes objects of one size until they come from new memory, which lies above the ballast.
// Go keeps objects with pointers apart from those without.
func fillGaps[Word any](words int) {
	for {
		filler = unsafe.Pointer(&make([]Word, words)[0])
		if uintptr(filler) > uintptr(unsafe.Pointer(&ballast[0])) {
			return
		}
	}
}

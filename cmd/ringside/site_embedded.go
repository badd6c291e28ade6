//go:build embedsite

package main

import (
	"embed"
	"io/fs"
)

// `make dist` copies the built site here.
//
//go:embed all:site
var embedded embed.FS

func defaultSite() (fs.FS, error) { return fs.Sub(embedded, "site") }

// Package sdk embeds the C++ that the engine compiles: the headers and sources that gameplay libraries are built
// with, and the runtime that calls them.
package sdk

import (
	"embed"
	"io/fs"
)

// ABIVersion is MOLT_ABI_VERSION in molt/abi.h.
const ABIVersion = 2

//go:embed cpp
var embedded embed.FS

// Files returns the C++ tree: include/ and src/ are the SDK, and runtime/ is the engine's native side.
func Files() fs.FS {
	files, err := fs.Sub(embedded, "cpp")
	if err != nil {
		panic(err)
	}
	return files
}

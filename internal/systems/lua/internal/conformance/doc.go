// Package conformance has only tests. They run programs in the sandbox and under the lua5.1 of the PATH, and compare
// what is printed, error messages included. For a long run:
//
//	go test ./internal/systems/lua/internal/conformance -programs 20000 -seed 1000
package conformance

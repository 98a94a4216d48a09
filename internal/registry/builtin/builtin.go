// Package builtin defines the types that every world knows. Each is written once, here, as a Go type with the layout
// that it has in a column. `go generate` makes the rest from that: its schema and default in schemas_gen.go, its twin in
// package ecs, and its C++ in the SDK's header that is named like its file.
//
//   - A field's tag may give its default, as in `default:"1, 1, 1"`. Without one it has the default of its type.
//   - An integer type is an enum. Its enumerators are its constants, less a prefix that they share with it, or else the
//     words of a variable such as KeyNames.
//   - //molt:component above a struct makes every world know it as a component. //molt:internal keeps a type out of ecs.
//   - Comments are copied to ecs and to C++.
package builtin

//go:generate go run ./generate

import (
	"unsafe"

	"github.com/molt-engine/molt/internal/registry/schema"
)

// Entity is a reference to an entity.
type Entity uint64

// The defaults that have names of their own.
var (
	White    = DefaultColor
	Identity = DefaultTransform
)

func define[T any](name string, initial T, fields ...schema.Field) *schema.Type {
	t := schema.StructOf(name, fields...)
	t.Default = unsafe.Slice((*byte)(unsafe.Pointer(&initial)), unsafe.Sizeof(initial))
	return t
}

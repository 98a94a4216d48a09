package gotype

import (
	"reflect"
	"regexp"
	"strings"
	"unicode"
	"unsafe"

	"github.com/molt-engine/molt/internal/registry/schema"
)

// Module is the import path of the root package.
const Module = "github.com/molt-engine/molt"

// Is reports whether t is a type, or an instance of a generic type, of one of the public packages.
func Is(t reflect.Type, pkg, name string) bool {
	bare, _, _ := strings.Cut(t.Name(), "[")
	return bare == name && t.PkgPath() == Module+"/"+pkg
}

// Argument returns the type argument of one of the public generic structs. Each starts with a field _ [0]T, since
// reflection has no other way to it.
func Argument(t reflect.Type) reflect.Type { return t.Field(0).Type.Elem() }

// isRef reports whether t is ecs.String or an ecs.List, or is defined as one.
func isRef(t reflect.Type, name string) bool {
	if t.Kind() != reflect.Struct || t.NumField() == 0 {
		return false
	}
	last := t.Field(t.NumField() - 1)
	return last.Type == reflect.TypeFor[schema.Ref]() && last.Tag.Get("ref") == name
}

// Name is the name that the world knows a struct by, or "" if it has none.
func Name(t reflect.Type) string {
	for f := range t.Fields() {
		if name, _, _ := strings.Cut(f.Tag.Get("molt"), ","); f.Name == "_" && name != "" {
			return name
		}
	}
	switch {
	case Is(t, "ecs", "Despawned") && t.Field(1).Type.Kind() == reflect.Struct:
		return "molt::Despawned<" + Name(t.Field(1).Type) + ">"
	case t.PkgPath() == Module+"/ecs":
		return "molt::" + t.Name()
	}
	return strings.NewReplacer("[", "<", "]", ">", ",", ", ").Replace(bareName(t))
}

// qualifiers matches the packages of type arguments, and the numbers that the compiler gives to local types.
var qualifiers = regexp.MustCompile(`[^\[\],*]*\.|·\d+`)

func bareName(t reflect.Type) string { return qualifiers.ReplaceAllString(t.Name(), "") }

// SnakeCase turns MaxHP into max_hp, and TargetIDs into target_ids.
func SnakeCase(name string) string {
	var out strings.Builder
	letters := []rune(name)
	lower := func(i int) bool { return i < len(letters) && unicode.IsLower(letters[i]) }
	for i, r := range letters {
		if i > 0 && unicode.IsUpper(r) && letters[i-1] != '_' {
			plural := i+2 == len(letters) && letters[i+1] == 's'
			if !unicode.IsUpper(letters[i-1]) || lower(i+1) && !plural {
				out.WriteByte('_')
			}
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// Bytes views the value in an interface, for reading, without making it escape as reflect would. The value's type has a
// schema of this size, so it holds no pointers, and an interface always holds such a value by its address.
func Bytes(value any, size int) []byte {
	return unsafe.Slice((*byte)((*[2]unsafe.Pointer)(unsafe.Pointer(&value))[1]), size)
}

// Handle hides a schema inside a public type.
type Handle struct{ schema *schema.Type }

// Wrap returns the handle of a schema.
func Wrap(t *schema.Type) Handle { return Handle{t} }

// Schema returns what the handle hides.
func (h Handle) Schema() *schema.Type { return h.schema }

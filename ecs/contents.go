package ecs

import (
	"reflect"
	"unsafe"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/ecs/typed"
	"github.com/molt-engine/molt/internal/registry/gotype"
	"github.com/molt-engine/molt/internal/registry/schema"
)

// String is text in a world: C++'s molt::String. Its zero value is empty.
//
// It is a handle, like a slice. Spawn, Add, Emit and Append copy the text, but assignment shares it, so give each field
// a [NewString] of its own. A handle that is kept outside the world lasts until the end of the tick or callback.
type String struct {
	_   [0]func()  // == would compare places, not text
	ref schema.Ref `ref:"String"`
}

// NewString copies text into a world.
func NewString(w *World, text string) String {
	var s String
	typed.Must(w.core().Write().Heap().SetString(typed.RefBytes(&s.ref), text))
	return s
}

// Text returns a copy of the text.
func (s String) Text(w *World) string { return string(w.core().Contents(s.ref, 1)) }

// Len is the length of the text in bytes.
func (s String) Len() int { return int(s.ref.Len) }

// List is a sequence in a world: C++'s molt::List. Its zero value is empty. It is a handle, as a [String] is.
type List[T any] struct {
	_   [0]T
	_   [0]func()
	ref schema.Ref `ref:"List"`
}

// NewList copies some elements into a world.
func NewList[T any](w *World, items ...T) List[T] {
	var l List[T]
	l.Append(w, items...)
	return l
}

// Len counts the elements.
func (l List[T]) Len() int { return int(l.ref.Len) }

// Slice returns the elements themselves, until the list grows. They may be changed if the component that holds the list
// was taken for changing.
func (l List[T]) Slice(w *World) []T {
	var item T
	return sliceOf[T](w.core().Contents(l.ref, max(int(unsafe.Sizeof(item)), 1)), l.Len())
}

// Append adds copies of some elements to the end.
func (l *List[T]) Append(w *World, items ...T) {
	elem, err := gotype.Of(reflect.TypeFor[T]())
	typed.Must(err)
	w.core().Append(&l.ref, elem, arena.BytesOf(items), len(items))
}

// Truncate keeps at most the first n elements, and the room for the rest.
func (l *List[T]) Truncate(n int) { l.ref.Len = uint32(min(max(n, 0), l.Len())) }

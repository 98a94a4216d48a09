package ecs

import (
	"reflect"
	"unsafe"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/ecs/typed"
)

// typeOf panics unless T holds no Go pointers and has the layout of its namesake in the world. Every cast from the
// world's bytes to a T rests on that.
func typeOf[T any](w *World) *typed.Type { return w.core().TypeOf(reflect.TypeFor[T]()) }

func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

// Get returns an entity's component for changing, or nil if the entity is dead or lacks it.
func Get[T any](w *World, e Entity) *T {
	value, ok := w.core().Write().Write(store.Entity(e), typeOf[T](w).ID)
	if !ok {
		return nil
	}
	return (*T)(typed.Address(value))
}

// Read returns a copy of an entity's component, or false if the entity is dead or lacks it. Unlike [Get], it gives the
// next snapshot nothing to copy.
func Read[T any](w *World, e Entity) (component T, ok bool) {
	value, ok := w.core().Read().Read(store.Entity(e), typeOf[T](w).ID)
	copy(bytesOf(&component), value)
	return component, ok
}

// Has reports whether an entity is alive and has a T.
func Has[T any](w *World, e Entity) bool {
	_, ok := w.core().Read().Read(store.Entity(e), typeOf[T](w).ID)
	return ok
}

// Default returns the default of a type: C++'s T{}, what was given to [World.Register], or zero. That of a [Transform]
// has a scale of 1 and no rotation.
func Default[T any](w *World) T {
	var value T
	w.core().Default(typeOf[T](w), bytesOf(&value))
	return value
}

// Resource returns the world's one T, for changing. It starts as the type's default.
func Resource[T any](w *World) *T {
	return (*T)(typed.Address(w.core().MakeResource(typeOf[T](w)).Write()))
}

// ReadResource returns a copy of the world's one T, or the type's default if the world has none.
func ReadResource[T any](w *World) T {
	if cell := w.core().Resource(typeOf[T](w)); cell != nil {
		return *(*T)(typed.Address(cell.Read()))
	}
	return Default[T](w)
}

// Emit sends a copy of an event. Between an engine's ticks, it reaches the systems of the next one.
func Emit[E any](w *World, event E) { w.core().Emit(typeOf[E](w), bytesOf(&event)) }

// Emitted returns the events that have been sent since [World.EndTick], for reading. In an engine's world it returns
// those that some system has yet to read: take systems.Events to see each event once.
func Emitted[E any](w *World) []E {
	events, n := w.core().Emitted(typeOf[E](w))
	return sliceOf[E](events, n)
}

func sliceOf[T any](values []byte, n int) []T {
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(typed.Address(values)), n)
}

// Despawned is the event that an engine sends when an entity with a T is despawned.
type Despawned[T any] struct {
	Entity Entity
	Value  T // its last
}

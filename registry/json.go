package registry

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/molt-engine/molt/internal/registry/gotype"
	"github.com/molt-engine/molt/internal/registry/schema"
)

// DefaultJSON returns the type's default value as JSON.
func (t Type) DefaultJSON() []byte {
	s := t.schema()
	value := make([]byte, s.Size)
	copy(value, s.Default)
	return s.AppendJSON(nil, value, s.DefaultHeap, nil)
}

// Marshal returns a Go struct as a scene would hold it, but with entities as numbers. A struct with an ecs.String or
// ecs.List is refused, since their contents are in a world: package scene converts those.
func Marshal[T any](value T) ([]byte, error) {
	t, bytes, err := view(&value)
	if err != nil {
		return nil, err
	}
	return t.AppendJSON(nil, bytes, nil, nil), nil
}

// Unmarshal sets the fields that data holds, and leaves the rest. An unknown field is an error, and after any error the
// value is unchanged. It refuses what Marshal does.
func Unmarshal[T any](data []byte, value *T) error {
	t, bytes, err := view(value)
	if err != nil {
		return err
	}
	return t.DecodeJSON(bytes, nil, nil, data)
}

func view[T any](value *T) (*schema.Type, []byte, error) {
	t, err := gotype.Struct(reflect.TypeFor[T]())
	if err != nil {
		return nil, nil, err
	}
	if t.HasRefs() {
		return nil, nil, fmt.Errorf("%s holds a string or list, whose contents are in a world. "+
			"Use scene.MarshalEntity and scene.UnmarshalEntity", t.Name)
	}
	// A type with a schema holds no Go pointers, so any bytes may be written to it.
	return t, unsafe.Slice((*byte)(unsafe.Pointer(value)), t.Size), nil
}

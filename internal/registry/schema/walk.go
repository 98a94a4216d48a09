package schema

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/molt-engine/molt/internal/registry/schema/scan"
	"github.com/molt-engine/molt/internal/text/suggest"
)

// of returns the field's part of a struct's value.
func (f *Field) of(value []byte) []byte { return value[f.Offset : f.Offset+f.Type.Size] }

// elements returns the contents of an array or list.
func (t *Type) elements(value []byte, h *Heap) ([]byte, error) {
	if t.Kind == Array {
		return value[:t.Len*t.Elem.Stride()], nil
	}
	return h.Contents(value, t.Elem.Stride())
}

// at returns element i of a run of t.
func (t *Type) at(elements []byte, i int) []byte { return elements[i*t.Stride():][:t.Size] }

func joinPath(outer, inner string) string {
	if outer == "" || inner == "" || inner[0] == '[' {
		return outer + inner
	}
	return outer + "." + inner
}

func indexPath(i int) string { return "[" + strconv.Itoa(i) + "]" }

// Resolve returns the type and bytes of the part of value that a path such as items[0].name or items.0.name leads
// to. The empty path is the value itself.
func (t *Type) Resolve(path string, value []byte, h *Heap) (*Type, []byte, error) {
	if path == "" {
		return t, value[:t.Size], nil
	}
	steps, ok := splitPath(path)
	if !ok {
		return nil, nil, fmt.Errorf("%s is not a path. Write it like items[0].name", scan.Quote(path))
	}
	where := t.Name
	for _, step := range steps {
		if !t.Kind.isSequence() {
			f := t.Field(step)
			if f == nil {
				return nil, nil, fmt.Errorf("%s has no field %s.%s", where, scan.Quote(step),
					choices(step, t.FieldNames()))
			}
			t, value, where = f.Type, f.of(value), joinPath(where, step)
			continue
		}
		elements, err := t.elements(value, h)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", where, err)
		}
		i, err := strconv.Atoi(step)
		if count := len(elements) / t.Elem.Stride(); err != nil || i < 0 || i >= count {
			return nil, nil, fmt.Errorf("%s has no element %s: its size is %d", where, scan.Quote(step), count)
		}
		t, value, where = t.Elem, t.Elem.at(elements, i), where+indexPath(i)
	}
	return t, value, nil
}

func splitPath(path string) (steps []string, ok bool) {
	for part := range strings.SplitSeq(path, ".") {
		for i, step := range strings.Split(part, "[") {
			if i > 0 {
				if step, ok = strings.CutSuffix(step, "]"); !ok {
					return nil, false
				}
			}
			if step != "" {
				steps = append(steps, step)
			} else if i > 0 || part == "" {
				return nil, false
			}
		}
	}
	return steps, true
}

// choices returns a sentence, with its leading space, for someone who asked for a name that is not among names.
func choices(name string, names []string) string {
	const few = 8
	hint := suggest.Hint(name, names)
	if hint == "" && len(names) > 0 && len(names) <= few {
		return " It has " + strings.Join(names, ", ") + "."
	}
	return hint
}

// HasEntities reports whether values of t can refer to entities.
func (t *Type) HasEntities() bool {
	t.entitiesOnce.Do(func() {
		t.entities = t.Kind == Entity || t.Kind.isSequence() && t.Elem.HasEntities()
		for _, f := range t.Fields {
			t.entities = t.entities || f.Type.HasEntities()
		}
	})
	return t.entities
}

// EachEntity visits the 8 bytes of every Entity in value, with a path that Resolve takes.
func (t *Type) EachEntity(value []byte, h *Heap, visit func(path string, field []byte)) {
	t.eachEntity(value, h, "", joinPath, visit)
}

// EachEntityField is EachEntity without the cost of paths.
func (t *Type) EachEntityField(value []byte, h *Heap, visit func(field []byte)) {
	t.eachEntity(value, h, "", nil, func(_ string, field []byte) { visit(field) })
}

func (t *Type) eachEntity(value []byte, h *Heap, path string, join func(a, b string) string,
	visit func(string, []byte),
) {
	inner := path
	switch {
	case !t.HasEntities():
	case t.Kind == Entity:
		visit(path, value[:8])
	case t.Kind == Struct:
		for i := range t.Fields {
			if f := &t.Fields[i]; f.Type.HasEntities() {
				if join != nil {
					inner = join(path, f.Name)
				}
				f.Type.eachEntity(f.of(value), h, inner, join, visit)
			}
		}
	default:
		elements, _ := t.elements(value, h)
		for i := range len(elements) / t.Elem.Stride() {
			if join != nil {
				inner = join(path, indexPath(i))
			}
			t.Elem.eachEntity(t.Elem.at(elements, i), h, inner, join, visit)
		}
	}
}

// held is a value together with the heap of its strings and lists.
type held struct {
	bytes []byte
	heap  *Heap
}

// initial returns T{}. An array with no default of its own is made of its element's.
func (t *Type) initial() held {
	if t.Default != nil {
		return held{t.Default, t.DefaultHeap}
	}
	value := held{bytes: make([]byte, t.Size)}
	if t.Kind == Array {
		element := t.Elem.initial()
		fill(value.bytes, element.bytes)
		value.heap = element.heap
	}
	return value
}

// fill repeats pattern over dst, or clears dst if the pattern is empty.
func fill(dst, pattern []byte) {
	if len(pattern) == 0 {
		clear(dst)
		return
	}
	for done := copy(dst, pattern); done < len(dst); {
		done += copy(dst[done:], dst[:done])
	}
}

// newList makes value a list of n elements in room of its own, and returns them, not yet set.
func (h *Heap) newList(value []byte, elem *Type, n int) ([]byte, error) {
	Ref{}.Write(value)
	return h.Resize(value, elem, n)
}

// growList is newList that keeps the old elements and sets the rest to their default. The old room stays as it was.
func (h *Heap) growList(value []byte, elem *Type, n int) ([]byte, error) {
	old, _ := h.Contents(value, elem.Stride())
	elements, err := h.newList(value, elem, n)
	if err != nil {
		return nil, err
	}
	added := elements[copy(elements, old):]
	if len(added) == 0 {
		return elements, nil
	}
	initial := elem.initial()
	fill(added, initial.bytes)
	return elements, elem.Rehome(added, initial.heap, h)
}

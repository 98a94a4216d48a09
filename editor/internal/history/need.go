package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/schema"
)

// need is a type or field whose value a change holds, and the type that it had then.
type need struct {
	path string
	was  *schema.Type
}

func needAt(world *store.Store, path string) need { return need{path, typeAt(world, path)} }

func (n need) check(world *store.Store) error {
	now := typeAt(world, n.path)
	if now == nil {
		return fmt.Errorf("%s is gone", n.path)
	}
	return holds(now, n.was, n.path)
}

func typeAt(world *store.Store, path string) *schema.Type {
	name, _, _ := strings.Cut(path, ".")
	if id, known := world.Component(name); known {
		return TypeAt(world.Type(id), path)
	}
	return nil
}

// TypeAt returns the type that a path such as Bag.items[2].count leads to, or nil. t is the type that it starts with.
func TypeAt(t *schema.Type, path string) *schema.Type {
	_, fields, _ := strings.Cut(path, ".")
	for _, part := range strings.FieldsFunc(fields, func(r rune) bool { return r == '.' || r == '[' }) {
		if f := t.Field(part); f != nil {
			t = f.Type
		} else if strings.HasSuffix(part, "]") && (t.Kind == schema.Array || t.Kind == schema.List) {
			t = t.Elem
		} else {
			return nil
		}
	}
	return t
}

// holds says why now cannot hold every value of was, if it cannot. New fields and enumerators do no harm.
func holds(now, was *schema.Type, path string) error {
	if now == was {
		return nil
	}
	if now.Kind != was.Kind || now.Len != was.Len {
		return fmt.Errorf("%s has changed its type", path)
	}
	for _, e := range was.Enumerators {
		if !slices.ContainsFunc(now.Enumerators, func(n schema.Enumerator) bool { return n.Name == e.Name }) {
			return fmt.Errorf("%s can no longer be %s", path, e.Name)
		}
	}
	for _, f := range was.Fields {
		kept := now.Field(f.Name)
		if kept == nil {
			return fmt.Errorf("%s.%s is gone", path, f.Name)
		}
		if err := holds(kept.Type, f.Type, path+"."+f.Name); err != nil {
			return err
		}
	}
	if was.Elem != nil {
		return holds(now.Elem, was.Elem, path)
	}
	return nil
}

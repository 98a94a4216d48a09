package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/registry/schema/scan"
)

// reviver puts dormant data back into live values.
type reviver struct {
	Decoder
	restored int
	err      error // the heap is full
}

func newReviver(h *Heap, ids IDs, dormant string) (*reviver, *node, error) {
	overlay, err := parseNode([]byte(dormant))
	if err != nil {
		return nil, nil, fmt.Errorf("dormant data is damaged: %w", err)
	}
	return &reviver{Decoder: Decoder{Heap: h, IDs: ids, Lenient: true, convert: true}}, overlay, nil
}

// Wake sets a default value from the dormant JSON of its whole type, converting as a migration does. It returns
// what does not fit.
func (t *Type) Wake(value []byte, h *Heap, ids IDs, dormant string) (left string, err error) {
	if dormant == "" {
		return "", nil
	}
	r, whole, err := newReviver(h, ids, dormant)
	if err != nil {
		return dormant, err
	}
	rest, ok := r.restore(t, value[:t.Size], whole)
	if !ok {
		rest = &node{open: '{'}
		rest.add(wholeKey, whole)
	}
	return rest.overlay(), r.err
}

// Revive applies the overlay that a value had before the migration to the migrated value, and returns the overlay
// of what stays dormant. Join that to what Run lost.
func (m *Migration) Revive(value []byte, h *Heap, ids IDs, dormant string) (left string, err error) {
	if dormant == "" || m.root == nil {
		return dormant, nil
	}
	r, overlay, err := newReviver(h, ids, dormant)
	if err != nil {
		return dormant, err
	}
	overlay = r.revive(m.root, value[:m.to.Size], overlay)
	m.restored, m.clamped = m.restored+r.restored, m.clamped+r.clamped
	return overlay.overlay(), r.err
}

// restore sets a value from a whole dormant one, if that fits.
func (r *reviver) restore(t *Type, value []byte, whole *node) (left *node, ok bool) {
	r.s = &scan.Scanner{Data: whole.appendTo(nil, false)}
	left, err := r.attempt(t, value)
	if err == nil {
		r.restored++
	} else if !isMistake(err) {
		r.err = err
	}
	return left, err == nil
}

func (r *reviver) revive(l *link, value []byte, overlay *node) *node {
	switch {
	case overlay.isNull():
		return nil
	case overlay.is('{') && l.to.Kind == Struct:
		return r.reviveFields(l, value, overlay)
	case overlay.is('[') && l.elem != nil:
		return r.reviveElements(l, value, overlay)
	default:
		return overlay
	}
}

func (r *reviver) reviveFields(l *link, value []byte, overlay *node) *node {
	left, wholes := &node{open: '{'}, &node{}
	var parts node // overlays of old fields
	for i, key := range overlay.keys {
		if l.from.Field(key) != nil && overlay.items[i].open != 0 {
			parts.add(key, overlay.items[i])
		} else {
			wholes.add(key, overlay.items[i])
		}
	}
	replaced := map[*Field]bool{}
	for i := range l.fields {
		replaced[l.fields[i].to] = r.restoreField(&l.fields[i], value, wholes, left)
	}
	for i, key := range parts.keys {
		f := l.heir(l.from.Field(key))
		if f == nil || f.link == nil {
			left.shelve(l.dormantKey(key), parts.items[i])
		} else if replaced[f.to] {
			left.shelve(f.to.Name+shadow, parts.items[i])
		} else if rest := r.revive(f.link, f.to.of(value), parts.items[i]); rest != nil {
			left.add(f.to.Name, rest)
		}
	}
	for i, key := range wholes.keys {
		if wholes.items[i] != nil {
			left.shelve(l.dormantKey(key), wholes.items[i])
		}
	}
	return left.orNil()
}

// restoreField takes the first of wholes that is meant for a field and fits it. Keys without tildes come first.
func (r *reviver) restoreField(f *fieldLink, value []byte, wholes, left *node) bool {
	open := f.link == nil || f.link.retyped
	for _, shadowed := range []bool{false, true} {
		for i, key := range wholes.keys {
			name := strings.TrimRight(key, shadow)
			meant := slices.Contains(f.newWas, name) || open && (name == f.to.Name || slices.Contains(f.to.Was, name))
			// A field that has just been renamed brings its own value, which is newer than any dormant one.
			if f.link != nil && f.from.Name != f.to.Name && (!open || name != f.from.Name) {
				meant = false
			}
			if !meant || wholes.items[i] == nil || (name != key) != shadowed {
				continue
			}
			if rest, ok := r.restore(f.to.Type, f.to.of(value), wholes.items[i]); ok {
				if wholes.items[i] = nil; rest != nil {
					left.add(f.to.Name, rest)
				}
				return true
			}
		}
	}
	return false
}

func (r *reviver) reviveElements(l *link, value []byte, overlay *node) *node {
	elem := l.to.Elem
	elements, _ := l.to.elements(value, r.Heap)
	count := len(elements) / elem.Stride()
	if l.to.Kind == List {
		// The list gets room of its own, as the value from before the migration may share the old.
		overlay.items = overlay.items[:min(len(overlay.items), count)]
		grown := count
		if l.from.Kind == Array {
			grown += len(overlay.tail)
		}
		var err error
		if elements, err = r.Heap.growList(value, elem, grown); err != nil {
			r.err = err
			return overlay
		}
		count = grown
	}
	for i, item := range overlay.items[:min(len(overlay.items), count)] {
		overlay.items[i] = r.revive(l.elem, elem.at(elements, i), item)
	}
	if l.from.Kind == Array && len(overlay.tail) > 0 {
		for len(overlay.items) < l.from.Len {
			overlay.items = append(overlay.items, nil)
		}
		for len(overlay.tail) > 0 && len(overlay.items) < count {
			rest, ok := r.restore(elem, elem.at(elements, len(overlay.items)), overlay.tail[0])
			if !ok {
				break
			}
			overlay.items, overlay.tail = append(overlay.items, rest), overlay.tail[1:]
		}
	}
	return overlay.orNil()
}

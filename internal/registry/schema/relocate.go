package schema

import (
	"errors"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/registry/schema/scan"
)

// The earlier name of a field is looked up in the field's own struct, and then in each struct around that. It may be a
// path. So a value can move into a nested struct, out of one, or from one to another. It does so by way of JSON: the
// old field goes dormant as any would, and is then taken from there.

// move is a hint that leads across structs, with both paths from the struct that holds them.
type move struct{ to, from []string }

// within reports whether one path is a part of the other, as when a number becomes a struct of the same name.
func (m move) within() bool {
	n := min(len(m.to), len(m.from))
	return len(m.to) != len(m.from) && slices.Equal(m.to[:n], m.from[:n])
}

// fieldAt follows a path through structs.
func (t *Type) fieldAt(path []string) *Field {
	f := t.Field(path[0])
	if f == nil || len(path) == 1 {
		return f
	}
	return f.Type.fieldAt(path[1:])
}

func (t *Type) findMoves() {
	var visit func(owner *Type, path []string)
	visit = func(owner *Type, path []string) {
		for _, f := range owner.Fields {
			to := append(slices.Clip(path), f.Name)
			for _, was := range f.Was {
				m := move{to, strings.Split(was, ".")}
				switch live := t.fieldAt(m.from) != nil; {
				case len(m.to) == 1 && len(m.from) == 1:
					t.reusesName = t.reusesName || live
				case !live || m.within():
					t.moveList = append(t.moveList, m)
				}
			}
			visit(f.Type, to)
		}
	}
	visit(t, nil)
}

func (t *Type) moves() []move {
	t.movesOnce.Do(t.findMoves)
	return t.moveList
}

// linkMoves lists the moves whose hint is new, and was not taken up nearer to its field.
func (l *link) linkMoves() {
	for _, m := range l.to.moves() {
		old := l.from.fieldAt(m.to)
		applied := old != nil && slices.Contains(old.Was, strings.Join(m.from, "."))
		if !applied && !l.renames(m.to) {
			l.moves, l.revives = append(l.moves, m), true
		}
	}
}

// renames reports whether the field at a path has its value from a field of another name.
func (l *link) renames(path []string) bool {
	i := slices.IndexFunc(l.fields, func(f fieldLink) bool { return f.to.Name == path[0] })
	if i < 0 || l.fields[i].link == nil {
		return false
	}
	if f := l.fields[i]; len(path) == 1 {
		return f.from.Name != f.to.Name
	}
	return l.fields[i].link.renames(path[1:])
}

// take removes the first value at a path that accept takes, with any object that this leaves empty. Keys may have
// tildes. With a type, n is an overlay of it, and only whole values count.
func (n *node) take(t *Type, path []string, accept func(*node) bool) bool {
	for i := 0; n.parse().is('{') && i < len(n.keys); i++ {
		if strings.TrimRight(n.keys[i], shadow) != path[0] {
			continue
		}
		var inner *Type
		if t != nil && t.Field(n.keys[i]) != nil {
			inner = t.Field(n.keys[i]).Type
		}
		if len(path) == 1 && inner == nil && accept(n.items[i]) {
			n.remove(i)
			return true
		}
		if len(path) > 1 && n.items[i].take(inner, path[1:], accept) {
			if len(n.items[i].keys) == 0 {
				n.remove(i)
			}
			return true
		}
	}
	return false
}

// at returns the value at a path, or nil.
func (n *node) at(path []string) *node {
	for _, key := range path {
		n = n.get(key)
	}
	return n
}

// put returns n with the value at a path replaced, or removed if item is nil.
func (n *node) put(path []string, item *node) *node {
	if len(path) > 1 {
		item = n.get(path[0]).put(path[1:], item)
	}
	if !n.is('{') {
		n = nil
	} else if i := slices.Index(n.keys, path[0]); i >= 0 {
		n.remove(i)
	}
	if n != nil && item == nil && len(n.keys) == 0 {
		return nil
	}
	return n.add(path[0], item)
}

// relocate carries out a move, from the overlay of a value to its live bytes.
func (c *carrier) relocate(t *Type, m move, value []byte, overlay *node) *node {
	target, bytes, _ := t.Resolve(strings.Join(m.to, "."), value, c.Heap)
	var rest *node
	found := overlay.take(t, m.from, func(whole *node) (ok bool) {
		rest, ok = c.restore(target, bytes, whole)
		return ok
	})
	if !found {
		return overlay
	}
	var earlier []*node // values that the field had under other types go with it
	collect := func(whole *node) bool {
		earlier = append(earlier, whole)
		return true
	}
	for more := !m.within(); more; {
		more = overlay.take(t, m.from, collect)
	}
	overlay = overlay.put(m.to, rest)
	path := slices.Clone(m.to)
	for _, whole := range earlier {
		for path[len(path)-1] += shadow; overlay.at(path) != nil; {
			path[len(path)-1] += shadow
		}
		overlay = overlay.put(path, whole)
	}
	return overlay
}

// relocated reads a struct whose JSON may have values at earlier places, or under names that other fields have now.
func (d *Decoder) relocated(t *Type, value []byte) (*node, error) {
	outer, start := d.s, d.s.Offset()
	object, err := readNode(outer, maxNesting, false)
	if err != nil {
		return nil, err
	}
	changed := d.giveUpNames(t, object, start)
	for _, m := range t.moves() {
		changed = moveKey(object, m) || changed
	}
	if !changed {
		outer.Pos = start
		return d.fields(t, value)
	}
	// The text that is read is not the file's, so all that is said of it points at the start of the object.
	inner := *d
	inner.s, inner.undo, inner.clamped = &scan.Scanner{Data: object.appendTo(nil)}, nil, 0
	if d.Unknown != nil {
		inner.Unknown = func(_ int, owner *Type, key string) { d.Unknown(start, owner, key) }
	}
	if d.Reused != nil {
		inner.Reused = func(_ int, owner *Type, heir, name string) { d.Reused(start, owner, heir, name) }
	}
	left, err := inner.fields(t, value)
	d.clamped += inner.clamped
	if mistake, ok := errors.AsType[*scan.Error](err); ok {
		mistake.Offset = start
	}
	return left, err
}

// giveUpNames settles each key that is both the name of a field and the earlier name of one that the object lacks.
func (d *Decoder) giveUpNames(t *Type, object *node, at int) (changed bool) {
	settled := map[int]bool{}
	for again := true; again; {
		again = false
		for _, f := range t.Fields {
			i := slices.IndexFunc(object.keys, func(key string) bool { return slices.Contains(f.Was, key) && t.Field(key) != nil })
			if i < 0 || settled[i] || object.get(f.Name) != nil {
				continue
			}
			settled[i] = true
			if d.Reused != nil {
				d.Reused(at, t, f.Name, object.keys[i])
			}
			if d.Complete || d.convert {
				object.keys[i], changed, again = f.Name, true, true
			}
		}
	}
	return changed
}

// moveKey carries out a move in the JSON of a value, unless that has the new place, or the earlier name beside it.
func moveKey(object *node, m move) bool {
	last := len(m.to) - 1
	holder := object.at(m.to[:last])
	present := holder.get(m.to[last])
	unwraps := m.within() && len(m.to) < len(m.from) && present.is('{')
	if present != nil && !unwraps || last > 0 && (holder.get(m.from[0]) != nil || holder != nil && holder.open == '[') {
		return false
	}
	var moved *node
	found := object.take(nil, m.from, func(n *node) bool {
		moved = n
		return !m.within() || unwraps || !n.is('{')
	})
	if !found {
		return false
	}
	if rest := holder.get(m.to[last]); unwraps && rest != nil {
		holder.add(m.to[last]+shadow, rest)
	}
	*object = *object.put(m.to, moved)
	return true
}

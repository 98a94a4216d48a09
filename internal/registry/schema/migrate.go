package schema

// wholeKey holds a dormant value that is not even of the same kind as its type now is.
const wholeKey = "value" + shadow

// Migration moves values from one layout of a type to another, field by field. One goroutine uses it at a time.
type Migration struct {
	from, to *Type
	root     *link // nil if the types have nothing in common

	restored, clamped int // counted by Revive
}

// NewMigration compares two valid types, whose names may differ. Its cost does not depend on the data.
func NewMigration(from, to *Type) *Migration {
	return &Migration{from: from, to: to, root: newLink(from, to, defaultsOf(from, to))}
}

// Moves reports whether values need Run. If not, their bytes are right as they are.
func (m *Migration) Moves() bool { return m.root == nil || !m.root.same }

// Loses reports whether Run may produce dormant data.
func (m *Migration) Loses() bool { return m.root == nil || m.root.loses || m.root.fallible }

// Revives reports whether existing dormant data needs Revive: it may come back, or follow a renamed field.
func (m *Migration) Revives() bool { return m.root != nil && m.root.revives }

// Run converts n values from src to dst, which must not overlap and need not be cleared. Both use the heap h, and
// share the strings and lists that do not change. lost, if not nil, gets the new dormant data of each row that has
// some, in row order.
func (m *Migration) Run(dst, src []byte, n int, h *Heap, ids IDs, lost func(row int, dormant string)) error {
	p := newPlan(m.root, m.to)
	if err := p.run(rows{dst, src, n, m.to.Size, m.from.Size}, h); err != nil {
		return err
	}
	if lost == nil || !m.Loses() {
		return nil
	}
	w := losses{heap: h, ids: ids}
	for row := range n {
		value := src[row*m.from.Size:][:m.from.Size]
		if m.root == nil || !m.root.fits(value, h) {
			w.text = append(m.from.AppendJSON(appendKey(append(w.text[:0], '{'), wholeKey), value, h, ids), '}')
		} else if w.text = w.text[:0]; !w.write(m.root, value) {
			continue
		}
		lost(row, string(w.text))
	}
	return nil
}

// fits reports whether a value converts whole.
func (l *link) fits(value []byte, h *Heap) bool {
	if !l.fallible {
		return true
	}
	if l.elem == nil {
		e, named := l.renamed[loadBits(value, l.from.Size)]
		return !named || e != nil
	}
	elements, _ := l.from.elements(value, h)
	for i := range l.kept(len(elements) / l.from.Elem.Stride()) {
		if !l.elem.fits(l.from.Elem.at(elements, i), h) {
			return false
		}
	}
	return true
}

// kept is how many of a sequence's elements its new type has room for.
func (l *link) kept(count int) int {
	if l.to.Kind == Array {
		return min(count, l.to.Len)
	}
	return count
}

// losses writes the overlay of what a migration leaves behind.
type losses struct {
	text []byte
	heap *Heap
	ids  IDs
}

// write appends the overlay of an old value, or appends nothing and returns false.
func (w *losses) write(l *link, value []byte) (found bool) {
	if !l.loses {
		return false
	}
	start := len(w.text)
	if l.elem != nil {
		found = w.writeElements(l, value)
	} else {
		found = w.writeFields(l, value)
	}
	if !found {
		w.text = w.text[:start]
	}
	return found
}

func (w *losses) writeFields(l *link, value []byte) bool {
	w.text = append(w.text, '{')
	empty := len(w.text)
	whole := func(key string, f *Field) {
		w.text = f.Type.AppendJSON(appendKey(w.text, key), f.of(value), w.heap, w.ids)
	}
	for i := range l.fields {
		switch f := &l.fields[i]; {
		case f.link == nil || f.reset:
		case !f.link.fits(f.from.of(value), w.heap):
			whole(l.dormantKey(f.from.Name), f.from)
		case f.link.loses:
			start := len(w.text)
			if w.text = appendKey(w.text, f.to.Name); !w.write(f.link, f.from.of(value)) {
				w.text = w.text[:start]
			}
		}
	}
	for _, d := range l.dropped {
		whole(d.key, d.field)
	}
	w.text = append(w.text, '}')
	return len(w.text) > empty+1
}

func (w *losses) writeElements(l *link, value []byte) (found bool) {
	elem := l.from.Elem
	elements, _ := l.from.elements(value, w.heap)
	kept := l.kept(len(elements) / elem.Stride())
	w.text = append(w.text, '[')
	for i := range kept {
		if w.text = appendComma(w.text); w.write(l.elem, elem.at(elements, i)) {
			found = true
		} else {
			w.text = append(w.text, "null"...)
		}
	}
	if tail := elements[kept*elem.Stride():]; len(tail) > 0 {
		w.text = appendKey(append(appendComma(w.text), '{'), shadow)
		w.text, found = append(elem.appendElements(w.text, tail, w.heap, w.ids), '}'), true
	}
	w.text = append(w.text, ']')
	return found
}

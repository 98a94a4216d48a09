package schema

// refSite is a string or list within a value.
type refSite struct {
	offset int
	elem   *Type // nil for a string
}

// HasRefs reports whether values of t hold strings or lists.
func (t *Type) HasRefs() bool { return len(t.refSites()) > 0 }

func (t *Type) refSites() []refSite {
	t.refsOnce.Do(func() {
		within := func(offset int, part *Type) {
			for _, site := range part.refSites() {
				t.refs = append(t.refs, refSite{offset + site.offset, site.elem})
			}
		}
		switch t.Kind {
		case String, List:
			t.refs = []refSite{{elem: t.Elem}}
		case Array:
			for i := 0; i < t.Len && t.Elem.HasRefs(); i++ {
				within(i*t.Elem.Stride(), t.Elem)
			}
		case Struct:
			for _, f := range t.Fields {
				within(f.Offset, f.Type)
			}
		default:
		}
	})
	return t.refs
}

// Rehome copies the contents of every string and list in values, a run of t, from one heap to another, and points
// values at the copies. With both heaps the same, it turns a byte copy into a deep copy.
func (t *Type) Rehome(values []byte, from, to *Heap) error { return t.rehome(values, from, to, false) }

// RehomeWithRoom is Rehome for compaction: strings and lists keep their spare room.
func (t *Type) RehomeWithRoom(values []byte, from, to *Heap) error {
	return t.rehome(values, from, to, true)
}

func (t *Type) rehome(values []byte, from, to *Heap, keepRoom bool) error {
	sites := t.refSites()
	for ; len(sites) > 0 && len(values) >= t.Size; values = values[t.Size:] {
		for _, site := range sites {
			if err := site.rehome(values[site.offset:], from, to, keepRoom); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s refSite) shape() (stride, align, terminator int) {
	if s.elem == nil {
		return 1, 1, 1
	}
	return s.elem.Stride(), s.elem.Align, 0
}

func (s refSite) rehome(value []byte, from, to *Heap, keepRoom bool) error {
	stride, align, terminator := s.shape()
	contents, err := from.Contents(value, stride)
	if err != nil {
		return err
	}
	count := len(contents) / stride
	room := count
	if keepRoom {
		room = max(count, int(ReadRef(value).Cap))
	}
	if room == 0 {
		Ref{}.Write(value)
		return nil
	}
	offset, copied, err := to.Alloc(room*stride+terminator, align)
	if err != nil {
		return err
	}
	copy(copied, contents)
	Ref{Offset: offset, Len: uint32(count), Cap: uint32(room)}.Write(value)
	if s.elem == nil {
		copied[count] = 0
		return nil
	}
	return s.elem.rehome(copied[:len(contents)], from, to, keepRoom)
}

// HeapBytes checks every string and list in values, a run of t, and returns a bound on the room that Rehome needs
// for them.
func (t *Type) HeapBytes(values []byte, h *Heap) (int, error) {
	total, sites := 0, t.refSites()
	for ; len(sites) > 0 && len(values) >= t.Size; values = values[t.Size:] {
		for _, site := range sites {
			stride, align, terminator := site.shape()
			contents, err := h.Contents(values[site.offset:], stride)
			if err != nil {
				return 0, err
			}
			if len(contents) == 0 {
				continue
			}
			total += len(contents) + terminator + align - 1
			if site.elem != nil {
				inner, err := site.elem.HeapBytes(contents, h)
				if err != nil {
					return 0, err
				}
				total += inner
			}
			// Lists that overlap could otherwise multiply a small heap without bound.
			if total > 2*MaxAlign*len(h.Used()) {
				return 0, ErrBadRef
			}
		}
	}
	return total, nil
}

package store

import (
	"iter"
	"maps"
	"math/bits"
	"slices"
)

const notesPerPage = 64

// notes maps entities to text. Once frozen it never changes, and a copy shares the pages that it does not write, so
// snapshots take it for free. Despawning need not touch it: a note is for one generation of a slot.
type notes struct {
	pages map[int]*notePage
	owner *int // marks the pages that are this copy's alone
	refs  int  // holders among snapshots, under the pool's lock
}

// notePage holds the notes of adjacent slots, and takes room only for those that have one.
type notePage struct {
	present uint64 // a bit for each slot
	list    []entityNote
	owner   *int
	refs    int // holders among notes that snapshots hold, under the pool's lock
}

type entityNote struct {
	entity Entity
	text   string
}

func (p *notePage) find(e Entity) (at int, bit uint64) {
	bit = 1 << (e.Slot() % notesPerPage)
	return bits.OnesCount64(p.present & (bit - 1)), bit
}

func (p *notePage) bytes() int {
	size := 64 + 24*cap(p.list)
	for _, n := range p.list {
		size += len(n.text) + len(n.text)/8 + 8 // as the allocator rounds up
	}
	return size
}

func (n *notes) get(e Entity) string {
	if n == nil {
		return ""
	}
	page := n.pages[e.Slot()/notesPerPage]
	if page == nil {
		return ""
	}
	if at, bit := page.find(e); page.present&bit != 0 && page.list[at].entity == e {
		return page.list[at].text
	}
	return ""
}

// fork returns a copy that may be written.
func (n *notes) fork() notes { return notes{pages: maps.Clone(n.pages)} }

func (n *notes) set(e Entity, text string) {
	if n.owner == nil {
		n.owner = new(int)
	}
	if n.pages == nil {
		n.pages = map[int]*notePage{}
	}
	i := e.Slot() / notesPerPage
	page := n.pages[i]
	if page == nil || page.owner != n.owner {
		own := &notePage{owner: n.owner}
		if page != nil {
			own.present, own.list = page.present, slices.Clone(page.list)
		}
		n.pages[i], page = own, own
	}
	switch at, bit := page.find(e); {
	case page.present&bit == 0 && text != "":
		if len(page.list) == cap(page.list) && len(page.list) >= 4 { // it is likely to fill up
			page.list = append(make([]entityNote, 0, notesPerPage), page.list...)
		}
		page.present, page.list = page.present|bit, slices.Insert(page.list, at, entityNote{e, text})
	case text != "":
		page.list[at] = entityNote{e, text}
	case page.present&bit != 0:
		page.present, page.list = page.present&^bit, slices.Delete(page.list, at, at+1)
	}
	if page.present == 0 {
		delete(n.pages, i)
	}
}

// all yields the notes in slot order, those of dead entities too.
func (n *notes) all() iter.Seq2[Entity, string] {
	return func(yield func(Entity, string) bool) {
		if n == nil {
			return
		}
		for _, i := range slices.Sorted(maps.Keys(n.pages)) {
			for _, one := range n.pages[i].list {
				if !yield(one.entity, one.text) {
					return
				}
			}
		}
	}
}

package store

import (
	"iter"
	"slices"
)

const notesPerPage = 128

// notes maps entities to text. Once frozen it never changes, and a copy shares the pages that it does not write, so
// snapshots take it for free. Despawning need not touch it: a note is for one generation of a slot.
type notes struct {
	pages []*notePage
	owned []bool
}

type notePage [notesPerPage]struct {
	entity Entity
	text   string
}

func (n *notes) get(e Entity) string {
	if n == nil || e.Slot()/notesPerPage >= len(n.pages) {
		return ""
	}
	if page := n.pages[e.Slot()/notesPerPage]; page != nil && page[e.Slot()%notesPerPage].entity == e {
		return page[e.Slot()%notesPerPage].text
	}
	return ""
}

// fork returns a copy that may be written.
func (n *notes) fork() notes { return notes{slices.Clone(n.pages), make([]bool, len(n.pages))} }

func (n *notes) set(e Entity, text string) {
	i := e.Slot() / notesPerPage
	for len(n.pages) <= i {
		n.pages, n.owned = append(n.pages, nil), append(n.owned, false)
	}
	if !n.owned[i] {
		page := new(notePage)
		if n.pages[i] != nil {
			*page = *n.pages[i]
		}
		n.pages[i], n.owned[i] = page, true
	}
	note := &n.pages[i][e.Slot()%notesPerPage]
	note.entity, note.text = e, text
}

// all yields the notes in slot order, those of dead entities too.
func (n *notes) all() iter.Seq2[Entity, string] {
	return func(yield func(Entity, string) bool) {
		for _, page := range n.pages {
			for i := 0; page != nil && i < notesPerPage; i++ {
				if page[i].text != "" && !yield(page[i].entity, page[i].text) {
					return
				}
			}
		}
	}
}

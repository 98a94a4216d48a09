package store

const slotsPerPage = 512

// SlotMap holds a T for each slot, zero until it is set. It takes memory only near the slots that are, since a world
// can have millions of slots and few entities.
type SlotMap[T any] struct{ pages []*[slotsPerPage]T }

// Get returns the value of a slot.
func (m *SlotMap[T]) Get(slot int) (value T) {
	if i := uint(slot) / slotsPerPage; i < uint(len(m.pages)) && m.pages[i] != nil {
		return m.pages[i][uint(slot)%slotsPerPage]
	}
	return value
}

// At returns where the value of a slot is kept.
func (m *SlotMap[T]) At(slot int) *T {
	i := uint(slot) / slotsPerPage
	if i >= uint(len(m.pages)) || m.pages[i] == nil {
		m.addPage(int(i))
	}
	return &m.pages[i][uint(slot)%slotsPerPage]
}

func (m *SlotMap[T]) addPage(i int) {
	if more := i + 1 - len(m.pages); more > 0 {
		m.pages = append(m.pages, make([]*[slotsPerPage]T, more)...)
	}
	m.pages[i] = new([slotsPerPage]T)
}

// all yields, in order, every slot that has been set and some that have not.
func (m *SlotMap[T]) all(yield func(int, T) bool) {
	for i, page := range m.pages {
		for j := 0; page != nil && j < slotsPerPage; j++ {
			if !yield(i*slotsPerPage+j, page[j]) {
				return
			}
		}
	}
}

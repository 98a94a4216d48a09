package scenefile

import (
	"slices"

	"github.com/molt-engine/molt/internal/ecs/store"
)

// slack is how far the numbers in a scene may go beyond its size, and still be taken at their word.
const slack = 1 << 16

// numbering is the run-time ids of a scene's entities. A few bytes of the resume key can speak of millions of slots, so
// nothing here takes time or memory for a slot that has no entity.
type numbering struct {
	owners store.SlotMap[int32] // 1 + the index of the entry that has the slot
	named  map[string]int
	slots  int
	free   []store.Run
}

// assignIDs gives each entry its run-time id: the one that the resume key pins it to, or else the one that its scene id
// spells, or else the lowest that is left.
func (l *loader) assignIDs() error {
	// An id that spells a slot far beyond the scene's size is just a name, or it would make the index that large.
	limit := l.resume.slots + 2*len(l.entries) + slack
	l.slots, l.named = max(l.resume.slots, 1), map[string]int{}
	unpinned := make([]int32, 0, len(l.entries))
	for i := range l.entries {
		e, pinned := l.resume.ids[string(l.entries[i].id)]
		if !pinned || l.entries[i].id == nil || !l.claim(i, e, limit) {
			unpinned = append(unpinned, int32(i))
		} else if err := l.register(i); err != nil {
			return err
		}
	}
	for _, i := range unpinned {
		id := l.entries[i].id
		if id == nil {
			continue
		}
		if e, spelled := store.ParseID(string(id)); spelled {
			if other := l.entryOf(e); other != nil && string(other.id) == string(id) {
				return l.duplicateID(other, &l.entries[i])
			}
			if _, taken := l.named[string(id)]; !taken && l.claim(int(i), e, limit) {
				continue
			}
		}
		if err := l.register(int(i)); err != nil {
			return err
		}
	}
	l.assignRest()
	return nil
}

func (l *loader) register(i int) error {
	e := &l.entries[i]
	if first, taken := l.named[string(e.id)]; taken {
		return l.duplicateID(&l.entries[first], e)
	}
	l.named[string(e.id)] = i
	return nil
}

func (l *loader) claim(i int, e store.Entity, limit int) bool {
	slot := e.Slot()
	if slot >= limit || l.owners.Get(slot) != 0 {
		return false
	}
	*l.owners.At(slot), l.entries[i].entity = int32(i+1), e
	l.slots = max(l.slots, slot+1)
	return true
}

func (l *loader) assignRest() {
	free := l.unclaimed(withoutOverlaps(parseRuns(l.resume.free, l.resume.slots)))
	ahead, slot := byLowestSlot(free), 1
	if len(l.resume.cells) > 0 {
		// Pending events may refer to an entity that a person has removed: a new one must not take its place.
		ahead, slot = nil, max(l.resume.slots, 1)
	}
	for i := range l.entries {
		for ; l.entries[i].entity == 0; slot++ {
			if len(ahead) > 0 && ahead[0].low == slot {
				slot, ahead = ahead[0].high, ahead[1:]
			} else {
				l.claim(i, store.MakeEntity(slot, 1), slot+1)
			}
		}
	}
	// Gaps that the resume key does not account for are free. Those that it does are retired.
	for slot := l.slots - 1; slot >= max(l.resume.slots, 1); slot-- {
		if l.owners.Get(slot) == 0 {
			l.free = store.AppendRuns(l.free, store.MakeEntity(slot, 1))
		}
	}
	l.free = append(l.free, free...)
}

// unclaimed cuts the slots that entities have out of runs that do not overlap.
func (l *loader) unclaimed(runs []store.Run) []store.Run {
	if len(runs) == 0 {
		return nil
	}
	var claimed []int
	for i := range l.entries {
		claimed = append(claimed, l.entries[i].entity.Slot())
	}
	slices.Sort(claimed)
	var left []store.Run
	for _, run := range runs {
		low, high := run.Slots()
		from, _ := slices.BinarySearch(claimed, low)
		to, _ := slices.BinarySearch(claimed, high+1)
		holes := slices.Clone(claimed[from:to])
		if run.Step < 0 {
			slices.Reverse(holes)
		}
		for _, hole := range holes {
			n := (hole - run.First.Slot()) * run.Step
			left = append(left, store.Run{First: run.First, Len: n, Step: run.Step})
			run.First, run.Len = run.At(n+1), run.Len-n-1
		}
		left = append(left, run)
	}
	return slices.DeleteFunc(left, func(run store.Run) bool { return run.Len == 0 })
}

func (l *loader) entryOf(e store.Entity) *entry {
	if owner := l.owners.Get(e.Slot()); owner > 0 && l.entries[owner-1].entity == e {
		return &l.entries[owner-1]
	}
	return nil
}

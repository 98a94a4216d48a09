package scenefile

import (
	"errors"

	"github.com/molt-engine/molt/internal/ecs/store"
)

// Load replaces the contents of a world with a scene, and keeps its types. name is the file's, for messages. The
// notices tell of what stays dormant. After an error the world is as it was.
func Load(name string, data []byte, s *store.Store) (notices []string, err error) {
	d, err := open(name, data)
	if err != nil {
		return nil, err
	}
	l := &loader{}
	l.reader = newReader(d, s, l)
	if err := l.plan(); err != nil {
		return nil, d.locate(err)
	}
	before, err := s.Snapshot()
	if err != nil {
		return nil, d.locate(err)
	}
	defer before.Release()
	if err := l.fill(); err != nil {
		return nil, errors.Join(d.locate(err), s.Restore(before))
	}
	return d.notices, nil
}

type loader struct {
	*reader
	top    header
	resume resume
	owners []int32 // by slot: 1 + the index of the entry that has it, or unused, or reserved
	named  map[string]int
	free   []store.Entity
}

const (
	unused   = 0
	reserved = -1
)

// plan does all that it can without changing the world.
func (l *loader) plan() (err error) {
	if l.top, err = l.header(); err != nil {
		return err
	}
	l.resume = l.readResume(l.top.resume)
	l.saved = func(name string) bool { return l.resume.dormant[name] }
	if l.top.entities != 0 {
		if err := l.outlineAll(l.at(l.top.entities)); err != nil {
			return err
		}
	}
	return l.assignIDs()
}

// assignIDs gives each entry its run-time id: the one that the resume key pins it to, or else the one that its scene id
// spells, or else the lowest that is left.
func (l *loader) assignIDs() error {
	// An id that spells a slot far beyond the scene's size is just a name, or it would make the index that large.
	const slack = 1 << 16
	limit := l.resume.slots + 2*len(l.entries) + slack
	slots := max(l.resume.slots, 1)
	l.owners, l.named = make([]int32, slots, slots+len(l.entries)), map[string]int{}
	l.owners[0] = reserved
	unpinned := make([]int32, 0, len(l.entries))
	for i := range l.entries {
		if e, pinned := l.resume.ids[string(l.entries[i].id)]; pinned && l.entries[i].id != nil {
			if l.claim(i, e, limit); l.entries[i].entity != 0 {
				if err := l.register(i); err != nil {
					return err
				}
				continue
			}
		}
		unpinned = append(unpinned, int32(i))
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
	if slot >= limit || slot < len(l.owners) && l.owners[slot] != unused {
		return false
	}
	if slot >= len(l.owners) {
		l.owners = append(l.owners, make([]int32, slot+1-len(l.owners))...)
	}
	l.owners[slot], l.entries[i].entity = int32(i+1), e
	return true
}

func (l *loader) assignRest() {
	for e := range eachInRuns(l.resume.free, l.resume.slots) {
		if l.owners[e.Slot()] == unused {
			l.owners[e.Slot()], l.free = reserved, append(l.free, e)
		}
	}
	slot := 1
	if len(l.resume.cells) > 0 {
		// Pending events may refer to an entity that a person has removed: a new one must not take its place.
		slot = max(l.resume.slots, 1)
	}
	for i := range l.entries {
		for ; l.entries[i].entity == 0; slot++ {
			l.claim(i, store.MakeEntity(slot, 1), slot+1)
		}
	}
	// Gaps that the resume key does not account for are free. Those that it does are retired.
	var gaps []store.Entity
	for slot := len(l.owners) - 1; slot >= max(l.resume.slots, 1); slot-- {
		if l.owners[slot] == unused {
			gaps = append(gaps, store.MakeEntity(slot, 1))
		}
	}
	l.free = append(gaps, l.free...)
}

func (l *loader) entryOf(e store.Entity) *entry {
	if slot := e.Slot(); slot < len(l.owners) && l.owners[slot] > 0 && l.entries[l.owners[slot]-1].entity == e {
		return &l.entries[l.owners[slot]-1]
	}
	return nil
}

// AppendID implements schema.IDs.
func (l *loader) AppendID(dst []byte, entity uint64) ([]byte, bool) {
	return l.world.AppendID(dst, entity)
}

// Lookup implements schema.IDs. It finds only ids that the scene states.
func (l *loader) Lookup(id string) (uint64, bool) {
	if i, ok := l.named[id]; ok {
		return uint64(l.entries[i].entity), true
	}
	e, spelled := store.ParseID(id)
	found := l.entryOf(e)
	return uint64(e), spelled && found != nil && string(found.id) == id
}

// KnownIDs lets the decoder suggest an id.
func (l *loader) KnownIDs() []string { return l.knownIDs() }

func (l *loader) fill() error {
	s := l.world
	if err := s.Clear(); err != nil {
		return err
	}
	s.Tick = l.top.tick
	if err := s.SetSlots(len(l.owners), l.free); err != nil {
		return err
	}
	for _, step := range []func() error{l.placeEntities, l.readResources, l.readComponents, l.applyResume} {
		if err := step(); err != nil {
			return err
		}
	}
	err := l.findCycle(func(i int) int { return max(int(l.owners[s.ParentOf(l.entries[i].entity).Slot()])-1, -1) })
	if err != nil {
		return err
	}
	return s.Settle()
}

func (l *loader) placeEntities() error {
	s := l.world
	if err := l.reserveRows(); err != nil {
		return err
	}
	place := func(e *entry) (err error) {
		if !s.Alive(e.entity) {
			_, err = s.Place(e.entity, e.shape.table)
		}
		return err
	}
	for e := range eachInRuns(l.resume.rows, len(l.owners)) {
		if owner := l.owners[e.Slot()]; owner > 0 {
			if err := place(&l.entries[owner-1]); err != nil {
				return err
			}
		}
	}
	for i := range l.entries {
		if err := place(&l.entries[i]); err != nil {
			return err
		}
	}
	for id, i := range l.named {
		s.ForceID(l.entries[i].entity, id)
	}
	return nil
}

func (r *reader) reserveRows() error {
	counts := map[*store.Table]int{}
	for i := range r.entries {
		counts[r.entries[i].shape.table]++
	}
	for t, n := range counts {
		if err := r.world.Reserve(t, n); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) readResources() error {
	if l.top.resources == 0 {
		return nil
	}
	parts, err := l.partsAt(*l.at(l.top.resources), "resource")
	for i := 0; i < len(parts) && err == nil; i++ {
		if parts[i].typ != nil {
			_, err = l.world.Resource(parts[i].id)
		}
	}
	if err != nil {
		return err
	}
	room := func(p *part) []byte { return l.world.Cell(p.name).Write() }
	return l.componentsAt(l.top.resources, parts, room, l.world.SetDormantResource)
}

func (l *loader) readComponents() error {
	for i := range l.entries {
		e := &l.entries[i]
		err := l.componentsAt(e.components, e.shape.parts, func(p *part) []byte {
			value, _ := l.world.Write(e.entity, p.id)
			return value
		}, func(name, json string) { l.world.SetDormant(e.entity, name, json) })
		if err != nil {
			return err
		}
	}
	return nil
}

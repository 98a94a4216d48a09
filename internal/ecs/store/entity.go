package store

import (
	"fmt"

	"github.com/molt-engine/molt/internal/ecs/arena"
)

// Entity is a run-time id: generation << 32 | slot. Zero is null. A slot whose generations are used up is retired, so
// a dead id stays dead.
type Entity uint64

// MaxGeneration is the last generation of a slot.
const MaxGeneration = 1<<16 - 1

const (
	rowBits   = 28
	tableBits = 20
)

// MakeEntity returns the id of a slot in a generation. Both count from 1.
func MakeEntity(slot, generation int) Entity { return Entity(generation)<<32 | Entity(uint32(slot)) }

// Slot is the entity's place in the index.
func (e Entity) Slot() int { return int(uint32(e)) }

// Generation counts the entities that have had this slot.
func (e Entity) Generation() int { return int(e >> 32) }

// record is an entry of the index, as molt/abi.h describes it. That of an empty slot is zero.
type record uint64

func makeRecord(e Entity, table, row int) record {
	return record(e>>32<<48) | record(table)<<rowBits | record(row)
}

func (r record) table() int { return int(r >> rowBits & (1<<tableBits - 1)) }
func (r record) row() int   { return int(r & (1<<rowBits - 1)) }

type entityIndex struct {
	index                 []record
	free                  []Entity // the next ids to hand out, last first
	indexBlock, freeBlock arena.Block
	freeStamp             uint64
	released              []Entity // join free once no queued spawn can be counting on its order
	alive                 int
}

// Len counts the entities.
func (s *Store) Len() int { return s.alive }

// Slots is one more than the highest slot that has been used.
func (s *Store) Slots() int { return len(s.index) }

// Free lists the ids that the next spawns get, last first. The slice is valid until the next structural change.
func (s *Store) Free() []Entity { return s.free }

// Locate returns the table and row of an entity, or a nil table if it is dead.
func (s *Store) Locate(e Entity) (*Table, int) {
	if e.Slot() >= len(s.index) {
		return nil, 0
	}
	r := s.index[e.Slot()]
	if uint64(r>>48) != uint64(e>>32) {
		return nil, 0
	}
	return s.tables[r.table()], r.row()
}

// Alive reports whether e is in the world.
func (s *Store) Alive(e Entity) bool {
	t, _ := s.Locate(e)
	return t != nil
}

// InSlot returns the entity in a slot below Slots, or null.
func (s *Store) InSlot(slot int) Entity {
	if r := s.index[slot]; r != 0 {
		return MakeEntity(slot, int(r>>48))
	}
	return 0
}

// SetSlots sets up the index of an empty world, so that Place can bring entities back under their own ids. A slot that
// is neither free nor placed is retired.
func (s *Store) SetSlots(slots int, free []Entity) error {
	s.index, s.free, s.released = s.index[:0], s.free[:0], s.released[:0]
	if slots < 1 || slots > 1<<32-1 || !growMeta(s, &s.index, &s.indexBlock, slots) ||
		!growMeta(s, &s.free, &s.freeBlock, len(free)) {
		return ErrMemory
	}
	s.index, s.free, s.freeStamp = s.index[:slots], append(s.free, free...), s.clock
	clear(s.index)
	return nil
}

// growMeta makes room for n elements in a slice that lives in the meta region.
func growMeta[T ~uint64](s *Store, list *[]T, block *arena.Block, n int) bool {
	if n <= cap(*list) {
		return true
	}
	grown, ok := s.meta.Alloc(8 * max(n, 2*cap(*list)))
	if !ok {
		return false
	}
	s.prefault(grown, 8*n)
	*list = append(arena.Cast[T](s.arena.Bytes(grown))[:0], *list...)
	s.meta.Free(*block)
	*block = grown
	return true
}

func (s *Store) admits(n int) error {
	if n < 0 || n > s.limits.Entities-s.alive {
		return s.EntityLimit()
	}
	return nil
}

// EntityLimit is the refusal to go past Limits.Entities.
func (s *Store) EntityLimit() error {
	return fmt.Errorf("the world would have more than %d entities. Raise limits.entities in molt.toml", s.limits.Entities)
}

// appendRows makes n entities at the end of t, with ids in the order that molt/abi.h promises, and returns the first
// row. Their values are left for the caller to set.
func (s *Store) appendRows(t *Table, n int) (int, error) {
	if err := s.admits(n); err != nil {
		return 0, err
	}
	first, reused := len(t.entities), min(n, len(s.free))
	if !s.reserve(t, first+n) || !growMeta(s, &s.index, &s.indexBlock, len(s.index)+n-reused) {
		return 0, ErrMemory
	}
	t.entities = t.entities[:first+n]
	slot := len(s.index)
	s.index = s.index[:slot+n-reused]
	index, ids, place := s.index, t.entities[first:], makeRecord(0, t.id, first)
	if reused > 0 {
		taken := s.free[len(s.free)-reused:]
		s.free, s.freeStamp = s.free[:len(s.free)-reused], s.clock
		for i := range ids[:len(taken)] {
			e := taken[len(taken)-1-i]
			ids[i], index[e.Slot()] = e, record(e>>32<<48)|place
			place++
		}
	}
	fresh, records := ids[reused:], index[slot:]
	e := MakeEntity(slot, 1)
	place |= 1 << 48
	for i := range records[:len(fresh)] {
		fresh[i], records[i] = e, place
		e++
		place++
	}
	s.alive += n
	s.restructured(t)
	return first, nil
}

// release ends an entity whose row is gone.
func (s *Store) release(e Entity) {
	s.index[e.Slot()] = 0
	s.alive--
	if e.Generation() < MaxGeneration {
		s.released = append(s.released, e+1<<32)
	}
}

// recycle makes the slots of despawned entities available, so that they are reused in the order they were released.
func (s *Store) recycle() error {
	if len(s.released) == 0 {
		return nil
	}
	if !growMeta(s, &s.free, &s.freeBlock, len(s.free)+len(s.released)) {
		return ErrMemory
	}
	for i := len(s.released) - 1; i >= 0; i-- {
		s.free = append(s.free, s.released[i])
	}
	s.released, s.freeStamp = s.released[:0], s.clock
	return nil
}

package store

import (
	"errors"
	"unsafe"

	"github.com/molt-engine/molt/internal/ecs/arena"
)

type history struct {
	pool       *pool
	base       *Snapshot // the latest that was taken or restored, which the next one shares with
	baseMark   uint64
	structures uint64
}

// Snapshot copies what has changed since the last one. It fails only if a string or list has been corrupted. No
// commands may be queued.
func (s *Store) Snapshot() (*Snapshot, error) {
	mark := s.Mark()
	p := s.pool
	p.Lock()
	defer p.Unlock()
	snap := pop(&p.snapshots)
	snap.pool, snap.refs, snap.tick, snap.seed, snap.types = p, 1, s.Tick, s.Seed, s.types
	snap.slots, snap.alive, snap.names, snap.dormant = len(s.index), s.alive, s.names, s.dormant
	s.freeze()
	if err := errors.Join(s.saveTables(snap), s.saveCells(snap)); err != nil {
		p.releaseSnapshot(snap)
		return nil, err
	}
	if s.base != nil && s.freeStamp < s.baseMark {
		snap.free = s.base.free.retain()
	} else {
		snap.free, _ = p.save(nil, arena.BytesOf(s.free), nil)
	}
	snap.overhead = int(unsafe.Sizeof(*snap)) + 8*len(snap.tables) + int(unsafe.Sizeof(SavedCell{}))*len(snap.cells)
	p.inUse += snap.overhead
	s.rebase(snap, mark)
	return snap, nil
}

// freeze writes only what is still the store's own, since readers of earlier snapshots may be looking at the rest.
func (s *Store) freeze() {
	if !s.names.frozen {
		s.names.frozen = true
	}
	if !s.dormant.frozen {
		s.dormant.frozen = true
	}
}

func (s *Store) saveTables(snap *Snapshot) error {
	reshaped := s.base == nil
	for _, t := range s.Tables() {
		before := t.saved
		if t.reshaped >= s.baseMark || s.base == nil {
			reshaped, before = true, nil
		}
		if len(t.entities) == 0 {
			continue
		}
		if before != nil && t.written < s.baseMark {
			before.refs++
			snap.tables = append(snap.tables, before)
			continue
		}
		saved := pop(&s.pool.tables)
		saved.refs, saved.id = 1, t.id
		snap.tables = append(snap.tables, saved)
		if err := s.saveTable(saved, t, before); err != nil {
			return err
		}
	}
	if reshaped {
		s.structures++
		snap.structure = s.structures
	} else {
		snap.structure = s.base.structure
	}
	return nil
}

func (s *Store) saveTable(saved *SavedTable, t *Table, before *SavedTable) (err error) {
	if before != nil {
		saved.entities = before.entities.retain()
	} else {
		saved.entities, _ = s.pool.save(nil, arena.BytesOf(t.entities), nil)
	}
	for i := range t.columns {
		c := &t.columns[i]
		column := SavedColumn{Type: c.Type}
		switch {
		case c.size == 0:
		case before != nil && c.written < s.baseMark:
			column.blob = before.columns[i].blob.retain()
		default:
			if column.blob, err = s.pool.save(c.Type, t.Bytes(c), s.heap); err != nil {
				return err
			}
		}
		saved.columns = append(saved.columns, column)
	}
	return nil
}

func (s *Store) saveCells(snap *Snapshot) (err error) {
	for _, c := range s.cells {
		saved := SavedCell{SavedColumn{Type: c.Type}, c.CellDecl, c.declared}
		if s.base != nil && c.column.written < s.baseMark {
			saved.blob = c.saved.retain()
		} else if saved.blob, err = s.pool.save(c.Type, c.Read(), s.heap); err != nil {
			return err
		}
		snap.cells = append(snap.cells, saved)
	}
	return nil
}

// rebase makes snap, which the world now equals, the snapshot that the next one shares with.
func (s *Store) rebase(snap *Snapshot, mark uint64) {
	snap.refs++
	if s.base != nil {
		s.pool.releaseSnapshot(s.base)
	}
	s.base, s.baseMark = snap, mark
	for _, saved := range snap.tables {
		s.tables[saved.id].saved = saved
	}
	for i, c := range s.cells {
		c.saved = snap.cells[i].blob
	}
}

// Forget lets go of the latest snapshot, for a world that does not take one each tick.
func (s *Store) Forget() {
	s.base.Release()
	s.base = nil
}

// SnapshotBytes is the memory that all of the store's living snapshots take together.
func (s *Store) SnapshotBytes() int {
	s.pool.Lock()
	defer s.pool.Unlock()
	return s.pool.inUse
}

// Restore makes the world what it was at one of its snapshots, types and cells included. Every byte is rewritten, so it
// also repairs what a stray write has reached.
func (s *Store) Restore(snap *Snapshot) error {
	if snap.pool != s.pool {
		panic("molt: a snapshot can only be restored to the world that it was taken of")
	}
	s.emptyTables()
	s.heap.Truncate(0)
	s.Tick, s.Seed, s.types, s.dormant, s.alive = snap.tick, snap.seed, snap.types, snap.dormant, snap.alive
	s.names, s.byID = snap.names, nil
	s.dropCells(func(*Cell) bool { return true })
	s.releaseUnused(snap)
	s.fitColumns()
	if err := s.SetSlots(snap.slots, arena.Cast[Entity](snap.free.values)); err != nil {
		return err
	}
	for _, saved := range snap.tables {
		if err := s.restoreTable(s.tables[saved.id], saved); err != nil {
			return err
		}
	}
	for i := range snap.cells {
		saved := &snap.cells[i]
		c, err := s.addCell(saved.decl, saved.declared)
		if err == nil {
			err = s.restoreValues(c.Write(), saved.SavedColumn)
		}
		if err != nil {
			return err
		}
	}
	s.connectReactions()
	s.forgetShadows()
	mark := s.Mark()
	s.pool.Lock()
	s.rebase(snap, mark)
	s.pool.Unlock()
	return s.Settle()
}

// releaseUnused frees the empty tables' room where the snapshot has no use for it, so that a runaway spawn does not
// keep the world at its memory limit.
func (s *Store) releaseUnused(snap *Snapshot) {
	needed := make([]int, len(s.tables))
	for _, saved := range snap.tables {
		needed[saved.id] = len(saved.Entities())
	}
	for _, t := range s.tables[1:] {
		if cap(t.entities) > 4*needed[t.id]+1<<16 {
			s.freeRoom(t)
		}
	}
}

// freeRoom gives back all the memory of an empty table.
func (s *Store) freeRoom(t *Table) {
	s.meta.Free(t.block)
	t.entities, t.block = nil, arena.Block{}
	for i := range t.columns {
		c := &t.columns[i]
		s.columns.Free(c.block)
		s.allocColumn(c, c.Type, 0)
	}
}

func (s *Store) restoreTable(t *Table, saved *SavedTable) error {
	entities := saved.Entities()
	if !s.reserve(t, len(entities)) {
		return ErrMemory
	}
	t.entities = append(t.entities, entities...)
	for row, e := range entities {
		s.index[e.Slot()] = makeRecord(e, t.id, row)
	}
	for i := range t.columns {
		if err := s.restoreValues(t.Bytes(&t.columns[i]), saved.columns[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) restoreValues(values []byte, saved SavedColumn) error {
	copy(values, saved.Bytes())
	return saved.Type.Rehome(values, saved.Heap(), s.heap)
}

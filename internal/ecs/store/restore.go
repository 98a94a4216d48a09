package store

import (
	"github.com/molt-engine/molt/internal/ecs/arena"
)

// Restoring cannot lack room. A snapshot's blocks are no larger than those that the world once held together, so they
// fit when they are packed into an empty region; a Draft checks the same of its own. Its strings and lists fit because
// no snapshot is made of more than the heap can hold.

// Restore makes the world what it was at one of its snapshots, types and cells included. Every byte is rewritten, so it
// also repairs what a stray write has reached.
func (s *Store) Restore(snap *Snapshot) error {
	if snap.pool != s.pool {
		panic("molt: a snapshot can only be restored to the world that it was taken of")
	}
	snap.Tables()
	s.emptyTables()
	s.heap.Truncate(0)
	s.Tick, s.Seed, s.time, s.plainTick = snap.tick, snap.seed, snap.time, snap.plainTick
	s.types, s.alive, s.resumed = snap.types, snap.alive, snap.resumed
	s.dormant, s.names, s.byID = snap.dormant, snap.names, nil
	s.dropCells(func(*Cell) bool { return true })
	for i := range snap.cells {
		c := &Cell{CellDecl: snap.cells[i].decl, store: s, declared: snap.cells[i].declared}
		s.cells, s.cellNamed[c.Name] = append(s.cells, c), c
	}
	s.fitColumns()
	if !s.reuseRoom(snap) {
		s.repack(snap)
	}
	if err := s.restoreValues(snap); err != nil {
		return err
	}
	s.restoreFree(snap)
	s.index = s.index[:snap.slots]
	s.reindex()
	s.connectReactions()
	s.forgetShadows()
	mark := s.Mark()
	s.pool.Lock()
	s.endList()
	s.tableMark = 0 // a steady snapshot's tables are not to be shared
	s.rebase(snap, mark)
	s.pool.Unlock()
	s.compactAt = max(s.compactAt, len(s.heap.Used()))
	return s.Settle()
}

// reuseRoom makes room for a snapshot with as few changes as it can, so that the pages stay mapped.
func (s *Store) reuseRoom(snap *Snapshot) bool {
	needed := make([]int, len(s.tables))
	for _, saved := range snap.tables {
		needed[saved.id] = len(saved.Entities())
	}
	for _, t := range s.tables[1:] {
		// A runaway spawn must not keep its memory.
		if t.bytesFor(cap(t.entities)-4*needed[t.id]) > 1<<20 {
			s.freeRoom(t)
		}
	}
	for _, t := range s.tables[1:] {
		if n := needed[t.id]; n > cap(t.entities) && !s.growTo(t, n, rowsFor(n)) {
			return false
		}
	}
	for _, c := range s.cells {
		if !s.allocColumn(&c.column, c.Type, 1) {
			return false
		}
	}
	s.index, s.free = s.index[:0], s.free[:0]
	runs := arena.Cast[uint64](s.arena.Bytes(s.runsBlock))[:0]
	return s.moveIndex(snap.slots) && growMeta(s, &s.free, &s.freeBlock, len(snap.freeIDs())) &&
		growMeta(s, &runs, &s.runsBlock, 2*len(snap.runs.list))
}

// blockSizes lists what a snapshot needs in the two regions, in the order in which repack hands it out.
func (snap *Snapshot) blockSizes() (meta, columns []int) {
	meta = []int{8 * snap.slots, 8 * len(snap.freeIDs()), 16 * len(snap.runs.list)}
	for _, t := range snap.tables {
		rows := rowsFor(len(t.Entities()))
		meta = append(meta, 8*rows)
		for _, c := range t.columns {
			columns = append(columns, rows*c.Type.Size)
		}
	}
	for i := range snap.cells {
		columns = append(columns, snap.cells[i].Type.Size)
	}
	return meta, columns
}

// repack drops every block, and lays out those of a snapshot with no gaps.
func (s *Store) repack(snap *Snapshot) {
	for _, t := range s.tables[1:] {
		s.freeRoom(t)
	}
	s.reserved = nil
	metaSizes, columnSizes := snap.blockSizes()
	meta, columns := s.meta.Repack(metaSizes), s.columns.Repack(columnSizes)
	s.indexBlock, s.freeBlock, s.runsBlock = meta[0], meta[1], meta[2]
	s.index = arena.Cast[record](s.arena.Bytes(s.indexBlock))[:0]
	s.free = arena.Cast[Entity](s.arena.Bytes(s.freeBlock))[:0]
	for i, saved := range snap.tables {
		t := s.tables[saved.id]
		s.placeEntities(t, meta[3+i])
		for j := range t.columns {
			s.placeColumn(&t.columns[j], t.columns[j].Type, columns[0])
			columns = columns[1:]
		}
	}
	for i, c := range s.cells {
		s.placeColumn(&c.column, c.Type, columns[i])
	}
}

func (s *Store) restoreValues(snap *Snapshot) error {
	restore := func(values []byte, saved SavedColumn) error {
		copy(values, saved.Bytes())
		return saved.Type.Rehome(values, saved.Heap(), s.heap)
	}
	for _, saved := range snap.tables {
		t := s.tables[saved.id]
		t.entities = append(t.entities, saved.Entities()...)
		for i := range t.columns {
			if err := restore(t.Bytes(&t.columns[i]), saved.columns[i]); err != nil {
				return err
			}
		}
	}
	for i, c := range s.cells {
		if err := restore(c.Write(), snap.cells[i].SavedColumn); err != nil {
			return err
		}
	}
	return nil
}

package store

import (
	"fmt"
	"slices"

	"github.com/molt-engine/molt/internal/ecs/arena"
)

// The invariants of the tables and the snapshots. They are checked in builds with the tag moltcheck, where a world is
// small enough for that to be quick. None depends on a byte that gameplay code can write in a runner, and checking
// allocates nothing in a steady tick.

const mostChecked = 4096 // slots, and tables

func broken(format string, args ...any) {
	panic("molt: an invariant of the world is broken: " + fmt.Sprintf(format, args...))
}

func (s *Store) checkable() bool { return checking && max(len(s.index), len(s.tables)) <= mostChecked }

// checkTables checks that the index and the tables describe each other, and that every table has its room.
func (s *Store) checkTables() {
	rows := 0
	s.checked = append(s.checked[:0], s.indexBlock, s.freeBlock, s.runsBlock)
	for _, t := range s.tables[1:] {
		rows += len(t.entities)
		for row, e := range t.entities {
			if found, at := s.Locate(e); found != t || at != row {
				broken("the index has %s elsewhere than in row %d of table %d", s.ID(e), row, t.id)
			}
		}
		s.checked = append(s.checked, t.block)
		for i := range t.columns {
			c := &t.columns[i]
			s.checked = append(s.checked, c.block)
			if len(t.entities) > 0 && (c.Type != s.Type(c.ID) || c.size != c.Type.Size) {
				broken("table %d has an old layout of %s", t.id, c.Type.Name)
			}
			if cap(t.entities)*c.size > c.block.Size {
				broken("table %d lacks room for %s", t.id, c.Type.Name)
			}
		}
	}
	s.checkIndex(rows)
	for _, c := range s.cells {
		s.checked = append(s.checked, c.column.block)
	}
	s.checked = slices.DeleteFunc(s.checked, func(b arena.Block) bool { return b.Size == 0 })
	slices.SortFunc(s.checked, func(a, b arena.Block) int { return a.Offset - b.Offset })
	for i := 1; i < len(s.checked); i++ {
		if s.checked[i].Offset < s.checked[i-1].End() {
			broken("the blocks %+v and %+v overlap", s.checked[i-1], s.checked[i])
		}
	}
}

func (s *Store) checkIndex(rows int) {
	records := 0
	for _, r := range s.index {
		if r != 0 {
			records++
		}
	}
	if records != rows || s.alive != rows {
		broken("there are %d rows, %d records and %d entities", rows, records, s.alive)
	}
	var free [mostChecked]bool
	for _, e := range s.free {
		if e.Slot() == 0 || e.Slot() >= len(s.index) || s.index[e.Slot()] != 0 || free[e.Slot()] {
			broken("%s is on the free list, and is not available", s.ID(e))
		}
		free[e.Slot()] = true
	}
}

// checkSnapshot checks that a snapshot has the shape of the world that it was just taken of, and holds its parts.
func (s *Store) checkSnapshot(snap *Snapshot) {
	rows := 0
	for _, saved := range snap.tables {
		t := s.tables[saved.id]
		rows += len(t.entities)
		if saved.refs < 1 || saved.entities.refs < 1 || !slices.Equal(saved.Entities(), t.entities) {
			broken("a snapshot has other entities in table %d", t.id)
		}
		for i, c := range saved.columns {
			if c.Type.Name != t.columns[i].Type.Name || len(c.Bytes()) != len(t.Bytes(&t.columns[i])) ||
				c.blob != nil && c.blob.refs < 1 {
				broken("a snapshot has another column of %s in table %d", c.Type.Name, t.id)
			}
		}
	}
	if rows != snap.alive || len(snap.cells) != len(s.cells) || !slices.Equal(snap.freeIDs(), s.free) {
		broken("a snapshot lacks a table, a cell or a free id")
	}
}

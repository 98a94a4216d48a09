package store

import (
	"slices"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/registry/schema"
)

// Every column of a table has room for cap(t.entities) rows. A table is idle while it uses under a quarter of that. It
// gives back what it does not use when it has been idle for long, when it has been idle for a moment and another large
// table grows, and whenever memory runs out. Giving back never moves a row.

// How many calls of Settle make a moment, and a long time.
const idleBriefly, idleLong = 2, 120

type roomState struct {
	large   []*Table // those with at least a page of room
	settles int
}

// rowsFor is the capacity that a table gets when it asks for n rows.
func rowsFor(n int) int { return arena.SizeFor(8*n) / 8 }

func (t *Table) bytesFor(rows int) int {
	size := 8
	for i := range t.columns {
		size += t.columns[i].size
	}
	return rows * size
}

// reserve makes room for n rows.
func (s *Store) reserve(t *Table, n int) bool { return n <= cap(t.entities) || s.grow(t, n) }

func (s *Store) grow(t *Table, n int) bool {
	t.busy = s.settles
	if t.bytesFor(n) >= arena.PageSize {
		s.shrinkIdle(idleBriefly)
	}
	if s.growTo(t, n, rowsFor(max(n, 2*cap(t.entities)))) {
		return true
	}
	s.shrinkAll()
	if s.growTo(t, n, rowsFor(n+n/8)) {
		return true
	}
	s.shrink(t) // some of its columns may have grown
	return s.growTo(t, n, rowsFor(n))
}

// growTo gives t room for rows, of which n are about to be written.
func (s *Store) growTo(t *Table, n, rows int) bool {
	for i := range t.columns {
		c := &t.columns[i]
		if rows*c.size <= c.block.Size {
			continue
		}
		old := *c
		if !s.allocColumn(c, c.Type, rows) {
			return false
		}
		s.prefault(c.block, n*c.size)
		copy(c.data, t.Bytes(&old))
		s.columns.Free(old.block)
		s.restructured(t)
	}
	block, ok := s.meta.Alloc(8 * rows)
	if !ok {
		return false
	}
	s.prefault(block, 8*n)
	old := t.block
	s.placeEntities(t, block)
	s.meta.Free(old)
	return true
}

// placeEntities moves a table's entities to a block, whose size is the table's capacity from then on.
func (s *Store) placeEntities(t *Table, block arena.Block) {
	t.entities, t.block = append(arena.Cast[Entity](s.arena.Bytes(block))[:0], t.entities...), block
	t.busy = s.settles
	s.restructured(t)
	if !t.large && t.bytesFor(cap(t.entities)) >= arena.PageSize {
		t.large, s.large = true, append(s.large, t)
	}
}

// shrink gives back the room that a table does not use.
func (s *Store) shrink(t *Table) {
	n := len(t.entities)
	if n == 0 {
		s.freeRoom(t)
		return
	}
	rows := rowsFor(n)
	t.entities, t.block = t.entities[:n:rows], s.meta.Shrink(t.block, 8*rows)
	for i := range t.columns {
		c := &t.columns[i]
		c.block = s.columns.Shrink(c.block, rows*c.size)
		c.data = c.data[:c.block.Size]
	}
}

func (s *Store) shrinkAll() {
	for _, t := range s.tables[1:] {
		s.shrink(t)
	}
}

// retrying makes an allocation, and tries it once more, with all unused room given back, if it fails.
func (s *Store) retrying(allocate func() bool) bool {
	if allocate() {
		return true
	}
	s.shrinkAll()
	return allocate()
}

// shrinkIdle shrinks the large tables that have been idle for so many calls of Settle.
func (s *Store) shrinkIdle(settles int) {
	s.large = slices.DeleteFunc(s.large, func(t *Table) bool {
		if 4*len(t.entities) >= cap(t.entities) {
			t.busy = s.settles
		} else if s.settles-t.busy >= settles {
			s.shrink(t)
		}
		t.large = t.bytesFor(cap(t.entities)) >= arena.PageSize
		return !t.large
	})
}

// freeRoom gives back all the memory of an empty table.
func (s *Store) freeRoom(t *Table) {
	s.meta.Free(t.block)
	t.entities, t.block = nil, arena.Block{}
	for i := range t.columns {
		c := &t.columns[i]
		s.columns.Free(c.block)
		s.placeColumn(c, c.Type, arena.Block{})
	}
}

// prefault maps the start of a new block in one call, which costs far less than a fault for each page.
func (s *Store) prefault(block arena.Block, size int) {
	if size >= arena.PageSize {
		s.arena.Prefault(arena.Block{Offset: block.Offset, Size: size})
	}
}

// allocColumn gives c a type and fresh room for it. The caller frees its old block.
func (s *Store) allocColumn(c *Column, t *schema.Type, rows int) bool {
	var block arena.Block
	if size := rows * t.Size; size > 0 {
		var ok bool
		block, ok = s.allocBlock(size)
		if !ok {
			return false
		}
	}
	s.placeColumn(c, t, block)
	return true
}

func (s *Store) placeColumn(c *Column, t *schema.Type, block arena.Block) {
	c.Type, c.size, c.block, c.data = t, t.Size, block, s.arena.Bytes(block)
}

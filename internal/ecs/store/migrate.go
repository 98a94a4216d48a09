package store

import (
	"fmt"
	"slices"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/registry/schema"
)

// Report says what a migration did.
type Report struct {
	BytesMoved int
	Changes    []string
}

func (r *Report) say(format string, args ...any) {
	r.Changes = append(r.Changes, fmt.Sprintf(format, args...))
}

// Prepare sets aside the columns that migrating to a catalog would need, and returns the parts that will be written.
// Prefaulting those meanwhile, on another goroutine, shortens the migration. Unprepare must follow.
func (s *Store) Prepare(c Catalog) []arena.Block {
	var written []arena.Block
	for _, to := range c.Types {
		id, known := s.Component(to.Name)
		if !known || to.Size == 0 || schema.Mismatch(s.types[id], to) == "" {
			continue
		}
		for _, t := range s.tables[1:] {
			if len(t.entities)*to.Size < arena.PageSize || t.Column(id) == nil {
				continue
			}
			if block, ok := s.columns.Alloc(cap(t.entities) * to.Size); ok {
				s.reserved = append(s.reserved, block)
				written = append(written, arena.Block{Offset: block.Offset, Size: len(t.entities) * to.Size})
			}
		}
	}
	return written
}

// Fits reports whether every type that the world knows has the same layout in a catalog.
func (s *Store) Fits(c Catalog) bool {
	next := map[string]*schema.Type{}
	for _, t := range slices.Concat(s.registered, c.Types) {
		next[t.Name] = t
	}
	return !slices.ContainsFunc(s.types, func(t *schema.Type) bool {
		return t != nil && (next[t.Name] == nil || schema.Mismatch(t, next[t.Name]) != "")
	})
}

// Follows reports whether the world has been migrated to this very catalog, and to no other since.
func (s *Store) Follows(c Catalog) bool {
	wanted := map[*schema.Type]bool{}
	for _, t := range slices.Concat(c.Types, s.registered) {
		id, known := s.Component(t.Name)
		if !known || s.types[id] != t && !wanted[s.types[id]] {
			return false
		}
		wanted[t] = true
	}
	declared := 0
	for _, cell := range s.cells {
		if cell.declared {
			declared++
		}
	}
	return declared == len(c.Cells) &&
		!slices.ContainsFunc(s.types, func(t *schema.Type) bool { return t != nil && !wanted[t] }) &&
		!slices.ContainsFunc(c.Cells, func(d CellDecl) bool { return s.Cell(d.Name) == nil || s.Cell(d.Name).Type != d.Type })
}

// Unprepare frees what Prepare set aside and no migration used.
func (s *Store) Unprepare() {
	for _, block := range s.reserved {
		s.columns.Free(block)
	}
	s.reserved = nil
}

func (s *Store) allocBlock(size int) (arena.Block, bool) {
	for i, block := range s.reserved {
		if block.Size == arena.SizeFor(size) {
			s.reserved = slices.Delete(s.reserved, i, i+1)
			return block, true
		}
	}
	return s.columns.Alloc(size)
}

// Occupied lists the large parts of the arena that hold data, for a new runner to prefault.
func (s *Store) Occupied() []arena.Block {
	var blocks []arena.Block
	for _, t := range s.tables[1:] {
		for i := range t.columns {
			if c := &t.columns[i]; len(t.Bytes(c)) >= arena.PageSize {
				blocks = append(blocks, arena.Block{Offset: c.block.Offset, Size: len(t.Bytes(c))})
			}
		}
	}
	return blocks
}

// Migrate makes the world fit a catalog. Values follow names; only columns whose layout changed are touched. What has
// no place goes dormant, and dormant data that has one again comes back. After an error, restore a snapshot.
func (s *Store) Migrate(c Catalog) (Report, error) {
	var report Report
	types, err := s.internAll(c)
	if err != nil {
		return report, err
	}
	s.Mark()
	before := slices.Concat(s.types, make([]*schema.Type, len(types)-len(s.types)))
	if err := s.renameAll(types, &report); err != nil {
		return report, fmt.Errorf("cannot rename a type: %w", err)
	}
	for id, from := range before {
		if from != nil && types[id] == nil {
			if err := s.sleep(ComponentID(id), before, types, &report); err != nil {
				return report, err
			}
		}
	}
	for id, from := range before {
		if to := types[id]; from != nil && to != nil && from != to {
			if err := s.convert(ComponentID(id), from, to, &report); err != nil {
				return report, fmt.Errorf("cannot migrate %s: %w", to.Name, err)
			}
		}
	}
	s.types = types
	s.fitColumns()
	for id, to := range types {
		if to != nil && (before[id] == nil || len(to.Was) > 0) {
			if err := s.wake(ComponentID(id), renamedBack(before, types, to), &report); err != nil {
				return report, fmt.Errorf("cannot restore %s: %w", to.Name, err)
			}
		}
	}
	if err := s.declareCells(c.Cells, &report); err != nil {
		return report, err
	}
	for _, id := range s.scanning {
		if s.components[id].scanned == 0 {
			if err := s.scan(id); err != nil {
				return report, err
			}
		}
	}
	return report, nil
}

// internAll returns the catalog's types by id.
func (s *Store) internAll(c Catalog) ([]*schema.Type, error) {
	all := slices.Concat(c.Types, s.registered)
	for _, t := range all {
		if _, err := s.intern(t.Name); err != nil {
			return nil, err
		}
	}
	types := make([]*schema.Type, len(s.components))
	for _, t := range all {
		if id := s.byName[t.Name]; types[id] == nil {
			types[id] = t
		}
	}
	return types, nil
}

// convert moves every value of a type to its new layout.
func (s *Store) convert(id ComponentID, from, to *schema.Type, report *Report) error {
	m := schema.NewMigration(from, schema.Reverting(from, to))
	var older *notes
	if m.Revives() || m.Loses() {
		older = s.takeDormant(to.Name)
	}
	held := false
	for _, t := range s.tables[1:] {
		if c := t.Column(id); c != nil && len(t.entities) > 0 {
			held = true
			t.written = s.clock // so that snapshots take up the new schema
			if err := s.convertColumn(m, to, c, t, older, report); err != nil {
				return err
			}
		}
	}
	if cell := s.cellNamed[to.Name]; cell != nil {
		held = true
		if err := s.convertCell(m, to, cell, report); err != nil {
			return err
		}
	}
	if held {
		report.Changes = append(report.Changes, m.Changes()...)
	}
	return nil
}

// rewrite runs a migration over the first n values of a column. rows says how many it must have room for.
func (s *Store) rewrite(m *schema.Migration, to *schema.Type, c *Column, n int, rows func() int, lost func(int, string)) error {
	old := *c
	if !s.allocColumn(c, to, rows()) {
		s.shrinkAll()
		old = *c
		if !s.allocColumn(c, to, rows()) {
			return ErrMemory
		}
	}
	defer s.columns.Free(old.block)
	c.written = s.clock
	return m.Run(c.data[:n*to.Size], old.data[:n*old.size], n, s.heap, s, lost)
}

func (s *Store) convertColumn(m *schema.Migration, to *schema.Type, c *Column, t *Table, older *notes, r *Report) error {
	if m.Moves() {
		lost := func(row int, json string) { s.SetDormant(t.entities[row], to.Name, json) }
		if err := s.rewrite(m, to, c, len(t.entities), func() int { return cap(t.entities) }, lost); err != nil {
			return err
		}
		r.BytesMoved += len(t.Bytes(c))
	}
	return s.revive(m, to, c, t, older)
}

// revive offers a migrated column the dormant fields that its entities had before.
func (s *Store) revive(m *schema.Migration, to *schema.Type, c *Column, t *Table, older *notes) error {
	for row := 0; older != nil && row < len(t.entities); row++ {
		e := t.entities[row]
		if kept := older.get(e); kept != "" {
			left, err := m.Revive(c.Value(row), s.heap, s, kept)
			if err != nil {
				return err
			}
			s.Touch(t, c)
			s.SetDormant(e, to.Name, schema.JoinDormant(left, s.Dormant(e, to.Name)))
		}
	}
	return nil
}

func (s *Store) convertCell(m *schema.Migration, to *schema.Type, cell *Cell, report *Report) (err error) {
	var newer string
	if m.Moves() {
		if err := s.rewrite(m, to, &cell.column, 1, func() int { return 1 }, func(_ int, json string) { newer = json }); err != nil {
			return err
		}
		report.BytesMoved += to.Size
	}
	cell.Type, cell.column.Type = to, to
	if cell.Private {
		return nil
	}
	older := s.dormant.resources[cell.Name]
	if older != "" && m.Revives() {
		if older, err = m.Revive(cell.Write(), s.heap, s, older); err != nil {
			return err
		}
	}
	s.SetDormantResource(cell.Name, schema.JoinDormant(older, newer))
	return nil
}

// declareCells makes the cells that code asks for, and drops the private ones that it no longer does.
func (s *Store) declareCells(decls []CellDecl, report *Report) error {
	for _, c := range s.cells {
		c.declared = false
	}
	for _, decl := range decls {
		if err := s.declareCell(decl, report); err != nil {
			return fmt.Errorf("%s: %w", decl.Name, err)
		}
	}
	s.dropCells(func(c *Cell) bool { return c.Private && !c.declared })
	if len(s.dormant.cells) > 0 && s.HasCode() {
		s.thawDormant().cells = nil
	}
	s.connectReactions()
	return nil
}

func (s *Store) declareCell(decl CellDecl, report *Report) (err error) {
	c := s.cellNamed[decl.Name]
	if c == nil {
		if c, err = s.addCell(decl, true); err != nil {
			return err
		}
		for _, name := range decl.Was {
			if old := s.cellNamed[name]; old != nil && !old.declared {
				c.column, old.column, c.Type, old.Type = old.column, c.column, old.Type, c.Type
				c.Write()
				break
			}
		}
	}
	if c.Type != decl.Type {
		if decl.Private && !decl.Transient && schema.Mismatch(c.Type, decl.Type) != "" && schema.ReadRef(c.Read()).Len > 0 {
			report.say("Unread events of %s have its new layout.", decl.Type.Fields[0].Type.Elem.Name)
		}
		err = s.convertCell(schema.NewMigration(c.Type, schema.Reverting(c.Type, decl.Type)), decl.Type, c, &Report{})
	}
	c.CellDecl, c.declared = decl, true
	return err
}

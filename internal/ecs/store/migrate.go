package store

import (
	"fmt"
	"slices"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/registry/schema"
)

// The model of migrating a world. A type is known by its name, and keeps its ComponentID for good. Under that name an
// entity has a live value, with perhaps an overlay of dormant fields; or a whole dormant value; or nothing. Migrate
// takes the types through these steps, and each moves values from one of those states to another:
//
//  1. rename.go: a new type takes the values of one that it names as its earlier self.
//  2. sleep.go: the values of a type that is gone become dormant.
//  3. convert.go: those of a type that stays move to its new layout, by a schema.Migration.
//  4. sleep.go: dormant values wake, where there is a type for them again.
//  5. The cells that the code asks for are made, and the private ones that it does not are dropped.
//
// No step makes or ends an entity, or tells a reacting system of a component that came or went. Each depends only on
// the world and the two catalogs, never on how the world came about, which is what lets a load repeat a reload.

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
	if err := s.renameAll(before, types, &report); err != nil {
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
	if len(report.Changes) > 0 {
		s.plainTick = never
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

// declareCells makes the cells that code asks for, and drops the private ones that it no longer does.
func (s *Store) declareCells(decls []CellDecl, report *Report) error {
	for _, c := range s.cells {
		c.declared = false
	}
	for _, decl := range decls {
		if c := s.cellNamed[decl.Name]; c != nil {
			c.declared = true
		}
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
		if old := s.earlierCell(decl); old != nil {
			c.column, old.column, c.Type, old.Type = old.column, c.column, old.Type, c.Type
			c.Write()
		}
	}
	if c.Type != decl.Type {
		if decl.Private && !decl.Transient && schema.Mismatch(c.Type, decl.Type) != "" && isQueue(c.Type) && isQueue(decl.Type) &&
			schema.ReadRef(c.Read()).Len > 0 {
			report.say("Unread events of %s have its new layout.", decl.Type.Fields[0].Type.Elem.Name)
		}
		err = s.convertCell(schema.NewMigration(c.Type, schema.Reverting(c.Type, decl.Type)), decl.Type, c, &Report{})
	}
	c.CellDecl, c.declared = decl, true
	return err
}

func isQueue(t *schema.Type) bool { return len(t.Fields) > 0 && t.Fields[0].Type.Kind == schema.List }

// earlierCell returns the cell that a new one is renamed from, or whose rename it undoes, or nil.
func (s *Store) earlierCell(decl CellDecl) *Cell {
	for _, name := range decl.Was {
		if old := s.cellNamed[name]; old != nil && !old.declared {
			return old
		}
	}
	for _, old := range s.cells {
		if !old.declared && slices.Contains(old.Was, decl.Name) {
			return old
		}
	}
	return nil
}

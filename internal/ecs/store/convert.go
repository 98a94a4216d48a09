package store

import "github.com/molt-engine/molt/internal/registry/schema"

// convert moves every value of a type to its new layout.
func (s *Store) convert(id ComponentID, from, to *schema.Type, report *Report) error {
	m := schema.NewMigration(from, schema.Reverting(from, to))
	var older *notes
	if m.Revives() {
		older = s.takeDormant(to.Name)
	}
	held := false
	for _, t := range s.tables[1:] {
		if c := t.Column(id); c != nil && len(t.entities) > 0 {
			held = true
			t.written, s.unlisted = s.clock, true // so that snapshots take up the new schema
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

// rewrite gives a column room in its new layout, and runs a migration over its first n values. rows says how many it
// must have room for. It returns the column as it was, whose block the caller frees.
func (s *Store) rewrite(m *schema.Migration, to *schema.Type, c *Column, n int, rows func() int) (Column, error) {
	old := *c
	if !s.allocColumn(c, to, rows()) {
		s.shrinkAll()
		old = *c
		if !s.allocColumn(c, to, rows()) {
			return Column{}, ErrMemory
		}
	}
	c.written = s.clock
	return old, m.Run(c.data[:n*to.Size], old.data[:n*old.size], n, s.heap)
}

func (s *Store) convertColumn(m *schema.Migration, to *schema.Type, c *Column, t *Table, older *notes, r *Report) error {
	if !m.Moves() {
		if m.Revives() {
			s.Touch(t, c) // values may come back, and their hashes follow the names of fields
		}
		return s.carry(m, to.Name, t, c, c, older)
	}
	old, err := s.rewrite(m, to, c, len(t.entities), func() int { return cap(t.entities) })
	defer s.columns.Free(old.block)
	if err != nil {
		return err
	}
	r.BytesMoved += len(t.Bytes(c))
	return s.carry(m, to.Name, t, c, &old, older)
}

// carry works out the dormant data of a column that has been converted from another, given what its entities had.
func (s *Store) carry(m *schema.Migration, name string, t *Table, c, old *Column, older *notes) error {
	if older == nil && !m.Loses() {
		return nil
	}
	for row, e := range t.entities {
		kept := older.get(e)
		if kept == "" && !m.Loses() {
			continue
		}
		overlay, err := m.Carry(c.Value(row), old.Value(row), s.heap, s, kept)
		if err != nil {
			return err
		}
		s.SetDormant(e, name, overlay)
		s.pace(row)
	}
	return nil
}

// pace is called for each row of a loop that makes garbage.
func (s *Store) pace(row int) {
	if row%1024 == 0 {
		s.collector.check(s.SnapshotBytes(), 64)
	}
}

func (s *Store) convertCell(m *schema.Migration, to *schema.Type, cell *Cell, report *Report) (err error) {
	old := cell.column
	if m.Moves() {
		old, err = s.rewrite(m, to, &cell.column, 1, func() int { return 1 })
		defer s.columns.Free(old.block)
		if err != nil {
			return err
		}
		report.BytesMoved += to.Size
	}
	cell.Type, cell.column.Type = to, to
	overlay := s.dormant.resources[cell.Name]
	if !m.Loses() && (overlay == "" || !m.Revives()) {
		return nil
	}
	overlay, err = m.Carry(cell.Write(), old.Value(0), s.heap, s, overlay)
	if !cell.Private {
		s.SetDormantResource(cell.Name, overlay)
	}
	return err
}

package store

// Arrange puts the rows of a table in a new order, which lists each of its entities once. No system reacts to it.
func (s *Store) Arrange(t *Table, order []Entity) {
	var held []byte
	for row, e := range order {
		from := s.index[e.Slot()].row()
		if from == row {
			continue
		}
		other := t.entities[row]
		t.entities[row], t.entities[from] = e, other
		s.index[e.Slot()], s.index[other.Slot()] = makeRecord(e, t.id, row), makeRecord(other, t.id, from)
		for i := range t.columns {
			c := &t.columns[i]
			held = append(held[:0], c.Value(row)...)
			copy(c.Value(row), c.Value(from))
			copy(c.Value(from), held)
		}
		s.restructured(t)
	}
}

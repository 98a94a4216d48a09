package store

// AddPrivate makes a private cell that no catalog has asked for. The world must not have one of that name.
func (s *Store) AddPrivate(decl CellDecl) (*Cell, error) {
	decl.Private = true
	return s.addCell(decl, false)
}

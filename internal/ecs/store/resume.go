package store

import (
	"maps"
	"strings"
)

// ForceID is SetID for a caller that knows no other entity was given the id. One that has it as its generated id
// steps aside.
func (s *Store) ForceID(e Entity, id string) {
	if s.names.frozen {
		s.names = &nameSet{notes: s.names.fork(), lookalikes: maps.Clone(s.names.lookalikes)}
	}
	if old := s.names.get(e); old != "" {
		delete(s.byID, old[1:])
	}
	if _, alike := ParseID(strings.TrimRight(id, "_")); alike {
		if s.names.lookalikes == nil {
			s.names.lookalikes = map[string]bool{}
		}
		s.names.lookalikes[id] = true
	}
	name := "=" + id // so that the empty id is a note too
	s.names.set(e, name)
	if s.byID != nil {
		s.byID[name[1:]] = e
	}
}

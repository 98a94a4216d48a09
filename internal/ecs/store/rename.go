package store

import (
	"slices"

	"github.com/molt-engine/molt/internal/registry/schema"
)

// renameAll moves components straight to a new type that names theirs as its earlier name, or whose rename is
// undone. Going dormant and waking would come to the same, far more slowly.
func (s *Store) renameAll(before, next []*schema.Type, report *Report) error {
	for id, to := range next {
		if to == nil || s.Type(ComponentID(id)) != nil || s.dormant.components[to.Name] != nil {
			continue
		}
		names := to.Was
		if undone := renamedBack(before, next, to); undone != nil {
			names = append(slices.Clip(names), undone.Name)
		}
		for _, name := range names {
			if old, known := s.Component(name); known && next[old] == nil {
				if err := s.rename(old, ComponentID(id), to, report); err != nil {
					return err
				}
				break
			}
		}
	}
	return nil
}

func (s *Store) rename(old, id ComponentID, to *schema.Type, report *Report) error {
	from, holders := s.types[old], s.NewQuery([]ComponentID{old}, nil, nil)
	if holders.Len() == 0 {
		return nil
	}
	s.types = slices.Concat(s.types, make([]*schema.Type, len(s.components)-len(s.types)))
	s.types[id] = to
	s.fitColumns()
	for _, t := range holders.Tables() {
		if t.Column(id) == nil {
			if err := s.toggleWhere(t, id, everyEntity); err != nil {
				return err
			}
		}
	}
	m, older := schema.NewMigration(from, schema.Reverting(from, to)), s.takeDormant(from.Name)
	for _, t := range holders.Tables() {
		if len(t.entities) == 0 {
			continue
		}
		c := t.Column(id)
		if err := m.Run(t.Bytes(c), t.Bytes(t.Column(old)), len(t.entities), s.heap); err != nil {
			return err
		}
		report.BytesMoved += len(t.Bytes(c))
		if err := s.carry(m, to.Name, t, c, t.Column(old), older); err != nil {
			return err
		}
		if err := s.toggleWhere(t, old, everyEntity); err != nil {
			return err
		}
	}
	report.say("%s is now %s, with its data.", from.Name, to.Name)
	report.Changes = append(report.Changes, m.Changes()...)
	return nil
}

func everyEntity(Entity) bool { return true }

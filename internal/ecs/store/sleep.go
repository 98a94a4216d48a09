package store

import (
	"fmt"
	"slices"

	"github.com/molt-engine/molt/internal/registry/schema"
)

// sleep takes a type that no code knows any more out of the tables, and keeps its values dormant.
func (s *Store) sleep(id ComponentID, before, next []*schema.Type, report *Report) error {
	from := s.types[id]
	dropped := 0
	encode := func(value []byte, overlay string) string {
		whole, n := from.Sleep(value, s.heap, s, overlay)
		dropped += n
		return whole
	}
	count := 0
	for _, t := range s.Tables() {
		c := t.Column(id)
		if c == nil {
			continue
		}
		for row, e := range t.entities {
			s.SetDormant(e, from.Name, encode(c.Value(row), s.Dormant(e, from.Name)))
			s.pace(row)
		}
		count += len(t.entities)
		report.BytesMoved += len(t.Bytes(c))
		if err := s.toggleWhere(t, id, everyEntity); err != nil {
			return err
		}
	}
	if cell := s.cellNamed[from.Name]; cell != nil {
		s.SetDormantResource(from.Name, encode(cell.Read(), s.dormant.resources[from.Name]))
		s.dropCells(func(c *Cell) bool { return c == cell })
		count++
	}
	renamed := slices.ContainsFunc(next, func(t *schema.Type) bool {
		return t != nil && (slices.Contains(t.Was, from.Name) ||
			slices.Contains(from.Was, t.Name) && renamedBack(before, next, t) == from)
	})
	if count > 0 && !renamed {
		report.say("%s is gone. Its data is kept dormant: if it was renamed, %s.",
			from.Name, fmt.Sprintf(from.Advice().Was, from.Name))
	}
	if dropped > 0 {
		report.Changes = append(report.Changes, schema.DroppedElements(from.Name, dropped))
	}
	return nil
}

// renamedBack returns the type that was renamed from `to`, if a migration drops it as it brings `to` back, or nil.
func renamedBack(before, next []*schema.Type, to *schema.Type) *schema.Type {
	var renamed *schema.Type
	for id, from := range before {
		switch {
		case from == nil:
		case from.Name == to.Name:
			return nil
		case next[id] == nil && slices.Contains(from.Was, to.Name):
			renamed = from
		}
	}
	return renamed
}

// wake gives a type the dormant values of its name, of any earlier name that no code uses, and of the type whose
// rename is being undone, if there is one.
func (s *Store) wake(id ComponentID, undone *schema.Type, report *Report) error {
	to := schema.Reverting(undone, s.types[id])
	names := slices.Concat([]string{to.Name}, to.Was)
	if undone != nil {
		names = append(names, undone.Name)
	}
	for _, name := range names {
		if _, inUse := s.Component(name); inUse && name != to.Name {
			continue
		}
		components, err := s.wakeComponents(id, to, name)
		if err != nil {
			return err
		}
		resources, err := s.wakeResource(id, to, name)
		if err != nil {
			return err
		}
		report.BytesMoved += (components + resources) * to.Size
		switch {
		case components+resources == 0:
		case name == to.Name:
			report.say("%s is back, with its dormant data.", name)
		default:
			report.say("%s is now %s, with its data.", name, to.Name)
		}
	}
	return nil
}

func (s *Store) wakeComponents(id ComponentID, to *schema.Type, name string) (int, error) {
	kept := s.dormant.components[name]
	if kept == nil {
		return 0, nil
	}
	type sleeper struct {
		entity Entity
		json   string
	}
	var sleepers []sleeper
	for e, json := range kept.all() {
		if _, has := s.Read(e, id); s.Alive(e) && !has {
			sleepers = append(sleepers, sleeper{e, json})
		}
	}
	for _, t := range s.Tables() {
		if t.Column(id) == nil {
			if err := s.toggleWhere(t, id, func(e Entity) bool { return kept.get(e) != "" }); err != nil {
				return 0, err
			}
		}
	}
	for i, one := range sleepers {
		s.pace(i)
		value, _ := s.Write(one.entity, id)
		left, err := to.Wake(value, s.heap, s, one.json)
		if err != nil {
			return 0, err
		}
		s.SetDormant(one.entity, name, "")
		s.SetDormant(one.entity, to.Name, left)
	}
	for e := range s.dormant.components[name].all() {
		if s.Alive(e) {
			return len(sleepers), nil
		}
	}
	s.takeDormant(name)
	return len(sleepers), nil
}

func (s *Store) wakeResource(id ComponentID, to *schema.Type, name string) (int, error) {
	json := s.dormant.resources[name]
	if json == "" {
		return 0, nil
	}
	if name == to.Name && s.cellNamed[name] != nil {
		return 0, nil // an overlay of fields, not a whole value
	}
	// Under a hint that comes late, the resource has existed with its default, and the dormant value replaces that.
	cell, err := s.Resource(id)
	if err != nil {
		return 0, err
	}
	left, err := to.Wake(cell.Write(), s.heap, s, json)
	if err != nil {
		return 0, err
	}
	s.SetDormantResource(name, "")
	s.SetDormantResource(to.Name, left)
	return 1, nil
}

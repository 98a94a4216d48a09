package store

import (
	"maps"
	"slices"
)

// dormantSet is the data that today's code has no type or field for, as JSON by type name. It lies beside the tables,
// so it cannot affect their order or the hash.
type dormantSet struct {
	components map[string]*notes
	names      []string // the keys of components, sorted, or nil if they have changed since they were listed
	resources  map[string]string
	cells      map[string]string // private cells that wait for code. The map is replaced, not changed
	cellsTick  uint64
	forked     map[string]bool // the notes that no snapshot shares
	frozen     bool
	refs       int // holders among snapshots, under the pool's lock
}

type dormantState struct{ dormant *dormantSet }

func (d *dormantSet) typeNames() []string {
	if d.names == nil && len(d.components) > 0 {
		d.names = slices.Sorted(maps.Keys(d.components))
	}
	return d.names
}

func (s *dormantState) thawDormant() *dormantSet {
	if d := s.dormant; d.frozen || d.forked == nil {
		s.dormant = &dormantSet{
			components: map[string]*notes{}, names: d.names, resources: map[string]string{},
			cells: d.cells, cellsTick: d.cellsTick, forked: map[string]bool{},
		}
		maps.Copy(s.dormant.components, d.components)
		maps.Copy(s.dormant.resources, d.resources)
	}
	return s.dormant
}

// DormantTypes lists, sorted, the names under which entities may have dormant data.
func (s *Store) DormantTypes() []string { return s.dormant.typeNames() }

// Dormant returns what a living entity keeps under a type's name, or "". If the entity has that component it is an
// overlay of fields; otherwise it is a whole value.
func (s *dormantState) Dormant(e Entity, name string) string {
	return s.dormant.components[name].get(e)
}

// SetDormant replaces that. "" removes it.
func (s *dormantState) SetDormant(e Entity, name, json string) {
	if s.Dormant(e, name) == json {
		return
	}
	d := s.thawDormant()
	if !d.forked[name] {
		own := notes{}
		if shared := d.components[name]; shared != nil {
			own = shared.fork()
		} else {
			d.names = nil
		}
		d.components[name], d.forked[name] = &own, true
	}
	d.components[name].set(e, json)
}

// takeDormant removes and returns all that is kept under a name, or nil.
func (s *dormantState) takeDormant(name string) *notes {
	kept := s.dormant.components[name]
	if kept != nil {
		d := s.thawDormant()
		delete(d.components, name)
		delete(d.forked, name)
		d.names = nil
	}
	return kept
}

// DormantResources returns the dormant data of resources, by type name. The caller must not change it.
func (s *dormantState) DormantResources() map[string]string { return s.dormant.resources }

// SetDormantResource replaces one entry of that. "" removes it.
func (s *dormantState) SetDormantResource(name, json string) {
	switch {
	case s.dormant.resources[name] == json:
	case json == "":
		delete(s.thawDormant().resources, name)
	default:
		s.thawDormant().resources[name] = json
	}
}

// Prune drops all dormant data, and returns how many values had some.
func (s *Store) Prune() int {
	count := len(s.dormant.resources)
	for _, kept := range s.dormant.components {
		for e := range kept.all() {
			if s.Alive(e) {
				count++
			}
		}
	}
	s.dormant = &dormantSet{cells: s.dormant.cells, cellsTick: s.dormant.cellsTick}
	return count
}

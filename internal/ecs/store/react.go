package store

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/registry/schema"
)

// Reaction is what the store records in a cell.
type Reaction uint8

// The reactions. A cell for OnDespawned is a list of {entity, value}; the others have the type WatcherType.
const (
	OnAdded Reaction = iota + 1
	OnRemoved
	OnChanged
	OnDespawned
)

// WatcherType is what one reacting system has yet to see. Until it has first run, every entity counts as added and
// as changed.
var WatcherType = schema.StructOf("molt::Watcher",
	schema.Field{Name: "pending", Type: schema.ListOf(schema.Primitive(schema.Entity))},
	schema.Field{Name: "has_run", Type: schema.Primitive(schema.Bool)})

const hasRunOffset = schema.RefSize

// reactions lists the cells that hear of one component.
type reactions struct {
	gained, lost, changed, despawned []*Cell

	// A declared write says only that a column may have changed. A hash of each value, by slot, finds the rows that did.
	// None outlasts its value, so that what is pending is the same in a world that was loaded.
	shadow  SlotMap[uint64]
	holders *Query
	scanned uint64 // a Mark, or 0 if shadow is not up to date with any
}

func (r *reactions) watched() bool { return len(r.gained)+len(r.lost)+len(r.despawned) > 0 }

// connectReactions points components at the cells that react to them.
func (s *Store) connectReactions() {
	for i := range s.components {
		r := &s.components[i].reactions
		r.gained, r.lost, r.changed, r.despawned = nil, nil, nil, nil
	}
	for _, c := range s.cells {
		id, known := s.Component(c.Of)
		if !known {
			continue
		}
		switch r := &s.components[id].reactions; c.Reaction {
		case OnAdded:
			r.gained = append(r.gained, c)
		case OnRemoved:
			r.lost = append(r.lost, c)
		case OnChanged:
			r.gained, r.changed = append(r.gained, c), append(r.changed, c)
		case OnDespawned:
			r.despawned = append(r.despawned, c)
		}
	}
	s.scanning = s.scanning[:0]
	for id := range s.components {
		if r := &s.components[id].reactions; len(r.changed) > 0 {
			s.scanning = append(s.scanning, ComponentID(id))
		} else {
			r.shadow, r.scanned = SlotMap[uint64]{}, 0
		}
	}
	for _, t := range s.tables[1:] {
		t.watched = slices.ContainsFunc(t.columns, func(c Column) bool { return s.components[c.ID].watched() })
	}
}

func note(watchers []*Cell, entities ...Entity) error {
	for _, c := range watchers {
		for _, e := range entities {
			item, err := c.Append()
			if err != nil {
				return err
			}
			binary.LittleEndian.PutUint64(item, uint64(e))
		}
	}
	return nil
}

func (s *Store) noteSpawned(t *Table, first int) error {
	for i := range t.columns {
		if err := note(s.components[t.columns[i].ID].gained, t.entities[first:]...); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) noteDespawned(t *Table, row int) error {
	for i := range t.columns {
		for _, queue := range s.components[t.columns[i].ID].despawned {
			item, err := queue.Append()
			if err != nil {
				return err
			}
			clear(item)
			binary.LittleEndian.PutUint64(item, uint64(t.entities[row]))
			copy(item[queue.elem().Fields[1].Offset:], t.columns[i].Value(row))
		}
	}
	return nil
}

func (s *Store) forgetShadows() {
	for _, id := range s.scanning {
		s.components[id].scanned = 0
	}
}

// scan tells the Changed watchers of a component about each value that differs from the last scan.
func (s *Store) scan(id ComponentID) error {
	r := &s.components[id].reactions
	if r.holders == nil {
		r.holders = s.NewQuery([]ComponentID{id}, nil, nil)
	}
	since := r.scanned
	r.scanned = s.Mark()
	if since == 0 {
		r.shadow = SlotMap[uint64]{}
	}
	for _, t := range r.holders.Tables() {
		c := t.Column(id)
		if c.size == 0 || !t.ChangedSince(c, since) {
			continue
		}
		for row, e := range t.entities {
			hash, shadow := c.Type.Hash(c.Value(row), s.heap, uint64(e)), r.shadow.At(e.Slot())
			if hash == *shadow {
				continue
			}
			*shadow = hash
			if since != 0 {
				if err := noteChanged(r.changed, e); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// noteChanged passes over the watchers that have yet to run, for which every entity counts.
func noteChanged(watchers []*Cell, e Entity) error {
	for i, c := range watchers {
		if c.Read()[hasRunOffset] != 0 {
			if err := note(watchers[i:i+1], e); err != nil {
				return err
			}
		}
	}
	return nil
}

// Pending returns the living entities that a watcher has yet to see, once each and sorted by id, or all = true if every
// entity counts. The slice is valid until the world next changes.
func (s *Store) Pending(watcher *Cell) (entities []Entity, all bool, err error) {
	if id, known := s.Component(watcher.Of); known && watcher.Reaction == OnChanged {
		if err := s.scan(id); err != nil {
			return nil, false, err
		}
	}
	entities, err = s.tidyWatcher(watcher)
	return entities, watcher.Read()[hasRunOffset] == 0 && watcher.Reaction != OnRemoved, err
}

// Seen says that the watcher's system has run on all that was pending.
func (s *Store) Seen(watcher *Cell) {
	watcher.Truncate(0)
	if watcher.Read()[hasRunOffset] == 0 {
		watcher.Write()[hasRunOffset] = 1
	}
}

func (s *Store) tidyWatcher(watcher *Cell) ([]Entity, error) {
	items, err := watcher.Items()
	if err != nil || len(items) == 0 {
		return nil, err
	}
	watcher.Write()
	entities := slices.DeleteFunc(arena.Cast[Entity](items), func(e Entity) bool { return !s.Alive(e) })
	slices.SortFunc(entities, cmp.Compare)
	entities = slices.Compact(entities)
	watcher.Truncate(len(entities))
	return entities, nil
}

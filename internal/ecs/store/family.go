package store

import (
	"fmt"
	"iter"
	"strings"

	"github.com/molt-engine/molt/internal/ecs/arena"
)

// ParentOf returns the living parent of an entity, or null.
func (s *Store) ParentOf(e Entity) Entity {
	if value, ok := s.Read(e, s.parent); ok {
		if parent := arena.Cast[Entity](value)[0]; s.Alive(parent) {
			return parent
		}
	}
	return 0
}

// children yields each entity that has a molt::Parent, and the entity that it names.
func (s *Store) children() iter.Seq2[Entity, Entity] {
	return func(yield func(child, parent Entity) bool) {
		if s.withParent == nil {
			s.withParent = s.NewQuery([]ComponentID{s.parent}, nil, nil)
		}
		for _, t := range s.withParent.Tables() {
			for row, parent := range arena.Cast[Entity](t.Bytes(t.Column(s.parent))) {
				if !yield(t.entities[row], parent) {
					return
				}
			}
		}
	}
}

// DespawnOrphans ends each entity whose molt::Parent is dead, with its descendants.
func (s *Store) DespawnOrphans() error {
	s.orphans = true
	if err := s.despawnOrphans(); err != nil {
		return err
	}
	return s.recycle()
}

// despawnOrphans ends the descendants of entities that have been despawned.
func (s *Store) despawnOrphans() error {
	if !s.orphans {
		return nil
	}
	// Passes over the column find shallow families quickly. A deep one gets a map, so that it is not quadratic.
	const passes = 4
	var below map[Entity][]Entity
	for pass := 0; s.orphans; pass++ {
		s.orphans = false
		if pass == passes {
			below = map[Entity][]Entity{}
		}
		doomed := s.doomed[:0]
		for child, parent := range s.children() {
			if parent != 0 && !s.Alive(parent) {
				doomed = append(doomed, child)
			} else if below != nil {
				below[parent] = append(below[parent], child)
			}
		}
		for i := 0; i < len(doomed); i++ {
			if err := s.despawn(doomed[i]); err != nil {
				return err
			}
			doomed = append(doomed, below[doomed[i]]...)
		}
		s.doomed = doomed
	}
	return nil
}

// CheckParents returns an error that names the entities of a cycle of parents, if there is one.
func (s *Store) CheckParents() error {
	var walks []int32 // by slot: the first walk towards a root that passed the entity
	walk := int32(0)
	for child := range s.children() {
		if walks == nil {
			s.walks = append(s.walks[:0], make([]int32, len(s.index))...)
			walks = s.walks
		}
		walk++
		e := child
		for ; e != 0 && walks[e.Slot()] == 0; e = s.ParentOf(e) {
			walks[e.Slot()] = walk
		}
		if e != 0 && walks[e.Slot()] == walk {
			return s.cycleError(e)
		}
	}
	return nil
}

func (s *Store) cycleError(start Entity) error {
	const most = 8
	chain := []string{s.ID(start)}
	for e := s.ParentOf(start); e != start; e = s.ParentOf(e) {
		if len(chain) == most {
			chain = append(chain, "...")
			break
		}
		chain = append(chain, s.ID(e))
	}
	return fmt.Errorf("molt::Parent forms a cycle: %s -> %s. An entity cannot be its own ancestor",
		strings.Join(chain, " -> "), chain[0])
}

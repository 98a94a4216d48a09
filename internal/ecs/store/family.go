package store

import (
	"fmt"
	"iter"
	"strings"

	"github.com/molt-engine/molt/internal/ecs/arena"
)

// ParentOf returns the living parent of an entity, or null.
func (s *Store) ParentOf(e Entity) Entity {
	if parent := s.namedParent(e); s.Alive(parent) {
		return parent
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

// CheckParents returns an error that names the entities of a cycle of parents, if there is one.
func (s *Store) CheckParents() error {
	earlier := s.walk
	for child := range s.children() {
		s.walk++
		e := child
		for ; e != 0 && s.walks.Get(e.Slot()) <= earlier; e = s.ParentOf(e) {
			*s.walks.At(e.Slot()) = s.walk
		}
		if e != 0 && s.walks.Get(e.Slot()) == s.walk {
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

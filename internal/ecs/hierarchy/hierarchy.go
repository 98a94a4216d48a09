// Package hierarchy is the built-in system that computes molt::WorldTransform from Transform and Parent.
package hierarchy

import (
	"errors"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
)

// Hierarchy keeps one world's WorldTransforms up to date.
type Hierarchy struct {
	world                 *store.Store
	local, global, parent store.ComponentID

	lacking, leftover, roots, children, parents *store.Query

	mark   uint64
	pass   uint32
	placed []uint32 // by slot: the pass that last computed the entity
	chain  []store.Entity
}

// New returns the system for a world.
func New(world *store.Store) *Hierarchy {
	h := &Hierarchy{world: world}
	h.local, _ = world.Component(builtin.TransformType.Name)
	h.global, _ = world.Component(builtin.WorldTransformType.Name)
	h.parent, _ = world.Component(builtin.ParentType.Name)
	type ids = []store.ComponentID
	h.lacking = world.NewQuery(ids{h.local}, ids{h.global}, nil)
	h.leftover = world.NewQuery(ids{h.global}, ids{h.local}, nil)
	h.roots = world.NewQuery(ids{h.local, h.global}, ids{h.parent}, nil)
	h.children = world.NewQuery(ids{h.local, h.global, h.parent}, nil, nil)
	h.parents = world.NewQuery(ids{h.parent}, nil, nil)
	return h
}

// Idle reports whether there is nothing for Update to look at.
func (h *Hierarchy) Idle() bool {
	return h.lacking.Len()+h.leftover.Len()+h.roots.Len()+h.parents.Len() == 0
}

// Update gives every entity with a Transform its WorldTransform, and takes it from the others. It does nothing for
// tables that have not changed, ends entities that were given a dead parent, and fails on a cycle of parents.
func (h *Hierarchy) Update() error {
	for _, q := range [...]*store.Query{h.lacking, h.leftover} {
		for _, t := range q.Tables() {
			if err := h.world.Toggle(t, h.global); err != nil {
				return err
			}
		}
	}
	h.world.Mark()
	relinked, moved := false, false
	for _, t := range h.parents.Tables() {
		relinked = relinked || h.changed(t, h.parent)
	}
	if relinked {
		if err := errors.Join(h.world.DespawnOrphans(), h.world.CheckParents()); err != nil {
			return err
		}
	}
	for _, t := range h.roots.Tables() {
		if h.changed(t, h.local) || h.changed(t, h.global) {
			moved = true
			copy(t.Bytes(t.Column(h.global)), t.Bytes(t.Column(h.local)))
			h.world.Touch(t, t.Column(h.global))
		}
	}
	for _, t := range h.children.Tables() {
		moved = moved || h.changed(t, h.local) || h.changed(t, h.global)
	}
	if moved || relinked {
		h.placeChildren()
	}
	h.mark = h.world.Mark()
	return nil
}

func (h *Hierarchy) changed(t *store.Table, id store.ComponentID) bool {
	return t.ChangedSince(t.Column(id), h.mark)
}

func (h *Hierarchy) placeChildren() {
	if h.children.Len() == 0 {
		return
	}
	if more := h.world.Slots() - len(h.placed); more > 0 {
		h.placed = append(h.placed, make([]uint32, more)...)
	}
	if h.pass++; h.pass == 0 {
		clear(h.placed)
		h.pass++
	}
	for _, t := range h.children.Tables() {
		for _, e := range t.Entities() {
			h.place(e)
		}
	}
}

// place computes an entity and those of its ancestors that this pass has not. One with no Transform passes its own
// parent's on.
func (h *Hierarchy) place(e store.Entity) {
	above, hasAbove := builtin.Transform{}, false
	h.chain = h.chain[:0]
	// A stray write can make a cycle that no declared one announced, so the climb is bounded.
	for climbed := 0; e != 0 && climbed <= h.world.Len(); e, climbed = h.world.ParentOf(e), climbed+1 {
		global, has := h.world.Read(e, h.global)
		if has && h.placed[e.Slot()] == h.pass {
			above, hasAbove = arena.Cast[builtin.Transform](global)[0], true
			break
		}
		if has {
			h.chain = append(h.chain, e)
		}
	}
	for i := len(h.chain) - 1; i >= 0; i-- {
		t, row := h.world.Locate(h.chain[i])
		local := arena.Cast[builtin.Transform](t.Column(h.local).Value(row))
		if hasAbove {
			above = Compose(above, local[0])
		} else {
			above, hasAbove = local[0], true
		}
		h.placed[h.chain[i].Slot()] = h.pass
		result, column := [1]builtin.Transform{above}, t.Column(h.global)
		if fresh := arena.BytesOf(result[:]); string(fresh) != string(column.Value(row)) {
			copy(column.Value(row), fresh)
			h.world.Touch(t, column)
		}
	}
}

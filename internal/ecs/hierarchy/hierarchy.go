// Package hierarchy is the built-in system that computes molt::WorldTransform from Transform and Parent.
package hierarchy

import (
	"errors"
	"slices"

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
	placed store.SlotMap[uint32] // the pass that last computed the entity
	// frames has, for a placed entity with no Transform, its nearest ancestor that has one, or null.
	frames store.SlotMap[store.Entity]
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
			placeRoots(arena.Cast[builtin.Transform](t.Bytes(t.Column(h.global))),
				arena.Cast[builtin.Transform](t.Bytes(t.Column(h.local))))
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

// placeRoots gives entities that have no parent their own transforms.
func placeRoots(global, local []builtin.Transform) {
	global = global[:len(local)]
	for i := range local {
		global[i] = local[i]
		// A Go struct that leaves the rotation out has all zeros, which every reader takes for none.
		if q := &local[i].Rotation; !isUnit(q) && *q != (builtin.Quat{}) {
			global[i].Rotation = normalized(*q)
		}
	}
}

func (h *Hierarchy) placeChildren() {
	if h.children.Len() == 0 {
		return
	}
	h.pass++
	if h.pass == 0 {
		h.placed, h.pass = store.SlotMap[uint32]{}, 1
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
	h.chain = h.chain[:0]
	// A stray write can make a cycle that no declared one announced, so the climb is bounded.
	for ; e != 0 && h.placed.Get(e.Slot()) != h.pass && len(h.chain) <= h.world.Len(); e = h.world.ParentOf(e) {
		h.chain = append(h.chain, e)
	}
	frame := e
	above, hasAbove := h.world.Read(frame, h.global)
	if !hasAbove {
		frame = h.frames.Get(e.Slot())
		above, _ = h.world.Read(frame, h.global)
	}
	for _, e := range slices.Backward(h.chain) {
		*h.placed.At(e.Slot()) = h.pass
		t, row := h.world.Locate(e)
		column := t.Column(h.global)
		if column == nil {
			*h.frames.At(e.Slot()) = frame
			continue
		}
		var result [1]builtin.Transform
		if local := arena.Cast[builtin.Transform](t.Column(h.local).Value(row)); above != nil {
			result[0] = Compose(arena.Cast[builtin.Transform](above)[0], local[0])
		} else {
			placeRoots(result[:], local)
		}
		frame, above = e, column.Value(row)
		if fresh := arena.BytesOf(result[:]); string(fresh) != string(above) {
			copy(above, fresh)
			h.world.Touch(t, column)
		}
	}
}

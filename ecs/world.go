package ecs

import (
	"fmt"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/ecs/typed"
	"github.com/molt-engine/molt/internal/registry/gotype"
	"github.com/molt-engine/molt/registry"
)

// Entity identifies an entity. The zero value is null, and the id of a despawned entity is never used again.
type Entity uint64

// String returns the entity's slot and generation, or "null".
func (e Entity) String() string {
	if e == 0 {
		return "null"
	}
	return fmt.Sprintf("%dv%d", store.Entity(e).Slot(), store.Entity(e).Generation())
}

// World holds entities, resources and events. One goroutine uses it at a time.
//
// Spawn, SpawnMany, Despawn, Add and Remove are structural changes. They take effect at once, after any queued
// commands, and panic inside a system or a loop over a query: use [Commands] there.
type World typed.World

func (w *World) core() *typed.World { return (*typed.World)(w) }

// NewWorld returns an empty world that stands alone. The garbage collector cannot see pointers into a world, so its
// memory stays until [World.Close].
func NewWorld() (*World, error) {
	w, err := typed.New()
	return (*World)(w), err
}

// Close frees a world made by [NewWorld]. No pointer or slice into it may be used afterwards.
func (w *World) Close() { w.core().Close() }

// Register makes the types of some values known, each with that value as its default. It is optional: a type's first
// use registers it, with a default of zero. A type that the world knows already, from C++ too, keeps its default.
func (w *World) Register(defaults ...any) error {
	for _, value := range defaults {
		if err := w.core().Register(value); err != nil {
			return err
		}
	}
	return nil
}

// Types lists the types that the world knows, from any language, by name.
func (w *World) Types() []registry.Type {
	s := w.core().Read()
	var types []registry.Type
	for _, name := range s.TypeNames() {
		id, _ := s.Component(name)
		types = append(types, registry.Type(gotype.Wrap(s.Type(id))))
	}
	return types
}

// Spawn makes an entity with copies of some components.
func (w *World) Spawn(components ...any) Entity {
	w.core().Restructure("World.Spawn")
	e := w.Commands().Spawn(components...)
	w.core().Apply()
	return e
}

// SpawnMany makes n entities, each with copies of the components.
func (w *World) SpawnMany(n int, components ...any) {
	w.core().Restructure("World.SpawnMany")
	w.Commands().SpawnMany(n, components...)
	w.core().Apply()
}

// Despawn ends an entity and its descendants. It ignores a dead one.
func (w *World) Despawn(e Entity) {
	w.core().Restructure("World.Despawn")
	w.Commands().Despawn(e)
	w.core().Apply()
}

// Add gives an entity copies of some components, over any that it has. It ignores a dead entity.
func (w *World) Add(e Entity, components ...any) {
	w.core().Restructure("World.Add")
	w.Commands().Add(e, components...)
	w.core().Apply()
}

// Remove takes from an entity the components that have the types of these values, if it has them.
func (w *World) Remove(e Entity, components ...any) {
	w.core().Restructure("World.Remove")
	w.Commands().Remove(e, components...)
	w.core().Apply()
}

// Alive reports whether an entity is in the world.
func (w *World) Alive(e Entity) bool { return w.core().Read().Alive(store.Entity(e)) }

// Len counts the entities.
func (w *World) Len() int { return w.core().Read().Len() }

// Tick is how many ticks the world has completed.
func (w *World) Tick() uint64 { return w.core().Read().Tick }

// Hash sums up the entities' ids, their components and the resources. It takes time in proportion to their size.
func (w *World) Hash() uint64 { return w.core().Read().Hash() }

// EndTick does for a world that stands alone what an engine does after its systems. It applies commands, drops events,
// computes each [WorldTransform], reclaims the strings and lists that no component holds, and counts the tick.
func (w *World) EndTick() { w.core().EndTick() }

// Snapshot is a world at one moment. It shares whatever did not change with the snapshot before it.
type Snapshot struct {
	world *World
	saved *store.Snapshot
}

// Snapshot applies commands and records a world that stands alone. An engine keeps a history of its own.
func (w *World) Snapshot() *Snapshot {
	saved, err := w.core().Own("World.Snapshot", "Use molt.WithHistory and Engine.Rewind").Snapshot()
	typed.Must(err)
	return &Snapshot{w, saved}
}

// Restore makes the world what it was at one of its snapshots: entity ids, resources, events and the tick included.
func (w *World) Restore(snapshot *Snapshot) {
	if snapshot.world != w {
		panic("molt: a snapshot can only be restored to the world that it was taken of")
	}
	if snapshot.saved == nil {
		panic("molt: the snapshot has been released")
	}
	typed.Must(w.core().Own("World.Restore", "Use Engine.Rewind").Restore(snapshot.saved))
}

// Release lets later snapshots use this one's memory. It cannot be restored afterwards.
func (s *Snapshot) Release() {
	s.saved.Release()
	s.saved = nil
}

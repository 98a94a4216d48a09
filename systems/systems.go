package systems

import (
	"slices"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/systems/gosystem"
	"github.com/molt-engine/molt/internal/systems/system"
)

// Set is some systems of one phase, which run in the order listed. Each goes by its function's name. A Set never
// changes: its methods return another.
type Set gosystem.Set

func (s Set) with(change func(*gosystem.Spec)) Set {
	spec := gosystem.Set(s).Spec()
	change(&spec)
	return Set(spec.Set())
}

func in(phase system.Phase, functions []any) Set {
	return Set(gosystem.Spec{Phase: phase, Functions: slices.Clone(functions)}.Set())
}

// Startup lists systems for a new world's first tick.
func Startup(functions ...any) Set { return in(system.Startup, functions) }

// PreUpdate lists systems for the start of every tick.
func PreUpdate(functions ...any) Set { return in(system.PreUpdate, functions) }

// Update lists systems for every tick.
func Update(functions ...any) Set { return in(system.Update, functions) }

// PostUpdate lists systems for the end of every tick.
func PostUpdate(functions ...any) Set { return in(system.PostUpdate, functions) }

// OnLoad lists systems for when code starts: at first, and after each reload, fault and replacement of the world.
func OnLoad(functions ...any) Set { return in(system.OnLoad, functions) }

// OnUnload lists systems for when code stops in good order.
func OnUnload(functions ...any) Set { return in(system.OnUnload, functions) }

// Action lists systems that run on request, through the engine's Do.
func Action(functions ...any) Set { return in(system.Action, functions) }

// Flush marks a place in a list of systems at which queued commands are applied. Calling it does nothing.
func Flush() {}

// Named renames a lone system, or names a group of several.
func (s Set) Named(name string) Set { return s.with(func(spec *gosystem.Spec) { spec.Name = name }) }

// Before runs the systems ahead of some systems or groups, of any language.
func (s Set) Before(names ...string) Set {
	return s.with(func(spec *gosystem.Spec) { spec.Before = slices.Concat(spec.Before, names) })
}

// After runs the systems behind some systems or groups, of any language.
func (s Set) After(names ...string) Set {
	return s.with(func(spec *gosystem.Spec) { spec.After = slices.Concat(spec.After, names) })
}

// RunIf skips the systems unless a predicate returns true. It is asked once in a tick, before the first of them.
func (s Set) RunIf(predicate func(*ecs.World) bool) Set {
	return s.with(func(spec *gosystem.Spec) { spec.RunIf = append(slices.Clip(spec.RunIf), predicate) })
}

// Time is the clock of the simulation.
type Time struct {
	Dt      float32 // seconds in a tick
	Tick    uint64  // ticks completed
	Elapsed float64 // seconds that those took
}

// Res is the world's one T. It starts as the type's default.
type Res[T any] struct {
	_     [0]T
	world *ecs.World
}

// Get returns the resource for changing.
func (r Res[T]) Get() *T { return ecs.Resource[T](r.world) }

// Read returns a copy of the resource.
func (r Res[T]) Read() T { return ecs.ReadResource[T](r.world) }

// Emit sends events.
type Emit[E any] struct {
	_     [0]E
	world *ecs.World
}

// Send sends a copy of an event. A reader that runs later in the tick gets it in this one, and any other in the next.
func (e Emit[E]) Send(event E) { ecs.Emit(e.world, event) }

// Events is the events that the system has not seen, for reading. A skipped system misses them.
type Events[E any] []E

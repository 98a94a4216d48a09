package engine

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/systems/profiler"
	"github.com/molt-engine/molt/internal/systems/system"
)

// safety is the way back from a fault.
type safety struct {
	rollback bool            // whether each tick is snapshotted
	last     *store.Snapshot // the last state that is known to be good
	stale    bool            // whether the world has changed since
	trial    *trial
	fault    *event.Fault // that has paused the run
	lost     bool         // after a fault with no way back
	cold     bool         // whether code has started since the last tidyAfterReload
}

// checkpoint makes the world as it is the state to go back to.
func (e *Engine) checkpoint() error {
	if e.last != nil && !e.stale {
		return nil
	}
	snap, err := e.world.Snapshot()
	if err != nil {
		return err
	}
	e.last.Release()
	e.last, e.stale = snap, false
	return nil
}

// forget frees the snapshots of an engine that takes them only when it must.
func (e *Engine) forget() {
	e.last.Release()
	e.last = nil
	e.world.Forget()
}

// restore puts the world back to a snapshot, in the layouts of the current generation. No code may be running.
func (e *Engine) restore(snap *store.Snapshot) error {
	if snap == nil {
		e.lost = true
		return ErrLost
	}
	snap.Retain()
	e.last.Release()
	e.last, e.stale = snap, false
	err := e.world.Restore(snap)
	if err == nil && e.current != nil && !e.world.Follows(e.current.schedule.Catalog) {
		e.stale = true
		if _, err = e.world.Migrate(e.current.schedule.Catalog); err == nil {
			err = e.settle()
		}
	}
	return err
}

func asFault(err error) (*event.Fault, bool) { return errors.AsType[*event.Fault](err) }

// announce reports an error from running code as a fault, and stops the code.
func (e *Engine) announce(err error) *event.Fault {
	fault, ok := asFault(err)
	if !ok {
		fault = e.blame(err)
	}
	fault.Tick = e.world.Tick
	if e.last != nil && e.rollback && e.trial == nil {
		fault.Tick = e.last.Tick() // the world's own count has moved on if it was the snapshot that failed
	}
	e.stopCode()
	e.recorder.AbortTick()
	e.recorder.Mark(profiler.Fault, fault.System, fault.Tick)
	return fault
}

// blame finds a system for damage that shows only afterwards: the last that could write the type.
func (e *Engine) blame(err error) *event.Fault {
	fault := builtInFault("molt::snapshot", err)
	damaged, ok := errors.AsType[*store.ValueError](err)
	if !ok || e.current == nil {
		return fault
	}
	var writes func([]system.Param) bool
	writes = func(params []system.Param) bool {
		for _, p := range params {
			if p.Write && p.Type == damaged.Type || writes(p.Terms) {
				return true
			}
		}
		return false
	}
	for _, step := range e.current.schedule.Steps[:e.current.schedule.Tick.To] {
		if writes(step.Params) {
			fault.Module, fault.System = step.Module.Name, step.Name
			fault.Message = err.Error() + ". This system writes it, but a stray write from another could be the cause"
		}
	}
	return fault
}

// fail recovers from a fault: the world goes back, and the run pauses or returns to the generation before.
func (e *Engine) fail(err error) error { return e.recover(err, e.options.Live) }

// failToStart is fail for code that did not get as far as a tick, and so is not started again.
func (e *Engine) failToStart(err error) error { return e.recover(err, false) }

func (e *Engine) recover(err error, again bool) error {
	fault := e.announce(err)
	if t := e.trial; t != nil && e.rollback {
		e.emit(fault)
		reason := fmt.Sprintf("generation %d faulted before it completed a tick, so the reload was undone: %v",
			e.current.number, fault)
		g := e.current
		_ = e.takeBack(&event.Rejected{Module: fault.Module, Reason: reason})
		return e.refuse(g, Reported{fault})
	}
	e.fault = fault
	restored := e.rollBack()
	if restored == nil && e.options.Live {
		fault.Outcome = fmt.Sprintf("The world is safe at tick %d, and the run is paused. Save a fix to go on.", e.world.Tick)
	}
	e.emit(fault)
	if restored == nil && again && !e.shared.interrupted.Load() {
		_ = e.restart() // a fault of on_load has been reported in its turn
	}
	return Reported{fault}
}

// failToStop recovers from a fault of on_unload. The code was ending anyway, so the run does not pause.
func (e *Engine) failToStop(err error) error {
	fault := e.announce(err)
	_ = e.rollBack()
	e.emit(fault)
	return Reported{fault}
}

func (e *Engine) rollBack() error {
	if !e.rollback {
		e.lost = true
		return ErrLost
	}
	err := e.restore(e.last)
	e.world.DiscardScratch()
	return e.report(err)
}

// takeBack undoes a reload, layouts included, and starts the generation before it again.
func (e *Engine) takeBack(rejected *event.Rejected) error {
	t := e.trial
	e.stopCode()
	e.current, e.project, e.fault, e.trial = t.previous, t.previous.project, t.fault, t.outer
	e.recorder.SetGeneration(e.current.number)
	back := t.world
	if t.edited {
		back = e.last
	}
	err := e.restore(back)
	t.world.Release()
	if t.edited {
		e.jumped = true
		if e.trial != nil {
			e.trial.edited = true
		}
	}
	e.world.DiscardScratch()
	e.previous = t.earlier
	e.shared.setProblem(rejected)
	e.emit(rejected)
	if err == nil {
		err = e.restart()
	}
	return Reported{cmp.Or(e.report(err), error(rejected))}
}

// notStarted reports code that could not be loaded. The world has not been touched.
func (e *Engine) notStarted(err error) error {
	fault, faulted := asFault(err)
	if !faulted {
		return e.report(err)
	}
	fault.Tick = e.world.Tick
	e.emit(fault)
	e.emit(&event.Rejected{Module: fault.Module, Reason: "it faulted as it was loaded: " + fault.Message})
	return Reported{fault}
}

package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/systems/profiler"
)

// trial is a generation that has yet to complete a tick, and the way back to the one before.
type trial struct {
	previous *generation
	earlier  *generation     // the one before that
	world    *store.Snapshot // before the reload; nil if in-process code changed no layout
	fault    *event.Fault    // that had stopped the previous generation
	edited   bool            // whether the world has changed since in a way that must not be lost
	outer    *trial          // if the previous generation was on trial too
}

// end releases the ways back, and returns nil.
func (t *trial) end() *trial {
	for ; t != nil; t = t.outer {
		t.world.Release()
	}
	return nil
}

func (e *Engine) beginTrial(g *generation) {
	t := &trial{previous: e.current, earlier: e.previous, fault: e.fault, outer: e.trial}
	if e.rollback || !e.world.Fits(g.schedule.Catalog) {
		if err := e.checkpoint(); err != nil {
			_ = e.fail(err)
			t.previous, t.outer = e.current, e.trial
		}
		if e.last != nil {
			t.world = e.last.Retain()
		}
	}
	// Reloads made while paused pile up, and only the latest few are worth going back through.
	const deepest = 4
	for depth, inner := 1, t; inner != nil; depth, inner = depth+1, inner.outer {
		if depth == deepest {
			inner.outer = inner.outer.end()
		}
	}
	e.trial = t
}

// swap replaces the running code between two ticks. If that fails, all is as it was.
func (e *Engine) swap(c *code, saved time.Time) error {
	if e.lost {
		c.stop(false)
		return ErrLost
	}
	g, start := c.generation, profiler.Now()
	if e.current != nil {
		e.beginTrial(g)
	} else if e.touched {
		_ = e.report(e.checkpoint()) // edits made with no code must outlast a first migration that fails
	}
	old := e.current
	e.retire()
	e.keep(g)
	e.setCode(c)
	e.current, e.project, e.fault, e.stale = g, g.project, nil, true
	e.recorder.SetGeneration(g.number)
	e.recorder.SetBudget(e.period())

	migrating := profiler.Now()
	report, err := e.world.Migrate(g.schedule.Catalog)
	migrated := profiler.Now()
	if old == nil && err == nil {
		report, err = store.Report{}, e.loadFirstScene()
	}
	if err != nil {
		return e.abandon(g, err)
	}
	if err := e.begin(); err != nil {
		return e.refuse(g, e.failToStart(err))
	}
	end := profiler.Now()

	e.recorder.Record(e.rows.reload, start, migrating, 0, 0)
	e.recorder.Record(e.rows.migration, migrating, migrated, 0, 0)
	e.recorder.Mark(profiler.Reload, fmt.Sprint("generation ", g.number), e.world.Tick)
	if e.previous = old; g == e.refused {
		e.refused = nil
	}
	e.emit(&event.Reload{
		Modules: g.changedSince(old), Generation: g.number, Tick: e.world.Tick,
		LatencyMs: milliseconds(time.Since(saved)), PauseMs: milliseconds(time.Duration(end - start)),
		BytesMoved: report.BytesMoved, Changes: append([]string{}, slices.Concat(report.Changes, g.changesSince(old))...),
	})
	// The user is waiting to see the new code, so its first tick does not wait for the clock.
	if e.due = time.Now(); !e.running() && e.stepsLeft == 0 {
		e.tidyAfterReload()
	}
	return nil
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// abandon gives up a generation that the world could not be made to fit.
func (e *Engine) abandon(g *generation, err error) error {
	if e.trial != nil {
		return e.takeBack(&event.Rejected{Module: g.firstChanged(e.trial.previous), Reason: err.Error()})
	}
	e.stopCode()
	if e.current = nil; e.last != nil {
		_ = e.report(e.restore(e.last))
	}
	return e.report(err)
}

func (g *generation) firstChanged(old *generation) string {
	return slices.Concat(g.changedSince(old), g.modules, []string{""})[0]
}

// retire runs the old code's on_unload, and sets it aside. Stopping a runner takes longer than the whole swap.
func (e *Engine) retire() {
	e.tidyAfterReload()
	if e.code == nil {
		return
	}
	ran, err := e.runOutsideTick(e.code.Program.OnUnload)
	if e.untaped = e.untaped || ran; err != nil {
		_ = e.failToStop(err)
		return
	}
	e.collectSamples()
	e.retired = e.code
	e.setCode(nil)
	if e.options.InProcess {
		e.tidyAfterReload() // its scratch values must end before their successors begin
	}
}

// tidyAfterReload does what a reload puts off until its first tick is done.
func (e *Engine) tidyAfterReload() {
	if e.retired != nil {
		e.retired.stop(false)
		e.retired = nil
	}
	if e.cold && e.code != nil {
		if e.cold = false; e.options.Live || e.options.Watch {
			e.current.warm()
		}
		if !e.rollback && e.trial == nil {
			e.forget()
		}
	}
}

// begin starts the code on the world, with its on_load.
func (e *Engine) begin() error {
	e.cold, e.jumped = true, true
	if err := e.code.begin(); err != nil {
		return err
	}
	ran, err := e.runOutsideTick(e.code.Program.OnLoad)
	e.untaped = e.untaped || ran // a replay does not reload, so it cannot do the same
	return err
}

// restart starts the current generation afresh on the world as it is.
func (e *Engine) restart() error {
	c, err := e.start(context.Background(), e.current)
	if err != nil {
		err = e.notStarted(err)
		if e.fault, _ = asFault(err); e.fault == nil {
			e.fault = builtInFault("molt::reload", err)
		}
		return err
	}
	e.setCode(c)
	if e.rollback {
		err = e.checkpoint()
	}
	if err == nil {
		err = e.begin()
	}
	if err != nil {
		return e.failToStart(err)
	}
	e.tidyAfterReload()
	return nil
}

// unload ends the code in good order. The error is a fault of its on_unload, which has been undone.
func (e *Engine) unload() error {
	e.tidyAfterReload()
	if e.code == nil {
		return nil
	}
	steps := e.code.Program.OnUnload
	var err error
	if e.rollback && steps.To-steps.From > 1 {
		err = e.checkpoint()
	}
	if err == nil {
		_, err = e.runOutsideTick(steps)
	}
	if err != nil {
		return e.failToStop(err)
	}
	e.stopCode()
	return nil
}

// stopCode ends the code at once. Nothing of it can touch the world afterwards.
func (e *Engine) stopCode() {
	if e.retired != nil {
		e.retired.stop(true)
		e.retired = nil
	}
	if c := e.code; c != nil {
		e.collectSamples()
		e.setCode(nil)
		c.stop(true)
	}
}

func (e *Engine) setCode(c *code) {
	e.code = c
	e.shared.setCode(c)
}

package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/systems/profiler"
)

var errNoHistory = errors.New("this engine keeps no history")

// Rewind goes back n ticks. Data is migrated to today's layouts, and ticking on uses today's code and the input that
// those ticks had. It ends any loop. A run that a fault has paused stays paused.
func (e *Engine) Rewind(n int) error {
	return e.do(func() error {
		target, err := e.back(n)
		if err != nil {
			return err
		}
		e.endLoop()
		fault := e.fault
		err = e.seek(target)
		e.fault = cmp.Or(e.fault, fault) // or the run would go straight back into it
		return err
	})
}

// Seek is Rewind to a tick of the Timeline, which may be one that an earlier Seek has left ahead.
func (e *Engine) Seek(tick uint64) error {
	return e.do(func() error {
		e.endLoop()
		return e.seek(tick)
	})
}

// Loop replays the last n ticks over and over, in real time. 0 ends the loop, and lets the run go on from where it is.
func (e *Engine) Loop(n int) error {
	return e.do(func() error {
		end := e.world.Tick
		if e.loopStart != nil {
			end = e.loopEnd
		}
		if n == 0 {
			e.endLoop()
			return nil
		}
		if _, err := e.back(max(n-int(end-e.world.Tick), 0)); err != nil || n < 0 {
			return errors.Join(err, negative(n))
		}
		// Each round replaces the ticks ahead, so the start of a shorter loop may have yet to be run.
		for e.loopStart != nil && e.timelineNow().Last < end-uint64(n) {
			if err := e.advance(); err != nil {
				return err
			}
		}
		if err := e.seek(end - uint64(n)); err != nil {
			return err
		}
		e.endLoop()
		e.loopStart, e.loopEnd, e.paused, e.due = e.last.Retain(), end, false, time.Now()
		return nil
	})
}

func negative(n int) error {
	if n < 0 {
		return errors.New("the number of ticks cannot be negative")
	}
	return nil
}

func (e *Engine) endLoop() {
	e.loopStart.Release()
	e.loopStart = nil
}

// back returns the tick that lies n back, if the timeline reaches it.
func (e *Engine) back(n int) (uint64, error) {
	first := e.timelineNow().First
	reach := e.world.Tick - first
	switch {
	case n < 0:
		return 0, negative(n)
	case !e.options.History:
		return 0, errNoHistory
	case uint64(n) <= reach:
		return e.world.Tick - uint64(n), nil
	case e.world.SnapshotBytes() > e.project.Limits.History/2:
		return 0, fmt.Errorf("the history goes back %d ticks, to tick %d. Raise limits.history in molt.toml to keep more",
			reach, first)
	default:
		return 0, fmt.Errorf("the history goes back %d ticks, to tick %d", reach, first)
	}
}

func (e *Engine) seek(tick uint64) error {
	if span := e.timelineNow(); tick < span.First || tick > span.Last {
		return fmt.Errorf("the history has ticks %d to %d", span.First, span.Last)
	}
	e.finishSteps(ErrInterrupted)
	if err := e.checkpoint(); err != nil {
		return e.fail(err)
	}
	if tick == e.world.Tick {
		return nil
	}
	if e.frameAfter(e.world.Tick) == len(e.frames) {
		e.noteStart() // so that seeking forward again finds the edits made here
	}
	after := e.frameAfter(tick)
	if after == 0 {
		return fmt.Errorf("the history does not have tick %d", tick)
	}
	world := e.frames[after-1].world.Retain()
	defer func() { world.Release() }()
	if world.Tick() < tick {
		next := e.frames[min(after, len(e.frames)-1)]
		err := e.aside(next.generation, next.disabled, world, func() error {
			e.current.warm() // for the live code, which starts next
			// What on_load did to the world was no part of the ticks that are wanted.
			if e.stale {
				if err := e.restore(world); err != nil {
					return err
				}
			}
			for e.world.Tick < tick {
				if _, err := e.tick(e.loggedInput(e.world.Tick)); err != nil {
					return err
				}
			}
			reached, err := e.world.Snapshot()
			if err == nil {
				world.Release()
				world = reached
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("cannot simulate up to tick %d again: %w", tick, err)
		}
	}
	return e.travel(world)
}

// travel replaces the world with a snapshot of it.
func (e *Engine) travel(to *store.Snapshot) error {
	e.untaped = true
	return e.replaceWorld(func() error { return e.restore(to) })
}

// aside starts a generation on a snapshot and lets work tick it, unseen and with a profile of its own. The live world
// and the live code are then as they were.
func (e *Engine) aside(g *generation, disabled map[string]bool, from *store.Snapshot, work func() error) (err error) {
	if err := e.checkpoint(); err != nil {
		return err
	}
	e.shared.muted.Store(true)
	defer e.shared.muted.Store(false)
	c, err := e.start(context.Background(), g)
	if err != nil {
		return err
	}
	world, live, recorder, jumped := e.last.Retain(), e.generations, e.recorder, e.jumped
	defer func() {
		c.stop(true)
		e.generations, e.jumped = live, jumped
		e.setCode(live.code)
		e.useRecorder(recorder)
		err = errors.Join(err, e.restore(world))
		world.Release()
	}()
	e.current, e.disabled = g, disabled
	e.setCode(c)
	if e.unseen == nil {
		e.unseen = profiler.New(0)
	}
	e.unseen.Reset()
	e.useRecorder(e.unseen)
	if err := e.restore(from); err != nil {
		return err
	}
	if err := e.begin(); err != nil {
		return err
	}
	err = work()
	// on_unload may have threads to join or files to close. Its changes, and any fault in it, go with this world.
	if err == nil || errors.Is(err, ErrInterrupted) {
		_, _ = e.runOutsideTick(c.Program.OnUnload)
	}
	return err
}

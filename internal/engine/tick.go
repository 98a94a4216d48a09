package engine

import (
	"time"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/systems/profiler"
	"github.com/molt-engine/molt/internal/systems/schedule"
)

// engineRows are the profile's rows for the engine's own work.
type engineRows struct {
	commands, snapshot, transforms, waiting, migration, reload profiler.Row
}

func (e *Engine) useRecorder(r *profiler.Recorder) {
	e.recorder = r
	e.rows = engineRows{
		commands: r.Row("molt::commands"), snapshot: r.Row("molt::snapshot"), transforms: r.Row("molt::transforms"),
		waiting: r.Row("molt::waiting"), migration: r.Row("molt::migration"), reload: r.Row("molt::reload"),
	}
}

// advance runs the next tick of the live world, and recovers if it faults.
func (e *Engine) advance() error {
	if err := e.beforeTick(); err != nil {
		return err
	}
	if err := e.prepareToRun(); err != nil {
		return err
	}
	input := e.nextInput()
	e.noteStart()
	e.tapeWorld()
	start := profiler.Now()
	e.recorder.BeginTick(e.world.Tick, start)
	later, err := e.tick(input)
	if err == nil && e.rollback {
		before := profiler.Now()
		err = e.checkpoint()
		e.recorder.Record(e.rows.snapshot, before, profiler.Now(), 0, 0)
	}
	if err != nil {
		return e.fail(err)
	}
	end := profiler.Now()
	e.recorder.EndTick(end)
	e.spent += time.Duration(end - start)
	e.fault, e.trial = nil, e.trial.end()
	e.tidyAfterReload()
	e.noteTick(input, time.Duration(end-start))
	if err := e.carryOut(later); err != nil {
		return err
	}
	return e.tapeTick(input)
}

// beforeTick goes round a loop, or makes the edits that a recording has here.
func (e *Engine) beforeTick() error {
	if e.loopStart != nil && e.world.Tick >= e.loopEnd {
		return e.travel(e.loopStart)
	}
	return e.replayEdits()
}

// prepareToRun makes sure that there is code, and a world to go back to.
func (e *Engine) prepareToRun() error {
	switch {
	case e.lost:
		return ErrLost
	case e.current == nil:
		return ErrNoCode
	case e.code == nil:
		if err := e.restart(); err != nil {
			return err
		}
	}
	// A fault in a generation's first tick goes back to before the reload, so what that migrated need not be copied.
	if e.rollback && (e.trial == nil || e.trial.edited) {
		if err := e.checkpoint(); err != nil {
			return e.fail(err)
		}
	}
	return nil
}

// tick runs the current code for one tick, with no thought of time or faults. It returns the requests that are still to
// be carried out.
func (e *Engine) tick(input *builtin.Input) ([]store.Request, error) {
	e.stale = true
	e.shared.tick.Store(e.world.Tick)
	c := e.code
	c.bind()
	if c.input != nil && input != nil {
		if held := arena.Cast[builtin.Input](c.input.Read()); held[0] != *input {
			c.input.Write()
			held[0] = *input
		}
	}
	if c.drawing != nil {
		c.drawing.Truncate(0)
	}
	steps := c.Program.Tick
	if e.world.Tick == 0 {
		steps.From = c.Program.Startup.From
	}
	if err := c.run(steps); err != nil {
		return nil, err
	}
	if c.input != nil {
		held := &arena.Cast[builtin.Input](c.input.Read())[0]
		before := *held
		if held.Consume(); *held != before {
			c.input.Write()
		}
	}
	if err := c.Program.EndTick(); err != nil {
		return nil, err
	}
	later := e.spawnPrefabs()
	if err := e.settle(); err != nil {
		return nil, err
	}
	e.world.Tick++
	return later, nil
}

// settle brings all that is derived from the world up to date.
func (e *Engine) settle() error {
	if !e.hierarchy.Idle() {
		start := profiler.Now()
		if err := e.hierarchy.Update(); err != nil {
			return builtInFault("molt::transforms", err)
		}
		e.recorder.Record(e.rows.transforms, start, profiler.Now(), 0, 0)
	}
	return e.world.Settle()
}

// runOutsideTick runs steps such as an action or on_load, and reports whether there were any. Requests to load or quit
// wait for the end of the next tick.
func (e *Engine) runOutsideTick(steps schedule.Range) (bool, error) {
	if steps.To-steps.From == 1 {
		return false, nil
	}
	e.stale = true
	e.shared.tick.Store(e.world.Tick)
	e.code.bind()
	if err := e.code.run(steps); err != nil {
		return true, err
	}
	e.world.PutRequests(e.spawnPrefabs())
	return true, e.settle()
}

// idle runs the editor-only systems once, while the game stands still.
func (e *Engine) idle() {
	if e.prepareToRun() != nil {
		return
	}
	c := e.code
	c.bind()
	c.switchSystems(true)
	if c.drawing != nil {
		c.drawing.Truncate(0)
	}
	_, err := e.runOutsideTick(c.Program.Tick)
	if err == nil {
		err = c.Program.EndTick()
	}
	c.switchSystems(false)
	if err != nil {
		_ = e.fail(err)
		return
	}
	e.noteEdit()
	e.untaped = true
}

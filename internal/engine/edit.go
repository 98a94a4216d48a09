package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine/recording"
	"github.com/molt-engine/molt/internal/text/suggest"
)

// Inspect lets read look at the world between two ticks. It must change nothing, and keep nothing.
func (e *Engine) Inspect(read func(*store.Store) error) error {
	return e.do(func() error { return read(e.world) })
}

// Edit lets change alter the world between two ticks. If it fails or panics, or makes a cycle of parents, the world is
// as it was.
func (e *Engine) Edit(change func(*store.Store) error) error {
	return e.do(func() error {
		e.untaped = true
		return e.edit(func() error { return change(e.world) })
	})
}

func (e *Engine) edit(change func() error) (err error) {
	if e.lost {
		return ErrLost
	}
	if err := e.checkpoint(); err != nil {
		return e.fail(err)
	}
	done := false
	defer func() {
		if !done {
			_ = e.report(e.restore(e.last))
		}
	}()
	if err := change(); err != nil {
		return err
	}
	if err := e.world.CheckParents(); err != nil {
		return err
	}
	if err := e.settle(); err != nil {
		return err
	}
	// Code can die between ticks too, and the world then goes back to the last checkpoint.
	if e.stale = true; e.rollback {
		if err := e.checkpoint(); err != nil {
			return err
		}
	}
	done, e.touched = true, true
	e.noteEdit()
	return nil
}

// noteEdit follows any change to the world that simulating the same ticks again would not make.
func (e *Engine) noteEdit() {
	if e.trial != nil {
		e.trial.edited = true
	}
	e.jumped = true
	e.dropFuture()
}

// Execute carries out a command, whole or not at all, and returns the scene id of any entity that it spawns.
func (e *Engine) Execute(c command.Command) (string, error) {
	return ask(e, func() (string, error) {
		e.tapeWorld()
		id, err := e.execute(c)
		if err == nil {
			e.tape(recording.Entry{Command: &c})
		}
		return id, err
	})
}

func (e *Engine) execute(c command.Command) (id string, err error) {
	if c.Verb == command.Prune && e.current == nil {
		return "", ErrNoCode // all the data is dormant until there is some
	}
	switch c.Verb {
	case command.Enable, command.Disable:
		return "", e.enable(c.Name, c.Verb == command.Enable)
	case command.Do:
		return "", e.act(c.Name)
	default:
		err = e.edit(func() (err error) {
			id, err = c.Apply(e.world)
			return err
		})
		return id, err
	}
}

// enable turns a system on or off. The switch follows its name through reloads.
func (e *Engine) enable(name string, on bool) error {
	if e.current == nil {
		return ErrNoCode
	}
	if names := e.current.schedule.Names(); !slices.Contains(names, name) {
		return fmt.Errorf("there is no system named %q.%s", name, suggest.Hint(name, names))
	}
	disabled := maps.Clone(e.disabled)
	if disabled[name] = true; on {
		delete(disabled, name)
	}
	if e.disabled, e.jumped = disabled, true; e.code != nil {
		e.code.switchSystems(false)
	}
	return nil
}

// act runs an action once. A fault undoes it.
func (e *Engine) act(name string) error {
	if err := e.prepareToRun(); err != nil {
		return err
	}
	actions := e.current.schedule.Actions
	steps, known := actions[name]
	if !known {
		return fmt.Errorf("there is no action named %q.%s", name, suggest.Hint(name, slices.Collect(maps.Keys(actions))))
	}
	_, err := e.runOutsideTick(steps)
	if err == nil && e.rollback {
		err = e.checkpoint()
	}
	if err != nil {
		return e.fail(err)
	}
	e.noteEdit()
	return e.carryOut(e.world.TakeRequests())
}

// Bookmark returns the world as it is, for ReturnTo. The caller releases it.
func (e *Engine) Bookmark() (*store.Snapshot, error) {
	return ask(e, func() (*store.Snapshot, error) {
		if err := e.checkpoint(); err != nil {
			return nil, err
		}
		return e.last.Retain(), nil
	})
}

// ReturnTo replaces the world with a snapshot of it, migrated to today's layouts, and starts the code afresh.
func (e *Engine) ReturnTo(snap *store.Snapshot) error {
	return e.do(func() error {
		e.finishSteps(ErrInterrupted)
		defer e.clearTimeline()
		return e.travel(snap)
	})
}

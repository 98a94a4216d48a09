package molt

import (
	"errors"
	"sync"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/ecs/typed"
	"github.com/molt-engine/molt/internal/registry/builtin"
)

// Inspect lets a function read the world between two ticks, and returns its error. A change, or a pointer that could
// make one, panics. A Go type that does not match the world's is an error that names the field.
//
// The world, and queries on it, may be kept for a later Inspect or Edit. Pointers, slices, strings and lists may not.
func (e *Engine) Inspect(read func(*ecs.World) error) error {
	return e.borrow(e.core.Examine, typed.Inspecting, read)
}

// Edit is [Engine.Inspect] for a function that changes the world. If that returns an error, panics, or makes a cycle of
// parents, the world is as it was.
func (e *Engine) Edit(change func(*ecs.World) error) error {
	return e.borrow(e.core.Edit, typed.Editing, func(w *ecs.World) error {
		err := change(w)
		if err == nil {
			w.Flush()
		}
		return err
	})
}

var errAbandoned = errors.New("the function did not return")

// borrow runs use on the caller's goroutine while the engine's waits, so that a panic keeps its stack, and a test's
// Fatal ends the test and not the engine.
func (e *Engine) borrow(
	lend func(func(*store.Store) error) error, mode typed.Mode, use func(*ecs.World) error,
) (err error) {
	lent, used, done := make(chan struct{}), make(chan error), make(chan error)
	go func() {
		done <- lend(func(s *store.Store) error {
			e.world.Enter(s, mode, 0)
			defer e.world.Leave()
			close(lent)
			err := <-used
			if err != nil && s.HasCommands() {
				s.DropCommands()
			}
			return err
		})
	}()
	select {
	case err := <-done:
		return e.reporter.translate(err)
	case <-lent:
	}
	outcome := errAbandoned
	defer func() {
		used <- outcome
		err = <-done
	}()
	outcome = catchFailure(use, (*ecs.World)(&e.world))
	return nil
}

func catchFailure(use func(*ecs.World) error, w *ecs.World) (err error) {
	defer func() {
		switch panicked := recover().(type) {
		case nil:
		case typed.Failure:
			err = panicked.Err
		default:
			panic(panicked)
		}
	}()
	return use(w)
}

// keyboard remembers which keys were held, to tell presses and releases.
type keyboard struct {
	sync.Mutex
	down builtin.Keys
}

// SetInput gives the state of the keys and the mouse to the next tick, and to later ones until it is called again. The
// engine works out presses and releases from the keys that are down, and loses none if it is called twice in a tick.
func (e *Engine) SetInput(input ecs.Input) {
	e.keyboard.Lock()
	defer e.keyboard.Unlock()
	next := builtin.Input{
		Mouse: builtin.Vec2(input.Mouse), MouseWorld: builtin.Vec2(input.MouseWorld),
		Window: builtin.Vec2(input.Window), Wheel: input.Wheel,
	}
	for i, name := range builtin.KeyNames[1:] {
		key := builtin.Key(i + 1)
		down, was := input.Down(name), e.keyboard.down.Has(key)
		next.KeysDown.Set(key, down)
		next.KeysPressed.Set(key, down && !was)
		next.KeysReleased.Set(key, was && !down)
	}
	e.keyboard.down = next.KeysDown
	e.core.SetInput(next)
}

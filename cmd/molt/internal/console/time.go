package console

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/molt-engine/molt/cmd/molt/internal/output"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/text/layout"
)

func (c *Console) tick() (tick uint64, err error) {
	err = c.Engine.Inspect(func(world *store.Store) error {
		tick = world.Tick
		return nil
	})
	return tick, err
}

// atTick answers a command that ended with err. The format takes the tick that the world is at.
func (c *Console) atTick(format string, err error) (answer, error) {
	if err != nil {
		return answer{}, err
	}
	tick, err := c.tick()
	return answer{fmt.Sprintf(format, tick), map[string]uint64{"tick": tick}}, err
}

func (c *Console) pause(context.Context, request) (answer, error) {
	return c.atTick("Paused at tick %d.", c.Engine.Pause())
}

func (c *Console) resume(context.Context, request) (answer, error) {
	return answer{text: "Running."}, c.Engine.Resume()
}

func (c *Console) step(ctx context.Context, r request) (answer, error) {
	done := make(chan error, 1)
	go func() { done <- c.Engine.Step(r.number) }()
	var again <-chan time.Time // a pause may reach the engine before the step does
	for cut := ctx.Done(); ; cut, again = nil, time.After(10*time.Millisecond) {
		select {
		case err := <-done:
			if errors.Is(err, engine.ErrInterrupted) {
				tick, _ := c.tick()
				err = fmt.Errorf("the step was %w at tick %d", err, tick)
			}
			return c.atTick("Paused at tick %d.", err)
		case <-cut:
		case <-again:
		}
		_ = c.Engine.Pause() // Step fails too if this does
	}
}

func (c *Console) rewind(_ context.Context, r request) (answer, error) {
	return c.atTick("Back at tick %d.", c.Engine.Rewind(r.number))
}

func (c *Console) loop(_ context.Context, r request) (answer, error) {
	text := "The loop is off."
	if r.number > 0 {
		text = fmt.Sprintf("Looping over %s. To go on: loop 0", layout.Plural(r.number, "tick"))
	}
	return answer{text: text}, c.Engine.Loop(r.number)
}

func (c *Console) restart(context.Context, request) (answer, error) {
	return answer{text: "Restarted."}, c.Engine.Restart()
}

func (c *Console) reload(context.Context, request) (answer, error) {
	return answer{text: "The code is up to date."}, c.Engine.Reload()
}

func (c *Console) use(_ context.Context, r request) (answer, error) {
	return answer{text: fmt.Sprintf("Using generation %d.", r.number)}, c.Engine.Use(r.number)
}

func (c *Console) status(context.Context, request) (answer, error) {
	status, err := c.Engine.Status()
	state := "running"
	if status.Paused {
		state = "paused"
	}
	code := fmt.Sprint("generation ", status.Generation)
	if status.Generation == 0 {
		code = "no code loaded"
	}
	return answer{fmt.Sprintf("Tick %d, %s, %s, %s, hash %s",
		status.Tick, state, output.Entities(status.Entities), code, status.Hash), status}, err
}

package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/systems/language"
	"github.com/molt-engine/molt/internal/systems/profiler"
	"github.com/molt-engine/molt/internal/systems/schedule"
	"github.com/molt-engine/molt/internal/systems/system"
)

// code is one start of a generation: its runner, its scripts' state, and its schedule bound to the world.
type code struct {
	language.Session
	engine     *Engine
	generation *generation
	instances  []language.Instance    // by build
	owners     []language.Instance    // by module
	ended      chan language.Instance // those that fault between runs
	stopped    chan struct{}

	stops          []int // by step: where a run of its instance's steps from it must end
	input, drawing *store.Cell
}

// start loads a generation beside the world, without touching it. Any goroutine may call it.
func (e *Engine) start(ctx context.Context, g *generation) (*code, error) {
	c := &code{engine: e, generation: g, ended: make(chan language.Instance, len(g.builds)), stopped: make(chan struct{})}
	for _, build := range g.builds {
		instance, err := build.Start(ctx, e.world, g.project)
		if err != nil {
			c.stop(true)
			return nil, err
		}
		c.instances = append(c.instances, instance)
		for range build.Versions() {
			c.owners = append(c.owners, instance)
		}
		go func() {
			select {
			case <-instance.Ended():
				c.ended <- instance
			case <-c.stopped:
			}
		}()
	}
	if g.schedule == nil {
		if err := c.describe(); err != nil {
			c.stop(true)
			return nil, err
		}
	}
	return c, nil
}

func (c *code) describe() (err error) {
	var modules []*system.Module
	for _, instance := range c.instances {
		own, err := instance.Describe()
		if err != nil {
			return err
		}
		modules = append(modules, own...)
	}
	g := c.generation
	g.editorOnly = slices.ContainsFunc(modules, func(m *system.Module) bool { return m.EditorOnly })
	g.schedule, err = schedule.New(modules)
	return err
}

// begin readies the code to run on the world, which has been migrated to its catalog.
func (c *code) begin() error {
	steps := c.generation.schedule.Steps
	c.stops, c.Disabled = make([]int, len(steps)), make([]bool, len(steps))
	stop := len(steps)
	var next *schedule.Step
	for i, step := range slices.Backward(steps) {
		if step.Flush {
			continue
		}
		if next != nil && (next.Reacts() || c.owners[next.ModuleIndex] != c.owners[step.ModuleIndex]) {
			stop = next.Number
		}
		c.stops[i], next = stop, step
	}
	c.bind()
	c.switchSystems(false)
	c.sample(c.engine.samplePeriod)
	for _, instance := range c.instances {
		if err := instance.Begin(&c.Session); err != nil {
			return err
		}
	}
	return nil
}

func (c *code) sample(period time.Duration) {
	for _, instance := range c.instances {
		instance.Sample(period)
	}
}

// bind keeps up with the world's types and cells, and with the engine's recorder.
func (c *code) bind() {
	e := c.engine
	if c.Program == nil || c.Program.Stale() {
		c.Program = c.generation.schedule.Bind(e.world)
		c.input = e.world.Cell(builtin.InputType.Name)
		c.drawing = e.world.Cell(schedule.QueueName(builtin.DrawCommandType.Name))
	}
	if c.Recorder != e.recorder {
		c.Recorder, c.Waiting, c.Rows = e.recorder, e.rows.waiting, make([]profiler.Row, len(c.Program.Steps))
		for i, step := range c.Program.Steps {
			if !step.Flush {
				c.Rows[i] = e.recorder.Row(step.Name)
			}
		}
	}
}

// switchSystems applies the user's switches, and may turn off all but editor-only systems.
func (c *code) switchSystems(editorOnly bool) {
	for i, step := range c.Program.Steps {
		c.Disabled[i] = !step.Flush &&
			(c.engine.disabled[step.Name] && step.Phase != system.Condition || editorOnly && !step.Module.EditorOnly)
	}
}

// run runs steps in order, and applies commands at each barrier.
func (c *code) run(steps schedule.Range) (err error) {
	world := c.engine.world
	rate := c.generation.project.TickRate
	world.Publish(rate)
	c.Program.Clock = schedule.Clock{Dt: float32(1 / rate), Elapsed: float64(world.Tick) / rate}
	for at := steps.From; at < steps.To && err == nil; {
		switch b := c.Program.Bindings[at]; {
		case b.Flush:
			if at++; world.HasCommands() {
				err = c.apply(b)
			}
		default:
			at, err = c.owners[b.ModuleIndex].Run(&c.Session, at, min(c.stops[at], steps.To))
		}
	}
	return err
}

func (c *code) apply(barrier *schedule.Binding) error {
	e, start := c.engine, profiler.Now()
	count, err := e.world.Apply()
	if failed, ok := errors.AsType[*store.CommandError](err); ok {
		steps := c.Program.Steps[:barrier.Number]
		if failed.System >= 0 && failed.System < len(steps) && !steps[failed.System].Flush {
			return language.FaultOf(steps[failed.System].Module, steps[failed.System].Name, event.Crash, failed.Err)
		}
		return builtInFault("molt::commands", failed.Err)
	}
	e.world.Publish(c.generation.project.TickRate)
	e.recorder.Record(e.rows.commands, start, profiler.Now(), count, 0)
	return nil
}

// builtInFault is for a world that gameplay code has left in a state that the engine cannot go on from.
func builtInFault(name string, err error) *event.Fault {
	return &event.Fault{Module: "molt", System: name, Kind: event.Crash, Message: err.Error()}
}

func (c *code) stop(wait bool) {
	close(c.stopped)
	for _, instance := range slices.Backward(c.instances) {
		instance.Stop(wait)
	}
}

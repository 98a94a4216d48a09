package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/systems/native"
	"github.com/molt-engine/molt/internal/systems/profiler"
	"github.com/molt-engine/molt/internal/systems/schedule"
	"github.com/molt-engine/molt/internal/systems/system"
)

// code is one start of a generation: its runner, its scripts' state, and its schedule bound to the world.
type code struct {
	native.Session
	engine     *Engine
	generation *generation
	native     native.Code         // nil if there is no C++
	instances  []schedule.Instance // by module; nil for C++

	stops          []int  // by step: where a run of native steps from it must end
	answers        []bool // by step: of hosted predicates
	input, drawing *store.Cell
}

// start loads a generation beside the world, without touching it. Any goroutine may call it.
func (e *Engine) start(ctx context.Context, g *generation) (*code, error) {
	c := &code{engine: e, generation: g}
	var err error
	if len(g.libraries) > 0 {
		if c.native, err = e.source.Start(ctx, g.libraries, e.world, g.project.Limits.Log); err != nil {
			return nil, err
		}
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
	if c.native != nil {
		if modules, err = c.native.Describe(); err != nil {
			return err
		}
	}
	g := c.generation
	for _, hosted := range g.hosted {
		modules = append(modules, hosted.Module())
	}
	g.editorOnly = slices.ContainsFunc(modules, func(m *system.Module) bool { return m.EditorOnly })
	g.schedule, err = schedule.New(modules)
	return err
}

// begin readies the code to run on the world, which has been migrated to its catalog.
func (c *code) begin() error {
	e, g := c.engine, c.generation
	steps := g.schedule.Steps
	c.stops, c.answers, c.Disabled = make([]int, len(steps)), make([]bool, len(steps)), make([]bool, len(steps))
	stop := len(steps)
	for i, step := range slices.Backward(steps) {
		if c.stops[i] = stop; !step.Flush && (!step.Native() || step.Reacts()) {
			stop = i
		}
	}
	c.bind()
	c.switchSystems(false)
	c.instances = make([]schedule.Instance, len(g.libraries), len(g.schedule.Modules))
	for _, hosted := range g.hosted {
		instance, err := hosted.Start(schedule.Environment{
			World: e.world, TickRate: g.project.TickRate, HangTimeout: e.options.HangTimeout,
			LogLimit: g.project.Limits.Log, Emit: e.emit, Aborted: e.aborted,
		})
		if err != nil {
			return faultOf(hosted.Module(), "(loading)", err)
		}
		c.instances = append(c.instances, instance)
	}
	if c.native == nil {
		return nil
	}
	c.native.Sample(e.samplePeriod)
	return c.native.Begin(&c.Session)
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
	world.Publish(c.generation.project.TickRate)
	for at := steps.From; at < steps.To && err == nil; {
		switch b := c.Program.Bindings[at]; {
		case b.Flush:
			if at++; world.HasCommands() {
				err = c.apply(b)
			}
		case b.Native():
			at, err = c.native.Run(&c.Session, at, min(c.stops[at], steps.To))
		default:
			err = c.runHosted(b)
			at++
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
			return faultOf(steps[failed.System].Module, steps[failed.System].Name, failed.Err)
		}
		return builtInFault("molt::commands", failed.Err)
	}
	e.world.Publish(c.generation.project.TickRate)
	e.recorder.Record(e.rows.commands, start, profiler.Now(), count, 0)
	return nil
}

func (c *code) runHosted(b *schedule.Binding) error {
	c.answers[b.Number] = false
	skipped := c.Disabled[b.Number]
	for _, condition := range b.Conditions {
		skipped = skipped || !c.answers[condition.Number]
	}
	if skipped {
		b.EventsSeen()
		return nil
	}
	start := profiler.Now()
	outcome, err := c.instances[b.ModuleIndex].Run(b)
	if err != nil {
		return faultOf(b.Module, b.Name, err)
	}
	c.answers[b.Number] = outcome.Answer
	b.Ran()
	c.Recorder.Record(c.Rows[b.Number], start, profiler.Now(), outcome.Entities, 0)
	return nil
}

// faultOf lays an error at a system's door.
func faultOf(m *system.Module, name string, err error) *event.Fault {
	fault, ok := errors.AsType[*event.Fault](err)
	if !ok {
		fault = &event.Fault{Kind: event.Crash, Message: err.Error()}
		if m.Language == system.Lua {
			fault.Kind = event.Script
		}
	}
	fault.Module, fault.System = m.Name, name
	return fault
}

// builtInFault is for a world that gameplay code has left in a state that the engine cannot go on from.
func builtInFault(name string, err error) *event.Fault {
	return &event.Fault{Module: "molt", System: name, Kind: event.Crash, Message: err.Error()}
}

func (c *code) stop(wait bool) {
	for _, instance := range c.instances {
		if instance != nil {
			instance.Close()
		}
	}
	if c.native != nil {
		c.native.Stop(wait)
	}
}

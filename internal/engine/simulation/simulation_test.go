package simulation_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine/generation"
	"github.com/molt-engine/molt/internal/engine/simulation"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/systems/language"
	"github.com/molt-engine/molt/internal/systems/profiler"
	"github.com/molt-engine/molt/internal/systems/schedule"
	"github.com/molt-engine/molt/internal/systems/system"
	"github.com/molt-engine/molt/internal/testing/expect"
)

// module is a hosted module whose systems note their names, and whose predicates say no.
type module struct {
	system.Module
	ran *[]string
}

type hosted struct{ *module }

func (h hosted) Module() *system.Module                               { return &h.module.Module }
func (h hosted) Start(language.Environment) (language.Stepper, error) { return h, nil }
func (h hosted) Close()                                               { *h.ran = append(*h.ran, "close "+h.Name) }

func (h hosted) Run(b *schedule.Binding) (language.Outcome, error) {
	*h.ran = append(*h.ran, b.Name)
	if b.Name == "fails" {
		return language.Outcome{}, errors.New("planted")
	}
	return language.Outcome{}, nil
}

type rig struct {
	*simulation.Simulation
	world *store.Store
	ran   []string
}

func begin(t *testing.T, modules ...system.Module) *rig {
	r := &rig{world: expect.World(t)}
	r.Simulation = simulation.New(r.world, profiler.New(0), nil, nil)
	g := &generation.Generation{Project: &project.Project{TickRate: 60}}
	for _, m := range modules {
		m.Hosted = true
		g.Builds = append(g.Builds, &language.HostedBuild{Hosted: hosted{&module{m, &r.ran}}, FaultKind: event.Script})
	}
	code, err := simulation.Start(t.Context(), g, r.world)
	expect.OK(t, err)
	_, err = r.world.Migrate(g.Schedule.Catalog)
	expect.OK(t, err)
	expect.OK(t, r.Begin(code))
	t.Cleanup(r.Stop)
	return r
}

func (r *rig) take() string {
	ran := strings.Join(r.ran, " ")
	r.ran = nil
	return ran
}

func (r *rig) tick(t *testing.T) string {
	_, err := r.Tick(nil)
	expect.OK(t, err)
	return r.take()
}

func TestEachStepGoesToItsOwnLanguageInOrder(t *testing.T) {
	r := begin(t,
		system.Module{Name: "one", Systems: []system.Def{
			{Name: "load", Phase: system.OnLoad}, {Name: "start", Phase: system.Startup},
			{Name: "a", Phase: system.Update}, {Name: "late", Phase: system.Update, After: []string{"b"}},
		}},
		system.Module{Name: "two", EditorOnly: true, Systems: []system.Def{
			{Name: "b", Phase: system.Update}, {Name: "never", Phase: system.Condition},
			{Name: "guarded", Phase: system.PostUpdate, RunIf: []int{1}},
		}})
	expect.Equal(t, "at the start", r.take(), "load")
	expect.Equal(t, "first tick", r.tick(t), "start a b late never")
	r.Switch("a", false)
	expect.Equal(t, "with one off", r.tick(t), "b late never")
	expect.OK(t, r.RunEditorSystems())
	expect.Equal(t, "the editor's", fmt.Sprint(r.take(), " at ", r.world.Tick), "b never at 2")

	r.Retire()
	expect.Equal(t, "retired", r.take(), "")
	r.FinishStart()
	expect.Equal(t, "stopped", r.take(), "close two close one")
}

func TestErrorOfASystemIsItsFault(t *testing.T) {
	r := begin(t, system.Module{Name: "one", Systems: []system.Def{{Name: "fails", Phase: system.Update}}})
	_, err := r.Tick(nil)
	fault := simulation.FaultOf(nil, err)
	expect.Equal(t, "fault", fmt.Sprintln(fault.Module, fault.System, fault.Kind, fault.Message), "one fails script planted\n")
}

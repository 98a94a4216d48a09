package build_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

// game is a real engine on a project, whose builds the tests follow.
type game struct {
	*engine.Engine
	project *testproject.Project
	options engine.Options
	t       *testing.T
	events  testproject.Events
	idle    chan struct{}
}

func open(t *testing.T, p *testproject.Project, options engine.Options) *game {
	t.Helper()
	g := &game{project: p, options: options, t: t, idle: make(chan struct{}, 1)}
	options.Dir = p.Dir
	options.OnIdle = func() {
		select {
		case g.idle <- struct{}{}:
		default:
		}
	}
	options.OnEvent = func(e event.Event) {
		if _, isBuild := e.(*event.Build); isBuild && len(g.idle) > 0 {
			<-g.idle
		}
		g.events.Add(e)
	}
	var err error
	g.Engine, err = engine.Open(t.Context(), options)
	g.ok(err)
	t.Cleanup(g.Close)
	g.Start()
	return g
}

// start opens a project as a live run does, and waits until it is ready for quick saves.
func start(t *testing.T, files map[string]string) *game {
	t.Helper()
	g := open(t, testproject.Named(t, "Ann's Spél #1", files), engine.Options{Live: true, Paused: true, History: true})
	if build := testproject.Await[*event.Build](t, &g.events); !build.OK {
		t.Fatal(build.Output)
	}
	g.awaitIdle()
	return g
}

func (g *game) awaitIdle() { <-g.idle }

func (g *game) ok(err error) {
	g.t.Helper()
	if err != nil {
		for _, build := range testproject.Take[*event.Build](&g.events) {
			g.t.Log(build.Output)
		}
		g.t.Fatal(err)
	}
}

type compiled []event.Compiled

// of says what was done for a file: skip, patch or whole.
func (c compiled) of(name string) string {
	switch i := slices.IndexFunc(c, func(one event.Compiled) bool { return filepath.Base(one.File) == name }); {
	case i < 0:
		return "skip"
	case c[i].Patched:
		return "patch"
	}
	return "whole"
}

// save writes those of the files that differ, and reloads.
func (g *game) save(files map[string]string) compiled {
	g.t.Helper()
	for name, text := range files {
		if old, _ := os.ReadFile(g.project.Path(name)); string(old) != text {
			g.project.Write(name, text)
		}
	}
	g.ok(g.Reload())
	return testproject.Await[*event.Build](g.t, &g.events).Compiled
}

// edit makes replacements in a file, reloads, and expects what is done for each source file, as "a.cpp=patch".
func (g *game) edit(want, file string, pairs ...string) compiled {
	g.t.Helper()
	g.project.Edit(file, pairs...)
	done := g.save(nil)
	for _, expected := range strings.Fields(want) {
		if name, how, _ := strings.Cut(expected, "="); done.of(name) != how {
			g.t.Errorf("after %q, got %+v, want %s", pairs, done, want)
		}
	}
	return done
}

// mistake makes replacements that must fail the build, with a first error in that file. Then it undoes them.
func (g *game) mistake(cause, file string, pairs ...string) {
	g.t.Helper()
	before := g.project.Read(file)
	g.project.Edit(file, pairs...)
	err := g.Reload()
	build := testproject.Await[*event.Build](g.t, &g.events)
	if err == nil || build.OK || !strings.Contains(build.Diagnostics[0].Message, cause) {
		g.t.Errorf("after %q, got %v and %+v, want %q", pairs, err, build, cause)
	}
	g.save(map[string]string{file: before})
	g.awaitIdle()
}

func (g *game) get(path string) string {
	g.t.Helper()
	var text []byte
	g.ok(g.Inspect(func(world *store.Store) (err error) {
		text, err = command.Get(world, path, "")
		return err
	}))
	return string(text)
}

func (g *game) set(path, value string) {
	g.t.Helper()
	_, err := g.Execute(command.Command{Verb: command.Set, Name: path, JSON: value})
	g.ok(err)
}

func (g *game) hashAfter(ticks int) string {
	g.t.Helper()
	g.ok(g.Step(ticks))
	status, err := g.Status()
	g.ok(err)
	return status.Hash
}

// Package lua makes Lua a source of systems for the engine. docs/lua.md describes what scripts can do.
package lua

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/systems/language"
	"github.com/molt-engine/molt/internal/systems/lua/internal/host"
)

// New returns the source of a project's scripts, which together are one module.
func New(options language.Options) language.Source { return &source{options: options} }

type source struct {
	language.Stateless
	options language.Options
	last    *language.HostedBuild // the newest that succeeded
}

// Build emits a mistake in the scripts as an event, and returns language.ErrBuild.
func (s *source) Build(ctx context.Context, p *project.Project) (language.Build, error) {
	if len(p.Scripts) == 0 {
		return nil, nil
	}
	start, name := time.Now(), "scripts"
	if slices.ContainsFunc(p.Modules, func(m project.Module) bool { return m.Name == name }) {
		name = "lua/scripts" // which no library can be named
	}
	scripts := host.Read(p)
	if s.last != nil && s.last.Digest == scripts.Digest && s.last.Hosted.Module().Name == name {
		return s.last, nil
	}
	problems := scripts.Describe(ctx, name, s.options.HangTimeout)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	build := &event.Build{
		Module: name, OK: len(problems) == 0, Ms: float64(time.Since(start).Microseconds()) / 1000,
		Diagnostics: append([]event.Diagnostic{}, problems...),
	}
	for _, d := range problems {
		build.Output += fmt.Sprintf("%s:%d: error: %s\n", d.File, d.Line, d.Message)
	}
	s.options.Emit(build)
	if !build.OK {
		return nil, language.ErrBuild
	}
	s.last = &language.HostedBuild{Hosted: scripts, Digest: scripts.Digest, FaultKind: event.Script, Options: s.options}
	return s.last, nil
}

// Package lua makes Lua a source of systems for the engine. docs/lua.md describes what scripts can do.
//
// It has nothing for programs to call: the engine runs the .lua files of any project that it opens.
package lua

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/systems/lua/internal/host"
	"github.com/molt-engine/molt/internal/systems/native"
	"github.com/molt-engine/molt/internal/systems/schedule"
)

// Build is how the engine reaches this package. Its types are internal, and it is not part of the API.
//
// It returns a project's scripts as a module, and a digest of them. If last, the module from an earlier call, has the
// same digest, it is returned again. A mistake in the scripts is emitted as an event, and returned as native.ErrBuild.
func Build(
	ctx context.Context, p *project.Project, last schedule.Hosted, hangTimeout time.Duration, emit func(event.Event),
) (module schedule.Hosted, digest string, err error) {
	start, name := time.Now(), "scripts"
	if slices.ContainsFunc(p.Modules, func(m project.Module) bool { return m.Name == name }) {
		name = "lua/scripts" // which no library can be named
	}
	scripts := host.Read(p)
	if known, ok := last.(*host.Scripts); ok && known.Digest == scripts.Digest && known.Module().Name == name {
		return known, known.Digest, nil
	}
	problems := scripts.Describe(ctx, name, hangTimeout)
	if ctx.Err() != nil {
		return nil, "", ctx.Err()
	}
	build := &event.Build{
		Module: name, OK: len(problems) == 0, Ms: float64(time.Since(start).Microseconds()) / 1000,
		Diagnostics: append([]event.Diagnostic{}, problems...),
	}
	for _, d := range problems {
		build.Output += fmt.Sprintf("%s:%d: error: %s\n", d.File, d.Line, d.Message)
	}
	if emit(build); !build.OK {
		return nil, "", native.ErrBuild
	}
	return scripts, scripts.Digest, nil
}

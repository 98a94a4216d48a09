package engine

import (
	"context"

	"github.com/molt-engine/molt/internal/systems/lua"
	"github.com/molt-engine/molt/internal/systems/schedule"
	"github.com/molt-engine/molt/internal/systems/system"
)

// addScripts compiles the project's scripts and adds them to a generation.
func (e *Engine) addScripts(ctx context.Context, g *generation) error {
	if len(g.project.Scripts) == 0 {
		return nil
	}
	running, _ := ask(e, func() (schedule.Hosted, error) { return e.current.scripts(), nil })
	scripts, digest, err := lua.Build(ctx, g.project, running, e.options.HangTimeout, e.emit)
	if err != nil {
		return err
	}
	g.hosted = append(g.hosted, scripts)
	g.add(scripts.Module().Name, digest)
	return nil
}

// scripts returns the Lua module of a generation, or nil.
func (g *generation) scripts() schedule.Hosted {
	if g != nil {
		for _, hosted := range g.hosted {
			if hosted.Module().Language == system.Lua {
				return hosted
			}
		}
	}
	return nil
}

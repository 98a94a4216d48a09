package engine

import (
	"context"
	"errors"
)

// addScripts compiles the project's scripts and adds them to a generation.
func (e *Engine) addScripts(_ context.Context, g *generation) error {
	if len(g.project.Scripts) > 0 {
		return errors.New("this build cannot run Lua")
	}
	return nil
}

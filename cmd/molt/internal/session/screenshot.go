package session

import (
	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/render"
)

const pictureWidth, pictureHeight = 1280, 720

// standInForWindow tells a game that has no window the size of the picture, so that it lays itself out for that.
func (s *session) standInForWindow() error {
	world, err := s.engine.Bookmark()
	if err != nil {
		return err
	}
	defer world.Release()
	var input builtin.Input
	if saved, ok := world.Cell(builtin.InputType.Name); ok {
		input = arena.Cast[builtin.Input](saved.Bytes())[0]
	}
	input.Window = builtin.Vec2{X: pictureWidth, Y: pictureHeight}
	s.engine.SetInput(input)
	return nil
}

func (s *session) screenshot() error {
	world, err := s.engine.Bookmark()
	if err != nil {
		return err
	}
	defer world.Release()
	size := render.Options{Width: pictureWidth, Height: pictureHeight}
	return render.Screenshot(s.Screenshot, world, s.Engine.Dir, size, func(err error) {
		s.onEvent(&event.Error{Message: err.Error()})
	})
}

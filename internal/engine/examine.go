package engine

import "github.com/molt-engine/molt/internal/ecs/store"

// Examine is Inspect for a reader that may Register the types that it looks for. That can wake dormant data, so it
// counts as an edit.
func (e *Engine) Examine(read func(*store.Store) error) error {
	return e.do(func() error {
		version := e.world.Version()
		err := read(e.world)
		if e.world.Version() != version {
			e.stale, e.untaped = true, true
			e.noteEdit()
		}
		return err
	})
}

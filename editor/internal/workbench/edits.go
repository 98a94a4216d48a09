package workbench

import (
	"errors"

	"github.com/molt-engine/molt/editor/internal/history"
	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/text/textfile"
)

// Value is new JSON for a field of an entity, or of a resource if ID is "".
type Value struct{ ID, Path, JSON string }

// current returns the history that edits go to. Those made in play have their own, which ends with it.
func (s *Session) current() *history.History {
	if s.play == nil {
		return s.history
	}
	s.play.follow(s.view().Loads)
	return s.play.history
}

// Edit makes a change as one step of the history.
func (s *Session) Edit(label string, edit func(*history.Tx) error) {
	s.do(func() error { return s.current().Do(label, 0, edit) })
}

// Set changes values. Calls with one gesture make one step, and each must set all the fields that the one before did.
func (s *Session) Set(label string, gesture history.Gesture, values ...Value) {
	var key any
	if gesture != 0 {
		key = gesture
	}
	s.doLatest(key, func() error {
		err := s.current().Do(label, gesture, func(tx *history.Tx) error {
			for _, v := range values {
				if err := tx.Set(v.ID, v.Path, v.JSON); err != nil {
					return err
				}
			}
			return nil
		})
		if err == nil && s.play != nil {
			for _, v := range values {
				s.play.tune(v.ID, v.Path)
			}
		}
		return err
	})
}

// Create is Edit for a change that makes entities. The ids that it returns become State.Created.
func (s *Session) Create(label string, create func(*history.Tx) ([]string, error)) {
	s.do(func() error {
		var ids []string
		err := s.current().Do(label, 0, func(tx *history.Tx) (err error) {
			ids, err = create(tx)
			return err
		})
		if err == nil {
			s.update(func(state *State) { state.Created, state.Creations = ids, state.Creations+1 })
		}
		return err
	})
}

// SpawnPrefab adds the entities of a scene file.
func (s *Session) SpawnPrefab(path string) {
	s.Create("Spawn prefab", func(tx *history.Tx) ([]string, error) {
		data, err := textfile.Read(s.Abs(path), scenefile.MaxSize)
		if err != nil {
			return nil, err
		}
		return tx.SpawnScene(s.Abs(path), data)
	})
}

// Act runs a module's action.
func (s *Session) Act(name string) {
	s.whole("Run "+name, command.Command{Verb: command.Do, Name: name})
}

// Prune drops all dormant data.
func (s *Session) Prune() { s.whole("Drop dormant data", command.Command{Verb: command.Prune}) }

func (s *Session) whole(label string, c command.Command) {
	execute := func() error {
		_, err := s.engine.Execute(c)
		return err
	}
	s.do(func() error {
		if s.play != nil {
			return execute() // to undo it would turn the game back, which is the timeline's job
		}
		return s.history.Whole(label, execute)
	})
}

// Undo takes back the last edit.
func (s *Session) Undo() { s.do(func() error { return s.current().Undo() }) }

// Redo takes back the last Undo.
func (s *Session) Redo() { s.do(func() error { return s.current().Redo() }) }

func (s *Session) checkHistory() error {
	return s.engine.Inspect(func(world *store.Store) error {
		err := s.history.Check(world)
		if s.play != nil {
			err = errors.Join(err, s.play.history.Check(world))
		}
		return err
	})
}

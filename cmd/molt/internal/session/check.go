package session

import (
	"slices"

	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/project"
)

// checkScenes reports each of CheckScenes that the game could neither load nor spawn. It runs no gameplay code.
func (s *session) checkScenes() error {
	p, err := project.Load(s.Engine.Dir)
	if err != nil {
		return err
	}
	scratch, err := store.New(store.Limits{Entities: p.Limits.Entities, Memory: p.Limits.Memory})
	if err != nil {
		return err
	}
	defer scratch.Close()
	err = s.engine.Inspect(func(world *store.Store) error {
		for _, name := range world.TypeNames() {
			id, _ := world.Component(name)
			if _, err := scratch.Register(world.Type(id)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	spawnsIn := func(level, prefab string) bool {
		if loadScene(scratch, level) != nil {
			return false
		}
		data, err := files.Read(prefab, scenefile.MaxSize)
		if err == nil {
			_, err = scenefile.Spawn(prefab, data, scratch)
		}
		return err == nil
	}
	levels := append([]string{p.Scene}, s.CheckScenes...)
	for _, path := range s.CheckScenes {
		// A prefab that refers to an entity of some level is sound, though it cannot stand alone.
		err := loadScene(scratch, path)
		fits := func(level string) bool { return spawnsIn(level, path) }
		if err != nil && (fits("") || !slices.ContainsFunc(levels, fits)) {
			s.check(err)
		}
	}
	return nil
}

// loadScene empties the world for "".
func loadScene(world *store.Store, path string) (err error) {
	data := []byte("{}")
	if path != "" {
		data, err = files.Read(path, scenefile.MaxSize)
	}
	if err == nil {
		_, err = scenefile.Load(path, data, world)
	}
	return err
}

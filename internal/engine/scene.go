package engine

import (
	"fmt"
	"path/filepath"

	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/text/textfile"
)

type scenes struct {
	firstPath string // "" for an empty world
	firstData []byte // until code has loaded it
	touched   bool   // whether the user has changed the world before there was any code
	quitting  bool
	loads     int
}

// sceneError is a first scene that cannot be loaded, which no fix to the code is waited for.
type sceneError struct{ error }

func (s sceneError) Unwrap() error { return s.error }

func readScene(path string) ([]byte, error) {
	if path == "" {
		return []byte("{}"), nil
	}
	return textfile.Read(path, scenefile.MaxSize)
}

func (e *Engine) readFirstScene(path string) (err error) {
	e.firstPath = path
	if e.firstData, err = readScene(path); err == nil {
		return nil
	}
	if err = e.report(err); !e.options.Editor {
		return err
	}
	e.firstPath, e.firstData = "", []byte("{}")
	return nil
}

// loadWithoutCode fills the world while the first build is broken, so that saving it loses nothing.
func (e *Engine) loadWithoutCode() error {
	if e.current != nil {
		return nil
	}
	_, err := e.readInto(e.firstPath, e.firstData, true)
	return e.badFirstScene(err)
}

// loadFirstScene fills the world once it has its first types.
func (e *Engine) loadFirstScene() error {
	if !e.touched {
		notices, err := e.readInto(e.firstPath, e.firstData, true)
		if err := e.badFirstScene(err); err != nil {
			return err
		}
		e.tell(notices)
	}
	e.firstData = nil
	if e.rollback {
		return e.checkpoint()
	}
	e.forget()
	return nil
}

func (e *Engine) badFirstScene(err error) error {
	if err == nil {
		return nil
	}
	if err = e.report(err); !e.options.Editor && !e.started {
		return sceneError{err}
	}
	e.paused = true
	if e.options.Editor {
		e.firstPath = "" // so that a save cannot replace the file with an empty world
	} else {
		e.emit(&event.Log{Text: "The run is paused, with what could be read of the scene. Fix it, and enter `restart`."})
	}
	return nil
}

func (e *Engine) tell(notices []string) {
	for _, notice := range notices {
		e.emit(&event.Log{Text: notice})
	}
}

// readInto replaces the world's contents with a scene, or leaves them as they were. The first scene sets the seed, which
// any other keeps unless it has its own.
func (e *Engine) readInto(path string, data []byte, first bool) ([]string, error) {
	seed := e.world.Seed
	if first {
		e.world.Seed = e.project.Seed
	}
	notices, err := scenefile.Load(path, data, e.world)
	if err != nil {
		e.world.Seed = seed
		return nil, err
	}
	if first && e.options.Seed != nil {
		e.world.Seed = *e.options.Seed
	}
	e.stale = true
	return notices, e.settle()
}

// replaceWorld stops the code, has fill replace the world's contents, and starts the code afresh. If fill fails it must
// leave the world as it was, and the code is not disturbed.
func (e *Engine) replaceWorld(fill func() error) error {
	if e.lost {
		return ErrLost
	}
	if err := e.checkpoint(); err != nil {
		return e.fail(err)
	}
	before := e.last.Retain()
	defer before.Release()
	err := fill()
	if err == nil {
		err = e.checkpoint()
	}
	if err != nil {
		if e.world.Tick != before.Tick() || e.stale || e.last != before {
			_ = e.report(e.restore(before))
		}
		return err
	}
	// on_unload is owed the world that it has been running on.
	if e.code != nil && e.code.Program.OnUnload.To-e.code.Program.OnUnload.From > 1 {
		after := e.last.Retain()
		defer after.Release()
		if err := e.restore(before); err != nil {
			return err
		}
		_ = e.unload()
		if err := e.restore(after); err != nil {
			return err
		}
	}
	e.stopCode()
	e.fault, e.touched = nil, true
	if e.trial != nil {
		e.trial.edited = true
	}
	if e.current == nil {
		return nil
	}
	return e.restart()
}

// load replaces the world with a scene file, or with an empty one for "".
func (e *Engine) load(path string, first bool) error {
	data, err := readScene(path)
	if err != nil {
		return e.report(err)
	}
	filled := false
	err = e.replaceWorld(func() error {
		notices, err := e.readInto(path, data, first)
		if filled = err == nil; filled && first {
			e.world.Tick = 0
		}
		e.tell(notices)
		return err
	})
	if filled {
		e.loads++
		e.clearTimeline()
	}
	return e.report(err)
}

// Load replaces the world with a scene file, or with an empty world for "". A bad scene changes nothing.
func (e *Engine) Load(path string) error {
	return e.do(func() error {
		e.untaped = true
		return e.load(path, false)
	})
}

// Restart loads the first scene again, as its file is now, at tick 0.
func (e *Engine) Restart() error {
	return e.do(func() error {
		e.untaped = true
		return e.load(e.firstPath, true)
	})
}

// Save writes the world to a scene file. After any failure the earlier file is whole.
func (e *Engine) Save(path string) error {
	return e.do(func() error {
		if e.lost {
			return ErrLost
		}
		_, err := scenefile.Save(path, e.world)
		return err
	})
}

func (e *Engine) inProject(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(e.project.Dir, path)
}

// spawnPrefab adds a scene's entities to the world.
func (e *Engine) spawnPrefab(path string) ([]store.Entity, error) {
	data, err := textfile.Read(e.inProject(path), scenefile.MaxSize)
	if err != nil {
		return nil, err
	}
	return scenefile.Spawn(e.inProject(path), data, e.world)
}

// spawnPrefabs carries out the spawn_scene requests, and returns the others.
func (e *Engine) spawnPrefabs() []store.Request {
	var later []store.Request
	for _, request := range e.world.TakeRequests() {
		if request.Op != store.OpSpawnScene {
			later = append(later, request)
		} else if _, err := e.spawnPrefab(request.Path); err != nil {
			_ = e.report(fmt.Errorf("spawn_scene: %w", err))
		}
	}
	return later
}

// carryOut does what a complete tick asked for last: quit, or load a scene. A scene that cannot be loaded is reported,
// and the run goes on.
func (e *Engine) carryOut(requests []store.Request) error {
	scene := ""
	for _, request := range requests {
		if request.Op == store.OpLoadScene {
			scene = e.inProject(request.Path)
			continue
		}
		e.paused, e.stepsLeft = true, min(e.stepsLeft, 1)
		if e.options.Editor {
			e.emit(&event.Log{Text: "The game asked to quit, and is paused."})
		} else if !e.quitting {
			e.quitting = true
			close(e.quit)
		}
	}
	if scene != "" {
		if err := e.load(scene, false); err != nil {
			if _, faulted := asFault(err); faulted {
				return err
			}
		}
	}
	return nil
}

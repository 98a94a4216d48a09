package workbench

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/molt-engine/molt/editor/internal/autosave"
	"github.com/molt-engine/molt/editor/internal/history"
	"github.com/molt-engine/molt/editor/internal/journal"
	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/ecs/store"
)

const (
	autosaveEvery = 2 * time.Second
	neverSaved    = -1
)

// Recovery describes unsaved work that a killed editor left.
type Recovery struct {
	Path string // of its scene, or ""
	Time time.Time
}

// Next is what follows a save, if it succeeds. It may be nil.
type Next func(*Session) error

// document is the authored scene, and the files that it is kept in.
type document struct {
	history *history.History
	path    string
	saved   int // the revision that the file holds

	backup    *autosave.Copy // nil until there has been something to keep
	backedUp  int            // the revision that it holds, if any
	backupDue time.Time
	abandoned *autosave.Copy
}

func (d *document) dirty() bool { return d.history.Revision() != d.saved }

// Abs returns the absolute form of a path that may be relative to the project.
func (s *Session) Abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Dir, path)
}

// Short returns a path relative to the project, if it is inside it.
func (s *Session) Short(path string) string {
	return strings.TrimPrefix(path, s.Dir+string(filepath.Separator))
}

// SceneFiles lists the project's JSON files, relative to it.
func (s *Session) SceneFiles() []string {
	var files []string
	// A folder that cannot be read is left out.
	_ = filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == s.Dir {
			return nil
		}
		name := entry.Name()
		if entry.IsDir() && (name[0] == '.' || name == "build") {
			return filepath.SkipDir
		}
		if !entry.IsDir() && filepath.Ext(name) == ".json" && name[0] != '.' && name != "compile_commands.json" {
			files = append(files, s.Short(path))
		}
		return nil
	})
	slices.Sort(files)
	return files
}

// Load stops any play, and replaces the scene with a file, or with an empty one for "". Unsaved work is lost.
func Load(path string) Next {
	return func(s *Session) error {
		if path == "" {
			return s.load("", "")
		}
		if err := s.load(s.Abs(path), s.Abs(path)); err != nil {
			return err
		}
		s.Journal.Say(journal.Notice, "Opened "+s.Short(s.path))
		return nil
	}
}

// Quit gives up any unsaved work, and sets State.Done.
func Quit(s *Session) error {
	s.saved = s.history.Revision()
	s.update(func(state *State) { state.Done = true })
	return s.autosave()
}

// Then does next without saving.
func (s *Session) Then(next Next) { s.do(func() error { return next(s) }) }

func (s *Session) load(from, path string) error {
	if s.play != nil {
		if err := s.stop(); err != nil {
			return err
		}
	}
	err := s.engine.Load(from)
	if _, faulted := asFault(err); err != nil && !faulted { // a fault of on_load comes after the scene is replaced
		return err
	}
	s.history.Clear()
	s.path, s.saved = path, s.history.Revision()
	s.publish(func(state *State) { state.Loads++ })
	return s.autosave()
}

// Save writes the authored scene, even during play, to a file that it then belongs in: for "", the one it has.
func (s *Session) Save(path string, next Next) {
	s.do(func() error {
		target := s.path
		if path != "" {
			target = s.Abs(path)
		}
		scene, err := s.authored()
		if err == nil {
			err = s.write(target, scene)
		}
		if err != nil {
			return err
		}
		s.path, s.saved = target, s.history.Revision()
		if s.report(s.autosave()); next == nil {
			return nil
		}
		return next(s)
	})
}

// Export writes the world as it is now, played or not, to a file. The scene being edited is not affected.
func (s *Session) Export(path string) {
	s.do(func() error {
		scene, err := s.world()
		if err != nil {
			return err
		}
		if s.Abs(path) == s.path {
			s.saved = neverSaved
		}
		return s.write(s.Abs(path), scene)
	})
}

func (s *Session) write(path string, scene []byte) error {
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = autosave.WriteFile(path, scene)
	}
	if err != nil {
		return fmt.Errorf("the scene is not saved: %w", err)
	}
	s.Journal.Say(journal.Notice, "Saved "+s.Short(path))
	return nil
}

func (s *Session) authored() ([]byte, error) {
	if s.play != nil {
		return s.play.scene, nil
	}
	return s.world()
}

func (s *Session) world() ([]byte, error) {
	var scene bytes.Buffer
	err := s.engine.Inspect(func(world *store.Store) error { return scenefile.Write(&scene, world) })
	return scene.Bytes(), err
}

// Recover answers State.Recovery: it loads that work as unsaved, or discards it.
func (s *Session) Recover(wanted bool) {
	s.do(func() error {
		found := s.abandoned
		if found == nil {
			return nil
		}
		s.abandoned = nil
		defer found.Close()
		if wanted {
			if err := s.load(found.Path(), found.Origin); err != nil {
				return err
			}
			s.saved = neverSaved
			if err := s.autosave(); err != nil {
				return err
			}
		}
		return found.Discard()
	})
}

func (s *Session) autosaveIfDue() error {
	if time.Now().Before(s.backupDue) {
		return nil
	}
	start := time.Now()
	err := s.autosave()
	// A large scene is copied less often, so that it never takes more than a twentieth of the time.
	s.backupDue = time.Now().Add(20 * time.Since(start))
	if err != nil {
		s.backupDue = time.Now().Add(time.Minute)
	}
	return err
}

// autosave makes the backup hold the unsaved work, or nothing if there is none.
func (s *Session) autosave() (err error) {
	held := s.backup != nil && !s.backup.Time.IsZero()
	switch {
	case !s.dirty() && held:
		return s.backup.Discard()
	case !s.dirty(), held && s.backedUp == s.history.Revision():
		return nil
	case s.backup == nil:
		s.backup, err = autosave.New(s.OwnDir())
	}
	var scene []byte
	if err == nil {
		scene, err = s.authored()
	}
	if err == nil {
		err = s.backup.Write(s.path, scene)
	}
	if err != nil {
		return fmt.Errorf("autosave failed, so save by hand: %w", err)
	}
	s.backedUp = s.history.Revision()
	return nil
}

package workbench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/molt-engine/molt/editor/internal/history"
	"github.com/molt-engine/molt/editor/internal/journal"
	"github.com/molt-engine/molt/internal/ecs/level"
	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/project"
)

const neverSaved = -1

// Next is what follows a save, if it succeeds. It may be nil.
type Next func(*Workbench) error

// document is the authored scene, and the file that it is kept in.
type document struct {
	history  *history.History
	level    *level.Document
	path     string
	unopened string // the first scene, if it has a mistake and the user has gone on to no other
	saved    int    // the revision that the file holds
	disk     disk
}

func (d *document) dirty() bool { return d.history.Revision() != d.saved }

func (d *document) belongIn(path, version string) {
	d.path, d.unopened, d.disk = path, "", disk{version: version, unread: true}
	d.saved = d.history.Revision()
}

// firstScene is the file that the engine starts with, as it was before the engine read it.
type firstScene struct {
	path string
	text []byte
}

// readFirstScene leaves any error for the engine to report.
func readFirstScene(options engine.Options) firstScene {
	path := options.Scene
	if p, err := project.Load(options.Dir); err == nil {
		path = cmp.Or(path, p.Scene)
	}
	if path == "" {
		return firstScene{}
	}
	path, _ = filepath.Abs(path)
	text, _ := readScene(path)
	return firstScene{path, text}
}

// adopt makes the scene that the engine has opened the authored one.
func (w *Workbench) adopt(first firstScene) error {
	view := w.engine.View()
	defer view.World.Release()
	w.level = level.New([]byte(level.Empty), view.World)
	if view.Scene == "" {
		w.unopened, w.disk = first.path, disk{declined: versionOf(first.text), mistaken: true}
		return nil
	}
	path, _ := filepath.Abs(view.Scene) // the engine has just read it
	if text, err := readScene(path); err != nil || path != first.path || !bytes.Equal(text, first.text) {
		// It changed during the first build, so which version the engine has is not known.
		w.unopened = path
		return errors.Join(w.replace("", []byte(level.Empty)), w.load(path))
	}
	w.level = level.New(first.text, view.World)
	w.belongIn(path, versionOf(first.text))
	return nil
}

// Load stops any play, and replaces the scene with a file, or with an empty one for "". Unsaved work is lost.
func Load(path string) Next {
	return func(w *Workbench) error {
		if path == "" {
			return w.load("")
		}
		if err := w.load(w.Abs(path)); err != nil {
			return err
		}
		w.Journal.Say(journal.Notice, "Opened "+w.Short(w.path))
		return nil
	}
}

// Quit gives up any unsaved work, and sets State.Done.
func Quit(w *Workbench) error {
	w.saved = w.history.Revision()
	w.update(func(state *State) { state.Done = true })
	return w.autosave()
}

// Then does next without saving.
func (w *Workbench) Then(next Next) { w.do(func() error { return next(w) }) }

func (w *Workbench) load(path string) (err error) {
	text := []byte(level.Empty)
	if path != "" {
		text, err = readScene(path)
	}
	if err == nil {
		err = w.replace(path, text)
	}
	if err != nil {
		return err
	}
	// If the engine has read a later version than this, the file is seen to have changed, and is loaded again.
	w.belongIn(path, versionOf(text))
	w.publishLoad()
	w.report(w.autosave())
	return nil
}

func (w *Workbench) publishLoad() { w.publish(func(state *State) { state.Loads++ }) }

// replace has the engine load a file whose text this is.
func (w *Workbench) replace(path string, text []byte) error {
	if w.play != nil {
		if err := w.stop(); err != nil {
			return err
		}
	}
	return w.withoutTools(func() error {
		if err := w.engine.Load(path); !replaced(err) {
			return err
		}
		w.dropChanges()
		w.history.Clear()
		world := w.engine.View().World
		defer world.Release()
		w.level = level.New(text, world)
		return nil
	})
}

// Save writes the authored scene, even during play, to a file that it then belongs in: for "", the one it has. If that
// one has been changed elsewhere, State.Conflict asks first. Any other scene is replaced, so the caller asks.
func (w *Workbench) Save(path string, next Next) {
	w.do(func() error {
		if path == "" || w.isOwnFile(w.Abs(path)) {
			return w.saveInPlace(w.disk.version, next)
		}
		if err := w.write(files.Output{Path: w.Abs(path), Kind: files.Scene}); err != nil {
			return err
		}
		return w.afterSave(next)
	})
}

func (w *Workbench) isOwnFile(path string) bool {
	own, _ := os.Stat(w.path)
	other, _ := os.Stat(path)
	return path == w.path || own != nil && other != nil && os.SameFile(own, other)
}

// saveInPlace replaces only the given version of the scene's file.
func (w *Workbench) saveInPlace(version string, next Next) error {
	// Two editors must not both find the file unchanged, and then both write it. A project whose .molt cannot be written
	// is still saved.
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	lock, _ := w.Own().Lock(ctx, files.Exclusive)
	defer lock.Release()
	if err := w.readVersion(w.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return notSaved(err)
	}
	d, out := &w.disk, files.Output{Path: w.path, Kind: files.Level}
	if d.changed() && d.found != version {
		err := w.followFile(w.path)
		if d.changed() {
			d.ask(next)
			return err
		}
	} else if d.changed() {
		out.Kind = files.Scene // the other version's comments are not in this one
	}
	if err := w.write(out); err != nil {
		return err
	}
	lock.Release()
	return w.afterSave(next)
}

func (w *Workbench) afterSave(next Next) error {
	w.report(w.autosave())
	if next == nil {
		return nil
	}
	return next(w)
}

func notSaved(err error) error { return fmt.Errorf("the scene is not saved: %w", err) }

// write saves the level. It does not touch its own file if that has the same text already.
func (w *Workbench) write(out files.Output) error {
	patched, err := w.authored()
	if err != nil {
		return notSaved(err)
	}
	version, kept := versionOf(patched.Text), ""
	if out.Path != w.path || version != w.disk.found {
		err = files.MakeFolder(filepath.Dir(out.Path))
		if err == nil {
			kept, err = out.WriteBytes(patched.Text)
		}
	}
	if err != nil {
		return notSaved(err)
	}
	w.belongIn(out.Path, version)
	w.saySaved(out.Path, kept)
	if types := strings.Join(patched.Misfits, ", "); types != "" && patched.Edited {
		w.Journal.Say(journal.Warning, "Values of "+types+" that no longer fit the code are saved as the editor shows them")
	} else if types != "" {
		w.Journal.Say(journal.Warning, "The file has values of "+types+" that no longer fit the code, so it will not load. "+
			"Mend them by hand, or make any edit and save again")
	}
	return nil
}

func (w *Workbench) saySaved(path, kept string) {
	text := "Saved " + w.Short(path)
	if kept != "" {
		text += ". What it held before, with its comments, is in " + w.Short(kept)
	}
	w.Journal.Say(journal.Notice, text)
}

// authored returns the level's text. It does not wait for the engine.
func (w *Workbench) authored() (level.Patched, error) {
	if err := w.noteChanges(nil); err != nil {
		return level.Patched{}, err
	}
	if w.play != nil {
		return w.level.Bytes(w.play.bookmark)
	}
	world := w.engine.View().World
	defer world.Release()
	return w.level.Bytes(world)
}

// Export writes the world as it is now, played or not, to a file, as a saved game. The scene being edited is not affected.
func (w *Workbench) Export(path string) {
	w.do(func() error {
		out := files.Output{Path: w.Abs(path), Kind: files.Scene}
		var text bytes.Buffer
		err := w.engine.Inspect(func(world *store.Store) error { return scenefile.Write(&text, world) })
		if err == nil {
			err = files.MakeFolder(filepath.Dir(out.Path))
		}
		if err != nil {
			return notSaved(err)
		}
		kept, err := out.WriteBytes(text.Bytes())
		if err != nil {
			return notSaved(err)
		}
		if w.isOwnFile(out.Path) {
			w.saved = neverSaved // the file no longer holds the level, which must not be lost by loading it
		}
		w.saySaved(out.Path, kept)
		return nil
	})
}

// Package autosave keeps a copy of unsaved work, and finds the copies of editors that were killed.
//
// Each editor has a folder of its own, which it holds a lock on for as long as it lives.
package autosave

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/molt-engine/molt/internal/text/textfile"
)

const (
	prefix     = "autosave-"
	sceneFile  = "scene.json"
	originFile = "origin"
)

// Copy is a folder that may hold one scene. No other editor touches it until it is closed.
type Copy struct {
	Origin string    // the file that the scene belongs in, or "" if it has never been saved
	Time   time.Time // when the scene was written

	folder *os.File
}

// New makes an empty Copy in dir.
func New(dir string) (*Copy, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	path, err := os.MkdirTemp(dir, prefix)
	if err != nil {
		return nil, err
	}
	return claim(path)
}

// Abandoned claims the latest scene in dir that no living editor owns, or returns nil.
func Abandoned(dir string) *Copy {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has nothing to offer
	var latest *Copy
	for _, entry := range entries {
		if ours, _ := filepath.Match(prefix+"*", entry.Name()); !ours {
			continue
		}
		c, err := claim(filepath.Join(dir, entry.Name()))
		if err != nil {
			continue
		}
		if latest == nil || c.Time.After(latest.Time) {
			c, latest = latest, c
		}
		c.Close()
	}
	if latest != nil && latest.Time.IsZero() {
		latest.Close()
		return nil
	}
	return latest
}

func claim(path string) (*Copy, error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := lock(folder); err != nil {
		folder.Close()
		return nil, err
	}
	c := &Copy{folder: folder}
	if info, err := os.Stat(c.Path()); err == nil {
		origin, _ := os.ReadFile(filepath.Join(path, originFile)) // without it, the scene is offered as untitled
		c.Origin, c.Time = string(origin), info.ModTime()
	}
	return c, nil
}

// Path is the scene's file.
func (c *Copy) Path() string { return filepath.Join(c.folder.Name(), sceneFile) }

// Write replaces the scene.
func (c *Copy) Write(origin string, scene []byte) error {
	if err := os.MkdirAll(c.folder.Name(), 0o777); err != nil { // someone may have deleted .molt
		return err
	}
	c.Origin, c.Time = origin, time.Now()
	if err := WriteFile(filepath.Join(c.folder.Name(), originFile), []byte(origin)); err != nil {
		return err
	}
	return WriteFile(c.Path(), scene)
}

// Discard removes the scene.
func (c *Copy) Discard() error {
	if err := os.Remove(c.Path()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	c.Time = time.Time{}
	return nil
}

// Close gives the folder up. One that holds a scene stays, for Abandoned to find. A nil Copy is ignored.
func (c *Copy) Close() {
	if c == nil {
		return
	}
	if _, err := os.Stat(c.Path()); errors.Is(err, fs.ErrNotExist) {
		_ = os.RemoveAll(c.folder.Name()) // the next editor tries again
	}
	c.folder.Close()
}

// WriteFile replaces a file whole, or not at all.
func WriteFile(path string, data []byte) error {
	return textfile.WriteAtomic(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	spareObjects = 32        // kept beyond twice those in use, for edits that are undone
	spareBytes   = 256 << 20 // of objects beyond those in use
)

// workspace is a project's build folder, and one engine's private folder in it.
type workspace struct {
	root      string
	private   string
	lock      *os.File // on the private folder: whoever can take it knows that the engine is dead
	temporary bool     // root is this engine's alone
}

// openWorkspace uses the project's .molt and the user's cache. Either stands in for the other if it cannot be written.
func openWorkspace(dir string) (*workspace, *cache, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, nil, err
	}
	shared := userCache()
	w := &workspace{root: filepath.Join(dir, ".molt")}
	first := w.prepare()
	err := first
	if err != nil && shared != nil {
		w = &workspace{root: shared.entry("project", digest(dir))}
		if err = shared.hold(w.root); err == nil {
			err = w.prepare()
		}
	}
	if err != nil {
		w = &workspace{temporary: true}
		if w.root, err = os.MkdirTemp("", "molt-"); err == nil {
			if err = w.prepare(); err != nil {
				discard(w.root)
			}
		}
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot make a build folder: %w", first)
	}
	if shared == nil {
		shared = newCache(filepath.Join(w.root, "cache"))
	}
	return w, shared, nil
}

func (w *workspace) objects() string { return filepath.Join(w.root, "objects") }

// prepare makes the folders, at the start and again if they have been deleted.
func (w *workspace) prepare() error {
	if w.lock != nil && exists(w.private) {
		return os.MkdirAll(w.objects(), 0o777)
	}
	engines := filepath.Join(w.root, "engines")
	if err := errors.Join(os.MkdirAll(engines, 0o777), os.MkdirAll(w.objects(), 0o777)); err != nil {
		return err
	}
	if ignore := filepath.Join(w.root, ".gitignore"); !exists(ignore) {
		if err := writeWhole(ignore, []byte("*\n")); err != nil {
			return err
		}
	}
	// The guard keeps others from sweeping between the making of a folder and its locking.
	guard, err := lock(context.Background(), engines, exclusive)
	if err != nil {
		return err
	}
	defer guard.Close()
	others, _ := os.ReadDir(engines)
	for _, other := range others {
		removeUnlocked(filepath.Join(engines, other.Name()))
	}
	if w.private == "" {
		w.private, err = os.MkdirTemp(engines, "")
	} else {
		w.lock.Close()
		err = os.Mkdir(w.private, 0o700)
	}
	if err == nil {
		w.lock, err = lock(context.Background(), w.private, exclusive)
	}
	return err
}

func (w *workspace) close() error {
	defer w.lock.Close()
	if w.temporary {
		return os.RemoveAll(w.root)
	}
	return os.RemoveAll(w.private)
}

// pruneObjects deletes the least recently used of the store. Engines have their own links to the objects they use.
func (w *workspace) pruneObjects(inUse int) {
	const filesEach = 2 // an object and its manifest
	var spare int64
	for i, info := range newestFirst(w.objects()) {
		if i >= filesEach*inUse {
			spare += info.Size()
		}
		if i >= filesEach*(2*inUse+spareObjects) || spare > spareBytes {
			discard(filepath.Join(w.objects(), info.Name()))
		}
	}
}

func newestFirst(folder string) []fs.FileInfo {
	entries, _ := os.ReadDir(folder)
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return cmp.Compare(0, a.ModTime().Compare(b.ModTime())) })
	return infos
}

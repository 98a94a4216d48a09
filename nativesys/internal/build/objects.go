package build

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// manifest lists the files that an object depends on.
type manifest struct {
	Reads  []string // the user's, by content
	Absent []string // must still not exist
	System []string // by size and time, and checked only when the object is taken from the store
}

// object is a compiled file in the private folder.
type object struct {
	manifest
	path string
	key  string
}

func (j *job) objectKey(source string, m manifest) string {
	parts := []string{j.recipe, source}
	for _, path := range m.Reads {
		parts = append(parts, path, j.view.get(path).hash)
	}
	return digest(parts...)
}

// manifestPath depends on the source alone, as the rest is not known until the manifest has been read.
func (j *job) manifestPath(source string) string {
	return filepath.Join(j.space.objects(), digest(j.recipe, source, j.view.get(source).hash)+".json")
}

func (j *job) storePath(o *object) string {
	parts := []string{o.key}
	for _, path := range o.System {
		parts = append(parts, j.view.identity(path))
	}
	return filepath.Join(j.space.objects(), digest(parts...)+".o")
}

// findObject returns an object that was compiled from the files as they are now, or nil.
func (j *job) findObject(source string) *object {
	if o := j.state.objects[source]; o != nil && o.key == j.objectKey(source, o.manifest) &&
		!slices.ContainsFunc(o.Absent, exists) && exists(o.path) {
		return o
	}
	o, listing := &object{}, j.manifestPath(source)
	text, err := os.ReadFile(listing)
	if err != nil || json.Unmarshal(text, &o.manifest) != nil || slices.ContainsFunc(o.Absent, exists) {
		return nil
	}
	o.key, o.path = j.objectKey(source, o.manifest), j.fresh(filepath.Base(source), ".o")
	stored := j.storePath(o)
	// A power cut can leave a file with its name and no content.
	if info, err := os.Stat(stored); err != nil || info.Size() == 0 || share(stored, o.path) != nil {
		return nil
	}
	touch(listing)
	touch(stored)
	return o
}

// keepObject gives a new object its key, and puts it in the store. Failing to store it only costs a later compile.
func (j *job) keepObject(source string, o *object) {
	o.key = j.objectKey(source, o.manifest)
	if text, err := json.Marshal(o.manifest); err == nil && share(o.path, j.storePath(o)) == nil {
		_ = writeWhole(j.manifestPath(source), text)
	}
}

// share gives a finished file a second name, or failing that a copy.
func share(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeWhole(to, data)
}

// writeWhole replaces a file in one step.
func writeWhole(path string, data []byte) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".molt-*")
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		_ = os.Chmod(f.Name(), 0o644) // some file systems have no modes
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		discard(f.Name())
	}
	return err
}

// touch marks something as recently used, which only guides pruning.
func touch(path string) {
	now := time.Now()
	_ = os.Chtimes(path, now, now)
}

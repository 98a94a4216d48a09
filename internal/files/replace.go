package files

import (
	"io"
	"os"
	"path/filepath"
)

// draftPattern names the place in which a file is written before it takes another's place. The name is hidden and has
// an ending of its own, so that file watchers pass over it.
const draftPattern = ".molt-*.tmp"

// draftFolder is locked for as long as its writer lives, so one that is not locked was left by a killed process.
type draftFolder struct {
	Folder
	lock *Lock
}

func newDraftFolder(in string) (*draftFolder, error) {
	Own(in).ClearAbandoned(draftPattern)
	folder, lock, err := Own(in).Claim(draftPattern)
	return &draftFolder{folder, lock}, err
}

func (d *draftFolder) remove() {
	d.lock.Release()
	_ = d.Remove(".") // or else the next write clears it
}

// replace puts what write produces at path, whole or not at all, and on the disk before it returns.
func replace(path string, write func(io.Writer) error) error {
	drafts, err := newDraftFolder(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer drafts.remove()
	if err := replaceFrom(drafts.Path(), path, write); err != nil {
		return err
	}
	// Either file is whole, so it is no failure if a folder cannot be synced, as on Windows.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

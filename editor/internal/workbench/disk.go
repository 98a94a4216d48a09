package workbench

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"

	"github.com/molt-engine/molt/editor/internal/journal"
	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/files"
)

// The scene's file may change while it is open. Each content of it is a version, and the editor knows the one that it
// last loaded or saved. It writes over no other version, unless the user has been asked about that very one.
//
// The file is polled, which also works on mounts that send no events. Polling is only for being prompt: a save reads
// the file again.

// Conflict is a change that was made elsewhere to the scene's file, and that the editor cannot simply load.
type Conflict struct {
	Next Next // that was to follow a save, or nil

	version string
}

// disk is what is known of the scene's file.
type disk struct {
	version string // that the scene came from

	stamp    fs.FileInfo // at the last look, or nil if there was no file
	unread   bool        // whether the file has changed since it was read
	found    string      // the version that it had then, or "" if it could not be read
	declined string      // a version that is not loaded by itself: the user has been asked, or it has a mistake
	mistaken bool        // which of those
	conflict *Conflict
}

func versionOf(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

func readScene(path string) ([]byte, error) { return files.Read(path, scenefile.MaxSize) }

func sameStamp(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// watch looks at the file. One that is being written is left until it has rested for a look.
func (w *Workbench) watch() error {
	d, path := &w.disk, cmp.Or(w.path, w.unopened)
	if path == "" {
		return nil
	}
	stamp, _ := os.Stat(path)
	if !sameStamp(stamp, d.stamp) {
		d.stamp, d.unread = stamp, true
		return nil
	}
	if d.unread {
		if err := w.readVersion(path); errors.Is(err, fs.ErrNotExist) && w.path != "" {
			w.Journal.Say(journal.Warning, w.Short(path)+" has been moved or deleted. Save writes it again")
		}
	}
	return w.followFile(path)
}

func (w *Workbench) readVersion(path string) error {
	text, err := readScene(path)
	w.disk.unread, w.disk.found = false, ""
	if err == nil {
		w.disk.found = versionOf(text)
	}
	return err
}

func (d *disk) changed() bool { return d.found != "" && d.found != d.version }

// followFile loads a version that is new, or asks if that would lose work. During play it waits for Stop.
func (w *Workbench) followFile(path string) error {
	d := &w.disk
	switch {
	case !d.changed():
		d.conflict = nil
	case d.found == d.declined:
	case w.dirty() && w.path != "":
		d.ask(nil)
	case !w.dirty() && w.play == nil:
		if err := w.load(path); err != nil {
			d.declined, d.mistaken = d.found, true
			w.Journal.Say(journal.Warning, w.Short(path)+" has changed, and is loaded when its mistake is mended")
			return err
		}
		w.Journal.Say(journal.Notice, "Loaded "+w.Short(path)+", which has changed")
	}
	return nil
}

func (d *disk) ask(next Next) {
	d.conflict, d.declined, d.mistaken = &Conflict{Next: next, version: d.found}, d.found, false
}

// retry follows a reload, since a scene and the code that it needs often arrive together.
func (d *disk) retry() {
	if d.mistaken {
		d.declined, d.mistaken = "", false
	}
}

// Overwrite answers a Conflict: it saves the scene over that change.
func (w *Workbench) Overwrite(c *Conflict) {
	w.do(func() error { return w.saveInPlace(c.version, c.Next) })
}

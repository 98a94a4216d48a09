package files_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/files"
)

// deliver takes names and contents in turn.
func deliver(t *testing.T, dir string, pairs ...string) (files.Delivery, error) {
	t.Helper()
	b, err := files.NewBundle(dir)
	check(t, err)
	defer b.Close()
	for pair := range slices.Chunk(pairs, 2) {
		_, err := b.Add(pair[0], strings.NewReader(pair[1]), 0o666)
		check(t, err)
	}
	return b.Deliver()
}

func TestBundleReplacesAndDeletesOnlyItsOwn(t *testing.T) {
	dir := t.TempDir()
	_, err := deliver(t, dir, "d/same", "1", "d/new", "1", "d/edited", "1", "d/old/gone", "1", "d/edited-gone", "1",
		"d/file", "1", "d/folder/a", "1")
	check(t, err)
	before, err := os.Stat(dir + "/d/same")
	check(t, err)
	for _, name := range []string{"d/edited", "d/edited-gone", "d/saves/one", "README"} {
		put(t, dir+"/"+name, "mine")
	}
	d, err := deliver(t, dir, "d/same", "1", "d/new", "2", "d/edited", "2", "d/file/a", "2", "d/folder", "2")
	check(t, err)
	lists(t, dir, files.ListName, "README", "d")
	lists(t, dir+"/d", "edited", "edited-gone", "edited.bak", "file", "folder", "new", "same", "saves")
	for name, want := range map[string]string{"new": "2", "edited": "2", "edited.bak": "mine", "file/a": "2", "folder": "2"} {
		holds(t, dir+"/d/"+name, want)
	}
	if after, _ := os.Stat(dir + "/d/same"); !os.SameFile(before, after) {
		t.Error("a file that was right has been replaced")
	}
	if !slices.Equal(d.Copies, []string{dir + "/d/edited.bak"}) ||
		!slices.Equal(d.Others, []string{"d/edited-gone", "d/edited.bak", "d/saves/one"}) {
		t.Errorf("got %+v", d)
	}
}

func TestBundleChangesNothingIfTheUsersFileIsInTheWay(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	_, err := deliver(t, dir, "a", "1", "linked/a", "1")
	check(t, err)
	check(t, os.Rename(dir+"/linked", outside+"/moved"))
	check(t, os.Symlink(outside+"/moved", dir+"/linked"))
	put(t, dir+"/mine/file", "mine")
	for name, why := range map[string]string{
		"mine/file": "not written by Molt", "mine": "not written by Molt", "mine/file/a": "not a folder", "linked/a": "a link",
	} {
		_, err := deliver(t, dir, "a", "2", name, "2")
		refused(t, err, name, why)
		holds(t, dir+"/a", "1")
	}
	_, err = deliver(t, dir, "a", "2")
	check(t, err)
	holds(t, outside+"/moved/a", "1")
	holds(t, dir+"/mine/file", "mine")
}

func TestBundleKeepsAScriptThatTookAProgramsPlace(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct {
		found  string
		copies int
	}{{"", 0}, {"\x7fELF, stripped", 0}, {"#!/bin/sh", 1}} {
		if c.found != "" {
			check(t, os.WriteFile(dir+"/game", []byte(c.found), 0o777))
		}
		b, err := files.NewBundle(dir)
		check(t, err)
		_, err = b.Add("game", strings.NewReader("\x7fELF"), 0o777)
		check(t, err)
		d, err := b.Deliver()
		b.Close()
		if err != nil || len(d.Copies) != c.copies {
			t.Errorf("over %q: got %+v, %v", c.found, d, err)
		}
	}
	holds(t, dir+"/game.bak", "#!/bin/sh")
}

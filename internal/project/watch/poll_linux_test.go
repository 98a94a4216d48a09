package watch

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/molt-engine/molt/internal/testing/need"
)

func withDefaults(f fixture, name string) fixture {
	var err error
	f.Watcher, err = New(f.path(name))
	f.must(err)
	f.Cleanup(func() { f.Close() })
	return f
}

func TestSavesBehindAMountAreSeen(t *testing.T) {
	t.Parallel()
	bindfs := need.Program(t, "bindfs")
	f := fixture{T: t, base: t.TempDir()}
	f.write("server/src/a.cpp", "a")
	f.must(os.Mkdir(f.path("mount"), 0o777))
	mount := exec.Command(bindfs, "--no-allow-other", "-o", "attr_timeout=0,entry_timeout=0", f.path("server"), f.path("mount"))
	if output, err := mount.CombinedOutput(); err != nil {
		t.Skipf("this machine allows no FUSE mount, as most containers do not: %s", output)
	}
	t.Cleanup(func() {
		if syscall.Unmount(f.path("mount"), syscall.MNT_DETACH) != nil {
			f.must(exec.Command("fusermount", "-uz", f.path("mount")).Run())
		}
	})
	f = withDefaults(f, "mount")
	f.Also([]string{f.path("mount/build/lib.so")})
	for _, step := range []func(){
		func() { f.write("server/src/a.cpp", "b") },
		func() { f.write("draft", "c"); f.rename("draft", "server/src/a.cpp") },
		func() { f.write("server/new/b.lua", "b") },
		func() { f.write("server/build/lib.so", "1") },
		func() { f.remove("server/new") },
	} {
		step()
		f.next()
	}
}

// A write through a hard link raises an event only in the link's own folder.
func TestSavesThatRaiseNoEventAreSeenThoughTimesAreCoarse(t *testing.T) {
	t.Parallel()
	f := fixture{T: t, base: t.TempDir()}
	f.write("game/a.cpp", "0")
	f.must(os.Link(f.path("game/a.cpp"), f.path("link")))
	f = withDefaults(f, "game")
	f.write("link", "1")
	f.next()

	saved, err := os.Stat(f.path("link"))
	f.must(err)
	f.mu.Lock() // the save is whole before the watcher looks
	known := view{targets: f.tree.targets, files: f.tree.files}
	f.write("link", "2")
	f.must(os.Chtimes(f.path("link"), time.Time{}, saved.ModTime()))
	settled := time.Now().After(known.files[f.path("game/a.cpp")].settles)
	seen := differences(known)
	f.mu.Unlock()
	if len(seen) != 1 && !settled {
		t.Errorf("a second save of the same size and time gives %v", seen)
	}
}

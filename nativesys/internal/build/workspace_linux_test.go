package build

import (
	"debug/elf"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/molt-engine/molt/internal/files"
)

func TestEnginesShareAProjectAndTheDeadAreCleared(t *testing.T) {
	one := newFixture(t)
	two := &fixture{TB: t, dir: one.dir}
	two.open()
	first, second := one.build(), two.build()
	if first.Path == second.Path || first.Digest != second.Digest {
		t.Errorf("got %v and %v", first, second)
	}
	one.space.lock.Release() // as the engine's death would
	three := &fixture{TB: t, dir: one.dir}
	three.open()
	if exists(one.Dir().Path()) || !exists(second.Path) {
		t.Error("a new engine must clear the dead one's folder, and no other")
	}
	if two.must(two.Close()); exists(two.Dir().Path()) || string(two.read(two.path(".molt/.gitignore"))) != "*\n" {
		t.Error("Close must leave only what git ignores")
	}
}

func TestEitherBuildFolderStandsInForTheOther(t *testing.T) {
	shared, err := filepath.EvalSymlinks(t.TempDir())
	t.Setenv("MOLT_CACHE", shared)
	f := newFixture(t, ".molt", "a file in the way")
	if f.must(err); !within(shared, f.Dir().Path()) {
		t.Errorf("the private folder is %s", f.Dir().Path())
	}
	t.Setenv("MOLT_CACHE", f.path("module.cpp/cache"))
	if f = newFixture(t); f.cache.Path() != f.path(".molt/cache") {
		t.Errorf("the cache is %s", f.cache.Path())
	}
}

func TestCacheEntryIsFilledOnceAndPrunedOnlyWhenUnused(t *testing.T) {
	f := &fixture{TB: t, dir: t.TempDir()}
	var fills atomic.Int32
	var group sync.WaitGroup
	caches := []*cache{newCache(files.Own(f.dir)), newCache(files.Own(f.dir)), newCache(files.Own(f.dir))}
	for _, c := range caches {
		group.Go(func() {
			fill := func(files.Folder) error { fills.Add(1); return nil }
			if _, err := c.get(t.Context(), "header", digest(), fill); err != nil {
				t.Error(err)
			}
		})
	}
	if group.Wait(); fills.Load() != 1 {
		t.Errorf("filled %d times", fills.Load())
	}
	f.write("mine/notes", "")
	entry, long := caches[0].entry("header", digest()).Path(), time.Now().Add(-2*cacheAge)
	f.must(os.Chtimes(entry, long, long))
	f.must(os.Chtimes(f.path("mine"), long, long))
	for i, c := range caches {
		c.close()
		c.grown.Store(true)
		if c.pruneIfGrown(); exists(entry) != (i < len(caches)-1) || !exists(f.path("mine")) {
			t.Errorf("after %d users have left, the entry exists: %v", i+1, exists(entry))
		}
	}
}

func TestObjectStoreKeepsOnlyTheRecent(t *testing.T) {
	f := newFixture(t)
	for i := range 300 {
		name := ".molt/objects/" + digest(strconv.Itoa(i)) + ".o"
		f.write(name, "old")
		f.must(os.Chtimes(f.path(name), time.Unix(int64(i), 0), time.Unix(int64(i), 0)))
	}
	f.write(".molt/objects/notes.txt", "not Molt's")
	f.must(os.Chtimes(f.path(".molt/objects/notes.txt"), time.Unix(0, 0), time.Unix(0, 0)))
	f.build()
	f.active.Wait()
	if !exists(f.path(".molt/objects/notes.txt")) {
		t.Error("a file that Molt did not write was deleted")
	}
	if n := len(newestFirst(f.space.objects())); n > 100 || !exists(f.path(".molt/objects/"+digest("299")+".o")) {
		t.Errorf("%d files are left", n)
	}
}

func TestCompileCommandsNeverReplaceTheUsersOwn(t *testing.T) {
	f := newFixture(t)
	listed := func(name string) int {
		f.build()
		f.active.Wait()
		var commands []compileCommand
		f.must(json.Unmarshal(f.read(f.path(name)), &commands))
		return len(commands)
	}
	listed(commandsFile)
	if f.write("a.cpp", ""); listed(commandsFile) != 2 {
		t.Error("a new file is not listed")
	}
	f.write(commandsFile, "[]", "b.cpp", "")
	if listed(commandsFile) != 0 || listed(".molt/"+commandsFile) != 3 {
		t.Error("the user's file must stay, and Molt's go to .molt")
	}
}

func TestRuntimeIsSharedBetweenProjects(t *testing.T) {
	one, two := newFixture(t), newFixture(t)
	first, err := one.Runtime(t.Context())
	one.must(err)
	made := stampOf(first)
	second, err := two.Runtime(t.Context())
	if two.must(err); first != second || stampOf(second) != made {
		t.Errorf("got %s and %s", first, second)
	}
	library, err := elf.Open(first)
	one.must(err)
	defer library.Close()
	symbols, err := library.DynamicSymbols()
	if one.must(err); !slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Section != elf.SHN_UNDEF }) {
		t.Error("the runtime exports nothing")
	}
}

// BenchmarkSave reports a build after an edit as a multiple of the time that g++ takes for an empty library.
func BenchmarkSave(b *testing.B) {
	source := func(i int) string {
		return `#include <molt/molt.hpp>
struct Position { float x = 0, y = 0; };
struct Velocity { float x = 0, y = 0; };
void start(molt::Commands cmd) { cmd.spawn(Position{}, Velocity{1, ` + strconv.Itoa(i) + `}); }
void move(Position& p, const Velocity& v, molt::Time t) { p.x += v.x * t.dt; p.y += v.y * t.dt; }
MOLT_MODULE(m) { m.startup<start>(); m.update<move>(); }`
	}
	f := newFixture(b, "module.cpp", source(0), ".empty.cpp", "")
	f.build()
	var saves, empties []time.Duration
	for b.Loop() {
		f.active.Wait()
		began := time.Now()
		f.run("g++", "-O2", "-shared", ".empty.cpp", "-o", ".empty.so")
		empties = append(empties, time.Since(began))
		f.write("module.cpp", source(len(empties)))
		began = time.Now()
		f.Release(f.build())
		saves = append(saves, time.Since(began))
	}
	slices.Sort(saves)
	slices.Sort(empties)
	save := saves[len(saves)/2].Seconds()
	b.ReportMetric(save*1000, "ms/save")
	b.ReportMetric(save/empties[len(empties)/2].Seconds(), "empties/save")
}

func TestCacheKeepsItsBoundByDroppingTheLeastRecent(t *testing.T) {
	c := newCache(files.Own(t.TempDir()))
	entry := func(i int) files.Folder { return c.entry("outside", digest(strconv.Itoa(i))) }
	for i := range 5 {
		err := c.leave(t.Context(), entry(i), func(entry files.Folder) error { return entry.Write("large", make([]byte, 1<<20), 0o666) })
		if err != nil || entry(i).Touch(".", time.Now().Add(time.Duration(i-10)*time.Minute)) != nil {
			t.Fatal(err)
		}
	}
	c.prune(3<<20 - 1)
	if isDone(entry(2)) || !isDone(entry(3)) || !isDone(entry(4)) {
		t.Errorf("%d bytes are left", sizeOf(c.Folder))
	}
}

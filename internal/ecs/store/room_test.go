package store

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/registry/schema"
)

func sized(name string, bytes int) *schema.Type {
	return schema.StructOf(name, schema.Field{Name: "a", Type: schema.ArrayOf(schema.Primitive(schema.Uint8), bytes)})
}

func spawnMany(s *Store, n int, names ...string) error {
	var parts []Part
	for _, name := range names {
		id, _ := s.Component(name)
		parts = append(parts, Part{id, slices.Repeat([]byte{byte(n)}, s.Type(id).Size)})
	}
	if _, err := s.QueueSpawn(0, n, parts...); err != nil {
		return err
	}
	_, err := s.Apply()
	return err
}

func despawnAll(t interface{ Fatal(...any) }, s *Store) {
	for e := range s.BySlot() {
		must(t, s.QueueDespawn(0, e))
	}
	_, err := s.Apply()
	must(t, err)
}

func reserved(s *Store) (bytes int) {
	for _, table := range s.Tables() {
		bytes += table.bytesFor(cap(table.entities))
	}
	return bytes
}

func TestEverySnapshotIsRestoredHoweverFullTheWorldIs(t *testing.T) {
	names := []string{"A", "B", "C", "D"}
	rapid.Check(t, func(t *rapid.T) {
		s, err := New(Limits{Memory: 1 << 20, Commands: 64 << 20})
		must(t, err)
		defer s.Close()
		hashes := map[*Snapshot]uint64{}
		for range 5 {
			var c Catalog
			for _, name := range names {
				c.Types = append(c.Types, sized(name, rapid.SampledFrom([]int{1, 24, 100, 512, 3000}).Draw(t, name)))
			}
			despawnAll(t, s)
			_, err := s.Migrate(c)
			must(t, err)
			for failures := 0; failures < 3 && s.Len() < 20_000; {
				some := rapid.SliceOfNDistinct(rapid.SampledFrom(names), 1, 4, rapid.ID).Draw(t, "types")
				if err := spawnMany(s, rapid.IntRange(1, 3000).Draw(t, "n"), some...); errors.Is(err, ErrMemory) {
					failures++
				}
			}
			snap, err := s.Snapshot()
			must(t, err)
			hashes[snap] = s.Hash()
		}
		for snap, hash := range hashes {
			s.Prepare(Catalog{Types: []*schema.Type{sized("A", 7)}})
			must(t, s.Restore(snap))
			s.Unprepare()
			if s.Hash() != hash {
				t.Fatal("a restored world has another hash")
			}
		}
	})
}

func TestEmptiedTablesGiveTheirMemoryBack(t *testing.T) {
	const wave = 10_000
	for _, memory := range []int{2 << 20, 1 << 30} {
		s, _ := newStore(t, Limits{Memory: memory})
		c := Catalog{Types: []*schema.Type{sized("Enemy", 64)}}
		for i := range 20 {
			c.Types = append(c.Types, schema.StructOf(fmt.Sprint("Wave", i)))
		}
		_, err := s.Migrate(c)
		must(t, err)
		for i := range 20 {
			must(t, spawnMany(s, wave, "Enemy", fmt.Sprint("Wave", i)))
			despawnAll(t, s)
			must(t, s.Settle())
			if reserved(s) > 4*rowsFor(wave)*72 {
				t.Fatalf("after wave %d, tables hold %d bytes", i, reserved(s))
			}
		}
		for range idleLong {
			must(t, s.Settle())
		}
		if reserved(s) > 0 {
			t.Errorf("an empty world holds %d bytes", reserved(s))
		}
	}
}

func TestTableThatKeepsAFewRowsShrinksAroundThem(t *testing.T) {
	s, ids := newStore(t, Limits{}, "Wide")
	must(t, spawnMany(s, 100_001, "Wide"))
	survivor := s.InSlot(77)
	for e := range s.BySlot() {
		if e != survivor {
			must(t, s.Despawn(e))
		}
	}
	before := s.Hash()
	for range idleLong + 1 {
		must(t, s.Settle())
	}
	table, _ := s.Locate(survivor)
	if got := table.Column(ids[0]).Reserved(); got > arena.PageSize || s.Hash() != before {
		t.Errorf("one row has %d bytes, and the hash went from %x to %x", got, before, s.Hash())
	}
	must(t, spawnMany(s, 100_000, "Wide"))
}

func TestSnapshotBytesCountDormantDataNamesAndLayouts(t *testing.T) {
	s, ids := newStore(t, Limits{}, "Tag")
	var entities []Entity
	for range 1000 {
		entities = append(entities, spawn(t, s, ids...))
	}
	var held []*Snapshot
	growth := func(change func()) int {
		before := s.SnapshotBytes()
		change()
		snap, err := s.Snapshot()
		must(t, err)
		held = append(held, snap)
		return s.SnapshotBytes() - before
	}
	growth(func() {})
	large := sized("Large", 1<<20)
	large.Default = make([]byte, large.Size)
	for what, change := range map[string]func(){
		"dormant data": func() {
			for _, e := range entities {
				s.SetDormant(e, "Old", text(26))
			}
		},
		"names": func() {
			for i, e := range entities {
				s.ForceID(e, fmt.Sprint(text(26), i))
			}
		},
		"a layout": func() {
			_, err := s.Migrate(Catalog{Types: []*schema.Type{large}})
			must(t, err)
		},
	} {
		if got := growth(change); got < 1e6 || got > 2e6 {
			t.Errorf("a megabyte of %s counts as %d bytes", what, got)
		}
		if got := growth(func() {}); got > 1000 {
			t.Errorf("sharing %s counts as %d bytes", what, got)
		}
	}
	for _, snap := range held {
		snap.Release()
	}
	s.Forget()
	if s.SnapshotBytes() != 0 {
		t.Errorf("%d bytes are never freed", s.SnapshotBytes())
	}
}

func TestBrokenInvariantIsFound(t *testing.T) {
	for what, damage := range map[string]func(*Store, *Table){
		"a row":    func(_ *Store, t *Table) { t.entities[0]++ },
		"a count":  func(s *Store, _ *Table) { s.alive++ },
		"a block":  func(_ *Store, t *Table) { t.columns[0].block = t.columns[1].block },
		"free ids": func(s *Store, t *Table) { s.free = append(s.free, t.entities[0]) },
	} {
		s, ids := newStore(t, Limits{}, "Byte", "Wide")
		table, _ := s.Locate(spawn(t, s, ids...))
		s.checkTables()
		damage(s, table)
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("damage to %s went unnoticed", what)
				}
			}()
			s.checkTables()
		}()
	}
}

func TestGarbageIsCollectedAsThoughTheHistoryWereNotThere(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	collections := func(history int) uint32 {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		garbage := make([]byte, 2*leastGarbage)
		var c collector
		for c.check(history, 64); c.running.Load(); {
			runtime.Gosched()
		}
		runtime.KeepAlive(garbage)
		runtime.ReadMemStats(&after)
		return after.NumGC - before.NumGC
	}
	if without, with := collections(0), collections(1<<30); without != 0 || with != 1 {
		t.Errorf("%d collections with no history, and %d with a large one", without, with)
	}
}

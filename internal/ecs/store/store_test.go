package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/registry/schema"
)

func newStore(t testing.TB, limits Limits, names ...string) (*Store, []ComponentID) {
	t.Helper()
	s, err := New(limits)
	must(t, err)
	t.Cleanup(s.Close)
	var ids []ComponentID
	for _, name := range names {
		id, err := s.Register(layouts[name][0])
		must(t, err)
		ids = append(ids, id)
	}
	return s, ids
}

func spawn(t testing.TB, s *Store, ids ...ComponentID) Entity {
	t.Helper()
	table, err := s.TableOf(slices.Clone(ids))
	must(t, err)
	e, err := s.Spawn(table)
	must(t, err)
	return e
}

func TestThousandsOfTypesWork(t *testing.T) {
	s, _ := newStore(t, Limits{})
	var ids []ComponentID
	var own []Entity
	for i := range 4096 {
		id, err := s.Register(schema.StructOf(fmt.Sprint("T", i), field("n", schema.Uint16)))
		must(t, err)
		ids, own = append(ids, id), append(own, spawn(t, s, id))
	}
	all := spawn(t, s, ids...)
	for i, id := range ids {
		must(t, s.Add(all, id, binary.LittleEndian.AppendUint16(nil, uint16(i))))
	}
	for i, id := range ids {
		if value, _ := s.Read(all, id); int(binary.LittleEndian.Uint16(value)) != i {
			t.Fatalf("T%d holds %v", i, value)
		}
		if _, has := s.Read(own[i], id); !has {
			t.Fatalf("T%d is lost", i)
		}
	}
}

func TestOneNameWithTwoLayoutsAndTwoNamesWithOneHashAreRefused(t *testing.T) {
	s, ids := newStore(t, Limits{}, "Byte")
	if _, err := s.Register(layouts["Byte"][1]); err == nil || !strings.Contains(err.Error(), "Byte has two layouts") {
		t.Errorf("got %v", err)
	}
	s.byHash[schema.NameHash("Twin")] = ids[0] // as a real collision would leave it
	if _, err := s.Register(schema.StructOf("Twin")); err == nil || !strings.Contains(err.Error(), "Twin and Byte") {
		t.Errorf("got %v", err)
	}
}

func TestTableOrderDoesNotDependOnHistory(t *testing.T) {
	order := func(names ...string) (sets []string) {
		s, ids := newStore(t, Limits{}, names...)
		for i := range ids {
			spawn(t, s, ids[i])
			spawn(t, s, slices.Delete(slices.Clone(ids), i, i+1)...)
		}
		for _, table := range s.Tables() {
			set := ""
			for _, c := range table.Columns() {
				set += c.Type.Name
			}
			sets = append(sets, set)
		}
		return sets
	}
	if a, b := order("Tag", "Byte", "Wide"), order("Wide", "Tag", "Byte"); !slices.Equal(a, b) {
		t.Errorf("%v is not %v", a, b)
	}
}

func TestDeadIdStaysDeadHoweverOftenItsSlotIsUsed(t *testing.T) {
	s, _ := newStore(t, Limits{})
	first := spawn(t, s)
	e := first
	for range MaxGeneration + 10 {
		must(t, s.Despawn(e))
		if e = spawn(t, s); s.Alive(first) {
			t.Fatalf("%x is alive again as %x", first, e)
		}
	}
	if s.Slots() != 3 {
		t.Errorf("%d slots, want the null one, a retired one and a living one", s.Slots())
	}
}

func TestSnapshotCopiesOnlyWhatWasWrittenAndThenAllocatesNothing(t *testing.T) {
	s, ids := newStore(t, Limits{}, "Byte", "Wide")
	_, err := s.QueueSpawn(0, 100_000, Part{ids[0], make([]byte, 1)}, Part{ids[1], make([]byte, 12)})
	must(t, err)
	_, err = s.Apply()
	must(t, err)
	first, err := s.Snapshot()
	must(t, err)
	before, writer := s.SnapshotBytes(), s.NewQuery(ids, nil, ids[:1])
	tick := func() {
		writer.Wrote()
		must(t, s.Settle())
		snap, err := s.Snapshot()
		must(t, err)
		snap.Release()
	}
	if tick(); s.SnapshotBytes()-before < 100_000 || s.SnapshotBytes()-before > 110_000 {
		t.Errorf("writing 100,000 bytes took %d more", s.SnapshotBytes()-before)
	}
	tick()
	if allocations := testing.AllocsPerRun(20, tick); allocations != 0 {
		t.Errorf("%v allocations a tick", allocations)
	}
	first.Release()
}

func TestStringsThatChurnDoNotGrowTheHeap(t *testing.T) {
	s, ids := newStore(t, Limits{}, "Text")
	e, at := spawn(t, s, ids...), layouts["Text"][0].Field("s").Offset
	most := 0
	for tick := range 100_000 {
		value, _ := s.Write(e, ids[0])
		must(t, s.heap.SetString(value[at:], text(tick%9+1)))
		must(t, s.Settle())
		most = max(most, len(s.heap.Used()))
	}
	value, _ := s.Read(e, ids[0])
	if got, _ := s.heap.Contents(value[at:], 1); string(got) != text(99_999%9+1) || most > 1<<20 {
		t.Errorf("the string is %q, and the heap reached %d bytes", got, most)
	}
}

func TestDespawningTakesDescendantsAtAnyDepthInCommandOrder(t *testing.T) {
	s, _ := newStore(t, Limits{})
	chain := []Entity{spawn(t, s)}
	for range 5000 {
		child := spawn(t, s)
		must(t, s.Add(child, s.parent, arena.BytesOf(chain[len(chain)-1:])))
		chain = append(chain, child)
	}
	must(t, errors.Join(
		s.QueueRemove(0, chain[4990], s.parent), s.QueueDespawn(0, chain[10]), s.QueueRemove(0, chain[20], s.parent)))
	_, err := s.Apply()
	if must(t, err); s.Len() != 10+11 || !s.Alive(chain[4990]) || s.Alive(chain[20]) {
		t.Errorf("%d entities are left", s.Len())
	}
}

func TestRenamedTypeKeepsItsValuesItsOrderAndItsDormantFields(t *testing.T) {
	s, ids := newStore(t, Limits{}, "Tag")
	_, err := s.Migrate(Catalog{Types: []*schema.Type{schema.StructOf("Old", field("n", schema.Uint8), field("m", schema.Uint8))}})
	must(t, err)
	old, _ := s.Component("Old")
	entities := []Entity{spawn(t, s, old), spawn(t, s, old, ids[0]), spawn(t, s, old)}
	for i, e := range entities {
		must(t, s.Add(e, old, []byte{byte(i), 9}))
		s.SetDormant(e, "Old", `{"back": 5, "kept": 6}`)
	}
	renamed := schema.StructOf("New", field("back", schema.Int32), field("n", schema.Float64))
	renamed.Was = []string{"Older", "Old"}
	report, err := s.Migrate(Catalog{Types: []*schema.Type{renamed}})
	if must(t, err); report.Changes[0] != "Old is now New, with its data." || len(s.DormantTypes()) != 1 {
		t.Errorf("got %q, and dormant %q", report.Changes, s.DormantTypes())
	}
	id, _ := s.Component("New")
	for i, e := range entities {
		value, _ := s.Read(e, id)
		got := schema.MergeDormant(nil, renamed.AppendJSON(nil, value, s.heap, s), s.Dormant(e, "New"))
		_, row := s.Locate(e)
		if want := fmt.Sprintf(`{"back": 5, "n": %d, "m": 9, "kept": 6}`, i); string(got) != want || row != i/2 {
			t.Errorf("row %d has %s, want %s", row, got, want)
		}
	}
}

func TestLimitsAreRefusedByName(t *testing.T) {
	s, ids := newStore(t, Limits{Entities: 300_000, Memory: 2 << 20, Commands: 1}, "Wide")
	if _, err := s.QueueSpawn(0, 300_001); err == nil || !strings.Contains(err.Error(), "limits.entities") {
		t.Errorf("got %v", err)
	}
	_, err := s.QueueSpawn(7, 200_000, Part{ids[0], make([]byte, 12)})
	must(t, err)
	_, err = s.Apply()
	if failed, ok := errors.AsType[*CommandError](err); !ok || failed.System != 7 || !errors.Is(err, ErrMemory) || s.Len() != 0 {
		t.Errorf("got %v, and %d entities", err, s.Len())
	}
	for err = nil; err == nil; {
		err = s.QueueDespawn(0, 0)
	}
	if !errors.Is(err, ErrCommands) {
		t.Errorf("got %v", err)
	}
}

func TestGeneratedIdsStepAroundNamesThatLookLikeThem(t *testing.T) {
	s, _ := newStore(t, Limits{})
	named := spawn(t, s)
	must(t, s.SetID(named, "e2"))
	other := spawn(t, s)
	for e, id := range map[Entity]string{named: "e2", other: "e2_"} {
		if found, _ := s.Lookup(id); s.ID(e) != id || Entity(found) != e {
			t.Errorf("%x has the id %q, and %q finds %x", e, s.ID(e), id, found)
		}
	}
	if _, found := s.Lookup("e1"); found || s.SetID(other, "e2") == nil {
		t.Error("a replaced id is still found, or a taken one is given again")
	}
}

func FuzzCommandBuffer(f *testing.F) {
	s, ids := newStore(f, Limits{Entities: 10_000, Memory: 16 << 20, Commands: 1 << 16}, "Tag", "Wide", "Text")
	e := spawn(f, s, ids...)
	start, err := s.Snapshot()
	must(f, err)
	for _, count := range []int{1, 40} {
		_, err = s.QueueSpawn(1, count, Part{ids[0], nil}, Part{ids[2], make([]byte, 24)})
		must(f, errors.Join(err, s.QueueAdd(2, e, Part{s.parent, arena.BytesOf([]Entity{e})}), s.QueueRemove(3, e, ids[1]),
			s.QueueRequest(4, OpLoadScene, "a.json"), s.QueueDespawn(5, e)))
		seed := s.records[:s.header.used]
		f.Add(slices.Clone(seed))
		f.Add(slices.Clone(seed[:len(seed)-8]))
		for i := 0; i < len(seed); i += 4 {
			damaged := slices.Clone(seed)
			damaged[i] ^= 0x99
			f.Add(damaged)
		}
		s.DropCommands()
	}
	f.Fuzz(func(t *testing.T, buffer []byte) {
		must(t, s.Restore(start))
		s.header.used = uint64(copy(s.records, buffer))
		_, _ = s.Apply()
		s.Hash()
		rows := 0
		for _, table := range s.Tables() {
			for row, e := range table.Entities() {
				if found, at := s.Locate(e); found != table || at != row {
					t.Fatalf("the index has %x elsewhere", e)
				}
				rows++
			}
		}
		if rows != s.Len() {
			t.Fatalf("%d rows for %d entities", rows, s.Len())
		}
		if snap, err := s.Snapshot(); err == nil {
			snap.Release()
		}
	})
}

func TestBurstThatNearlyFillsTheCommandBufferIsGivenBack(t *testing.T) {
	s, _ := newStore(t, Limits{Commands: 2 << 20})
	for range (2 << 20) / commandSize {
		must(t, s.QueueDespawn(0, 0))
	}
	_, err := s.Apply()
	must(t, err)
	for range 200 {
		must(t, s.Settle())
	}
	if s.touched >= 2<<20 {
		t.Errorf("the buffer still holds %d bytes", s.touched)
	}
}

func TestMigrationThatRunsOutOfMemoryCanBeUndone(t *testing.T) {
	sized := func(name string, n int) *schema.Type {
		return schema.StructOf(name, schema.Field{Name: "a", Type: schema.ArrayOf(schema.Primitive(schema.Int64), n)})
	}
	s, _ := newStore(t, Limits{Memory: 1 << 20})
	_, err := s.Migrate(Catalog{Types: []*schema.Type{sized("A", 5), sized("B", 1)}})
	must(t, err)
	a, _ := s.Component("A")
	b, _ := s.Component("B")
	table, err := s.TableOf([]ComponentID{a, b})
	must(t, errors.Join(err, s.Reserve(table, 8192)))
	for range 8192 {
		spawn(t, s, a, b)
	}
	before := s.Hash()
	snap, err := s.Snapshot()
	must(t, err)
	defer snap.Release()
	if _, err := s.Migrate(Catalog{Types: []*schema.Type{sized("A", 8), sized("B", 64)}}); !errors.Is(err, ErrMemory) {
		t.Fatalf("got %v", err)
	}
	for {
		if _, ok := s.columns.Alloc(5 * arena.PageSize); !ok { // as columns that did convert would
			break
		}
	}
	must(t, s.Restore(snap))
	if s.Hash() != before {
		t.Error("the world differs")
	}
}

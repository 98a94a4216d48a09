package ecs_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/ecs/typed"
)

func TestWorldAgreesWithAPlainModel(t *testing.T) {
	type entity struct {
		pos    *Position
		frozen bool
	}
	rapid.Check(t, func(t *rapid.T) {
		w, err := ecs.NewWorld()
		if err != nil {
			t.Fatal(err)
		}
		defer w.Close()
		q := ecs.NewQuery[struct {
			Pos *Position `molt:"optional"`
			_   ecs.Without[Frozen]
		}](w)
		model, ids := map[ecs.Entity]*entity{}, []ecs.Entity{0}
		for step := range rapid.IntRange(1, 60).Draw(t, "steps") {
			e, p := rapid.SampledFrom(ids).Draw(t, "entity"), Position{X: float32(step)}
			one := model[e]
			if one == nil {
				one = &entity{}
			}
			switch rapid.IntRange(0, 5).Draw(t, "operation") {
			case 0:
				e = w.Spawn(p)
				model[e], ids = &entity{pos: &p}, append(ids, e)
			case 1:
				e = w.Commands().Spawn(Frozen{})
				model[e], ids = &entity{frozen: true}, append(ids, e)
			case 2:
				w.Despawn(e)
				delete(model, e)
			case 3:
				w.Commands().Add(e, p, Frozen{})
				one.pos, one.frozen = &p, true
			case 4:
				w.Remove(e, Frozen{})
				one.frozen = false
			case 5:
				w.Commands().Remove(e, Position{})
				one.pos = nil
			}
		}
		w.Flush()
		thawed := 0
		for _, e := range ids {
			want := model[e]
			row, matches := q.Get(e)
			if w.Alive(e) != (want != nil) || matches != (want != nil && !want.frozen) {
				t.Fatalf("%v: alive %v, matches %v, want %+v", e, w.Alive(e), matches, want)
			}
			if matches {
				thawed++
				if (row.Pos == nil) != (want.pos == nil) || row.Pos != nil && *row.Pos != *want.pos {
					t.Fatalf("%v has %v, want %v", e, row.Pos, want.pos)
				}
			}
		}
		for e, row := range q.All() {
			if thawed--; row.Pos != ecs.Get[Position](w, e) {
				t.Fatalf("the row of %v points elsewhere than Get", e)
			}
		}
		if thawed != 0 || w.Len() != len(model) {
			t.Fatalf("the loop is off by %d, and there are %d entities for %d", thawed, w.Len(), len(model))
		}
	})
}

func TestTablesGiveSlicesOfTheSameEntities(t *testing.T) {
	w := newWorld(t)
	plain, slow := w.Spawn(Position{X: 1}), w.Spawn(Position{X: 2}, Velocity{X: 10}, Frozen{})
	q := ecs.NewQuery[struct {
		Pos *Position
		Vel *Velocity `molt:"optional,readonly"`
		Tag *Frozen   `molt:"optional"`
	}](w)
	var seen []ecs.Entity
	for table := range q.Tables() {
		seen = append(seen, table.Entities()...)
		equal(t, len(ecs.Column[Frozen](table)), len(ecs.Column[Velocity](table)))
		for i, v := range ecs.Column[Velocity](table) {
			ecs.Column[Position](table)[i].X += v.X
		}
	}
	slices.Sort(seen)
	equal(t, slices.Equal(seen, []ecs.Entity{plain, slow}), true)
	equal(t, ecs.Get[Position](w, plain).X, 1)
	equal(t, ecs.Get[Position](w, slow).X, 12)
	equal(t, ecs.Get[Frozen](w, slow) != nil, true)
	equal(t, ecs.Get[Frozen](w, plain) == nil, true)
}

func TestLoopsOverOneQueryNest(t *testing.T) {
	w := newWorld(t)
	w.Spawn(Health{1})
	w.Spawn(Health{10}, Frozen{})
	q := ecs.NewQuery[struct{ Health }](w)
	var products []int32
	for _, a := range q.All() {
		for _, b := range q.All() {
			products = append(products, a.HP*b.HP)
		}
	}
	slices.Sort(products)
	equal(t, slices.Equal(products, []int32{1, 10, 10, 100}), true)
}

func TestSnapshotCopiesOnlyWhatCouldChange(t *testing.T) {
	const n, column = 100_000, 8 * 100_000
	w := newWorld(t)
	w.SpawnMany(n, Position{}, Velocity{X: 1})
	e := w.Spawn(Position{}, Velocity{})
	used := (*typed.World)(w).Read().SnapshotBytes
	growth := func(access func()) int {
		w.Snapshot()
		before := used()
		access()
		w.Snapshot()
		return used() - before
	}
	read := growth(func() {
		ecs.Read[Position](w, e)
		for range ecs.NewQuery[struct {
			Pos *Position `molt:"readonly"`
			Vel Velocity
		}](w).All() {
		}
	})
	written := growth(func() {
		for range ecs.NewQuery[moving](w).All() {
		}
	})
	if read > column/10 || written < column || written >= 2*column {
		t.Errorf("reading cost %d bytes and writing one column %d, for columns of %d", read, written, column)
	}
}

func TestRestoreUndoesEveryKindOfWrite(t *testing.T) {
	w := newWorld(t)
	e := w.Spawn(Position{}, Velocity{}, Bag{ecs.NewList(w, Item{Label: ecs.NewString(w, "rope")})})
	q := ecs.NewQuery[moving](w)
	for name, write := range map[string]func(){
		"get":      func() { ecs.Get[Position](w, e).X++ },
		"row":      func() { row, _ := q.Get(e); row.Pos.X++ },
		"list":     func() { ecs.Get[Bag](w, e).Items.Slice(w)[0].Count++ },
		"resource": func() { ecs.Resource[Health](w).HP++ },
		"spawn":    func() { w.Spawn(Hit{}) },
		"column": func() {
			for table := range q.Tables() {
				ecs.Column[Position](table)[0].X++
			}
		},
	} {
		before, hashBefore := w.Snapshot(), w.Hash()
		write()
		after, hashAfter := w.Snapshot(), w.Hash()
		w.Restore(before)
		undone := w.Hash()
		w.Restore(after)
		if hashBefore == hashAfter || undone != hashBefore || w.Hash() != hashAfter {
			t.Errorf("%s: %x became %x, and was restored as %x and %x", name, hashBefore, hashAfter, undone, w.Hash())
		}
	}
}

func TestQueryOutlivesARestoreToBeforeItsTypes(t *testing.T) {
	w := newWorld(t)
	empty := w.Snapshot()
	w.Spawn(Position{}, Velocity{})
	q := ecs.NewQuery[moving](w)
	w.Restore(empty)
	equal(t, q.Len(), 0)
	w.Spawn(Position{}, Velocity{})
	equal(t, q.Len(), 1)
}

func TestSpawnCopiesStringsAndLists(t *testing.T) {
	w := newWorld(t)
	bag := Bag{ecs.NewList(w, Item{ecs.NewString(w, "rope"), 1})}
	a, b := w.Spawn(bag), w.Spawn(bag)
	ecs.Get[Bag](w, a).Items.Slice(w)[0].Count = 5
	ecs.Get[Bag](w, a).Items.Append(w, Item{Label: ecs.NewString(w, "lamp")})
	w.EndTick()
	equal(t, ecs.Get[Bag](w, a).Items.Slice(w)[1].Label.Text(w), "lamp")
	kept := ecs.Get[Bag](w, b).Items.Slice(w)
	equal(t, len(kept), 1)
	equal(t, kept[0].Count, 1)
	equal(t, kept[0].Label.Text(w), "rope")
}

func TestChurningStringsDoNotGrowTheWorld(t *testing.T) {
	w := newWorld(t)
	e, text := w.Spawn(ecs.Name{}), strings.Repeat("x", 1000)
	for range 10_000 {
		ecs.Get[ecs.Name](w, e).Value = ecs.NewString(w, text)
		w.EndTick()
	}
	if used := len((*typed.World)(w).Read().Heap().Used()); used > 1<<20 {
		t.Errorf("one string takes %d bytes", used)
	}
	equal(t, ecs.Get[ecs.Name](w, e).Value.Text(w), text)
}

func TestEventsLastUntilTheEndOfTheTick(t *testing.T) {
	w := newWorld(t)
	ecs.Emit(w, Hit{Damage: 1})
	ecs.Emit(w, Hit{Damage: 2})
	ecs.Emit(w, Frozen{})
	equal(t, slices.Equal(ecs.Emitted[Hit](w), []Hit{{Damage: 1}, {Damage: 2}}), true)
	equal(t, len(ecs.Emitted[Frozen](w)), 1)
	w.EndTick()
	equal(t, len(ecs.Emitted[Hit](w)), 0)
	equal(t, w.Tick(), 1)
}

func TestChildrenFollowTheirParents(t *testing.T) {
	w := newWorld(t)
	place := ecs.Default[ecs.Transform](w)
	place.Position.X = 2
	parent := w.Spawn(place)
	child := w.Spawn(place, ecs.Parent{Entity: parent})
	w.EndTick()
	equal(t, ecs.Get[ecs.WorldTransform](w, child).Position.X, 4)
	w.Despawn(parent)
	equal(t, w.Alive(child), false)
}

func TestBuiltInTypesMatchTheEngines(t *testing.T) {
	w := newWorld(t)
	before := len(w.Types())
	err := w.Register(ecs.Name{}, ecs.Parent{}, ecs.Transform{}, ecs.WorldTransform{}, ecs.Shape{}, ecs.Sprite{},
		ecs.Camera{}, ecs.Light{})
	equal(t, err, nil)
	equal(t, len(w.Types()), before)
	equal(t, ecs.Default[ecs.Camera](w).FOV, 60)
	equal(t, ecs.ReadResource[ecs.Input](w).Down("space"), false)
}

func TestRegisteredValueIsTheDefault(t *testing.T) {
	w := newWorld(t)
	equal(t, w.Register(Health{HP: 10}), nil)
	equal(t, ecs.ReadResource[Health](w).HP, 10)
	equal(t, ecs.Resource[Health](w).HP, 10)
}

func TestPointerOutlivesAnUnreachableWorld(t *testing.T) {
	w, err := ecs.NewWorld()
	if err != nil {
		t.Fatal(err)
	}
	p, collected := ecs.Get[Position](w, w.Spawn(Position{X: 7})), make(chan struct{})
	runtime.AddCleanup((*typed.World)(w).Read().Arena(), func(done chan struct{}) { close(done) }, collected)
	runtime.GC()
	<-collected
	runtime.GC()
	equal(t, p.X, 7)
}

func TestMisusePanicsWithTheFix(t *testing.T) {
	w := newWorld(t)
	e := w.Spawn(Position{}, Velocity{})
	q := ecs.NewQuery[moving](w)
	inLoop := func(f func(ecs.Table)) func() {
		return func() {
			for table := range q.Tables() {
				f(table)
			}
		}
	}
	var kept ecs.Table
	inLoop(func(table ecs.Table) { kept = table })()
	released := w.Snapshot()
	released.Release()
	closed := newWorld(t)
	closed.Close()
	type Position struct{ X, Y float64 }
	for want, misuse := range map[string]func(){
		"World.Despawn would move entities under a loop": inLoop(func(ecs.Table) { w.Despawn(e) }),
		"World.Flush would move entities":                inLoop(func(ecs.Table) { w.Flush() }),
		"no field for ecs_test.Health":                   inLoop(func(table ecs.Table) { ecs.Column[Health](table) }),
		"only valid inside the loop":                     func() { ecs.Column[Velocity](kept) },
		"Give the ecs_test.Health itself":                func() { w.Spawn(&Health{}) },
		"at most one Health":                             func() { w.Spawn(Health{}, Health{}) },
		"nil is not a component":                         func() { w.Add(e, nil) },
		"Position.x is float, but float64 in Go":         func() { ecs.Get[Position](w, e) },
		"is a struct with a field for each component":    func() { ecs.NewQuery[int32](w) },
		"in the query field X: float32 cannot be":        func() { ecs.NewQuery[Velocity](w) },
		"must be its parameter":                          func() { ecs.NewQuery[struct{ _ ecs.Added[Health] }](w) },
		"a row needs no ecs.Entity":                      func() { ecs.NewQuery[struct{ E ecs.Entity }](w) },
		"two fields for ecs_test.Health":                 func() { ecs.NewQuery[struct{ A, B *Health }](w) },
		"Make it with ecs.NewQuery":                      func() { new(ecs.Query[moving]).Len() },
		"Use ecs.String":                                 func() { ecs.NewList(w, "text") },
		"only a system can call Commands.Quit":           w.Commands().Quit,
		"has been released":                              func() { w.Restore(released) },
		"the world that it was taken of":                 func() { newWorld(t).Restore(w.Snapshot()) },
		"the world is closed":                            func() { closed.Len() },
		`no key named "spacr"`:                           func() { ecs.Input{}.Down("spacr") },
	} {
		panics(t, want, misuse)
	}
	w.Despawn(e) // no panic has left a loop open
	equal(t, w.Len(), 0)
}

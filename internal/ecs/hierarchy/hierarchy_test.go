package hierarchy

import (
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
)

func matrix(t builtin.Transform) mgl32.Mat4 {
	q := mgl32.Quat{W: t.Rotation.W, V: mgl32.Vec3{t.Rotation.X, t.Rotation.Y, t.Rotation.Z}}.Normalize()
	return mgl32.Translate3D(t.Position.X, t.Position.Y, t.Position.Z).Mul4(q.Mat4()).
		Mul4(mgl32.Scale3D(t.Scale.X, t.Scale.Y, t.Scale.Z))
}

func turn(degrees float32, axis mgl32.Vec3, length float32) builtin.Quat {
	q := mgl32.QuatRotate(mgl32.DegToRad(degrees), axis.Normalize()).Scale(length)
	return builtin.Quat{X: q.V[0], Y: q.V[1], Z: q.V[2], W: q.W}
}

func drawTransform(t *rapid.T) builtin.Transform {
	vector := func(values ...float32) builtin.Vec3 {
		one := rapid.SampledFrom(values)
		return builtin.Vec3{X: one.Draw(t, "x"), Y: one.Draw(t, "y"), Z: one.Draw(t, "z")}
	}
	axis := rapid.SampledFrom([]mgl32.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {1, -2, 3}}).Draw(t, "axis")
	degrees := rapid.SampledFrom([]float32{90, 30, 120, 180, 0, -90}).Draw(t, "degrees")
	length := rapid.SampledFrom([]float32{1, 3, 0.99}).Draw(t, "length")
	return builtin.Transform{Position: vector(0, 1, -2), Rotation: turn(degrees, axis, length), Scale: vector(1, -1, 2, -2)}
}

func TestComposingGivesTheProductOfTheMatricesWhereThatHasNoShear(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			parent, local := drawTransform(t), drawTransform(t)
			want, got := matrix(parent).Mul4(matrix(local)), matrix(Compose(parent, local))
			first := 0
			for i := range 3 {
				if math.Abs(float64(want.Col(i).Dot(want.Col((i+1)%3)))) > 1e-3 {
					first = 12 // the position is right all the same
				}
			}
			for i := first; i < len(want); i++ {
				if math.Abs(float64(got[i]-want[i])) > 1e-3 {
					t.Fatalf("%+v within %+v gives\n%v, want\n%v", local, parent, got, want)
				}
			}
		}
	})
}

func TestResultThatNeedsNoCorrectionKeepsItsBits(t *testing.T) {
	x, z := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 0, 1}
	for _, test := range []struct {
		scale    builtin.Vec3
		rotation builtin.Quat
	}{
		{builtin.Vec3{X: 3, Y: 3, Z: 3}, turn(33, mgl32.Vec3{1, 2, 3}, 1.000002)},
		{builtin.Vec3{X: -1, Y: 1, Z: 1}, turn(33, x, 1)},
		{builtin.Vec3{X: -1, Y: 1, Z: 1}, turn(180, z, 1)},
		{builtin.Vec3{X: 0.7, Y: 0.7, Z: 1}, turn(33, z, 1)},
		{builtin.Vec3{X: 5, Y: 1, Z: 1}, turn(33, z, 1)}, // a shear
	} {
		parent := builtin.Transform{Rotation: turn(10, z, 1), Scale: test.scale}
		got := Compose(parent, builtin.Transform{Rotation: test.rotation, Scale: builtin.Identity.Scale})
		if got.Scale != test.scale || got.Rotation != Multiply(parent.Rotation, test.rotation) {
			t.Errorf("%+v gives %+v", test, got)
		}
	}
}

type world struct {
	*store.Store
	*Hierarchy
	t *testing.T
}

func newWorld(t *testing.T) world {
	s, err := store.New(store.Limits{Memory: 64 << 20})
	w := world{Store: s, t: t}
	w.must(err)
	t.Cleanup(s.Close)
	w.Hierarchy = New(s)
	return w
}

func (w world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// spawn makes an entity that is x along from its parent. With an x of 0 it has no Transform.
func (w world) spawn(parent store.Entity, x float32) store.Entity {
	table, err := w.TableOf(nil)
	w.must(err)
	e, err := w.Spawn(table)
	w.must(err)
	if parent != 0 {
		w.link(e, parent)
	}
	if x != 0 {
		w.must(w.Add(e, w.local, nil))
		w.transform(e, w.local).Position.X = x
	}
	return e
}

func (w world) link(e, parent store.Entity) {
	w.must(w.Add(e, w.parent, arena.BytesOf([]store.Entity{parent})))
}

func (w world) transform(e store.Entity, id store.ComponentID) *builtin.Transform {
	value, _ := w.Write(e, id)
	return &arena.Cast[builtin.Transform](value)[0]
}

func (w world) wantX(e store.Entity, want float32) {
	w.t.Helper()
	w.must(w.Update())
	value, _ := w.Read(e, w.global)
	if got := arena.Cast[builtin.Transform](value)[0].Position.X; got != want {
		w.t.Errorf("%s is at %v, want %v", w.ID(e), got, want)
	}
}

func TestChildrenFollowTheirAncestorsThroughThoseWithNoTransform(t *testing.T) {
	w := newWorld(t)
	root, other := w.spawn(0, 100), w.spawn(0, 0)
	group := w.spawn(w.spawn(root, 0), 0)
	first, second := w.spawn(group, 1), w.spawn(group, 2)
	w.wantX(first, 101)
	w.wantX(second, 102)
	w.transform(root, w.local).Position.X = 200
	w.wantX(second, 202)
	w.link(group, other)
	w.wantX(second, 2)
	w.must(w.Remove(second, w.local))
	w.must(w.Update())
	if _, has := w.Read(second, w.global); has {
		t.Error("an entity with no Transform keeps its WorldTransform")
	}
}

func TestEachEntityIsClimbedPastOnlyOnce(t *testing.T) {
	w := newWorld(t)
	deepest := w.spawn(0, 5)
	for range 1000 {
		deepest = w.spawn(deepest, 0)
	}
	w.spawn(deepest, 1)
	w.wantX(w.spawn(deepest, 2), 7)
	if len(w.chain) != 1 {
		t.Errorf("the second leaf climbed past %d entities", len(w.chain))
	}
}

func TestRotationOfARootIsNormalised(t *testing.T) {
	w := newWorld(t)
	e := w.spawn(0, 1)
	w.transform(e, w.local).Rotation = builtin.Quat{Z: 3, W: 4}
	w.must(w.Update())
	if got := w.transform(e, w.global).Rotation; got != (builtin.Quat{Z: 0.6, W: 0.8}) {
		t.Errorf("got %+v", got)
	}
}

func TestDeadParentEndsAChildAndACycleIsAnError(t *testing.T) {
	w := newWorld(t)
	dead := w.spawn(0, 1)
	w.must(w.Despawn(dead))
	late, a := w.spawn(dead, 1), w.spawn(0, 1)
	w.link(a, w.spawn(a, 1))
	if err := w.Update(); err == nil || !strings.Contains(err.Error(), "cycle") || w.Alive(late) {
		t.Errorf("got %v, and the child is alive: %v", err, w.Alive(late))
	}
}

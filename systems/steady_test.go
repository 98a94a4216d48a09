//go:build !race

// The race detector makes sync.Pool drop what it is given, and so makes reflect allocate.

package systems_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/systems"
	"github.com/molt-engine/molt/systems/profile"
)

func TestSteadyTickAllocatesNothing(t *testing.T) {
	var spawned ecs.Entity
	busy := func(
		q *ecs.Query[moving], cmd *ecs.Commands, emit systems.Emit[Hit], hits systems.Events[Hit],
		score systems.Res[Score], random *rand.Rand, in ecs.Input, w *ecs.World,
	) {
		if row, ok := q.Get(spawned); ok && ecs.Has[Velocity](w, spawned) && !in.Down("a") {
			row.Pos.X = random.Float32()
		}
		cmd.Despawn(spawned)
		spawned = cmd.Spawn(Position{X: random.Float32()}, Velocity{})
		emit.Send(Hit{score.Read().Points})
		score.Get().Points += int32(len(hits))
	}
	engine := open(t, systems.Update(move, moveRows, busy).RunIf(func(w *ecs.World) bool { return w.Len() > 0 }))
	edit(t, engine, func(w *ecs.World) { w.SpawnMany(100, Position{}, Velocity{X: 1}) })
	check(t, engine.Step(5000))
	// A call of Step allocates a little, however many ticks it runs.
	if allocations := testing.AllocsPerRun(3, func() { check(t, engine.Step(1000)) }); allocations > 50 {
		t.Errorf("1000 ticks made %v allocations", allocations)
	}
	if !slices.ContainsFunc(engine.Profile().Systems, func(s profile.System) bool { return s.Name == "moveRows" }) {
		t.Error("the systems did not run")
	}
}

package systems_test

import (
	"slices"
	"testing"
	"time"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/systems"
)

// BenchmarkMove times whole in-process ticks of p += v*dt, in turn with the same loop over Go slices, and reports the
// ratio of their medians.
func BenchmarkMove(b *testing.B) {
	const entities, ticks = 1_000_000, 10
	for _, c := range []struct {
		name   string
		system any
		target float64
	}{{"tables", move, 1.2}, {"rows", moveRows, 0}} {
		b.Run(c.name, func(b *testing.B) {
			engine := openWith(b, molt.WithSystems(systems.Update(c.system)), molt.WithInProcess())
			edit(b, engine, func(w *ecs.World) { w.SpawnMany(entities, Position{}, Velocity{1, 2, 3}) })
			positions, velocities := make([]Position, entities), slices.Repeat([]Velocity{{1, 2, 3}}, entities)
			var ours, plain []float64
			for b.Loop() {
				start := time.Now()
				check(b, engine.Step(ticks))
				middle := time.Now()
				for range ticks {
					integrate(positions, velocities, 1.0/60)
				}
				ours, plain = append(ours, float64(middle.Sub(start))), append(plain, float64(time.Since(middle)))
			}
			ratio := median(ours) / median(plain)
			b.ReportMetric(median(ours)/entities/ticks, "ns/entity")
			b.ReportMetric(ratio, "x-slices")
			if c.target > 0 && ratio > c.target {
				b.Logf("the target of %g times a loop over slices is missed", c.target)
			}
		})
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

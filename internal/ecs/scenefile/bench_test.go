package scenefile

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/text/textfile"
)

func crowd(b *testing.B, n int) *store.Store {
	s := worldOf(b, game, store.Limits{})
	p, _ := s.Component("Position")
	v, _ := s.Component("Velocity")
	table, err := s.TableOf([]store.ComponentID{p, v})
	must(b, err)
	random := rand.New(rand.NewPCG(1, 2))
	for range n {
		e, err := s.Spawn(table)
		must(b, err)
		for _, id := range []store.ComponentID{p, v} {
			value, _ := s.Write(e, id)
			le.PutUint32(value, math.Float32bits(random.Float32()*1000))
			le.PutUint32(value[4:], math.Float32bits(random.Float32()*1000))
		}
	}
	return s
}

// cost is the least time and allocation that some work has taken.
type cost struct{ ms, bytes float64 }

func (c *cost) measure(work func()) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	work()
	now := cost{ms: time.Since(start).Seconds() * 1000}
	runtime.ReadMemStats(&after)
	if now.bytes = float64(after.TotalAlloc - before.TotalAlloc); c.ms == 0 {
		*c = now
	}
	c.ms, c.bytes = min(c.ms, now.ms), min(c.bytes, now.bytes)
}

// BenchmarkScene saves and loads a file of 100,000 entities, and reports how many times the cost 1,000,000 have.
func BenchmarkScene(b *testing.B) {
	path := filepath.Join(b.TempDir(), "scene.json")
	worlds := []*store.Store{crowd(b, 100_000), crowd(b, 1_000_000)}
	var saving, loading [2]cost
	for b.Loop() {
		for i, s := range worlds {
			saving[i].measure(func() {
				_, err := Save(path, s)
				must(b, err)
			})
			into := worldOf(b, game, store.Limits{})
			loading[i].measure(func() {
				data, err := textfile.Read(path, MaxSize)
				must(b, err)
				_, err = Load(path, data, into)
				must(b, err)
			})
			if into.Hash() != s.Hash() {
				b.Fatal("the loaded world differs")
			}
		}
	}
	for name, c := range map[string][2]cost{"save": saving, "load": loading} {
		b.ReportMetric(c[0].ms, name+"-ms")
		b.ReportMetric(c[1].ms/c[0].ms, name+"-time-growth")
		b.ReportMetric(c[1].bytes/c[0].bytes, name+"-memory-growth")
	}
}

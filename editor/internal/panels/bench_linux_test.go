//go:build cgo

package panels_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/AllenDang/cimgui-go/imguizmo"

	"github.com/molt-engine/molt/editor/internal/panels"
	"github.com/molt-engine/molt/editor/internal/ui"
	"github.com/molt-engine/molt/editor/internal/workbench"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/render"
	"github.com/molt-engine/molt/internal/testing/testproject"
	"github.com/molt-engine/molt/internal/testing/xvfbtest"
)

// blank stands in for the renderer, whose cost is measured apart.
type blank struct{}

func (blank) Draw(*store.Snapshot, render.Options) error { return nil }
func (blank) Texture() uint32                            { return 1 }
func (blank) View() *render.View {
	return render.NewView(render.Camera{Transform: builtin.Identity, Lens: builtin.DefaultCamera}, 1280, 720)
}

// The game spawns in every tick, so no two ticks have the same structure.
const game = `#include <molt/molt.hpp>
struct Crowd { int size = 0; };
struct Body { float speed = 1; molt::Entity leader; };
struct Spark {};
void start(molt::Commands c, molt::Res<const Crowd> crowd) { c.spawn_many(crowd->size, Body{}, molt::Transform{}); }
void flicker(molt::Commands c, molt::Query<molt::Entity, molt::With<Spark>> sparks) {
    for (auto [e] : sparks) c.despawn(e);
    c.spawn(Spark{});
}
MOLT_MODULE(m) { m.startup<start>(); m.update<flicker>(); }
`

type subject struct {
	b      testing.TB
	ui     *ui.UI
	bench  *workbench.Workbench
	editor *panels.Editor
}

func (s *subject) frame() time.Duration {
	start := time.Now()
	s.ui.NewFrame()
	imguizmo.BeginFrame()
	s.editor.Frame(builtin.Input{})
	imgui.Render()
	return time.Since(start)
}

func (s *subject) settle() {
	xvfbtest.Until(s.b, "the workbench is idle", func() bool {
		state, view := s.bench.Look()
		view.World.Release()
		return state.Ready && state.Busy == 0
	})
}

func openSubject(b *testing.B, u *ui.UI, dir string, entities int) *subject {
	s := &subject{b: b, ui: u, bench: workbench.Open(engine.Options{Dir: dir})}
	s.editor = panels.New(u, s.bench, blank{}, panels.ReadSettings(files.Own(b.TempDir())))
	b.Cleanup(s.bench.Close)
	b.Cleanup(s.editor.Close)
	s.bench.Set("size", 0, workbench.Value{Path: "Crowd.size", JSON: fmt.Sprint(entities)})
	s.bench.Step()
	s.settle()
	s.frame()
	s.editor.Selection = []string{fmt.Sprint("e", entities)} // the last, and so the furthest to search for
	u.Places = map[string]imgui.Rect{}
	xvfbtest.Until(b, "the tree, the inspector and the profiler are filled", func() bool {
		s.frame()
		return s.editor.View.World.Len() > entities && !slices.ContainsFunc(
			[]string{"entity e10", "Body.speed", "timing flicker", "system flicker"},
			func(name string) bool { return u.Places[name] == imgui.Rect{} })
	})
	u.Places = nil
	return s
}

// BenchmarkPanels gives the cost of the default layout's frames at 1920 by 1080, with no display. An iteration is
// ten frames of each world, in turn, and the median iteration counts. The target for x-small is at most 1.5.
func BenchmarkPanels(b *testing.B) {
	u := headless(b)
	dir := testproject.New(b, map[string]string{"game.cpp": game}).Dir
	subjects := []*subject{openSubject(b, u, dir, 1000), openSubject(b, u, dir, 1_000_000)}

	for _, mode := range []string{"still", "spawning"} {
		b.Run(mode, func(b *testing.B) {
			var rounds [2][]time.Duration
			for b.Loop() {
				for i, s := range subjects {
					var spent time.Duration
					for range 10 {
						if mode == "spawning" {
							s.bench.Step()
							s.settle()
						}
						spent += s.frame()
					}
					rounds[i] = append(rounds[i], spent/10)
				}
			}
			median := func(times []time.Duration) float64 {
				slices.Sort(times)
				return float64(times[len(times)/2]) / 1000
			}
			b.ReportMetric(median(rounds[0]), "µs/frame-1k")
			b.ReportMetric(median(rounds[1]), "µs/frame-1M")
			b.ReportMetric(median(rounds[1])/median(rounds[0]), "x-small")
		})
	}
}

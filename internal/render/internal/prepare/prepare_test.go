package prepare

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/render/internal/scene"
)

func TestSortIsStable(t *testing.T) {
	var s sorter[int]
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOf(rapid.Uint64()).Draw(t, "keys")
		items := make([]int, len(keys))
		for i := range items {
			items[i] = i
		}
		want := slices.Clone(items)
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
		if got := s.sort(items, keys); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestCullingKeepsWhateverHasACornerInView(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func() float32 { return float32(rapid.IntRange(-200, 200).Draw(t, "number")) / 10 }
		place := func() builtin.Transform {
			return builtin.Transform{
				Position: builtin.Vec3{X: number(), Y: number(), Z: number()},
				Rotation: builtin.Quat{X: number(), Y: number(), Z: number(), W: number()},
				Scale:    builtin.Vec3{X: number(), Y: number(), Z: number()},
			}
		}
		camera, box := scene.Camera{Transform: place(), Lens: builtin.DefaultCamera}, place()
		camera.Lens.Projection = builtin.Projection(rapid.IntRange(0, 1).Draw(t, "projection"))
		v := scene.NewView(camera, 200, 100)
		var l Lists
		l.Fill(&scene.Frame{Batches: []scene.Batch{
			{Transforms: []builtin.Transform{box}, Shapes: []builtin.Shape{builtin.DefaultShape}},
		}}, &v)
		for _, corner := range scene.Corners(box) {
			if x, y, ok := v.Project(corner); ok && x > 1 && x < 199 && y > 1 && y < 99 && l.Culled > 0 {
				t.Fatalf("culled, with a corner at %v, %v", x, y)
			}
		}
	})
}

func TestSpritesAreDrawnByLayerAndDepthWithTheirOwnTextures(t *testing.T) {
	var l Lists
	v := scene.NewView(scene.Camera{}, 200, 100)
	layers := rapid.OneOf(rapid.Int32Range(firstLayer-3, firstLayer+pileCount+3), rapid.Int32())
	rapid.Check(t, func(t *rapid.T) {
		batch := scene.Batch{Strings: schema.NewHeap(1 << 16)}
		textures := rapid.SampledFrom([]int{2, 3 * Slots}).Draw(t, "textures")
		names := make([]string, rapid.IntRange(0, 200).Draw(t, "count"))
		for i := range names {
			var ref [schema.RefSize]byte
			names[i] = fmt.Sprintf("art/%d/sprite.png", rapid.IntRange(1, textures).Draw(t, "texture"))
			if err := batch.Strings.SetString(ref[:], names[i]); err != nil {
				t.Fatal(err)
			}
			place, s := builtin.Identity, builtin.DefaultSprite
			place.Position.Z = -float32(rapid.IntRange(5, 8).Draw(t, "depth"))
			s.Texture, s.Layer, s.Region.X = schema.ReadRef(ref[:]), layers.Draw(t, "layer"), float32(i)
			batch.Transforms, batch.Sprites = append(batch.Transforms, place), append(batch.Sprites, s)
		}
		l.Fill(&scene.Frame{Batches: []scene.Batch{batch}}, &v)

		var order []int
		for _, run := range l.Runs {
			for _, s := range slices.Concat(run.Pieces...) {
				i := int(s.Region.X)
				if got := l.Textures[run.Textures[s.Texture]]; got != names[i] || len(run.Textures) > Slots {
					t.Fatalf("sprite %d has %s, among %d, and not %s", i, got, len(run.Textures), names[i])
				}
				order = append(order, i)
			}
		}
		if !slices.IsSortedFunc(order, func(a, b int) int {
			return cmp.Or(cmp.Compare(batch.Sprites[a].Layer, batch.Sprites[b].Layer),
				cmp.Compare(batch.Transforms[a].Position.Z, batch.Transforms[b].Position.Z))
		}) {
			t.Fatalf("drawn in the order %v", order)
		}
		if slices.Sort(order); len(order) != len(names) || len(slices.Compact(order)) != len(names) {
			t.Fatalf("not each of %d was drawn once", len(names))
		}
	})
}

// BenchmarkPrepare reports the time to prepare 100,000 visible instances over the time to copy their columns.
func BenchmarkPrepare(b *testing.B) {
	const n = 100_000
	for _, name := range []string{"shapes", "sprites", "sprites-in-shuffled-layers", "sprites-at-shuffled-depths"} {
		b.Run(name, func(b *testing.B) {
			batch, random := scene.Batch{Strings: schema.NewHeap(16 * n)}, rand.New(rand.NewPCG(1, 2))
			for i := range n {
				t := builtin.Identity
				t.Position = builtin.Vec3{X: random.Float32(), Y: random.Float32(), Z: -10}
				if name == "sprites-at-shuffled-depths" {
					t.Position.Z -= random.Float32()
				}
				batch.Transforms = append(batch.Transforms, t)
				if name == "shapes" {
					batch.Shapes = append(batch.Shapes,
						builtin.Shape{Kind: builtin.ShapeKind(i % 4), Color: builtin.White})
					continue
				}
				var ref [schema.RefSize]byte
				if err := batch.Strings.SetString(ref[:], "art/boid.png"); err != nil {
					b.Fatal(err)
				}
				s := builtin.DefaultSprite
				if s.Texture = schema.ReadRef(ref[:]); name == "sprites-in-shuffled-layers" {
					s.Layer = random.Int32N(4)
				}
				batch.Sprites = append(batch.Sprites, s)
			}
			f, v := scene.Frame{Batches: []scene.Batch{batch}}, scene.NewView(scene.Camera{}, 1280, 720)
			transforms := slices.Clone(batch.Transforms)
			shapes, sprites := slices.Clone(batch.Shapes), slices.Clone(batch.Sprites)
			var l Lists
			preparing, copying := time.Hour, time.Hour // the best of each, which other work disturbs least
			for b.Loop() {
				start := time.Now()
				l.Fill(&f, &v)
				middle := time.Now()
				copy(transforms, batch.Transforms)
				copy(shapes, batch.Shapes)
				copy(sprites, batch.Sprites)
				preparing, copying = min(preparing, middle.Sub(start)), min(copying, time.Since(middle))
			}
			if l.Culled != 0 {
				b.Fatalf("%d were culled", l.Culled)
			}
			b.ReportMetric(float64(preparing)/float64(copying), "x-copy")
			b.ReportMetric(float64(preparing)/n, "ns/instance")
		})
	}
}

//go:build cgo

package render

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/render/internal/scene"
	"github.com/molt-engine/molt/internal/testing/xvfbtest"
)

func TestPickingAgreesWithThePixelsOfEveryShape(t *testing.T) {
	s := newStage(t)
	s.Camera.Lens.Projection = builtin.Perspective
	for _, alpha := range []float32{1, 0.9} {
		for kind := range builtin.Cylinder + 1 {
			s.Batches[0] = scene.Batch{}
			place := at(vec(2, 1, 0), vec(-8, 3, 5))
			place.Rotation = builtin.Quat{X: -0.5, Y: 0.2, Z: 0.3, W: 1}
			s.shape(kind, builtin.Color{R: 1, G: 1, B: 1, A: alpha}, place)
			s.render()
			_, area := s.inked()
			wrong := 0
			for i := range 200 * 100 {
				x, y := i%200, i/200
				if _, hit := s.Pick(&s.view.fitted, float32(x)+0.5, float32(y)+0.5); hit == s.shows(x, y, black) {
					wrong++
				}
			}
			if area < 500 || wrong > area/100 {
				t.Errorf("kind %d, alpha %v: %d pixels drawn, and picking differs at %d", kind, alpha, area, wrong)
			}
		}
	}
}

func TestLightIsLinearAndFollowsStretchedNormals(t *testing.T) {
	s := newStage(t)
	s.Light = builtin.Light{Direction: vec(-1, 0, 0), Color: white, Intensity: 1}
	s.shape(builtin.Sphere, red, at(vec(0, 0, 0), vec(16, 8, 4)))
	s.render()
	// On this ellipse x = 6.05 has z = 1.31, and so a normal along (6.05/64, 1.31/4), whose x is 0.277.
	want := 255 * (1.055*math.Pow(0.8*0.277, 1/2.4) - 0.055)
	if got := float64(s.picture.RGBAAt(160, 50).R); math.Abs(got-want) > 5 {
		t.Errorf("got %v, want %.0f", got, want)
	}
	s.expect("the far side, with no ambient light", 60, 50, black)
}

func TestTranslucentShapesBlendFarthestFirst(t *testing.T) {
	s := newStage(t)
	s.Light = builtin.Light{Direction: vec(0, 1, 0), Ambient: 100}
	s.shape(builtin.Cube, builtin.Color{R: 1, A: 0.5}, at(vec(0, 0, 3), vec(2, 2, 2)))
	s.shape(builtin.Sphere, builtin.Color{G: 1, A: 0.5}, at(vec(0, 0, 0), vec(2, 2, 2)))
	s.shape(builtin.Cube, blue, at(vec(0, 0, -3), vec(2, 2, 2)))
	s.shape(builtin.Cube, builtin.Color{R: 1, A: 0.5}, at(vec(0, 0, -6), vec(2, 2, 2)))
	s.render()
	s.expect("red over green over blue", 100, 50, builtin.Color{R: 0.5, G: 0.25, B: 0.25, A: 1})
}

func TestSpritesShowTexturesRegionsAndLayers(t *testing.T) {
	s := newStage(t)
	s.options.Still = true
	s.write("atlas.png", s.tiles(red, green, blue, builtin.Color{}))
	var photo bytes.Buffer
	dot := &image.Gray{Pix: []byte{255}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}
	if err := jpeg.Encode(&photo, dot, nil); err != nil {
		t.Fatal(err)
	}
	s.write("photo.jpg", photo.Bytes())
	s.sprite("atlas.png", white, vec(-7, 0, 0), 4).Layer = 1
	s.sprite("", white, vec(-7, 0, 1), 4).Layer = -1
	s.sprite("atlas.png", white, vec(0, 0, 0), 4).Region = builtin.Vec4{X: 16, Z: 16, W: 16}
	s.sprite("photo.jpg", blue, vec(7, 0, 10), 4) // in the camera's own plane
	s.render()
	s.expect("top left", 20, 40, red)
	s.expect("top right", 40, 40, green)
	s.expect("bottom left", 20, 60, blue)
	s.expect("the lower layer through a clear tile", 40, 60, white)
	s.expect("the region's left edge", 80, 50, green)
	s.expect("the region's bottom edge", 100, 69, green)
	s.expect("a tinted JPEG", 170, 50, blue)
	if e, _ := s.Pick(&s.view.fitted, 20, 40); e != 1 {
		t.Errorf("picked %d, not the higher layer", e)
	}
}

func TestMoreTexturesThanUnitsKeepTheirPictures(t *testing.T) {
	s := newStage(t)
	s.options.Still = true
	shade := func(i int) builtin.Color { return builtin.Color{R: float32(i%20) / 20, G: 1, A: 1} }
	for i := range 100 {
		name := fmt.Sprint(i%20, ".png")
		s.write(name, s.tiles(shade(i)))
		s.sprite(name, white, vec(float32(i%20)-9.5, -float32(i/20), 0), 1)
	}
	s.render()
	for i := range 100 {
		s.expect("its own texture", i%20*10+5, 50+i/20*10-2, shade(i))
	}
	if calls := s.Stats().DrawCalls; calls != 2 {
		t.Errorf("%d draw calls", calls)
	}
}

func TestTextureReloadsAndEachProblemIsReportedOnce(t *testing.T) {
	s := newStage(t)
	s.sprite("hero.png", white, vec(0, 0, 0), 4)
	becomes := func(what string, c builtin.Color) {
		xvfbtest.Until(t, what, func() bool { s.render(); return s.shows(85, 35, c) })
		s.render()
	}
	magenta := builtin.Color{R: 1, B: 1, A: 1}
	becomes("the placeholder", magenta)
	s.write("hero.png", s.tiles(red))
	becomes("the new file", red)
	s.write("hero.png", s.tiles(green, green))
	becomes("the saved file", green)
	s.write("hero.png", s.tiles(green)[:50])
	becomes("the placeholder again", magenta)
	if m := s.messages; len(m) != 2 || !strings.Contains(m[0], `"hero.png": there is no such file`) ||
		!strings.Contains(m[1], "not a whole PNG") {
		t.Errorf("messages: %q", m)
	}
}

func TestCommandsDrawLinesAndFlatShapes(t *testing.T) {
	s := newStage(t)
	s.sprite("", blue, vec(-5, 0, 0), 6).Layer = 9
	s.command(builtin.DrawCircle, vec(-5, 0, 0), vec(2, 0, 0), red, "")
	s.command(builtin.DrawRect, vec(5, 0, 0), vec(4, 2, 0), green, "")
	s.command(builtin.DrawLine, vec(-1e4, 4.05, 0), vec(1e4, 4.05, 0), white, "")
	s.render()
	s.expect("the disc", 67, 50, red)
	s.expect("beside the disc", 67, 33, blue)
	s.expect("the rectangle", 168, 58, green)
	s.expect("below the rectangle", 168, 62, black)
	s.expect("the line", 100, 9, white)
	s.expect("beside the line", 100, 12, black)
}

func TestTextIsPlacedAndScalesWithTheScreen(t *testing.T) {
	s := newStage(t)
	s.command(builtin.DrawLabel, vec(3, 0, 0), vec(20, 0, 0), white, "HΩH")
	s.render()
	if box, _ := s.inked(); !box.Min.Add(box.Max).Div(2).In(image.Rect(129, 49, 132, 52)) {
		t.Errorf("a label for 130, 50 covers %v", box)
	}
	s.Commands[0].Kind, s.Commands[0].A = builtin.DrawText, vec(10, 20, 0)
	s.render()
	small, _ := s.inked()
	s.options = Options{Width: 400, Height: 200, Scale: 2}
	s.render()
	large, _ := s.inked()
	if small.Dy() < 13 || !small.In(image.Rect(10, 20, 60, 42)) || large.Dx() < 2*small.Dx()-4 ||
		!large.In(image.Rect(20, 40, 120, 84)) {
		t.Errorf("the text covers %v, and at twice the scale %v", small, large)
	}
}

func TestOverlayWrapsWithinThePicture(t *testing.T) {
	s := newStage(t)
	s.options = Options{Width: 300, Height: 200, Overlay: "short"}
	s.render()
	short, _ := s.inked()
	s.options.Overlay = strings.Repeat("a long error ", 500)
	s.render()
	if long, _ := s.inked(); short.Empty() || long.Dy() < 3*short.Dy() || !long.In(s.picture.Rect.Inset(10)) {
		t.Errorf("the panels cover %v and %v", short, long)
	}
}

func TestEditorCameraGridAndSelectionReachTheWindow(t *testing.T) {
	s := newStage(t)
	s.sprite("", blue, vec(105, 2, 0), 2)
	s.options.Camera = &Camera{Transform: at(vec(100, 0.05, 5), vec(1, 1, 1)), Lens: s.Camera.Lens}
	s.options.Grid, s.options.Selected = GridXY, []store.Entity{1}
	s.render()
	s.expect("the sprite", 150, 30, blue)
	s.expect("its outline", 140, 30, builtin.Color{R: 1, G: 0.66, B: 0.18, A: 1})
	s.expect("the X axis", 105, 50, builtin.Color{R: 0.72, G: 0.24, B: 0.256, A: 1})
	if p, ok := s.View().OnPlane(150, 50); !ok || p != (builtin.Vec2{X: 105, Y: 0.05}) {
		t.Errorf("the pointer is at %v", p)
	}
	s.window.GLFW().SetPos(0, 0)
	xvfbtest.Until(t, "the sprite on the screen", func() bool {
		s.window.Poll()
		s.Present()
		s.window.Swap()
		return s.display.Capture(t).RGBAAt(150, 30) == rgba(blue)
	})
}

func TestDrawCallsDoNotGrowWithEntities(t *testing.T) {
	s := newStage(t)
	s.options.Still = true
	s.write("a.png", s.tiles(red))
	s.write("b.png", s.tiles(green))
	for _, n := range []int{8, 4000} {
		for i := len(s.Batches[0].Shapes); i < n; i++ {
			s.shape(builtin.ShapeKind(i%4), builtin.Color{A: 1 - float32(i/4%2)/2},
				at(vec(0, 0, 0), vec(0.1, 0.1, 0.1)))
			s.sprite([]string{"a.png", "b.png"}[i%2], white, vec(float32(i%4/3*50), 0, 0), 0.1).Layer = int32(i)
		}
		s.render()
		s.options.Still = false
		if got := s.Stats(); got.DrawCalls != 6 || got.Culled != n/4 || got.Drawn != 2*n-n/4 {
			t.Errorf("%d of each: %+v", n, got)
		}
	}
}

func TestCrowdedSpheresStayRound(t *testing.T) {
	s := newStage(t)
	s.shape(builtin.Sphere, white, at(vec(0, 0, 0), vec(12, 6, 6)))
	s.render()
	alone, fine := s.inked()
	colour := s.picture.RGBAAt(120, 40)
	for range 2000 {
		s.shape(builtin.Sphere, white, at(vec(0, 0, -5), vec(0.1, 0.1, 0.1)))
	}
	s.render()
	s.expect("the same light", 120, 40,
		builtin.Color{R: float32(colour.R) / 255, G: float32(colour.G) / 255, B: float32(colour.B) / 255, A: 1})
	if box, area := s.inked(); box != alone || max(area-fine, fine-area) > 30 || s.Stats().Triangles != 2*2001 {
		t.Errorf("covers %d in %v, not %d in %v; %+v", area, box, fine, alone, s.Stats())
	}
}

// scramble fills items with a mix of ordinary numbers and hostile ones.
func scramble[T any](random *rand.Rand, items []T) {
	words := unsafe.Slice((*uint32)(unsafe.Pointer(&items[0])), len(items)*int(unsafe.Sizeof(items[0]))/4)
	for i := range words {
		choices := [...]uint32{0, 0, 1, 5, 6, 0x3f800000, 0x7fc00000, 0x7f800000, 0xff800000, random.Uint32()}
		if random.IntN(3) == 0 {
			words[i] = choices[random.IntN(len(choices))]
		}
	}
}

func TestGarbageIsSurvived(t *testing.T) {
	s := newStage(t)
	random, camera := rand.New(rand.NewPCG(1, 2)), *s.Camera
	for round := range 150 {
		s.Batches, s.Commands = []scene.Batch{{}, {Strings: s.Strings}}, nil
		for i := range 14 {
			s.shape(builtin.ShapeKind(i%4), white, builtin.Identity)
			s.sprite("x.png", white, vec(0, 0, 0), 1)
			s.command(builtin.DrawKind(i%7), vec(1, 1, 0), vec(9, 9, 9), white, "a\xff\x00\t世\n")
		}
		cameras, lights := []scene.Camera{camera}, []builtin.Light{builtin.DefaultLight}
		scramble(random, cameras)
		scramble(random, lights)
		scramble(random, s.Batches[0].Transforms)
		scramble(random, s.Batches[0].Shapes)
		scramble(random, s.Batches[1].Transforms)
		scramble(random, s.Batches[1].Sprites)
		scramble(random, s.Commands)
		if s.Camera, s.Light = &cameras[0], lights[0]; round%3 == 0 {
			s.Camera = nil
		}
		s.options = Options{Width: 40, Height: 1 + round%30, Grid: Grid(round % 4), Selected: []store.Entity{1, 2}}
		s.render()
		s.Pick(&s.view.fitted, 5, 5)
	}
	s.Batches, s.Commands, s.Camera = []scene.Batch{{}, {}}, nil, &camera
	s.options = Options{Width: 200, Height: 100}
	s.sprite("", red, vec(0, 0, 0), 1)
	s.render()
	s.expect("an ordinary picture afterwards", 100, 50, red)
}

// BenchmarkCrowd draws 100,000 things of about 4 pixels at 1280 by 720, with no camera.
func BenchmarkCrowd(b *testing.B) {
	for kind, name := range []string{"cubes", "spheres", "planes", "cylinders", "sprites"} {
		b.Run(name, func(b *testing.B) {
			s := newStage(b)
			s.write("a.png", s.tiles(red))
			for i := range 100_000 {
				if p := vec(float32(i%400), float32(i/400), 0); name == "sprites" {
					s.sprite("a.png", white, p, 1.5)
				} else {
					tilted := at(p, vec(1.5, 1.5, 1.5))
					tilted.Rotation = builtin.Quat{X: 0.5, Y: 0.2, W: 1}
					s.shape(builtin.ShapeKind(kind), white, tilted)
				}
			}
			s.Camera, s.options = nil, Options{Width: 1280, Height: 720}
			s.render()
			for b.Loop() {
				if err := s.draw(&s.Frame, s.options); err != nil {
					b.Fatal(err)
				}
				gl.Finish()
			}
			b.ReportMetric(float64(s.Stats().DrawCalls), "calls")
		})
	}
}

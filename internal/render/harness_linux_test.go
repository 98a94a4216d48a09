//go:build cgo

package render

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/render/internal/scene"
	"github.com/molt-engine/molt/internal/render/window"
	"github.com/molt-engine/molt/internal/testing/xvfbtest"
)

var (
	black = builtin.Color{A: 1}
	red   = builtin.Color{R: 1, A: 1}
	green = builtin.Color{G: 1, A: 1}
	blue  = builtin.Color{B: 1, A: 1}
	white = builtin.White
)

func vec(x, y, z float32) builtin.Vec3 { return builtin.Vec3{X: x, Y: y, Z: z} }

func at(position, scale builtin.Vec3) builtin.Transform {
	return builtin.Transform{Position: position, Rotation: builtin.Identity.Rotation, Scale: scale}
}

// stage is a renderer on a display of its own, and a frame for it. At first the picture is 200 by 100 pixels, with the
// origin in the middle and 10 pixels to a unit, on black.
type stage struct {
	testing.TB
	*Renderer
	scene.Frame
	options  Options
	display  *xvfbtest.Server
	window   *window.Window
	dir      string
	messages []string
	picture  *image.RGBA
}

func newStage(tb testing.TB) *stage {
	s := &stage{TB: tb, display: xvfbtest.Start(tb, 320, 240), dir: tb.TempDir()}
	s.options = Options{Width: 200, Height: 100}
	var err error
	if s.window, err = window.Open(window.Config{Width: 200, Height: 100}); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(s.window.Close)
	if s.Renderer, err = New(s.dir, func(err error) { s.messages = append(s.messages, err.Error()) }); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(s.Close)
	s.Light, s.Strings = builtin.DefaultLight, schema.NewHeap(4<<20)
	s.Camera = &scene.Camera{Transform: at(vec(0, 0, 10), vec(1, 1, 1)), Lens: builtin.DefaultCamera}
	s.Camera.Lens.Projection, s.Camera.Lens.Background = builtin.Orthographic, black
	s.Batches = []scene.Batch{{}, {Strings: s.Strings}}
	return s
}

func (s *stage) text(text string) schema.Ref {
	var ref [schema.RefSize]byte
	if err := s.Strings.SetString(ref[:], text); err != nil {
		s.Fatal(err)
	}
	return schema.ReadRef(ref[:])
}

func (s *stage) place(b *scene.Batch, t builtin.Transform) store.Entity {
	e := store.Entity(1 + len(s.Batches[0].Entities) + len(s.Batches[1].Entities))
	b.Entities, b.Transforms = append(b.Entities, e), append(b.Transforms, t)
	return e
}

func (s *stage) shape(kind builtin.ShapeKind, c builtin.Color, t builtin.Transform) store.Entity {
	b := &s.Batches[0]
	b.Shapes = append(b.Shapes, builtin.Shape{Kind: kind, Color: c})
	return s.place(b, t)
}

// sprite adds a square sprite, which may be changed until the next is added.
func (s *stage) sprite(texture string, c builtin.Color, position builtin.Vec3, size float32) *builtin.Sprite {
	b := &s.Batches[1]
	b.Sprites = append(b.Sprites,
		builtin.Sprite{Texture: s.text(texture), Color: c, Size: builtin.Vec2{X: size, Y: size}})
	s.place(b, at(position, vec(1, 1, 1)))
	return &b.Sprites[len(b.Sprites)-1]
}

func (s *stage) command(kind builtin.DrawKind, a, b builtin.Vec3, c builtin.Color, text string) {
	s.Commands = append(s.Commands, builtin.DrawCommand{Kind: kind, A: a, B: b, Color: c, Text: s.text(text)})
}

func (s *stage) write(name string, contents []byte) {
	if err := os.WriteFile(filepath.Join(s.dir, name), contents, 0o600); err != nil {
		s.Fatal(err)
	}
}

func rgba(c builtin.Color) color.RGBA {
	return color.RGBA{R: uint8(c.R * 255), G: uint8(c.G * 255), B: uint8(c.B * 255), A: uint8(c.A * 255)}
}

// tiles returns a PNG file of 16-pixel squares, two to a row.
func (s *stage) tiles(colors ...builtin.Color) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, 16*min(len(colors), 2), 16*((len(colors)+1)/2)))
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			picture.SetRGBA(x, y, rgba(colors[y/16*2+x/16]))
		}
	}
	return s.encoded(picture)
}

func (s *stage) encoded(picture image.Image) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		s.Fatal(err)
	}
	return file.Bytes()
}

func (s *stage) render() {
	s.Helper()
	if err := s.draw(&s.Frame, s.options); err != nil {
		s.Fatal(err)
	}
	s.picture = s.Image()
	if code := gl.GetError(); code != gl.NO_ERROR {
		s.Fatalf("OpenGL error %#x", code)
	}
}

func (s *stage) shows(x, y int, c builtin.Color) bool {
	got, want := s.picture.RGBAAt(x, y), rgba(c)
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 4 }
	return near(got.R, want.R) && near(got.G, want.G) && near(got.B, want.B) && got.A == 255
}

func (s *stage) expect(what string, x, y int, c builtin.Color) {
	s.Helper()
	if !s.shows(x, y, c) {
		s.Errorf("%s: pixel %d, %d is %v, want %v", what, x, y, s.picture.RGBAAt(x, y), rgba(c))
	}
}

// inked returns the box around all that is not black, and how many pixels that is.
func (s *stage) inked() (box image.Rectangle, count int) {
	for y := range s.picture.Rect.Dy() {
		for x := range s.picture.Rect.Dx() {
			if !s.shows(x, y, black) {
				box, count = box.Union(image.Rect(x, y, x+1, y+1)), count+1
			}
		}
	}
	return box, count
}

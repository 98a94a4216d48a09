//go:build cgo

package render

import (
	"image"
	"testing"

	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/render/internal/scene"
)

// differing counts the pixels that are plainly not those of another picture.
func (s *stage) differing(other *image.RGBA) (count int) {
	for i := 0; i < len(other.Pix); i += 4 {
		for channel := i; channel < i+3; channel++ {
			if a, b := other.Pix[channel], s.picture.Pix[channel]; max(a, b)-min(a, b) > 24 {
				count++
				break
			}
		}
	}
	return count
}

func TestLinesAndTranslucentShapesAreHiddenByWhatIsInFront(t *testing.T) {
	s := newStage(t)
	s.write("half.png", s.tiles(green, builtin.Color{}))
	s.Light = builtin.Light{Direction: vec(0, 1, 0), Ambient: 100}
	s.sprite("", blue, vec(0, 0, -3), 40)
	s.sprite("half.png", white, vec(-7, 0, 0), 4)
	s.command(builtin.DrawRect, vec(-3, 0, 0), vec(2, 8, 0), red, "")
	s.command(builtin.DrawCircle, vec(1, 0, 0), vec(2, 0, 0), red, "")
	s.command(builtin.DrawRect, vec(6, 0, 0), vec(2, 8, 0), builtin.Color{A: 0.5}, "")
	s.command(builtin.DrawLine, vec(-10, 0.05, -1), vec(10, 0.05, -1), white, "")
	s.command(builtin.DrawLine, vec(-10, 1.05, 0), vec(10, 1.05, 0), white, "")
	s.command(builtin.DrawBox, vec(-3, -3, -1), vec(4, 1, 0.1), builtin.Color{G: 1, A: 0.5}, "")
	s.command(builtin.DrawBox, vec(-3, 3, 1), vec(4, 1, 0.1), builtin.Color{G: 1, A: 0.5}, "")
	for _, still := range []bool{false, true} {
		s.options.Still = true // which waits for the texture
		s.render()
		s.options.Still = still
		s.render()
		s.expect("the line behind a rect", 70, 49, red)
		s.expect("the line behind a circle", 110, 49, red)
		s.expect("the line beside the circle", 131, 49, white)
		s.expect("the line behind a sprite", 20, 49, green)
		s.expect("the line behind its clear half", 40, 49, white)
		s.expect("the line behind a translucent rect", 160, 49, builtin.Color{R: 0.5, G: 0.5, B: 0.5, A: 1})
		s.expect("the rest of that rect", 160, 60, builtin.Color{B: 0.5, A: 1})
		s.expect("the line in the plane of a rect", 70, 39, white)
		s.expect("the line in the plane of a translucent rect", 160, 39, white)
		s.expect("a translucent box behind a rect", 70, 80, red)
		s.expect("a translucent box before it", 70, 20, builtin.Color{R: 0.5, G: 0.5, A: 1})
	}
}

func TestLineThatPiercesARectIsHalfHidden(t *testing.T) {
	s := newStage(t)
	s.Camera.Lens.Projection = builtin.Perspective
	s.command(builtin.DrawRect, vec(0, 0, 0), vec(12, 6, 0), red, "")
	s.command(builtin.DrawLine, vec(-4, 0.05, -2), vec(4, 0.05, 2), white, "")
	s.render()
	s.expect("the far half", 85, 49, red)
	s.expect("the near half", 115, 49, white)
}

// The crowd is hidden behind a wall, so it should change nothing. The floor cuts through the large shape.
func TestLargeShapeLooksTheSameInACrowd(t *testing.T) {
	s := newStage(t)
	s.options = Options{Width: 400, Height: 200}
	for _, projection := range []builtin.Projection{builtin.Perspective, builtin.Orthographic} {
		for _, kind := range []builtin.ShapeKind{builtin.Sphere, builtin.Cylinder} {
			for _, alpha := range []float32{1, 0.8} {
				s.Camera.Lens.Projection, s.Batches[0] = projection, scene.Batch{}
				place := at(vec(3, 0, 1), vec(9, -7, 8))
				place.Rotation = builtin.Quat{X: 0.5, Y: 0.1, Z: 0.2, W: 1}
				s.shape(kind, builtin.Color{R: 1, G: 1, B: 1, A: alpha}, place)
				s.shape(builtin.Cube, red, at(vec(3, -1, 0), vec(14, 0.5, 8)))
				s.shape(builtin.Cube, blue, at(vec(0, 0, -6), vec(99, 99, 1)))
				s.render()
				alone := s.picture
				for _, more := range []int{400, 3600} {
					for range more {
						s.shape(kind, builtin.Color{A: alpha}, at(vec(0, 0, -9), vec(0.1, 0.1, 0.1)))
					}
					s.render()
					if wrong, stats := s.differing(alone), s.Stats(); wrong > 120 || stats.Triangles > 250_000 {
						t.Errorf("projection %d, kind %d, alpha %v: %d pixels differ; %+v",
							projection, kind, alpha, wrong, stats)
					}
				}
			}
		}
	}
}

func TestCrowdedSphereThatReachesPastTheEyeIsWhole(t *testing.T) {
	s := newStage(t)
	s.Camera.Lens.Projection = builtin.Perspective
	s.Light = builtin.Light{Direction: vec(0, 1, 0), Ambient: 100}
	s.shape(builtin.Sphere, green, at(vec(0, -101, 12), vec(200, 200, 200)))
	s.shape(builtin.Sphere, red, at(vec(0, 0, 10), vec(50, 50, 50))) // around the eye, and so not seen
	for range 1000 {
		s.shape(builtin.Sphere, white, at(vec(0, 5, 0), vec(0.01, 0.01, 0.01)))
	}
	s.render()
	s.expect("the ground at the eye's feet", 100, 99, green)
	s.expect("the ground in a corner", 0, 99, green)
	s.expect("the sky", 100, 45, black)
}

func TestMirroredShapesAreLitAndPlacedAsTheirReflections(t *testing.T) {
	s := newStage(t)
	s.Camera.Lens.Projection = builtin.Perspective
	s.Light.Direction = vec(0, -1, -0.6) // which is its own reflection
	for kind := range builtin.Cylinder + 1 {
		for _, alpha := range []float32{1, 0.7} {
			draw := func(side float32) {
				s.Batches[0] = scene.Batch{}
				place := at(vec(3*side, 1, 0), vec(7*side, 2, 4))
				place.Rotation = builtin.Quat{X: 0.4, Y: 0.2 * side, Z: 0.3 * side, W: 1}
				s.shape(kind, builtin.Color{R: 1, G: 1, B: 1, A: alpha}, place)
				s.render()
			}
			draw(1)
			reflected := image.NewRGBA(s.picture.Rect)
			for i := range 200 * 100 {
				reflected.SetRGBA(199-i%200, i/200, s.picture.RGBAAt(i%200, i/200))
			}
			draw(-1)
			if _, area := s.inked(); area < 400 || s.differing(reflected) > 10 {
				t.Errorf("kind %d, alpha %v: %d pixels of %d differ", kind, alpha, s.differing(reflected), area)
			}
		}
	}
}

package prepare

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/render/internal/scene"
)

// Line is one line, as the shader reads it.
type Line struct {
	A     builtin.Vec3
	Width float32 // in window pixels
	B     builtin.Vec3
	Fade  float32 // the distance from the grid's centre at which it has faded away; 0 for never
	Color builtin.Color
}

var (
	selectionColor = builtin.Color{R: 1, G: 0.66, B: 0.18, A: 1}
	axisColors     = [3]builtin.Color{
		{R: 0.9, G: 0.3, B: 0.32, A: 0.8}, {R: 0.42, G: 0.78, B: 0.3, A: 0.8}, {R: 0.3, G: 0.52, B: 0.95, A: 0.8},
	}
)

// Outlines returns the edges of the boxes around these entities. One that draws nothing gets a small box.
func Outlines(f *scene.Frame, v *scene.View, entities []store.Entity) []Line {
	var lines []Line
	f.Boxes(entities, func(t builtin.Transform) {
		if t.Scale == (builtin.Vec3{}) {
			size := 24 * v.HalfHeight / v.Height
			if !v.Orthographic() {
				size *= scene.Vec(t.Position).Sub(v.Eye).Dot(v.Forward)
			}
			t.Scale = builtin.Vec3{X: size, Y: size, Z: size}
		}
		corners := scene.Corners(t)
		for i, from := range corners {
			for bit := 1; bit < len(corners); bit *= 2 {
				if to := corners[i|bit]; to != from {
					lines = append(lines,
						Line{A: scene.Point(from), B: scene.Point(to), Width: 2, Color: selectionColor})
				}
			}
		}
	})
	return lines
}

// Grid returns the lines of a grid on the plane of X and another axis (1 for Y, 2 for Z), and the point that it fades
// away from. Its spacing is a power of ten that suits the view.
func Grid(v *scene.View, other int) (lines []Line, centre mgl32.Vec3) {
	normal := 3 - other
	height, steepness := scene.Abs(v.Eye[normal]), scene.Abs(v.Forward[normal])
	// distance is to where the camera looks at the plane, or not far ahead if it looks along it.
	distance := height / max(steepness, 0.3)
	span := max(distance, v.Lens.NearPlane*10) * v.HalfHeight
	if v.Orthographic() {
		distance, span = -v.Eye[normal]/v.Forward[normal], v.HalfHeight
		if steepness < 0.01 {
			distance = 0
		}
	}
	centre = v.Eye.Add(v.Forward.Mul(distance))
	centre[normal] = 0

	level, fraction := math.Modf(math.Log10(float64(span)/3) + 30)
	spacing := math.Pow(10, level-30)
	radius := span * 5 * max(1, v.Width/v.Height/1.5)
	count := int64(min(float64(radius)/spacing, 400)) + 1
	// Each tenth line is as strong as the finest of the next level, so that zooming never makes the grid jump.
	fine, coarse := 0.2*float32(1-fraction), 0.2+0.18*float32(1-fraction)
	for _, pair := range [2][2]int{{0, other}, {other, 0}} {
		along, across := pair[0], pair[1]
		middle := int64(float64(centre[across]) / spacing)
		for step := -count; step <= count; step++ {
			i := middle + step
			line := Line{Width: 1, Fade: radius, Color: builtin.Color{R: 0.6, G: 0.63, B: 0.7, A: fine}}
			switch {
			case i == 0:
				line.Color, line.Width = axisColors[along], 1.5
			case i%100 == 0:
				line.Color.A = 0.38
			case i%10 == 0:
				line.Color.A = coarse
			}
			a := centre
			a[across] = float32(float64(i) * spacing)
			b := a
			a[along], b[along] = a[along]-radius, b[along]+radius
			line.A, line.B = scene.Point(a), scene.Point(b)
			lines = append(lines, line)
		}
	}
	return lines, centre
}

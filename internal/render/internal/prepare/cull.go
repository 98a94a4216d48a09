package prepare

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/render/internal/scene"
)

// axis measures one coordinate of a point.
type axis struct{ x, y, z, offset float32 }

func (a axis) at(p *builtin.Vec3) float32 { return a.x*p.X + a.y*p.Y + (a.z*p.Z + a.offset) }

// frustum is a view in coordinates where the sides are at |x| = |y| = base + slope*depth. NaN is outside it.
type frustum struct {
	x, y, z        axis
	base, slope    float32
	near, far      float32
	reachX, reachY float32 // how far a side moves in x or y when it is pushed out by one world unit
}

func newFrustum(v *scene.View) frustum {
	along := func(d mgl32.Vec3, unit float32) axis {
		d = d.Mul(1 / unit)
		return axis{d[0], d[1], d[2], -d.Dot(v.Eye)}
	}
	f := frustum{
		x: along(v.Right, v.HalfWidth), y: along(v.Up, v.HalfHeight), z: along(v.Forward, 1),
		near: v.Lens.NearPlane, far: v.Lens.FarPlane, slope: 1,
	}
	if v.Orthographic() {
		f.base, f.slope = 1, 0
	}
	f.reachX = mgl32.Vec2{1 / v.HalfWidth, f.slope}.Len()
	f.reachY = mgl32.Vec2{1 / v.HalfHeight, f.slope}.Len()
	return f
}

// holds is the quick test that most of what is drawn passes: its centre is in view.
func (f *frustum) holds(x, y, depth float32) bool {
	side := f.base + f.slope*depth
	side *= side
	return x*x <= side && y*y <= side && depth >= f.near && depth <= f.far
}

// touches reports whether the sphere around a box reaches into view, given the square of the box's diagonal.
func (f *frustum) touches(x, y, depth, diagonal float32) bool {
	side := f.base + f.slope*depth
	radius := float32(math.Sqrt(float64(diagonal))) / 2
	return max(x, -x) <= side+radius*f.reachX && max(y, -y) <= side+radius*f.reachY &&
		depth+radius >= f.near && depth-radius <= f.far
}

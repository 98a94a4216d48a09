package pose

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/molt-engine/molt/internal/registry/builtin"
)

const fov = 45 // degrees

// slope is the height that the camera sees at a distance of 1.
var slope = float32(2 * math.Tan(fov*math.Pi/360))

// Orbit is a camera that circles a point.
type Orbit struct {
	Target   mgl32.Vec3 `json:"target"`
	Distance float32    `json:"distance"`
	Yaw      float32    `json:"yaw"`   // degrees
	Pitch    float32    `json:"pitch"` // degrees; negative looks down
	Flat     bool       `json:"flat"`  // faces the XY plane, with no perspective
}

// NewOrbit returns a camera that looks down at the origin.
func NewOrbit() Orbit { return Orbit{Distance: 12, Yaw: 30, Pitch: -25} }

func (o *Orbit) rotation() mgl32.Quat {
	if o.Flat {
		return mgl32.QuatIdent()
	}
	return Quat(FromAngles(mgl32.Vec3{o.Pitch, o.Yaw, 0}))
}

// Camera returns where the camera stands, and its lens.
func (o *Orbit) Camera() (builtin.Transform, builtin.Camera) {
	place, lens := builtin.Identity, builtin.DefaultCamera
	back := o.Distance
	lens.FOV, lens.NearPlane, lens.FarPlane = fov, o.Distance/100, max(o.Distance*100, 100)
	if o.Flat {
		back = max(o.Distance*4, 50)
		lens.Projection, lens.Height = builtin.Orthographic, o.Distance*slope
		lens.NearPlane, lens.FarPlane = 0.01, 2*back
	}
	place.Rotation = Rotation(o.rotation())
	place.Position = Point(o.Target.Add(o.rotation().Rotate(mgl32.Vec3{0, 0, back})))
	return place, lens
}

// Turn circles the target by a movement of the pointer, in pixels.
func (o *Orbit) Turn(dx, dy float32) {
	const degreesPerPixel = 0.35
	o.Yaw -= dx * degreesPerPixel
	o.Pitch = mgl32.Clamp(o.Pitch-dy*degreesPerPixel, -89, 89)
}

// Pan slides the camera so that the target follows the pointer. The movement is in heights of the view.
func (o *Orbit) Pan(dx, dy float32) {
	o.Target = o.Target.Add(o.rotation().Rotate(mgl32.Vec3{-dx, dy, 0}).Mul(o.Distance * slope))
}

// Zoom moves in by notches of the wheel, towards a point that is given from the view's centre, in heights of the view.
func (o *Orbit) Zoom(notches, x, y float32) {
	o.Pan(-x, -y)
	o.Distance = mgl32.Clamp(o.Distance*float32(math.Pow(0.85, float64(notches))), 0.01, 1e6)
	o.Pan(x, y)
}

// Frame looks at a box from far enough to see all of it, in a view that is aspect times as wide as it is high.
func (o *Orbit) Frame(low, high mgl32.Vec3, aspect float32) {
	const margin = 1.15
	size := high.Sub(low)
	span := size.Len() / min(aspect, 1)
	if o.Flat {
		span = max(size[1], size[0]/aspect)
	}
	if o.Target = low.Add(high).Mul(0.5); span > 0 {
		o.Distance = mgl32.Clamp(span*margin/slope, 0.01, 1e6)
	}
}

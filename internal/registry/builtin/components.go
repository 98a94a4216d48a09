// Package builtin defines the types that every world knows. Each struct here has the layout of its namesake in the
// C++ SDK, so that a column can be read as a slice of it.
package builtin

import "github.com/molt-engine/molt/internal/registry/schema"

// Vec2 is molt::Vec2.
type Vec2 struct{ X, Y float32 }

// Vec3 is molt::Vec3.
type Vec3 struct{ X, Y, Z float32 }

// Vec4 is molt::Vec4.
type Vec4 struct{ X, Y, Z, W float32 }

// Quat is molt::Quat, a rotation.
type Quat struct{ X, Y, Z, W float32 }

// Color is molt::Color: sRGB and opacity, each from 0 to 1.
type Color struct{ R, G, B, A float32 }

// Transform is both molt::Transform, relative to the parent, and molt::WorldTransform. Y is up, and forward is -Z.
type Transform struct {
	Position Vec3
	Rotation Quat
	Scale    Vec3
}

// ShapeKind is molt::ShapeKind. Each shape fills a unit cube about the origin; a plane faces +Y.
type ShapeKind int32

// The kinds of Shape.
const (
	Cube ShapeKind = iota
	Sphere
	Plane
	Cylinder
)

// Shape is molt::Shape, a lit solid.
type Shape struct {
	Kind  ShapeKind
	Color Color
}

// Sprite is molt::Sprite, an unlit rectangle in its entity's XY plane.
type Sprite struct {
	Texture schema.Ref // a PNG or JPEG file, relative to the project; empty for a plain colour
	Color   Color
	Size    Vec2  // in world units
	Region  Vec4  // x, y, width and height in pixels from the texture's top left; all zeros for the whole
	Layer   int32 // higher is drawn on top
}

// Projection is molt::Projection.
type Projection int32

// The projections of a Camera.
const (
	Perspective Projection = iota
	Orthographic
)

// Camera is molt::Camera. It looks along its entity's -Z.
type Camera struct {
	Projection          Projection
	Fov                 float32 // vertical, in degrees
	Height              float32 // of an orthographic view, in world units
	NearPlane, FarPlane float32
	Background          Color
}

// Light is molt::Light, a directional light.
type Light struct {
	Direction          Vec3 // in which the light travels, in world space
	Color              Color
	Intensity, Ambient float32
}

// DrawKind is molt::DrawKind.
type DrawKind int32

// The kinds of DrawCommand.
const (
	DrawLine   DrawKind = iota // from A to B
	DrawBox                    // a lit box: centre A, size B
	DrawSphere                 // a lit sphere: centre A, radius B.X
	DrawRect                   // an unlit rectangle in the XY plane: centre A, size B.X by B.Y
	DrawCircle                 // an unlit disc in the XY plane: centre A, radius B.X
	DrawLabel                  // Text centred on the world position A, B.X pixels high
	DrawText                   // Text with its top left at window position A.X, A.Y, B.X pixels high
)

// DrawCommand is molt::DrawCommand, one call on the Draw parameter.
type DrawCommand struct {
	Kind  DrawKind
	A, B  Vec3
	Color Color
	Text  schema.Ref
}

// The values of T{} that are not all zeros.
var (
	White         = Color{1, 1, 1, 1}
	Identity      = Transform{Rotation: Quat{W: 1}, Scale: Vec3{1, 1, 1}}
	DefaultShape  = Shape{Color: White}
	DefaultSprite = Sprite{Color: White, Size: Vec2{1, 1}}
	DefaultCamera = Camera{Fov: 60, Height: 10, NearPlane: 0.1, FarPlane: 1000, Background: Color{0.08, 0.09, 0.11, 1}}
	DefaultLight  = Light{Direction: Vec3{-0.4, -1, -0.6}, Color: White, Intensity: 1, Ambient: 0.25}
)

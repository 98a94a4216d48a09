package builtin

import "github.com/molt-engine/molt/internal/registry/schema"

// Name labels an entity for people.
//
//molt:component
type Name struct{ Value schema.Ref }

// Parent makes an entity the child of another: it is placed within it, and despawned with it.
//
//molt:component
type Parent struct{ Entity Entity }

// Transform places an entity within its parent. One of all zeros has no size: start from the default.
//
//molt:component
type Transform struct {
	Position Vec3
	Rotation Quat
	Scale    Vec3 `default:"1, 1, 1"`
}

// WorldTransform is a [Transform] in world space. The engine computes it at the end of each tick.
//
//molt:component
type WorldTransform Transform

// ShapeKind is a solid that fills a unit cube about the origin.
type ShapeKind int32

// The kinds of [Shape].
const (
	Cube ShapeKind = iota
	Sphere
	Plane // faces +Y
	Cylinder
)

// Shape is a lit solid.
//
//molt:component
type Shape struct {
	Kind  ShapeKind
	Color Color
}

// Sprite is an unlit rectangle in its entity's XY plane.
//
//molt:component
type Sprite struct {
	Texture schema.Ref // a PNG or JPEG file, relative to the project; empty for a plain colour
	Color   Color
	Size    Vec2  `default:"1, 1"` // in world units
	Region  Vec4  // x, y, width and height in pixels from the texture's top left; all zeros for the whole
	Layer   int32 // higher is drawn on top
}

// Projection is how a [Camera] flattens the world.
type Projection int32

// The projections.
const (
	Perspective Projection = iota
	Orthographic
)

// Camera looks along its entity's -Z.
//
//molt:component
type Camera struct {
	Projection Projection
	FOV        float32 `default:"60"` // vertical, in degrees
	Height     float32 `default:"10"` // of an orthographic view, in world units
	NearPlane  float32 `default:"0.1"`
	FarPlane   float32 `default:"1000"`
	Background Color   `default:"0.08, 0.09, 0.11, 1"`
}

// Light is a directional light.
//
//molt:component
type Light struct {
	Direction Vec3 `default:"-0.4, -1, -0.6"` // in which the light travels, in world space
	Color     Color
	Intensity float32 `default:"1"`
	Ambient   float32 `default:"0.25"`
}

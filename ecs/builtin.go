package ecs

import (
	"fmt"

	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/text/suggest"
)

// Vec2 is C++'s molt::Vec2.
type Vec2 struct{ X, Y float32 }

// Vec3 is C++'s molt::Vec3. Y is up, and forward is -Z.
type Vec3 struct{ X, Y, Z float32 }

// Vec4 is C++'s molt::Vec4.
type Vec4 struct{ X, Y, Z, W float32 }

// Quat is a rotation. Quat{W: 1} is none.
type Quat struct{ X, Y, Z, W float32 }

// Color is sRGB and opacity, each from 0 to 1.
type Color struct{ R, G, B, A float32 }

// Name labels an entity for people.
type Name struct{ Value String }

// Parent makes an entity the child of another: it is placed within it, and despawned with it.
type Parent struct{ Entity Entity }

// Transform places an entity within its parent. The zero value has no size: start from [Default].
type Transform struct {
	Position Vec3
	Rotation Quat
	Scale    Vec3
}

// WorldTransform is a [Transform] in world space. It is computed at the end of each tick.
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
type Shape struct {
	Kind  ShapeKind
	Color Color
}

// Sprite is an unlit rectangle in its entity's XY plane.
type Sprite struct {
	Texture String // a PNG or JPEG file, relative to the project; empty for a plain colour
	Color   Color
	Size    Vec2  // in world units
	Region  Vec4  // x, y, width and height in pixels; all zeros for the whole texture
	Layer   int32 // higher is on top
}

// Projection is how a [Camera] flattens the world.
type Projection int32

// The projections.
const (
	Perspective Projection = iota
	Orthographic
)

// Camera looks along its entity's -Z.
type Camera struct {
	Projection          Projection
	FOV                 float32 // vertical, in degrees
	Height              float32 // of an orthographic view, in world units
	NearPlane, FarPlane float32
	Background          Color
}

// Light is a directional light.
type Light struct {
	Direction          Vec3 // in which it travels
	Color              Color
	Intensity, Ambient float32
}

// Input is the resource that holds the keys and the mouse. Keys have the names of C++'s molt::Key, such as "a", "space"
// and "mouse_left"; any other name panics.
type Input struct {
	keysDown, keysPressed, keysReleased builtin.Keys

	Mouse      Vec2    // in pixels from the window's top left
	MouseWorld Vec2    // where the pointer meets the plane z = 0
	Window     Vec2    // its size in pixels
	Wheel      float32 // notches turned since the last tick
}

func keyNamed(name string) builtin.Key {
	key, ok := builtin.KeyNamed(name)
	if !ok {
		panic(fmt.Sprintf("molt: there is no key named %q.%s", name, suggest.Hint(name, builtin.KeyNames)))
	}
	return key
}

// Down reports whether a key is held.
func (in Input) Down(key string) bool { return in.keysDown.Has(keyNamed(key)) }

// Pressed is true for the one tick after a key went down.
func (in Input) Pressed(key string) bool { return in.keysPressed.Has(keyNamed(key)) }

// Released is true for the one tick after a key came up.
func (in Input) Released(key string) bool { return in.keysReleased.Has(keyNamed(key)) }

// SetDown says whether a key is held, in an Input that is to be given to an engine.
func (in *Input) SetDown(key string, down bool) { in.keysDown.Set(keyNamed(key), down) }

package builtin

// Vec2 is a point or a direction in a plane.
type Vec2 struct{ X, Y float32 }

// Vec3 is a point or a direction in space. Y is up, and forward is -Z.
type Vec3 struct{ X, Y, Z float32 }

// Vec4 is four numbers.
type Vec4 struct{ X, Y, Z, W float32 }

// Quat is a rotation, of unit length. With only a w of 1, it is none.
type Quat struct {
	X, Y, Z float32
	W       float32 `default:"1"`
}

// Color is sRGB and opacity, each from 0 to 1.
type Color struct {
	R, G, B, A float32 `default:"1"`
}

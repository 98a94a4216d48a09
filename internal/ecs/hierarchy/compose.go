package hierarchy

import "github.com/molt-engine/molt/internal/registry/builtin"

// Compose places a local transform within its parent's. Scales multiply axis by axis, so there is never any shear.
func Compose(parent, local builtin.Transform) builtin.Transform {
	offset := Rotate(parent.Rotation, times(parent.Scale, local.Position))
	return builtin.Transform{
		Position: builtin.Vec3{X: parent.Position.X + offset.X, Y: parent.Position.Y + offset.Y, Z: parent.Position.Z + offset.Z},
		Rotation: Multiply(parent.Rotation, local.Rotation),
		Scale:    times(parent.Scale, local.Scale),
	}
}

// mul rounds a product, which stops the compiler from fusing it with a sum: results are the same on every processor.
func mul(a, b float32) float32 { return float32(a * b) }

func times(a, b builtin.Vec3) builtin.Vec3 {
	return builtin.Vec3{X: mul(a.X, b.X), Y: mul(a.Y, b.Y), Z: mul(a.Z, b.Z)}
}

func cross(a, b builtin.Vec3) builtin.Vec3 {
	return builtin.Vec3{X: mul(a.Y, b.Z) - mul(a.Z, b.Y), Y: mul(a.Z, b.X) - mul(a.X, b.Z), Z: mul(a.X, b.Y) - mul(a.Y, b.X)}
}

// Rotate turns a vector by a unit quaternion.
func Rotate(q builtin.Quat, v builtin.Vec3) builtin.Vec3 {
	axis := builtin.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	t := times(cross(axis, v), builtin.Vec3{X: 2, Y: 2, Z: 2})
	u := cross(axis, t)
	return builtin.Vec3{X: v.X + mul(q.W, t.X) + u.X, Y: v.Y + mul(q.W, t.Y) + u.Y, Z: v.Z + mul(q.W, t.Z) + u.Z}
}

// Multiply returns the rotation b followed by a.
func Multiply(a, b builtin.Quat) builtin.Quat {
	return builtin.Quat{
		X: mul(a.W, b.X) + mul(a.X, b.W) + mul(a.Y, b.Z) - mul(a.Z, b.Y),
		Y: mul(a.W, b.Y) - mul(a.X, b.Z) + mul(a.Y, b.W) + mul(a.Z, b.X),
		Z: mul(a.W, b.Z) + mul(a.X, b.Y) - mul(a.Y, b.X) + mul(a.Z, b.W),
		W: mul(a.W, b.W) - mul(a.X, b.X) - mul(a.Y, b.Y) - mul(a.Z, b.Z),
	}
}

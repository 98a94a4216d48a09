package hierarchy

import (
	"math"

	"github.com/molt-engine/molt/internal/registry/builtin"
)

// Within rounding, a rotation is of unit length, two axes are at right angles, and two scales are equal. A result that
// is right to this degree keeps its bits.
const tolerance = 1e-4

// Compose places a local transform within its parent's. The result is the product of their matrices, unless that has a
// shear, which a transform cannot hold: scales then multiply axis by axis.
func Compose(parent, local builtin.Transform) builtin.Transform {
	outer, inner, scale := parent.Rotation, local.Rotation, parent.Scale
	if !isUnit(&outer) || !isUnit(&inner) {
		outer, inner = normalized(outer), normalized(inner)
	}
	if scale.X != scale.Y || scale.X != scale.Z {
		inner, scale = Through(scale, inner)
	}
	offset := Rotate(outer, times(parent.Scale, local.Position))
	return builtin.Transform{
		Position: builtin.Vec3{X: parent.Position.X + offset.X, Y: parent.Position.Y + offset.Y, Z: parent.Position.Z + offset.Z},
		Rotation: Multiply(outer, inner),
		Scale:    times(scale, local.Scale),
	}
}

func isUnit(q *builtin.Quat) bool {
	excess := mul(q.X, q.X) + mul(q.Y, q.Y) + mul(q.Z, q.Z) + mul(q.W, q.W) - 1
	return excess < tolerance && excess > -tolerance
}

// normalized returns a rotation with unit length. One of no length is none.
func normalized(q builtin.Quat) builtin.Quat {
	if isUnit(&q) {
		return q
	}
	square := func(v float32) float64 { return float64(v) * float64(v) } // exact, so fusing changes nothing
	length := math.Sqrt(square(q.X) + square(q.Y) + square(q.Z) + square(q.W))
	if length == 0 {
		return builtin.DefaultQuat
	}
	part := func(v float32) float32 { return float32(float64(v) / length) }
	return builtin.Quat{X: part(q.X), Y: part(q.Y), Z: part(q.Z), W: part(q.W)}
}

// Through takes a parent's scale through a child's unit rotation: turning by q and then scaling by scale is the same as
// scaling by inner and then turning by turn.
func Through(scale builtin.Vec3, q builtin.Quat) (turn builtin.Quat, inner builtin.Vec3) {
	if q.X == 0 && q.Y == 0 && q.Z == 0 {
		return q, scale
	}
	return mirrored(q, scale), stretchOfAxes(q, scale)
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// mirrored returns a rotation as it looks in the mirrors of a scale's negative axes.
func mirrored(q builtin.Quat, scale builtin.Vec3) builtin.Quat {
	x, y, z := scale.X < 0, scale.Y < 0, scale.Z < 0
	parts, flips := [...]float32{q.X, q.Y, q.Z, q.W}, [...]bool{y != z, x != z, x != y, false}
	var flipped, kept float32
	for i, part := range parts {
		if flips[i] {
			parts[i], flipped = -part, flipped+abs(part)
		} else {
			kept += abs(part)
		}
	}
	if min(flipped, kept) < tolerance/100 { // it is q or -q, which are one rotation
		return q
	}
	return builtin.Quat{X: parts[0], Y: parts[1], Z: parts[2], W: parts[3]}
}

// stretchOfAxes returns how much a scale stretches each of the axes that a rotation has turned, with the scale's signs.
// If they are no longer at right angles, it returns the scale.
func stretchOfAxes(q builtin.Quat, scale builtin.Vec3) builtin.Vec3 {
	dot := func(a, b builtin.Vec3) float32 { return mul(a.X, b.X) + mul(a.Y, b.Y) + mul(a.Z, b.Z) }
	var axes [3]builtin.Vec3
	var lengths [3]float32
	for i, unit := range [...]builtin.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		axes[i] = times(scale, Rotate(q, unit))
		lengths[i] = float32(math.Sqrt(float64(dot(axes[i], axes[i]))))
	}
	longest, inner := max(lengths[0], lengths[1], lengths[2]), [...]float32{scale.X, scale.Y, scale.Z}
	for i := range axes {
		j := (i + 1) % 3
		if abs(dot(axes[i], axes[j])) > mul(mul(longest, max(lengths[i], lengths[j])), 2*tolerance) {
			return scale
		}
		if abs(lengths[i]-abs(inner[i])) > mul(longest, 2*tolerance) {
			inner[i] = float32(math.Copysign(float64(lengths[i]), float64(inner[i]+0)))
		}
	}
	return builtin.Vec3{X: inner[0], Y: inner[1], Z: inner[2]}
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

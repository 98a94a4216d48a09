package pose_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/molt-engine/molt/editor/internal/pose"
	"github.com/molt-engine/molt/internal/ecs/hierarchy"
	"github.com/molt-engine/molt/internal/registry/builtin"
)

func vector(t *rapid.T, low, high float32) (v mgl32.Vec3) {
	for i := range v {
		v[i] = rapid.Float32Range(low, high).Draw(t, "part")
	}
	return v
}

func near(a, b builtin.Vec3) bool { return pose.Vec(a).Sub(pose.Vec(b)).Len() < 0.01 }

func sameTurn(a, b builtin.Quat) bool { return mgl32.Abs(pose.Quat(a).Dot(pose.Quat(b))) > 0.9999 }

func TestRelativeReversesCompose(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		transform := func() builtin.Transform {
			return builtin.Transform{
				Position: pose.Point(vector(t, -50, 50)), Rotation: pose.FromAngles(vector(t, -180, 180)),
				Scale: pose.Point(vector(t, 0.25, 4)),
			}
		}
		parent, local := transform(), transform()
		got := pose.Relative(parent, hierarchy.Compose(parent, local))
		if !near(got.Position, local.Position) || !near(got.Scale, local.Scale) ||
			!sameTurn(got.Rotation, local.Rotation) {
			t.Fatalf("got %v, want %v", got, local)
		}
	})
}

func TestAnglesGiveTheSameRotationBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		degrees := vector(t, -180, 180)
		degrees[0] = rapid.SampledFrom([]float32{degrees[0], 90, -90}).Draw(t, "pitch")
		if q := pose.FromAngles(degrees); !sameTurn(pose.FromAngles(pose.Angles(q)), q) {
			t.Fatalf("%v comes back as %v", degrees, pose.Angles(q))
		}
	})
}

func TestZoomKeepsThePointUnderThePointer(t *testing.T) {
	orbit := pose.NewOrbit()
	orbit.Flat = true
	under := func() builtin.Vec3 {
		place, lens := orbit.Camera()
		return builtin.Vec3{X: place.Position.X + 0.3*lens.Height, Y: place.Position.Y - 0.2*lens.Height}
	}
	before, distance := under(), orbit.Distance
	if orbit.Zoom(3, 0.3, 0.2); !near(under(), before) || orbit.Distance >= distance {
		t.Errorf("%v became %v, at a distance of %v", before, under(), orbit.Distance)
	}
}

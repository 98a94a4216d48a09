package scene

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/molt-engine/molt/internal/registry/builtin"
)

func box(x, y, z float32) Box {
	return Box{Min: mgl32.Vec3{3, 4, 5}, Max: mgl32.Vec3{3 + x, 4 + y, 5 + z}, Filled: true}
}

func TestFramingShowsTheWholeSceneAndFlatOnesFaceOn(t *testing.T) {
	var f Framing
	for _, c := range []struct {
		scene Box
		flat  bool
	}{{box(20, 5, 1), true}, {box(1, 1, 1), false}, {box(300, 1, 200), false}, {box(1, 30, 0), true}} {
		v := NewView(f.Camera(c.scene, 2, time.Minute), 200, 100)
		if v.Orthographic() != c.flat {
			t.Errorf("%v: got %+v", c.scene, v.Lens)
		}
		var reach float32
		for _, p := range Corners(builtin.Transform{Position: Point(c.scene.Centre()), Scale: Point(c.scene.Size())}) {
			x, y, ok := v.Project(p)
			if reach = max(reach, Abs(x/100-1), Abs(y/50-1)); !ok {
				t.Errorf("%v: %v is clipped", c.scene, p)
			}
		}
		if reach > 1 || reach < 0.6 {
			t.Errorf("%v reaches %v of the way to the edge", c.scene, reach)
		}
	}
}

func TestFramingHoldsStillWhileTheSceneStirs(t *testing.T) {
	var f Framing
	first := f.Camera(box(10, 10, 0), 2, time.Second)
	for _, size := range []float32{9, 10.1, 6, 10} {
		if got := f.Camera(box(size, size, 0), 2, time.Second); got != first {
			t.Errorf("at size %v the camera moved to %+v", size, got)
		}
	}
}

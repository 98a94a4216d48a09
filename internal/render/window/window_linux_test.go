//go:build cgo

package window

import (
	"errors"
	"image/color"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/testing/xvfbtest"
)

func TestEveryKeyOfTheSDKCanBePressed(t *testing.T) {
	var mapped []string
	for _, name := range keyNames {
		mapped = append(mapped, name)
	}
	for _, name := range buttonNames {
		mapped = append(mapped, name)
	}
	for _, name := range builtin.KeyNames[1:] {
		if !slices.Contains(mapped, name) {
			t.Errorf("nothing presses %s", name)
		}
	}
}

func TestNoDisplayIsAnError(t *testing.T) {
	// The second is no display's name, so X gives up without connecting to anything.
	for _, display := range []string{"", filepath.Join(t.TempDir(), "nothing")} {
		t.Setenv("DISPLAY", display)
		if _, err := Probe(); !errors.Is(err, ErrNoDisplay) {
			t.Errorf("DISPLAY=%q: got %v", display, err)
		}
	}
}

func TestProbeNamesTheDriver(t *testing.T) {
	xvfbtest.Start(t, 64, 64)
	if d, err := Probe(); err != nil || d.Version < "4.1" || d.Renderer == "" {
		t.Errorf("got %+v, %v", d, err)
	}
}

func mustOpen(t *testing.T, title string) *Window {
	t.Helper()
	w, err := Open(Config{Title: title, Width: 200, Height: 100})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

func TestWindowShowsPixelsAndCollectsInput(t *testing.T) {
	x := xvfbtest.Start(t, 640, 480)
	w := mustOpen(t, "game")
	w.GLFW().SetPos(0, 0)
	key := func(name string) builtin.Key { k, _ := builtin.KeyNamed(name); return k }
	until := func(what string, done func() bool) {
		t.Helper()
		xvfbtest.Until(t, what, func() bool { glfw.WaitEventsTimeout(0.01); return done() })
	}
	until("a red window", func() bool {
		gl.ClearColor(1, 0, 0, 1)
		gl.Clear(gl.COLOR_BUFFER_BIT)
		w.Swap()
		return x.Capture(t).RGBAAt(50, 50) == color.RGBA{R: 255, A: 255}
	})

	x.Focus(t, "game")
	x.Do(t, "mousemove", "30", "40", "click", "1", "click", "4", "key", "a")
	x.Do(t, "keydown", "Left")
	until("the last key", func() bool { return w.input.KeysDown.Has(key("left")) })
	in := w.Input()
	for _, name := range []string{"a", "mouse_left"} {
		if k := key(name); !in.KeysPressed.Has(k) || !in.KeysReleased.Has(k) || in.KeysDown.Has(k) {
			t.Errorf("a tap of %s between two reads gave %+v", name, in)
		}
	}
	if in.Mouse != (builtin.Vec2{X: 30, Y: 40}) || in.Window != (builtin.Vec2{X: 200, Y: 100}) || in.Wheel != 1 {
		t.Errorf("got %+v", in)
	}
	if in = w.Input(); in.KeysPressed != (builtin.Keys{}) || in.Wheel != 0 || !in.KeysDown.Has(key("left")) {
		t.Errorf("the second read gave %+v", in)
	}

	mustOpen(t, "other")
	x.Focus(t, "other")
	until("the release on losing focus", func() bool { return w.input.KeysDown == builtin.Keys{} })
	if !w.Input().KeysReleased.Has(key("left")) {
		t.Error("losing the focus released nothing")
	}
}

//go:build cgo

package window

import (
	"strconv"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/molt-engine/molt/internal/registry/builtin"
)

var keyNames = func() map[glfw.Key]string {
	names := map[glfw.Key]string{
		glfw.KeyLeft: "left", glfw.KeyRight: "right", glfw.KeyUp: "up", glfw.KeyDown: "down",
		glfw.KeySpace: "space", glfw.KeyEnter: "enter", glfw.KeyKPEnter: "enter", glfw.KeyEscape: "escape",
		glfw.KeyTab: "tab", glfw.KeyBackspace: "backspace", glfw.KeyInsert: "insert", glfw.KeyDelete: "del",
		glfw.KeyHome: "home", glfw.KeyEnd: "end", glfw.KeyPageUp: "page_up", glfw.KeyPageDown: "page_down",
		glfw.KeyLeftShift: "left_shift", glfw.KeyRightShift: "right_shift",
		glfw.KeyLeftControl: "left_control", glfw.KeyRightControl: "right_control",
		glfw.KeyLeftAlt: "left_alt", glfw.KeyRightAlt: "right_alt",
		glfw.KeyMinus: "minus", glfw.KeyEqual: "equal", glfw.KeyComma: "comma", glfw.KeyPeriod: "period",
		glfw.KeySlash: "slash", glfw.KeyBackslash: "backslash", glfw.KeySemicolon: "semicolon",
		glfw.KeyApostrophe: "apostrophe", glfw.KeyGraveAccent: "grave",
		glfw.KeyLeftBracket: "left_bracket", glfw.KeyRightBracket: "right_bracket",
	}
	for i := range 26 {
		names[glfw.KeyA+glfw.Key(i)] = string(rune('a' + i))
	}
	for i := range 10 {
		names[glfw.Key0+glfw.Key(i)] = "num" + strconv.Itoa(i)
	}
	for i := range 12 {
		names[glfw.KeyF1+glfw.Key(i)] = "f" + strconv.Itoa(i+1)
	}
	return names
}()

var buttonNames = map[glfw.MouseButton]string{
	glfw.MouseButtonLeft: "mouse_left", glfw.MouseButtonRight: "mouse_right", glfw.MouseButtonMiddle: "mouse_middle",
}

// listen needs no focus callback: when the focus goes, GLFW sends a release for every key and button that is down.
func (w *Window) listen() {
	w.handle.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		w.record(keyNames[key], action)
	})
	w.handle.SetMouseButtonCallback(func(_ *glfw.Window, b glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		w.record(buttonNames[b], action)
	})
	w.handle.SetScrollCallback(func(_ *glfw.Window, _, notches float64) { w.input.Wheel += float32(notches) })
}

func (w *Window) record(name string, action glfw.Action) {
	key, known := builtin.KeyNamed(name)
	down := action == glfw.Press
	if !known || action == glfw.Repeat || down == w.input.KeysDown.Has(key) {
		return
	}
	w.input.KeysDown.Set(key, down)
	if down {
		w.input.KeysPressed.Set(key, true)
	} else {
		w.input.KeysReleased.Set(key, true)
	}
}

// Input returns the keys that are down, and every press, release and turn of the wheel that Poll has seen since the
// last call. Positions are in window pixels. MouseWorld needs a camera, and is left for the caller to fill.
func (w *Window) Input() builtin.Input {
	in := w.input
	w.input.Consume()
	width, height := w.Size()
	scale := w.Scale()
	in.Window = builtin.Vec2{X: float32(width) / scale, Y: float32(height) / scale}
	// GLFW's coordinates are the screen's pixels on some systems and window pixels on others.
	if across, down := w.handle.GetSize(); across > 0 && down > 0 {
		x, y := w.handle.GetCursorPos()
		in.Mouse.X = float32(x * float64(in.Window.X) / float64(across))
		in.Mouse.Y = float32(y * float64(in.Window.Y) / float64(down))
	}
	return in
}

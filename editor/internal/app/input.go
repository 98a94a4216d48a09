//go:build cgo

package app

import (
	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/molt-engine/molt/editor/internal/modifiers"
)

// input gives ImGui the keys and the mouse's buttons, in place of its own backend. That one takes the modifiers from
// fixed keys, and lets a slow frame see a key go down and Ctrl go up as one moment.
type input struct {
	tracker modifiers.Tracker
	held    modifiers.Set
	pressed bool // whether ImGui has a press queued that the modifiers must outlast
}

var modifierKeys = map[glfw.ModifierKey]imgui.Key{
	glfw.ModControl: imgui.ModCtrl, glfw.ModShift: imgui.ModShift, glfw.ModAlt: imgui.ModAlt, glfw.ModSuper: imgui.ModSuper,
}

// mayModify has the keys that layouts use as modifiers, and what each usually does.
var mayModify = map[glfw.Key]glfw.ModifierKey{
	glfw.KeyLeftControl: glfw.ModControl, glfw.KeyRightControl: glfw.ModControl,
	glfw.KeyLeftShift: glfw.ModShift, glfw.KeyRightShift: glfw.ModShift,
	glfw.KeyLeftAlt: glfw.ModAlt, glfw.KeyRightAlt: glfw.ModAlt,
	glfw.KeyLeftSuper: glfw.ModSuper, glfw.KeyRightSuper: glfw.ModSuper,
	glfw.KeyCapsLock: 0, glfw.KeyMenu: 0, glfw.KeyPrintScreen: 0, glfw.KeyUnknown: 0,
}

// editingKeys, with the letters and the function keys, are those that the panels and ImGui's widgets act on. Text
// arrives by another way.
var editingKeys = map[glfw.Key]imgui.Key{
	glfw.KeyTab: imgui.KeyTab, glfw.KeySpace: imgui.KeySpace, glfw.KeyEscape: imgui.KeyEscape,
	glfw.KeyEnter: imgui.KeyEnter, glfw.KeyKPEnter: imgui.KeyKeypadEnter,
	glfw.KeyBackspace: imgui.KeyBackspace, glfw.KeyDelete: imgui.KeyDelete, glfw.KeyInsert: imgui.KeyInsert,
	glfw.KeyLeft: imgui.KeyLeftArrow, glfw.KeyRight: imgui.KeyRightArrow,
	glfw.KeyUp: imgui.KeyUpArrow, glfw.KeyDown: imgui.KeyDownArrow,
	glfw.KeyHome: imgui.KeyHome, glfw.KeyEnd: imgui.KeyEnd, glfw.KeyPageUp: imgui.KeyPageUp, glfw.KeyPageDown: imgui.KeyPageDown,
}

// listen must follow the start of ImGui's backend. The window's own callbacks go on being called.
func (in *input) listen(window *glfw.Window) {
	var onKey glfw.KeyCallback
	onKey = window.SetKeyCallback(func(w *glfw.Window, key glfw.Key, code int, action glfw.Action, held glfw.ModifierKey) {
		onKey(w, key, code, action, held)
		if w.GetAttrib(glfw.Focused) == glfw.False {
			in.tracker.Blur()
		}
		if action != glfw.Repeat {
			in.key(key, code, action == glfw.Press, modifiers.Set(held))
		}
	})
	var onButton glfw.MouseButtonCallback
	onButton = window.SetMouseButtonCallback(func(w *glfw.Window, b glfw.MouseButton, action glfw.Action, held glfw.ModifierKey) {
		onButton(w, b, action, held)
		in.hold(in.tracker.Other(modifiers.Set(held)))
		if int(b) < int(imgui.MouseButtonCOUNT) {
			imgui.CurrentIO().AddMouseButtonEvent(int32(b), action == glfw.Press)
		}
	})
}

func (in *input) key(key glfw.Key, scancode int, down bool, held modifiers.Set) {
	if named, may := mayModify[key]; may {
		in.hold(in.tracker.Key(scancode, down, held, modifiers.Set(named)))
		return
	}
	in.hold(in.tracker.Other(held))
	if translated := translate(key); translated != imgui.KeyNone {
		imgui.CurrentIO().AddKeyEvent(translated, down)
		in.pressed = in.pressed || down
	}
}

func (in *input) hold(held modifiers.Set) {
	if held == in.held {
		return
	}
	io := imgui.CurrentIO()
	if in.pressed && imgui.CurrentContext().InputEventsQueue().Size > 0 {
		// ImGui leaves the second change of one key, and all that follows it, to the next frame. No shortcut has this key.
		io.AddKeyEvent(imgui.KeyF24, true)
		io.AddKeyEvent(imgui.KeyF24, false)
	}
	in.held, in.pressed = held, false
	for bit, key := range modifierKeys {
		io.AddKeyEvent(key, held&modifiers.Set(bit) != 0)
	}
}

// translate goes by the letter that the layout puts on a key, or by the key's place if that is no Latin letter.
func translate(key glfw.Key) imgui.Key {
	name := ""
	if key > glfw.KeySpace && key < glfw.KeyEscape {
		name = glfw.GetKeyName(key, 0)
	}
	switch {
	case len(name) == 1 && name[0] >= 'a' && name[0] <= 'z':
		return imgui.KeyA + imgui.Key(name[0]-'a')
	case len(name) == 1:
		return imgui.KeyNone
	case key >= glfw.KeyA && key <= glfw.KeyZ:
		return imgui.KeyA + imgui.Key(key-glfw.KeyA)
	case key >= glfw.KeyF1 && key <= glfw.KeyF12:
		return imgui.KeyF1 + imgui.Key(key-glfw.KeyF1)
	}
	return editingKeys[key]
}

// clipboard goes through GLFW's binding. To GLFW an empty clipboard is an error, which the binding expects only there,
// and turns into a panic in whichever call comes next.
type clipboard struct{}

func (clipboard) GetClipboard() string     { return glfw.GetClipboardString() }
func (clipboard) SetClipboard(text string) { glfw.SetClipboardString(text) }

//go:build cgo

package ui

import (
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
)

const (
	fontSize = 15
	monoSize = 14
)

// UI is an ImGui context with the editor's theme. ImGui allows one at a time, on one goroutine.
type UI struct {
	Scale float32 // ImGui's units to one pixel of a screen of ordinary density

	// Gesture is a number that is new at each press of the mouse, and never 0.
	Gesture uint64
	// Places, unless it is nil, gets where each named widget of a frame is, so that a test can click on it.
	Places map[string]imgui.Rect

	context    *imgui.Context
	bold, mono *imgui.Font
	clipper    *imgui.ListClipper
	typed      map[imgui.ID]string // the text of the fields that are being typed in
	number     numberState
}

// New makes a context, and makes it current.
func New(scale float32) *UI {
	u := &UI{
		Scale: scale, Gesture: 1, context: imgui.CreateContext(), clipper: imgui.NewListClipper(),
		typed: map[imgui.ID]string{},
	}
	io := imgui.CurrentIO()
	io.SetConfigFlags(imgui.ConfigFlagsDockingEnable)
	io.SetConfigWindowsMoveFromTitleBarOnly(true)
	io.SetIniFilename("") // the editor saves the layout itself, whole or not at all
	addFont(goregular.TTF)
	u.bold, u.mono = addFont(gobold.TTF), addFont(gomono.TTF)
	applyTheme(scale)
	return u
}

// addFont gives ImGui a copy of a font, which it frees.
func addFont(ttf []byte) *imgui.Font {
	memory := imgui.MemAlloc(uint64(len(ttf)))
	// The address is from C's heap, which the collector knows nothing of.
	copy(unsafe.Slice(*(**byte)(unsafe.Pointer(&memory)), len(ttf)), ttf)
	return imgui.CurrentIO().Fonts().AddFontFromMemoryTTF(memory, int32(len(ttf)))
}

// Close frees the context.
func (u *UI) Close() {
	u.clipper.Destroy()
	imgui.DestroyContextV(u.context)
}

// NewFrame starts a frame.
func (u *UI) NewFrame() {
	imgui.NewFrame()
	clear(u.Places)
	if imgui.IsMouseClickedBool(imgui.MouseButtonLeft) {
		u.Gesture++
	}
	u.number.newFrame()
}

// Mark gives the last widget a name in Places.
func (u *UI) Mark(name string) {
	if u.Places != nil && imgui.IsItemVisible() {
		u.Places[name] = imgui.Rect{Min: imgui.ItemRectMin(), Max: imgui.ItemRectMax()}
	}
}

// Px converts a length in ordinary pixels.
func (u *UI) Px(length float32) float32 { return length * u.Scale }

// Size converts a size in ordinary pixels.
func (u *UI) Size(width, height float32) imgui.Vec2 { return XY(width, height).Mul(u.Scale) }

// XY returns a point.
func XY(x, y float32) imgui.Vec2 { return imgui.Vec2{X: x, Y: y} }

// Bold draws in the heavy font.
func (u *UI) Bold(draw func()) {
	imgui.PushFont(u.bold, fontSize)
	draw()
	imgui.PopFont()
}

// Mono draws in the font whose characters all have one width.
func (u *UI) Mono(draw func()) {
	imgui.PushFont(u.mono, monoSize)
	draw()
	imgui.PopFont()
}

// List draws those of n rows of one height that are in view. Lists do not nest.
func (u *UI) List(n int, height float32, row func(i int)) {
	u.clipper.SetCtx(u.context)
	u.clipper.BeginV(int32(n), height)
	for u.clipper.Step() {
		for i, end := u.clipper.DisplayStart(), u.clipper.DisplayEnd(); i < end; i++ {
			row(int(i))
		}
	}
}

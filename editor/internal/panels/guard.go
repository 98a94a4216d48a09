//go:build cgo

package panels

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/molt-engine/molt/editor/internal/ui"
)

// guard lays out a part of the frame, and reports whether that went well. If the part panics, the user is told once,
// ImGui closes what it left open, and the rest of the editor goes on, so the scene can still be saved.
func (e *Editor) guard(part string, layOut func()) (ok bool) {
	state := imgui.InternalNewErrorRecoveryState()
	defer state.InternalDestroy()
	imgui.InternalErrorRecoveryStoreState(state)
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		if !e.reported[part] {
			e.reported[part] = true
			e.bench.ReportPanic(part, cause)
		}
		io := imgui.CurrentIO()
		io.SetConfigErrorRecoveryEnableAssert(false)
		io.SetConfigErrorRecoveryEnableTooltip(false)
		imgui.InternalErrorRecoveryTryToRecoverState(state)
		io.SetConfigErrorRecoveryEnableAssert(true)
	}()
	layOut()
	return true
}

// drawPanel leaves a panel that has failed closed until the user asks, as it would most likely fail in every frame.
func (e *Editor) drawPanel(p panel) {
	if !e.failed[p.title] {
		e.failed[p.title] = !e.guard("The "+p.title+" panel", func() { p.draw(e) })
		return
	}
	ui.Wrapped(ui.Amber, "This panel has failed. The scene is safe, and the console has the details.")
	if e.ui.Button("Show it again") {
		e.failed[p.title] = false
	}
}

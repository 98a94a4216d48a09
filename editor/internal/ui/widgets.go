//go:build cgo

package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"
)

// Button shows a button with any text.
func (u *UI) Button(text string) bool {
	room := imgui.ContentRegionAvail().X
	width := min(Width(text)+u.Px(20), max(room, u.Px(40)))
	imgui.PushIDStr(text)
	pressed := imgui.ButtonV("", XY(width, 0))
	imgui.PopID()
	Paint(imgui.ItemRectMin().Add(u.Size(10, 4)), width-u.Px(20), u.ink(Ink), text)
	u.Mark(text)
	return pressed
}

// ink dims a colour for a widget that is disabled.
func (u *UI) ink(c Color) Color { return c.Alpha(imgui.CurrentStyle().Alpha()) }

// Primary is Button for the answer that is most likely wanted.
func (u *UI) Primary(text string) bool {
	imgui.PushStyleColorU32(imgui.ColButton, Color(0x2f6bc4ff).Packed())
	imgui.PushStyleColorU32(imgui.ColButtonHovered, Color(0x3f7fdeff).Packed())
	defer imgui.PopStyleColorV(2)
	return u.Button(text)
}

func pushToggle(on bool) {
	background, hovered := Clear, Hover
	if on {
		background, hovered = Selected, Selected
	}
	imgui.PushStyleColorU32(imgui.ColButton, background.Packed())
	imgui.PushStyleColorU32(imgui.ColButtonHovered, hovered.Packed())
}

// Toggle shows a flat button that is lit when on, and reports a press.
func (u *UI) Toggle(text string, on bool, tip string) bool {
	pushToggle(on)
	pressed := imgui.Button(text)
	imgui.PopStyleColorV(2)
	u.Mark(text)
	Tooltip(tip)
	return pressed
}

// Tool is Toggle with a picture for a face. name is its tooltip, and keys its shortcut or "".
func (u *UI) Tool(icon Icon, color Color, on bool, name, keys string) bool {
	side := imgui.FrameHeight()
	pushToggle(on)
	pressed := imgui.ButtonV("##"+name, XY(side+u.Px(4), side))
	imgui.PopStyleColorV(2)
	u.DrawIcon(icon, imgui.ItemRectMin().Add(imgui.ItemRectMax()).Div(2), u.ink(color))
	if u.Mark(name); keys != "" {
		name += "  (" + keys + ")"
	}
	Tooltip(name)
	return pressed
}

// ToolWidth is the width of a Tool.
func (u *UI) ToolWidth() float32 { return imgui.FrameHeight() + u.Px(4) }

// Check shows a check box with no label, and reports a press.
func (u *UI) Check(name string, on bool) bool {
	imgui.PushStyleVarFloat(imgui.StyleVarFrameBorderSize, 1)
	imgui.PushStyleColorU32(imgui.ColBorder, Pressed.Packed())
	pressed := imgui.Checkbox("##check", &on)
	imgui.PopStyleColor()
	imgui.PopStyleVar()
	u.Mark(name)
	return pressed
}

// Flow stays on the line if a button with this text fits on it.
func (u *UI) Flow(text string) {
	if imgui.SameLine(); imgui.ContentRegionAvail().X < Width(text)+u.Px(20) {
		imgui.NewLine()
	}
}

// Divider separates groups of tools on one line.
func (u *UI) Divider() {
	imgui.SameLineV(0, u.Px(6))
	top := imgui.CursorScreenPos().Add(u.Size(0, 3))
	imgui.WindowDrawList().AddLine(top, top.Add(XY(0, imgui.FrameHeight()-u.Px(6))), Hover.Packed())
	imgui.SameLineV(0, u.Px(13))
}

// Choice is a line in a list or a popup, with any text.
func (u *UI) Choice(text string, chosen bool) bool {
	at := imgui.CursorScreenPos()
	imgui.PushIDStr(text)
	pressed := imgui.SelectableBoolV("", chosen, 0, XY(0, 0))
	imgui.PopID()
	Paint(at, imgui.ItemRectMax().X-at.X, Ink, text)
	u.Mark(text)
	return pressed
}

// Item is a line in a menu. Its text is the editor's own.
func (u *UI) Item(text, keys string, enabled bool) bool {
	pressed := imgui.MenuItemBoolV(text, keys, false, enabled)
	u.Mark(text)
	return pressed
}

// Menu shows a menu, and calls items while it is open.
func (u *UI) Menu(text string, items func()) {
	if imgui.BeginMenu(text) {
		items()
		imgui.EndMenu()
	}
	u.Mark(text)
}

// Combo shows a drop-down list that reads as any text, and calls items while it is open.
func (u *UI) Combo(name, text string, items func()) {
	at, width, list := imgui.CursorScreenPos(), imgui.CalcItemWidth(), imgui.WindowDrawList()
	if imgui.BeginComboV("##"+name, "", imgui.ComboFlagsNoArrowButton|imgui.ComboFlagsHeightLarge) {
		items()
		imgui.EndCombo()
	}
	u.Mark(name)
	Paint(at.Add(u.Size(7, 4)), width-u.Px(28), u.ink(Ink), text)
	u.strokeIcon(list, Open, at.Add(XY(width-u.Px(11), imgui.FrameHeight()/2)), Faint)
}

// Search shows a box to filter a list with, and reports whether Enter was pressed in it.
func (u *UI) Search(hint string, text *string, width float32) bool {
	imgui.SetNextItemWidth(width)
	imgui.InputTextWithHint("##"+hint, hint, text, imgui.InputTextFlagsEscapeClearsAll, nil)
	u.Mark(hint)
	return imgui.IsItemDeactivated() && imgui.IsKeyPressedBool(imgui.KeyEnter)
}

// Field shows text to edit. It reports new text once, when the user has finished with it.
func (u *UI) Field(name, hint, text string) (string, bool) {
	id := imgui.IDStr("##" + name)
	shown, typing := u.typed[id]
	if !typing || imgui.InternalActiveID() != id && imgui.CurrentContext().ActiveIdPreviousFrame() != id {
		shown = text
	}
	imgui.InputTextWithHint("##"+name, hint, &shown, imgui.InputTextFlagsAutoSelectAll, nil)
	u.Mark(name)
	if imgui.IsItemActive() {
		u.typed[id] = shown
		return "", false
	}
	delete(u.typed, id)
	return shown, imgui.IsItemDeactivatedAfterEdit() && shown != text && !imgui.IsKeyPressedBool(imgui.KeyEscape)
}

// Section shows a header that folds, and reports whether it is open. The header is the last widget.
func (u *UI) Section(name, title string, color Color, open bool) bool {
	flags := imgui.TreeNodeFlagsAllowOverlap
	if open {
		flags |= imgui.TreeNodeFlagsDefaultOpen
	}
	at, width := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X
	imgui.PushStyleColorU32(imgui.ColHeader, Raised.Packed())
	imgui.PushStyleColorU32(imgui.ColText, Clear.Packed()) // hides ImGui's own arrow
	open = imgui.CollapsingHeaderTreeNodeFlagsV("##"+name, flags)
	imgui.PopStyleColorV(2)
	u.Mark(name)
	u.DrawIcon(Fold(open), at.Add(XY(u.Px(8), imgui.FrameHeight()/2)), Soft)
	u.Bold(func() { Paint(at.Add(u.Size(20, 4)), width-u.Px(48), color, title) })
	return open
}

// Branch shows a line that folds, among fields, and reports whether it is open.
func (u *UI) Branch(text string, open bool) bool {
	id, storage := imgui.IDStr("open"), imgui.StateStorage()
	open = storage.BoolV(id, open)
	at, size := imgui.CursorScreenPos(), XY(max(imgui.ContentRegionAvail().X, 1), imgui.FrameHeight())
	if imgui.InvisibleButton("branch", size) {
		open = !open
		storage.SetBool(id, open)
	}
	u.DrawIcon(Fold(open), at.Add(XY(u.Px(5), size.Y/2)), Soft)
	Paint(at.Add(u.Size(14, 4)), size.X-u.Px(14), Soft, text)
	return open
}

// Disabled draws widgets that cannot be used if off is true.
func Disabled(off bool, draw func()) {
	imgui.BeginDisabledV(off)
	draw()
	imgui.EndDisabled()
}

// Fill draws a rectangle on the window.
func Fill(low, high imgui.Vec2, color Color, rounding float32) {
	imgui.WindowDrawList().AddRectFilledV(low, high, color.Packed(), rounding, 0)
}

// Line draws a line on the window.
func Line(from, to imgui.Vec2, color Color, thickness float32) {
	imgui.WindowDrawList().AddLineV(from, to, color.Packed(), thickness)
}

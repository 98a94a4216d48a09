//go:build cgo

package ui

import "github.com/AllenDang/cimgui-go/imgui"

// Color is 0xRRGGBBAA.
type Color uint32

// The palette: cool greys in steps of depth, one accent, and a colour for each state.
const (
	Abyss    Color = 0x111317ff // behind the panels
	Well     Color = 0x16181dff // fields and plots
	Panel    Color = 0x1e2128ff
	Raised   Color = 0x292d36ff
	Hover    Color = 0x353a46ff
	Pressed  Color = 0x414858ff
	Ink      Color = 0xdde1e8ff
	Soft     Color = 0xaab1bfff
	Faint    Color = 0x7c8494ff
	Accent   Color = 0x5aa2ffff
	Selected Color = 0x294a78ff
	Green    Color = 0x62cf8eff
	Amber    Color = 0xf0b656ff
	Red      Color = 0xf5707aff
	Violet   Color = 0xb592f5ff
	Teal     Color = 0x55c9d0ff
	Clear    Color = 0
)

// Axes are the colours of X, Y, Z and W.
var Axes = [...]Color{Red, Green, Accent, Faint}

// Alpha returns the colour with another opacity.
func (c Color) Alpha(opacity float32) Color { return c&^0xff | Color(opacity*255) }

// Packed returns the colour as draw lists take it.
func (c Color) Packed() uint32 { return uint32(c>>24 | c>>8&0xff00 | c<<8&0xff0000 | c<<24) }

// Vec4 returns the colour as styles take it.
func (c Color) Vec4() imgui.Vec4 {
	channel := func(shift int) float32 { return float32(c>>shift&0xff) / 255 }
	return imgui.Vec4{X: channel(24), Y: channel(16), Z: channel(8), W: channel(0)}
}

func applyTheme(scale float32) {
	s := imgui.CurrentStyle()
	s.SetFontSizeBase(fontSize)
	s.SetWindowPadding(XY(8, 8))
	s.SetFramePadding(XY(7, 4))
	s.SetItemSpacing(XY(6, 5))
	s.SetItemInnerSpacing(XY(4, 4))
	s.SetCellPadding(XY(4, 2))
	s.SetIndentSpacing(12)
	s.SetScrollbarSize(11)
	s.SetWindowRounding(6)
	s.SetPopupRounding(6)
	s.SetChildRounding(4)
	s.SetFrameRounding(4)
	s.SetGrabRounding(3)
	s.SetTabRounding(3)
	s.SetWindowBorderSize(0)
	s.SetTabBarBorderSize(0)
	s.SetTabBarOverlineSize(2)
	s.SetDockingSeparatorSize(3)
	s.SetSeparatorTextBorderSize(1)
	s.SetSeparatorTextPadding(XY(0, 3))
	s.SetWindowMenuButtonPosition(imgui.DirNone)
	s.SetDockingNodeHasCloseButton(false)
	s.SetDisabledAlpha(0.45)
	s.ScaleAllSizes(scale)
	s.SetFontScaleDpi(scale)

	colors := s.Colors()
	for color, uses := range map[Color][]imgui.Col{
		Ink:   {imgui.ColText, imgui.ColInputTextCursor},
		Faint: {imgui.ColTextDisabled, imgui.ColScrollbarGrabActive},
		Abyss: {
			imgui.ColTitleBg, imgui.ColTitleBgActive, imgui.ColTitleBgCollapsed, imgui.ColMenuBarBg, imgui.ColTab,
			imgui.ColTabDimmed, imgui.ColDockingEmptyBg, imgui.ColBorder,
		},
		Well:       {imgui.ColFrameBg, imgui.ColFrameBgActive},
		Panel:      {imgui.ColWindowBg, imgui.ColTabSelected, imgui.ColTabDimmedSelected},
		0x252932ff: {imgui.ColPopupBg, imgui.ColTableHeaderBg},
		Raised:     {imgui.ColTabHovered, imgui.ColTableBorderLight, imgui.ColTableBorderStrong},
		0x303540ff: {imgui.ColButton, imgui.ColFrameBgHovered},
		Hover:      {imgui.ColHeaderHovered, imgui.ColScrollbarGrab, imgui.ColSeparator},
		Pressed:    {imgui.ColButtonHovered, imgui.ColScrollbarGrabHovered, imgui.ColResizeGrip},
		Selected:   {imgui.ColHeader, imgui.ColHeaderActive, imgui.ColButtonActive, imgui.ColTextSelectedBg},
		Accent: {
			imgui.ColCheckMark, imgui.ColSliderGrab, imgui.ColSliderGrabActive, imgui.ColTabSelectedOverline,
			imgui.ColSeparatorHovered, imgui.ColSeparatorActive, imgui.ColResizeGripHovered, imgui.ColResizeGripActive,
			imgui.ColTextLink, imgui.ColDragDropTarget, imgui.ColNavCursor,
		},
		Accent.Alpha(0.4): {imgui.ColDockingPreview},
		Ink.Alpha(0.025):  {imgui.ColTableRowBgAlt},
		0x00000099:        {imgui.ColModalWindowDimBg},
		Clear:             {imgui.ColScrollbarBg, imgui.ColTabDimmedSelectedOverline},
	} {
		for _, use := range uses {
			colors[use] = color.Vec4()
		}
	}
	s.SetColors(&colors)
}

//go:build cgo

package panels

import (
	"fmt"
	"slices"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/molt-engine/molt/editor/internal/ui"
	"github.com/molt-engine/molt/editor/internal/workbench"
	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/systems/profiler"
	"github.com/molt-engine/molt/internal/text/layout"
)

// showTicks plots the length of recent ticks, and lays one out by thread.
func (e *Editor) showTicks() {
	e.measure()
	recent, lanes := e.State.Profile.Recent, e.State.Profile.Lanes
	if len(recent.Ticks) == 0 {
		ui.Hint("Play to see the time of each tick, and what each thread does in it")
		return
	}
	room := imgui.ContentRegionAvail()
	lanesHeight := imgui.FrameHeightWithSpacing() + e.ui.Px(laneHeight*float32(max(len(lanes.Threads), 2))+10)
	e.plot(recent, ui.XY(max(room.X, 1), max(room.Y-lanesHeight, e.ui.Px(56))))
	if e.ui.Toggle("Latest", e.profile.tick < 0, "Follow the latest tick. Click the plot to hold one") {
		e.holdTick(-1)
	}
	if imgui.SameLine(); len(lanes.Threads) == 0 {
		ui.Label(ui.Faint, "That tick's lanes are no longer held")
		return
	}
	ui.Label(ui.Soft, fmt.Sprintf("Tick %d took %s", lanes.Tick, layout.Time(lanes.DurationUS)))
	for thread, spans := range lanes.Threads {
		e.lane(thread, spans, lanes.DurationUS)
	}
}

func (e *Editor) holdTick(tick int64) { e.profile.tick, e.profile.measured = tick, time.Time{} }

func (e *Editor) plot(recent profiler.Recent, size imgui.Vec2) {
	imgui.InvisibleButton("plot", size)
	e.ui.Mark("plot")
	low, high := imgui.ItemRectMin(), imgui.ItemRectMax()
	ui.Fill(low, high, ui.Well, e.ui.Px(4))

	// One spike must not flatten all the other ticks, so the scale stops at a few times the usual.
	times := make([]float64, len(recent.Ticks))
	for i, t := range recent.Ticks {
		times[i] = t.DurationUS
	}
	slices.Sort(times)
	top := max(min(times[len(times)-1]*1.1, times[len(times)*9/10]*3), 1)
	width := size.X / workbench.PlottedTicks
	x := func(i int) float32 { return high.X - width*float32(len(times)-i) }
	y := func(us float64) float32 { return high.Y - size.Y*float32(min(us/top, 1)) }
	pointed, tip := -1, ""
	if at := (imgui.MousePos().X - x(0)) / width; imgui.IsItemHovered() && at >= 0 {
		pointed = min(int(at), len(times)-1)
	}
	for i, t := range recent.Ticks {
		color := ui.Accent.Alpha(0.75)
		if i == pointed || int64(t.Tick) == e.profile.tick {
			color = ui.Ink
		} else if t.OverBudget {
			color = ui.Amber
		}
		ui.Fill(ui.XY(x(i), y(t.DurationUS)), ui.XY(x(i+1), high.Y), color, 0)
	}
	if recent.BudgetUS > 0 && recent.BudgetUS < top {
		ui.Line(ui.XY(low.X, y(recent.BudgetUS)), ui.XY(high.X, y(recent.BudgetUS)), ui.Amber, 1)
	}
	for _, m := range recent.Marks {
		if e.flag(x(m.Index), low.Y, high.Y, m.Kind == profiler.Fault) {
			tip += fmt.Sprintf("\n%s: %s", m.Kind, m.Text)
		}
	}
	scale := layout.Time(top)
	ui.Fill(low, low.Add(ui.XY(ui.Width(scale)+e.ui.Px(12), imgui.FrameHeight())), ui.Well.Alpha(0.85), e.ui.Px(4))
	ui.Paint(low.Add(e.ui.Size(6, 4)), size.X, ui.Faint, scale)
	if pointed >= 0 {
		t := recent.Ticks[pointed]
		ui.Tip(fmt.Sprintf("tick %d, build %d: %s%s", t.Tick, t.Generation, layout.Time(t.DurationUS), tip))
		if imgui.IsItemClicked() {
			e.holdTick(int64(t.Tick))
		}
	}
}

const laneHeight = 23

var laneColors = [...]ui.Color{0x3a6ab0ff, 0x2f8561ff, 0x7758b8ff, 0xa3702aff, 0x2a8189ff, 0xa8506fff}

func (e *Editor) lane(thread int, spans []profiler.Span, totalUS float64) {
	at, indent := imgui.CursorScreenPos(), e.ui.Px(66)
	size := ui.XY(max(imgui.ContentRegionAvail().X, indent+1), e.ui.Px(laneHeight-2))
	imgui.PushStyleVarY(imgui.StyleVarItemSpacing, e.ui.Px(2))
	imgui.Dummy(size)
	imgui.PopStyleVar()
	ui.Paint(at.Add(e.ui.Size(2, 3)), indent, ui.Faint, fmt.Sprint("thread ", thread))
	ui.Fill(at.Add(ui.XY(indent, 0)), at.Add(size), ui.Well, e.ui.Px(3))
	x := func(us float64) float32 { return at.X + indent + (size.X-indent)*float32(min(max(us/totalUS, 0), 1)) }
	tip := ""
	for _, s := range spans {
		low := ui.XY(x(s.StartUS), at.Y)
		high := ui.XY(max(x(s.StartUS+s.DurationUS)-1, low.X+1), at.Y+size.Y)
		color := laneColors[schema.NameHash(s.Name)%uint64(len(laneColors))]
		if isEngine(s.Name) {
			color = ui.Pressed
		}
		if s.Kind == profiler.SpanZone {
			low.Y, color = high.Y-e.ui.Px(4), ui.Amber
		}
		if ui.Fill(low, high, color, e.ui.Px(2)); s.Kind != profiler.SpanZone && high.X-low.X > e.ui.Px(28) {
			ui.Paint(low.Add(e.ui.Size(4, 3)), high.X-low.X-e.ui.Px(6), ui.Ink, s.Name)
		}
		if imgui.IsItemHovered() && imgui.IsMouseHoveringRect(low, high.Add(ui.XY(1, 0))) {
			tip = s.Name + ": " + layout.Time(s.DurationUS)
		}
	}
	if tip != "" {
		ui.Tip(tip)
	}
}

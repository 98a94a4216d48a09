//go:build cgo

package panels

import (
	"fmt"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/molt-engine/molt/editor/internal/ui"
	"github.com/molt-engine/molt/internal/engine"
)

// loopSeconds is how much the Loop button repeats.
const loopSeconds = 2

type timeline struct {
	held     engine.Timeline // the span when a drag began, so that the scale holds still under the pointer
	from, to uint64          // the ticks at the drag's two ends
	looping  bool            // whether the drag marks a loop
}

// toolbar is the transport and the timeline.
func (e *Editor) toolbar() {
	background := ui.Abyss
	if e.State.Playing {
		background = 0x14231fff
	}
	e.bar("##toolbar", imgui.DirUp, e.ui.Size(8, 5), background, func() {
		e.transport()
		e.ui.Divider()
		ui.Disabled(!e.State.Playing, e.loopButton)
		imgui.SameLine()
		e.scrubber(imgui.ContentRegionAvail().X - e.ui.Px(290))
		if imgui.SameLine(); e.View.World != nil {
			tick := e.View.World.Tick()
			text := fmt.Sprintf("tick %d  %.2f s", tick, float64(tick)/e.View.Project.TickRate)
			e.ui.Mono(func() { ui.Paint(imgui.CursorScreenPos().Add(e.ui.Size(4, 5)), e.ui.Px(164), ui.Soft, text) })
		}
		imgui.SameLineV(0, e.ui.Px(178))
		e.tunedButton()
	})
}

func (e *Editor) transport() {
	button := func(a action, icon ui.Icon, color ui.Color, on bool, name string) {
		ui.Disabled(!a.available(e), func() {
			if e.ui.Tool(icon, color, on, name, a.keys) {
				a.run(e)
			}
		})
	}
	if e.State.Playing {
		button(playOrStop, ui.Stop, ui.Red, false, "Stop")
	} else {
		button(playOrStop, ui.Play, ui.Green, false, "Play")
	}
	if imgui.SameLineV(0, e.ui.Px(2)); e.State.Playing && !e.running() {
		button(pause, ui.Play, ui.Green, true, "Resume")
	} else {
		button(pause, ui.Pause, ui.Ink, false, "Pause")
	}
	imgui.SameLineV(0, e.ui.Px(2))
	button(step, ui.Step, ui.Ink, false, "Step")
}

func (e *Editor) loopButton() {
	span := e.View.Timeline
	on := span.LoopTo > 0
	if !e.ui.Tool(ui.Repeat, ui.Ink, on, "Loop", "the last 2 seconds; or Shift-drag on the timeline") {
		return
	}
	if now := e.View.World.Tick(); on {
		e.bench.Loop(0, 0)
	} else {
		e.bench.Loop(now-min(uint64(loopSeconds*e.View.Project.TickRate), now-span.First), now)
	}
}

func (e *Editor) scrubber(width float32) {
	t, span := &e.timeline, e.View.Timeline
	imgui.InvisibleButton("timeline", ui.XY(max(width, 1), imgui.FrameHeight()))
	e.ui.Mark("timeline")
	low, high := imgui.ItemRectMin(), imgui.ItemRectMax()
	if !e.State.Playing || span.Last == span.First {
		ui.Fill(low, high, ui.Panel, e.ui.Px(4))
		ui.Paint(low.Add(e.ui.Size(10, 4)), width-e.ui.Px(20), ui.Faint, "Play, then drag here to go back in time")
		return
	}
	if imgui.IsItemActivated() {
		t.held, t.looping = span, imgui.CurrentIO().KeyShift()
	}
	if imgui.IsItemActive() || imgui.IsItemDeactivated() {
		span.First, span.Last = t.held.First, max(t.held.Last, t.held.First+1)
	}
	left, length, ticks := low.X+e.ui.Px(6), width-e.ui.Px(12), float64(span.Last-span.First)
	x := func(tick uint64) float32 {
		return left + length*float32(float64(min(max(tick, span.First), span.Last)-span.First)/ticks)
	}
	pointed := span.First + uint64(math.Round(float64(min(max((imgui.MousePos().X-left)/length, 0), 1))*ticks))
	if e.scrub(pointed); t.looping && imgui.IsItemActive() {
		span.LoopFrom, span.LoopTo = min(t.from, t.to), max(t.from, t.to)
	}

	now := x(e.View.World.Tick())
	ui.Fill(low, high, ui.Abyss, e.ui.Px(4))
	ui.Fill(low, ui.XY(now, high.Y), ui.Green.Alpha(0.16), e.ui.Px(4))
	if span.LoopTo > 0 {
		ui.Fill(ui.XY(x(span.LoopFrom), low.Y), ui.XY(x(span.LoopTo), high.Y), ui.Amber.Alpha(0.3), 0)
	}
	every := uint64(max(e.View.Project.TickRate, 1))
	for float64(every)/ticks*float64(length) < float64(e.ui.Px(14)) {
		every *= 5
	}
	for tick := (span.First + every - 1) / every * every; tick <= span.Last; tick += every {
		ui.Line(ui.XY(x(tick), high.Y-e.ui.Px(5)), ui.XY(x(tick), high.Y), ui.Faint.Alpha(0.6), 1)
	}
	tip := fmt.Sprint("tick ", pointed)
	for _, m := range e.State.Marks {
		if m.Tick >= span.First && m.Tick <= span.Last && e.flag(x(m.Tick), low.Y, high.Y, m.Fault) {
			tip += "\n" + m.Text
		}
	}
	ui.Fill(ui.XY(now-e.ui.Px(1.5), low.Y), ui.XY(now+e.ui.Px(1.5), high.Y), ui.Ink, e.ui.Px(1))
	if imgui.IsItemHovered() {
		ui.Tip(tip)
	}
}

// scrub seeks to the tick under the pointer during a drag, or marks a loop.
func (e *Editor) scrub(pointed uint64) {
	t := &e.timeline
	moved := imgui.IsItemActivated() || imgui.IsItemActive() && pointed != t.to
	if imgui.IsItemActivated() {
		t.from = pointed
	}
	if moved {
		if t.to = pointed; !t.looping {
			e.bench.Seek(pointed)
		}
	}
	if imgui.IsItemDeactivated() && t.looping {
		e.bench.Loop(min(t.from, t.to), max(t.from, t.to))
	}
}

// flag draws the mark of a reload or a fault, and reports whether the pointer is level with it.
func (e *Editor) flag(x, top, bottom float32, fault bool) bool {
	color, size := ui.Violet, e.ui.Px(4)
	if fault {
		color = ui.Red
	}
	ui.Fill(ui.XY(x-e.ui.Px(0.5), top), ui.XY(x+e.ui.Px(0.5), bottom), color, 0)
	tip := ui.XY(x, top+1.5*size)
	imgui.WindowDrawList().AddTriangleFilled(ui.XY(x-size, top), ui.XY(x+size, top), tip, color.Packed())
	return math.Abs(float64(imgui.MousePos().X-x)) <= float64(size)
}

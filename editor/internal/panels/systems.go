//go:build cgo

package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/molt-engine/molt/editor/internal/names"
	"github.com/molt-engine/molt/editor/internal/ui"
	"github.com/molt-engine/molt/internal/systems/schedule"
	"github.com/molt-engine/molt/internal/systems/system"
	"github.com/molt-engine/molt/internal/text/layout"
	"github.com/molt-engine/molt/systems/profile"
)

// showSystems lists the schedule by phase, with a switch for each system.
func (e *Editor) showSystems() {
	if e.View.Schedule == nil {
		ui.Hint("No code is loaded")
		return
	}
	e.measure()
	phase := system.Condition
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, e.ui.Size(2, 1))
	for _, s := range e.View.Schedule.Systems() {
		if s.Phase == system.Action {
			continue
		}
		if s.Phase != phase {
			phase = s.Phase
			ui.Heading(phase.String())
		}
		imgui.PushIDInt(int32(s.Number))
		e.systemRow(s)
		imgui.PopID()
	}
	imgui.PopStyleVar()
}

func (e *Editor) systemRow(s *schedule.Step) {
	on, color, mean := !e.View.Disabled[s.Name], ui.Ink, ""
	if e.ui.Check("system "+s.Name, on) {
		e.bench.Switch(s.Name, !on)
	}
	if !imgui.IsItemVisible() {
		return
	}
	timed := e.State.Profile.Report.Systems
	if i := slices.IndexFunc(timed, func(t profile.System) bool { return t.Name == s.Name }); i >= 0 && on {
		mean = layout.Time(timed[i].MeanUS)
	}
	if fault := e.View.Fault; fault != nil && fault.System == s.Name {
		color = ui.Red
	} else if !on {
		color = ui.Faint
	} else if s.Module.EditorOnly {
		color = ui.Violet
	}
	imgui.SameLine()
	at, room := imgui.CursorScreenPos().Add(e.ui.Size(0, 1)), max(imgui.ContentRegionAvail().X, 1)
	imgui.Dummy(ui.XY(room, imgui.FrameHeight()))
	width := room - ui.Width(mean) - e.ui.Px(6)
	ui.Paint(at, width, color, e.systemName(s.Name, width))
	ui.Paint(at.Add(ui.XY(room-ui.Width(mean), 0)), room, ui.Faint, mean)
	if imgui.IsItemHovered() {
		about := s.Name + ", in module " + s.Module.Name
		if s.Module.EditorOnly {
			about += ", which only the editor loads"
		}
		ui.Tooltip(strings.Join(append([]string{about}, s.Notes()...), "\n"))
	}
}

// systemName returns as much of a system's name as fits a width, with the part that tells it from the others.
func (e *Editor) systemName(name string, width float32) string {
	fits := func(text string) bool { return ui.Width(text) <= width }
	if fits(name) || e.View.Schedule == nil {
		return name
	}
	return names.Shorten(name, e.View.Schedule.Names(), fits)
}

func (e *Editor) showSystemName(color ui.Color, name string) {
	short := e.systemName(name, imgui.ContentRegionAvail().X)
	ui.Text(color, short)
	if short != name {
		ui.Tooltip(name)
	}
}

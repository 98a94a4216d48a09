//go:build cgo

package panels

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/molt-engine/molt/editor/internal/ui"
	"github.com/molt-engine/molt/internal/text/layout"
	"github.com/molt-engine/molt/systems/profile"
)

// measureEvery is slow enough for the figures to be read.
const measureEvery = 250 * time.Millisecond

type profileState struct {
	measured     time.Time
	tick         int64 // whose lanes are shown, or -1 for the latest
	hideEngine   bool
	compareTicks int32
}

// measure keeps the timings fresh. Only the panels that show them call it.
func (e *Editor) measure() {
	if p := &e.profile; time.Since(p.measured) >= measureEvery && e.State.Busy == 0 {
		p.measured = time.Now()
		e.bench.Measure(p.tick)
	}
}

// figure is a column of numbers in the profiler's table.
type figure struct {
	title  string
	of     func(profile.System) float64
	format func(float64) string
}

var figures = []figure{
	{"Mean", func(s profile.System) float64 { return s.MeanUS }, layout.Time},
	{"p50", func(s profile.System) float64 { return s.P50US }, layout.Time},
	{"p99", func(s profile.System) float64 { return s.P99US }, layout.Time},
	{"Max", func(s profile.System) float64 { return s.MaxUS }, layout.Time},
	{"Entities", func(s profile.System) float64 { return s.Entities }, layout.Count},
	{"Share", func(s profile.System) float64 { return s.Share }, layout.Percent},
}

const tableFlags = imgui.TableFlagsRowBg | imgui.TableFlagsScrollY | imgui.TableFlagsPadOuterX |
	imgui.TableFlagsBordersInnerV

func (e *Editor) showProfiler() {
	e.measure()
	report := e.State.Profile.Report
	if report.Ticks == 0 {
		ui.Hint("Play to see where each tick's time goes")
		return
	}
	if e.ui.Button("Reset") {
		e.bench.ResetProfile()
	}
	if imgui.SameLine(); e.ui.Toggle("Engine", !e.profile.hideEngine, "Show the engine's own work") {
		e.profile.hideEngine = !e.profile.hideEngine
	}
	e.ui.Divider()
	ui.Fitted(ui.Soft, fmt.Sprintf("Build %d:  %s at %s each, of a budget of %s.  %d ran over", report.Generation,
		layout.Plural(report.Ticks, "tick"), layout.Time(report.Tick.MeanUS), layout.Time(report.BudgetUS),
		report.OverBudget))

	if !imgui.BeginTableV("timings", int32(len(figures)+2), tableFlags|imgui.TableFlagsSortable, ui.XY(0, 0), 0) {
		return
	}
	imgui.TableSetupScrollFreeze(0, 1)
	imgui.TableSetupColumnV("System", imgui.TableColumnFlagsWidthStretch, 1, 0)
	for _, f := range figures {
		flags := imgui.TableColumnFlagsWidthFixed | imgui.TableColumnFlagsPreferSortDescending
		if f.title == "Share" {
			flags |= imgui.TableColumnFlagsDefaultSort
		}
		imgui.TableSetupColumnV(f.title, flags, e.ui.Px(58), 0)
	}
	imgui.TableSetupColumnV("Since the reload", imgui.TableColumnFlagsWidthStretch, 1.7, 0)
	e.headers(1, len(figures))
	for _, s := range e.sortedSystems(report.Systems) {
		e.profilerRow(s)
	}
	imgui.EndTable()
}

// headers shows a table's titles. Those of the columns from first to last are set right, over their numbers.
func (e *Editor) headers(first, last int) {
	imgui.TableNextRowV(imgui.TableRowFlagsHeaders, 0)
	for i := range imgui.TableGetColumnCount() {
		imgui.TableSetColumnIndex(i)
		title, color := imgui.TableGetColumnNameIntV(i), ui.Soft
		if imgui.TableGetColumnFlagsV(i)&imgui.TableColumnFlagsIsSorted != 0 {
			color = ui.Accent
		}
		at, room := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X
		imgui.PushStyleColorU32(imgui.ColText, ui.Clear.Packed()) // hides ImGui's own title and arrow
		imgui.TableHeader(title)
		imgui.PopStyleColor()
		if e.ui.Mark("column " + title); int(i) >= first && int(i) <= last {
			at.X += max(room-ui.Width(title), 0)
		}
		ui.Paint(at, room, color, title)
	}
}

// sorting returns the column by which the user has sorted the current table.
func sorting() (column int, descending bool) {
	specs := imgui.TableGetSortSpecs()
	if specs.CData == nil || specs.SpecsCount() == 0 {
		return 0, false
	}
	return int(specs.Specs().ColumnIndex()), specs.Specs().SortDirection() == imgui.SortDirectionDescending
}

// sortedSystems returns the game's systems and then the engine's work, each in the order that the user has chosen.
func (e *Editor) sortedSystems(all []profile.System) []profile.System {
	systems := slices.Clone(all)
	column, descending := sorting()
	slices.SortStableFunc(systems, func(a, b profile.System) int {
		if descending {
			a, b = b, a
		}
		switch {
		case column == 0:
			return strings.Compare(a.Name, b.Name)
		case column <= len(figures):
			return cmp.Compare(figures[column-1].of(a), figures[column-1].of(b))
		default:
			return cmp.Compare(cmp.Or(a.Change, &profile.Change{}).Speedup, cmp.Or(b.Change, &profile.Change{}).Speedup)
		}
	})
	engine := slices.DeleteFunc(slices.Clone(systems), func(s profile.System) bool { return !isEngine(s.Name) })
	systems = slices.DeleteFunc(systems, func(s profile.System) bool { return isEngine(s.Name) })
	if e.profile.hideEngine {
		return systems
	}
	return append(systems, engine...)
}

func (e *Editor) profilerRow(s profile.System) {
	color := ui.Ink
	if isEngine(s.Name) {
		color = ui.Faint
	}
	imgui.TableNextRow()
	imgui.TableNextColumn()
	e.showSystemName(color, s.Name)
	e.ui.Mark("timing " + s.Name)
	for _, f := range figures {
		if imgui.TableNextColumn(); f.title == "Share" {
			at := imgui.CursorScreenPos()
			size := ui.XY(imgui.ContentRegionAvail().X*float32(min(s.Share, 1)), imgui.TextLineHeight())
			ui.Fill(at, at.Add(size), ui.Selected, e.ui.Px(2))
		}
		ui.Right(color, f.format(f.of(s)))
	}
	if imgui.TableNextColumn(); s.Change != nil {
		c := s.Change
		color, text := verdict(c.Verdict, c.Speedup)
		if c.Speedup > 0 {
			text = fmt.Sprintf("%s: %s → %s", text, layout.Time(c.BeforeUS), layout.Time(c.AfterUS))
		}
		ui.Fitted(color, text)
	}
	for _, zone := range s.Zones {
		imgui.TableNextRow()
		imgui.TableNextColumn()
		ui.Fitted(ui.Soft, "    "+zone.Name)
		imgui.TableNextColumn()
		ui.Right(ui.Soft, layout.Time(zone.MeanUS))
		imgui.TableSetColumnIndex(int32(len(figures) + 1))
		ui.Fitted(ui.Faint, layout.Percent(zone.Share)+" of the system")
	}
}

func verdict(v profile.Verdict, speedup float64) (ui.Color, string) {
	switch v {
	case profile.Faster:
		return ui.Green, fmt.Sprintf("%.2f× faster", speedup)
	case profile.Slower:
		return ui.Red, fmt.Sprintf("%.2f× slower", 1/speedup)
	case profile.Workload:
		return ui.Amber, "other workload"
	case profile.Unknown:
		return ui.Faint, "cannot tell"
	default:
		return ui.Faint, string(v)
	}
}

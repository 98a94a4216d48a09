//go:build cgo

package panels

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/molt-engine/molt/editor/internal/ui"
	"github.com/molt-engine/molt/internal/systems/profiler"
	"github.com/molt-engine/molt/internal/text/layout"
	"github.com/molt-engine/molt/systems/profile"
)

// showCompare runs the previous build against the current one.
func (e *Editor) showCompare() {
	p, result := &e.profile, e.State.Comparison
	ui.Disabled(len(e.View.Recent) < 2 || e.State.Comparing, func() {
		if e.ui.Primary("Compare builds") {
			e.bench.Compare(int(p.compareTicks))
		}
	})
	imgui.SameLine()
	imgui.SetNextItemWidth(e.ui.Px(100))
	imgui.DragIntV("##ticks", &p.compareTicks, 1, 1, 100_000, "%d ticks", imgui.SliderFlagsAlwaysClamp)
	if result == nil {
		ui.Hint("After a reload, run the last two builds from this same world, and see which is faster")
		return
	}
	e.ui.Divider()
	title := fmt.Sprintf("Build %d against %d, over %s: ",
		result.After, result.Before, layout.Plural(result.Ticks, "tick"))
	if result.Identical || result.Difference == nil {
		ui.Fitted(ui.Green, title+"the results are identical")
	} else {
		ui.Fitted(ui.Amber, title+"the results differ")
		ui.Wrapped(ui.Soft, layout.Clip(result.Difference.String(), 300))
	}
	e.ui.Mark("comparison")
	if !imgui.BeginTableV("comparison", 4, tableFlags|imgui.TableFlagsSortable, ui.XY(0, 0), 0) {
		return
	}
	imgui.TableSetupScrollFreeze(0, 1)
	imgui.TableSetupColumnV("System", imgui.TableColumnFlagsWidthStretch, 1, 0)
	largestFirst := imgui.TableColumnFlagsPreferSortDescending
	imgui.TableSetupColumnV("Before", imgui.TableColumnFlagsWidthFixed|largestFirst, e.ui.Px(80), 0)
	imgui.TableSetupColumnV("After", imgui.TableColumnFlagsWidthFixed|largestFirst, e.ui.Px(80), 0)
	imgui.TableSetupColumnV("Verdict", imgui.TableColumnFlagsWidthStretch|imgui.TableColumnFlagsDefaultSort|largestFirst, 1.4, 0)
	e.headers(1, 2)
	column, descending := sorting()
	for _, s := range comparisonOrder(result.Systems, column, descending) {
		imgui.TableNextColumn()
		e.showSystemName(ui.Ink, s.Name)
		e.ui.Mark("compared " + s.Name)
		timeCell(s.BeforeUS, s.Verdict != profile.New)
		timeCell(s.AfterUS, s.Verdict != profiler.Removed)
		color, text := verdict(s.Verdict, s.Speedup)
		imgui.TableNextColumn()
		if s.Speedup > 0 && s.Rounds >= 3 {
			text += fmt.Sprintf("  (speed-up between %.2f and %.2f)", s.Low, s.High)
		}
		ui.Fitted(color, text)
	}
	imgui.EndTable()
}

func timeCell(us float64, timed bool) {
	imgui.TableNextColumn()
	if timed {
		ui.Right(ui.Ink, layout.Time(us))
	}
}

// comparisonOrder puts the game's systems before the engine's work, and sorts each by a column. That of the verdict
// goes by how much time a system has gained or lost.
func comparisonOrder(systems []profiler.Comparison, column int, descending bool) []profiler.Comparison {
	figure := func(s profiler.Comparison) float64 {
		return [...]float64{0, s.BeforeUS, s.AfterUS, math.Abs(s.AfterUS - s.BeforeUS)}[column]
	}
	rank := func(s profiler.Comparison) int {
		if isEngine(s.Name) {
			return 1
		}
		return 0
	}
	return slices.SortedFunc(slices.Values(systems), func(a, b profiler.Comparison) int {
		if rank(a) != rank(b) {
			return rank(a) - rank(b)
		}
		if descending {
			a, b = b, a
		}
		return cmp.Or(cmp.Compare(figure(a), figure(b)), strings.Compare(a.Name, b.Name))
	})
}

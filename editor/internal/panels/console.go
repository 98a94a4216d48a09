//go:build cgo

package panels

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/molt-engine/molt/editor/internal/codeeditor"
	"github.com/molt-engine/molt/editor/internal/journal"
	"github.com/molt-engine/molt/editor/internal/ui"
	"github.com/molt-engine/molt/internal/text/layout"
)

var levelColors = [journal.Levels]ui.Color{ui.Ink, ui.Soft, ui.Amber, ui.Red}

type console struct {
	entries    []journal.Entry
	version    int
	counts     [journal.Levels]int
	latest     journal.Entry // that is not a log
	latestAt   time.Time
	buildError journal.Entry // the first of the latest build

	filter  consoleFilter
	lines   []consoleLine
	laidOut consoleFilter // that lines were made for
}

type consoleFilter struct {
	search           string
	hidden           [journal.Levels]bool
	columns, version int
}

// consoleLine is one line on the screen. Entries are wrapped in advance, so that all lines have one height.
type consoleLine struct {
	entry int
	first bool
	text  string
}

func (c *console) read(j *journal.Journal) {
	entries, version := j.Read(c.version)
	if version == c.version {
		return
	}
	c.entries, c.version, c.counts, c.buildError = entries, version, [journal.Levels]int{}, journal.Entry{}
	var latest journal.Entry
	for _, entry := range entries {
		if entry.Detail {
			continue
		}
		if c.counts[entry.Level]++; entry.Level != journal.Log {
			latest = entry
		}
		if entry.FromBuild() && entry.Level == journal.Error && c.buildError.Text == "" {
			c.buildError = entry
		}
	}
	if latest != c.latest {
		c.latest, c.latestAt = latest, time.Now()
	}
}

func (e *Editor) showConsole() {
	c := &e.console
	if e.ui.Button("Clear") {
		e.bench.Journal.Clear()
	}
	e.ui.Divider()
	for level, name := range [journal.Levels]string{"Logs", "Notices", "Warnings", "Errors"} {
		color := ui.Soft
		if c.counts[level] > 0 && level >= int(journal.Warning) {
			color = levelColors[level]
		}
		hidden := &c.filter.hidden[level]
		if *hidden {
			color = ui.Faint.Alpha(0.6)
		}
		imgui.PushStyleColorU32(imgui.ColText, color.Packed())
		if e.ui.Toggle(fmt.Sprintf("%s %d###%[1]s", name, c.counts[level]), false, "Show or hide") {
			*hidden = !*hidden
		}
		imgui.PopStyleColor()
		imgui.SameLineV(0, e.ui.Px(2))
	}
	e.ui.Search("Filter", &c.filter.search, -1)
	if e.View.Fault != nil {
		e.remedies()
	}
	imgui.PushStyleColorU32(imgui.ColChildBg, ui.Well.Packed())
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, e.ui.Size(8, 5))
	visible := imgui.BeginChildStrV("lines", ui.XY(0, 0), imgui.ChildFlagsAlwaysUseWindowPadding,
		imgui.WindowFlagsAlwaysVerticalScrollbar)
	imgui.PopStyleVar()
	imgui.PopStyleColor()
	if visible {
		e.ui.Mono(e.consoleLines)
	}
	imgui.EndChild()
}

func (e *Editor) consoleLines() {
	c := &e.console
	c.filter.columns, c.filter.version = max(int(imgui.ContentRegionAvail().X/ui.Width("0")), 20), c.version
	if c.filter != c.laidOut {
		e.layOutConsole()
	}
	following := imgui.ScrollY() >= imgui.ScrollMaxY()
	imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, e.ui.Size(0, 3))
	e.ui.List(len(c.lines), imgui.TextLineHeightWithSpacing(), func(i int) {
		line := c.lines[i]
		entry := c.entries[line.entry]
		imgui.PushIDInt(int32(i))
		defer imgui.PopID()
		color := levelColors[entry.Level]
		if entry.Detail {
			color = ui.Soft
			ui.Text(color, "  ")
			imgui.SameLine()
		}
		if line.first && entry.File != "" {
			e.link(entry)
			imgui.SameLine()
		}
		if ui.Text(color, line.text); imgui.IsItemClickedV(imgui.MouseButtonRight) {
			imgui.SetClipboardText(strings.TrimSpace(e.place(entry) + " " + entry.Text))
		}
	})
	if imgui.PopStyleVar(); following {
		imgui.SetScrollHereYV(1)
	}
}

func (e *Editor) layOutConsole() {
	c := &e.console
	c.lines, c.laidOut = c.lines[:0], c.filter
	search := strings.ToLower(c.filter.search)
	for i, entry := range c.entries {
		if c.filter.hidden[entry.Level] ||
			search != "" && !strings.Contains(strings.ToLower(e.place(entry)+entry.Text), search) {
			continue
		}
		text, taken, first := entry.Text, layout.Width(e.place(entry)), true
		if taken > 0 {
			text = " " + text
		}
		if entry.Count > 1 {
			text += fmt.Sprintf("  ×%d", entry.Count)
		}
		for paragraph := range strings.SplitSeq(strings.ReplaceAll(text, "\t", "    "), "\n") {
			for rest := []rune(layout.Safe(paragraph)); first || len(rest) > 0; taken, first = 0, false {
				n := breakAt(rest, max(c.filter.columns-taken-2, 1))
				c.lines, rest = append(c.lines, consoleLine{i, first, string(rest[:n])}), rest[n:]
			}
		}
	}
}

// breakAt returns how much of a text goes on a line: up to the last space that fits, if that is not too far back.
func breakAt(text []rune, columns int) int {
	if len(text) <= columns {
		return len(text)
	}
	for i, r := range slices.Backward(text[:columns]) {
		if r == ' ' && i > columns/2 {
			return i + 1
		}
	}
	return columns
}

func (e *Editor) place(entry journal.Entry) string {
	if entry.File == "" || entry.Line == 0 {
		return e.bench.Short(entry.File)
	}
	return fmt.Sprintf("%s:%d", e.bench.Short(entry.File), entry.Line)
}

// link shows the place of an entry, which opens in the user's code editor.
func (e *Editor) link(entry journal.Entry) {
	ui.Text(ui.Accent, e.place(entry))
	if e.ui.Mark(e.place(entry)); imgui.IsItemHovered() {
		low, high := imgui.ItemRectMin(), imgui.ItemRectMax()
		ui.Line(ui.XY(low.X, high.Y), high, ui.Accent, 1)
		imgui.SetMouseCursor(imgui.MouseCursorHand)
	}
	if imgui.IsItemClicked() {
		e.report(codeeditor.Open(e.bench.Abs(entry.File), entry.Line))
	}
}

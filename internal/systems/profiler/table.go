package profiler

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/text/layout"
	"github.com/molt-engine/molt/systems/profile"
)

// TableOptions describes the terminal.
type TableOptions struct {
	Colour bool
	// Width is in cells, and 0 is no limit. Lesser columns give way to fit it.
	Width int
}

const (
	barCells    = 10
	shownSpikes = 5
	shownParts  = 3
)

// page gathers lines and tables, to be written at once.
type page struct {
	TableOptions
	text strings.Builder
}

func (p *page) line(style layout.Style, format string, args ...any) {
	p.text.WriteString(style.Paint(layout.Clip(layout.Safe(fmt.Sprintf(format, args...)), p.Width), p.Colour) + "\n")
}

func (p *page) blank()                { p.text.WriteByte('\n') }
func (p *page) table(t *layout.Table) { p.text.WriteString(t.Render(p.Width, p.Colour)) }

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.text.String())
	return err
}

// WriteTable shows a report: the game's systems and then the engine's work, each with the costliest first.
func WriteTable(w io.Writer, report profile.Report, options TableOptions) error {
	p := page{TableOptions: options}
	title := fmt.Sprintf("Generation %d, %s", report.Generation, layout.Plural(report.Ticks, "tick"))
	if report.Ticks < report.RequestedTicks {
		title += fmt.Sprintf(" (all that are available of the %s asked for)",
			layout.Count(float64(report.RequestedTicks)))
	}
	p.line(layout.Bold, "%s", title)
	if len(report.Systems) == 0 {
		p.line(layout.Plain, "Nothing has run yet.")
		return p.writeTo(w)
	}

	changeHead := ""
	if change := report.Tick.Change; change != nil {
		changeHead = fmt.Sprint("vs gen ", change.Generation)
	}
	table := layout.Table{
		Head: []string{
			"system", "calls", "entities", "mean", "p50", "p99", "max", "ns/entity", "share", "", changeHead,
		},
		Left: []int{barColumn, changeColumn},
		Drop: []int{4, 1, 7, 6, 2, barColumn, 5},
	}
	systems := slices.Clone(report.Systems)
	slices.SortStableFunc(systems, func(a, b profile.System) int { return cmp.Compare(b.Share, a.Share) })
	for _, style := range []layout.Style{layout.Plain, layout.Dim} {
		for _, s := range systems {
			if isEngine(s.Name) == (style == layout.Dim) {
				addSystem(&table, style, s)
			}
		}
	}
	if report.Ticks > 0 {
		addSystem(&table, layout.Bold, report.Tick)[barColumn].Text = ""
	}
	p.blank()
	p.table(&table)
	if len(report.Removed) > 0 {
		p.blank()
		p.line(layout.Dim, "No longer running: %s", strings.Join(report.Removed, ", "))
	}
	p.spikes(report)
	return p.writeTo(w)
}

const barColumn, changeColumn = 9, 10

func addSystem(table *layout.Table, style layout.Style, s profile.System) []layout.Cell {
	var entities, perEntity, share string
	if s.Entities > 0 {
		entities, perEntity = layout.Count(s.Entities), fmt.Sprintf("%.2f", s.NSPerEntity)
		if s.NSPerEntity >= 100 {
			perEntity = layout.Count(s.NSPerEntity)
		}
	}
	if s.Share > 0 {
		share = layout.Percent(s.Share)
	}
	row := table.Add(style, s.Name, layout.Count(float64(s.Calls)), entities, layout.Time(s.MeanUS),
		layout.Time(s.P50US),
		layout.Time(s.P99US), layout.Time(s.MaxUS), perEntity, share, layout.Bar(s.Share, barCells))
	if style == layout.Plain {
		row[barColumn].Style = layout.Cyan
	}
	// Engine work comes and goes with what the game does, which is no news.
	if c := s.Change; c != nil && (!isEngine(s.Name) || c.Verdict != profile.New && c.Verdict != profile.Unknown) {
		row[changeColumn] = verdictCell(c.Verdict, c.Speedup)
	}
	for i, zone := range s.Zones {
		branch := "  ├ "
		if i == len(s.Zones)-1 {
			branch = "  └ "
		}
		table.Add(layout.Dim, branch+zone.Name, layout.Count(float64(zone.Calls)), "", layout.Time(zone.MeanUS),
			"", "", "", "", layout.Percent(zone.Share)+" of system", layout.Bar(zone.Share*s.Share, barCells))
	}
	return row
}

func verdictCell(verdict profile.Verdict, speedup float64) layout.Cell {
	factor := ""
	if speedup > 0 {
		factor = fmt.Sprintf("%.2f× ", max(speedup, 1/speedup))
	}
	switch verdict {
	case profile.Faster:
		return layout.Cell{Text: factor + "faster", Style: layout.Green}
	case profile.Slower:
		return layout.Cell{Text: factor + "slower", Style: layout.Red}
	case profile.Workload:
		return layout.Cell{Text: "load changed", Style: layout.Yellow}
	case profile.Unknown:
		return layout.Cell{Text: "cannot tell", Style: layout.Dim}
	}
	return layout.Cell{Text: layout.Safe(string(verdict)), Style: layout.Dim}
}

func (p *page) spikes(report profile.Report) {
	if report.OverBudget == 0 {
		return
	}
	p.blank()
	p.line(layout.Yellow, "%s of %s ran over the budget of %s",
		layout.Count(float64(report.OverBudget)), layout.Plural(report.Ticks, "tick"), layout.Time(report.BudgetUS))
	table := layout.Table{Head: []string{"worst", "took", "mostly in"}, Left: []int{2}, Squeeze: 2}
	for _, spike := range report.Spikes[:min(len(report.Spikes), shownSpikes)] {
		var parts []string
		for i, part := range spike.Parts[:min(len(spike.Parts), shownParts)] {
			if i == 0 || part.DurationUS >= spike.DurationUS/100 {
				parts = append(parts, part.Name+" "+layout.Time(part.DurationUS))
			}
		}
		table.Add(layout.Plain, fmt.Sprint("tick ", spike.Tick), layout.Time(spike.DurationUS),
			strings.Join(parts, ", "))
	}
	p.table(&table)
}

// Package layout sets the profiler's figures as tables for a terminal.
package layout

import (
	"slices"
	"strings"
)

// Style is the parameter of an ANSI graphics sequence.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Paint returns text in this style if colour is on.
func (s Style) Paint(text string, colour bool) string {
	if !colour || s == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// Cell is one entry of a table.
type Cell struct {
	Text  string
	Style Style
}

// Table aligns cells under headings. Every cell goes through Safe.
type Table struct {
	Head []string
	// Left lists the columns of text besides the first. The others hold figures, and align right.
	Left []int
	// Drop lists the columns to give up, in order, when the table is too wide.
	Drop []int
	// Squeeze is the column to clip when the table is too wide.
	Squeeze int

	rows [][]Cell
}

// Add appends a row and returns its cells, so that some can be given another style.
func (t *Table) Add(style Style, texts ...string) []Cell {
	row := make([]Cell, len(t.Head))
	for i, text := range texts {
		row[i] = Cell{Safe(text), style}
	}
	t.rows = append(t.rows, row)
	return row
}

// Render returns the table in lines of at most width cells (0: any). A column with no entries is left out.
func (t *Table) Render(width int, colour bool) string {
	widths := t.fit(width)
	head := make([]Cell, len(t.Head))
	for i, text := range t.Head {
		head[i] = Cell{text, Dim}
	}
	var out strings.Builder
	for _, row := range slices.Concat([][]Cell{head}, t.rows) {
		var line strings.Builder
		for i, cell := range row {
			if widths[i] == 0 {
				continue
			}
			text := Clip(cell.Text, widths[i])
			padding := strings.Repeat(" ", widths[i]-Width(text))
			if text = cell.Style.Paint(text, colour); i == 0 || slices.Contains(t.Left, i) {
				line.WriteString(text + padding + gap)
			} else {
				line.WriteString(padding + text + gap)
			}
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return out.String()
}

const (
	gap = "  "
	// The squeezed column shrinks to comfortable before any column is dropped, and to cramped after.
	comfortable, cramped = 24, 8
)

// fit returns the width of each column, 0 for one that is left out.
func (t *Table) fit(limit int) []int {
	widths := make([]int, len(t.Head))
	for _, row := range t.rows {
		for i, cell := range row {
			if cell.Text != "" {
				widths[i] = max(widths[i], Width(cell.Text), Width(t.Head[i]))
			}
		}
	}
	if limit <= 0 {
		return widths
	}
	excess := func() int {
		total := -len(gap)
		for _, w := range widths {
			if w > 0 {
				total += w + len(gap)
			}
		}
		return total - limit
	}
	wanted := widths[t.Squeeze]
	widths[t.Squeeze] = min(wanted, comfortable)
	for _, i := range t.Drop {
		if excess() > 0 {
			widths[i] = 0
		}
	}
	widths[t.Squeeze] = min(wanted, max(widths[t.Squeeze]-excess(), cramped))
	return widths
}

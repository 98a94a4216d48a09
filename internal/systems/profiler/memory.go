package profiler

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/text/layout"
)

// Memory says where a world's memory goes. Components and Tables are two views of the same columns.
type Memory struct {
	Components []ComponentMemory `json:"components"`
	Tables     []TableMemory     `json:"tables"`
	// Heap holds the contents of strings and lists.
	Heap Usage `json:"heap"`
	// History holds the snapshots for rewinding; its reserve is its budget.
	History Usage `json:"history"`
	// Libraries are those of earlier builds that ran in this process, and could not be unloaded.
	Libraries Usage `json:"libraries,omitzero"`
}

// Usage is memory in use, out of what is set aside.
type Usage struct {
	UsedBytes     int64 `json:"used_bytes"`
	ReservedBytes int64 `json:"reserved_bytes"`
}

// ComponentMemory sums one component's columns over all tables.
type ComponentMemory struct {
	Name     string `json:"name"`
	Entities int    `json:"entities"`
	Usage
}

// TableMemory sums the columns of one table.
type TableMemory struct {
	Components []string `json:"components"`
	Entities   int      `json:"entities"`
	Usage
}

// WriteMemory shows a memory report, the largest users first.
func WriteMemory(w io.Writer, memory Memory, options TableOptions) error {
	var columns Usage
	entities := 0
	tables := make([]ComponentMemory, len(memory.Tables))
	for i, t := range memory.Tables {
		tables[i] = ComponentMemory{cmp.Or(strings.Join(t.Components, ", "), "(no components)"), t.Entities, t.Usage}
		columns.UsedBytes += t.UsedBytes
		columns.ReservedBytes += t.ReservedBytes
		entities += t.Entities
	}
	p := page{TableOptions: options}
	totals := []ComponentMemory{
		{"tables", entities, columns}, {"strings and lists", -1, memory.Heap}, {"history", -1, memory.History},
	}
	if memory.Libraries != (Usage{}) {
		totals = append(totals, ComponentMemory{"old libraries", -1, memory.Libraries})
	}
	p.usage("memory", totals)
	p.usage("component", slices.Clone(memory.Components))
	p.usage("table", tables)
	return p.writeTo(w)
}

// usage sorts rows and adds them as a table. A negative number of entities is left blank.
func (p *page) usage(title string, rows []ComponentMemory) {
	if len(rows) == 0 {
		return
	}
	slices.SortStableFunc(rows, func(a, b ComponentMemory) int { return cmp.Compare(b.UsedBytes, a.UsedBytes) })
	var total int64
	for _, row := range rows {
		total += row.UsedBytes
	}
	table := layout.Table{Head: []string{title, "entities", "used", "reserved", ""}, Left: []int{4}, Drop: []int{4}}
	for _, row := range rows {
		entities := ""
		if row.Entities >= 0 {
			entities = layout.Count(float64(row.Entities))
		}
		table.Add(layout.Plain, row.Name, entities, layout.Bytes(row.UsedBytes), layout.Bytes(row.ReservedBytes),
			layout.Bar(ratio(row.UsedBytes, total), barCells))[4].Style = layout.Cyan
	}
	if p.text.Len() > 0 {
		p.blank()
	}
	p.table(&table)
}

// Package profile describes where the time of a tick goes. Times are wall time in microseconds, and a share is a
// fraction of 1.
package profile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/molt-engine/molt/internal/text/layout"
)

// Report covers one generation of the code, or its last few ticks.
type Report struct {
	Generation int `json:"generation"`
	// Ticks is how many ticks are covered. It is less than RequestedTicks if no more were available.
	Ticks          int `json:"ticks"`
	RequestedTicks int `json:"requested_ticks,omitempty"`
	// Tick times the tick as a whole, under the name "tick".
	Tick System `json:"tick"`
	// Systems are in the order in which they first ran. Engine work has names that start "molt::".
	Systems []System `json:"systems"`
	// Removed names the systems that ran in the build before, and not in this one.
	Removed  []string `json:"removed,omitempty"`
	BudgetUS float64  `json:"budget_us"`
	// OverBudget counts the ticks that ran over. Spikes holds the worst and the latest of them, worst first.
	OverBudget int     `json:"over_budget"`
	Spikes     []Spike `json:"spikes"`
}

// System sums up the runs of one system. Mean and maximum are exact; percentiles are within 1%.
type System struct {
	Name       string `json:"name"`
	Generation int    `json:"generation"`
	Calls      int    `json:"calls"`
	// Entities is the mean for a run.
	Entities float64 `json:"entities"`
	MeanUS   float64 `json:"mean_us"`
	P50US    float64 `json:"p50_us"`
	P99US    float64 `json:"p99_us"`
	MaxUS    float64 `json:"max_us"`
	// Share is the part of the tick spent here. Work between ticks has none. Shares add up to 1 on one thread, and
	// to more where systems overlap.
	Share       float64 `json:"share"`
	NSPerEntity float64 `json:"ns_per_entity"`
	Zones       []Zone  `json:"zones,omitempty"`
	// Change is nil if no other build has run.
	Change *Change `json:"change,omitempty"`
}

// Zone is a part of a system, marked with MOLT_ZONE. Time in a zone within itself is counted once.
type Zone struct {
	Name string `json:"name"`
	// Calls counts the times that the zone was entered.
	Calls int `json:"calls"`
	// MeanUS is the time in the zone for each run of its system: Share of the system's mean.
	MeanUS float64 `json:"mean_us"`
	// Share is the part of its system's time, on all the threads that ran it.
	Share float64 `json:"share"`
}

// Change sets a system against the build before.
type Change struct {
	// Generation is the build before.
	Generation int `json:"generation"`
	// BeforeUS and AfterUS are the times of a typical run, which outliers do not move.
	BeforeUS float64 `json:"before_us"`
	AfterUS  float64 `json:"after_us"`
	// Speedup is BeforeUS over AfterUS, or 0 if either is missing.
	Speedup float64 `json:"speedup"`
	Verdict Verdict `json:"verdict"`
}

// Verdict says whether a difference in time is real.
type Verdict string

// The verdicts.
const (
	Faster   Verdict = "faster"
	Slower   Verdict = "slower"
	Same     Verdict = "same"     // the times are within a tenth of each other, and any difference is noise
	Workload Verdict = "workload" // the time moved, and the number of entities explains it
	Unknown  Verdict = "unknown"  // the runs are too few or too uneven to tell
	New      Verdict = "new"      // the build before did not run this system
)

// Spike is a tick that ran over its budget.
type Spike struct {
	Tick       uint64  `json:"tick"`
	DurationUS float64 `json:"duration_us"`
	// Parts are the systems and engine work of that tick, longest first.
	Parts []Part `json:"parts"`
}

// Part is the time that one system took in one tick.
type Part struct {
	Name       string  `json:"name"`
	DurationUS float64 `json:"duration_us"`
}

// String returns the timings as a plain table.
func (r Report) String() string {
	table := layout.Table{Head: []string{"system", "calls", "entities", "mean", "p50", "p99", "max", "share"}}
	for _, s := range r.Systems {
		table.Add(layout.Plain, s.Name, strconv.Itoa(s.Calls), layout.Count(s.Entities), layout.Time(s.MeanUS),
			layout.Time(s.P50US), layout.Time(s.P99US), layout.Time(s.MaxUS), layout.Percent(s.Share))
	}
	var out strings.Builder
	fmt.Fprintf(&out, "generation %d, %s, mean %s, %d over budget\n",
		r.Generation, layout.Plural(r.Ticks, "tick"), layout.Time(r.Tick.MeanUS), r.OverBudget)
	out.WriteString(table.Render(0, false))
	return out.String()
}

package profiler

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/molt-engine/molt/internal/text/layout"
	"github.com/molt-engine/molt/systems/profile"
)

// Rounds holds a system's mean time in each round, for two builds that ran in turn. A build that lacks the system has
// no times.
type Rounds struct {
	Name              string
	BeforeUS, AfterUS []float64
}

// Removed is the verdict on a system that only the earlier build has.
const Removed profile.Verdict = "removed"

// Comparison is a system's speed in one build against another.
type Comparison struct {
	Name   string `json:"name"`
	Rounds int    `json:"rounds"`
	// BeforeUS and AfterUS are the times of a typical round, and Speedup is their ratio.
	BeforeUS float64 `json:"before_us"`
	AfterUS  float64 `json:"after_us"`
	// Speedup is the median of before over after, round by round; the true figure is likely between Low and High.
	// All three are 0 if no round timed both builds.
	Speedup float64         `json:"speedup"`
	Low     float64         `json:"low"`
	High    float64         `json:"high"`
	Verdict profile.Verdict `json:"verdict"`
}

const (
	fewestRounds = 3
	// With this many, the true median lies between the least and the greatest round 98 times in 100.
	boundingRounds = 7
)

// Compare judges each system. Rounds are paired, so that drift cancels, and medians keep a disturbed round from
// deciding. A verdict needs three rounds; seven or more give a tight spread.
func Compare(systems []Rounds) []Comparison {
	comparisons := make([]Comparison, len(systems))
	for i, rounds := range systems {
		comparisons[i] = rounds.compare()
	}
	return comparisons
}

func (r Rounds) compare() Comparison {
	var logs, levels []float64
	for i := range min(len(r.BeforeUS), len(r.AfterUS)) {
		if isTime(r.BeforeUS[i]) && isTime(r.AfterUS[i]) {
			logs = append(logs, math.Log(r.BeforeUS[i]/r.AfterUS[i]))
			levels = append(levels, math.Sqrt(r.BeforeUS[i]*r.AfterUS[i]))
		}
	}
	c := Comparison{Name: r.Name, Rounds: len(logs), BeforeUS: medianTime(r.BeforeUS), AfterUS: medianTime(r.AfterUS)}
	if len(logs) > 0 {
		middle := median(logs)
		margin := marginOfMedian(logs, middle)
		c.Speedup, c.Low, c.High = math.Exp(middle), math.Exp(middle-margin), math.Exp(middle+margin)
		if len(logs) >= boundingRounds {
			c.Low, c.High = max(c.Low, math.Exp(slices.Min(logs))), min(c.High, math.Exp(slices.Max(logs)))
		}
		// Each side's own median could come from another round, and so contradict the ratio.
		level, half := median(levels), math.Sqrt(c.Speedup)
		c.BeforeUS, c.AfterUS = level*half, level/half
	}
	switch {
	case len(r.BeforeUS) == 0 && len(r.AfterUS) > 0:
		c.Verdict = profile.New
	case len(r.AfterUS) == 0 && len(r.BeforeUS) > 0:
		c.Verdict = Removed
	case len(logs) < fewestRounds:
		c.Verdict = profile.Unknown
	case math.Abs(c.BeforeUS-c.AfterUS) <= micros(leastNS):
		c.Verdict = profile.Same
	case c.Low > 1 && c.Speedup > leastFactor:
		c.Verdict = profile.Faster
	case c.High < 1 && c.Speedup < 1/leastFactor:
		c.Verdict = profile.Slower
	default:
		c.Verdict = undecided(c.BeforeUS*1e3, c.AfterUS*1e3)
	}
	return c
}

// marginOfMedian returns a few standard errors of the median, and more of them when the values are few.
func marginOfMedian(values []float64, middle float64) float64 {
	deviations := make([]float64, len(values))
	for i, value := range values {
		deviations[i] = math.Abs(value - middle)
	}
	// For normal noise, 1.483 turns a median deviation into a standard one, and a median errs 1.253 times as much
	// as a mean.
	n := float64(len(values))
	return (2.5 + 5/n) * 1.483 * 1.253 * median(deviations) / math.Sqrt(n)
}

func isTime(us float64) bool { return us > 0 && !math.IsInf(us, 0) }

func medianTime(rounds []float64) float64 {
	var times []float64
	for _, us := range rounds {
		if isTime(us) {
			times = append(times, us)
		}
	}
	return median(times)
}

// WriteComparison shows the result of Compare for two generations.
func WriteComparison(w io.Writer, before, after int, comparisons []Comparison, options TableOptions) error {
	p := page{TableOptions: options}
	table := layout.Table{
		Head: []string{"system", fmt.Sprint("gen ", before), fmt.Sprint("gen ", after), "speed", "spread", "verdict"},
		Left: []int{5},
		Drop: []int{1, 2},
	}
	rounds := 0
	for _, c := range comparisons {
		cells := []string{c.Name, "", "", "", ""}
		if c.Verdict != profile.New {
			cells[1] = layout.Time(c.BeforeUS)
		}
		if c.Verdict != Removed {
			cells[2] = layout.Time(c.AfterUS)
		}
		if c.Rounds > 0 {
			cells[3] = fmt.Sprintf("%.2f×", c.Speedup)
		}
		if c.Rounds >= fewestRounds {
			cells[4] = fmt.Sprintf("%.2f to %.2f", c.Low, c.High)
		}
		table.Add(layout.Plain, cells...)[5] = verdictCell(c.Verdict, c.Speedup)
		rounds = max(rounds, c.Rounds)
	}
	p.line(layout.Bold, "Generation %d against %d, %s", after, before, layout.Plural(rounds, "round"))
	if len(comparisons) > 0 {
		p.blank()
		p.table(&table)
	}
	return p.writeTo(w)
}

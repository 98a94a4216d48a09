package profiler

import (
	"cmp"
	"slices"
	"strings"
)

// MarkKind is the sort of event that a mark stands for.
type MarkKind string

// The kinds of mark.
const (
	Reload MarkKind = "reload"
	Fault  MarkKind = "fault"
)

const (
	maxMarks    = 256
	maxMarkText = 1024
)

// Mark is an event to show among the ticks.
type Mark struct {
	Kind MarkKind
	Text string
	Tick uint64
	// Index is how many of Recent.Ticks came before the mark. Tick cannot place it, since a rewind repeats numbers.
	Index int
}

type mark struct {
	Mark
	ticksBefore uint64
}

// TickTime is the length of one tick.
type TickTime struct {
	Tick       uint64
	Generation int
	DurationUS float64
	OverBudget bool
}

// Recent is the data for a plot of tick time, oldest first.
type Recent struct {
	Ticks    []TickTime
	Marks    []Mark
	BudgetUS float64
}

// Mark notes an event that happens now.
func (r *Recorder) Mark(kind MarkKind, text string, tick uint64) {
	if len(text) > maxMarkText {
		text = strings.ToValidUTF8(text[:maxMarkText], "") + "…"
	}
	if len(r.marks) == maxMarks {
		r.marks = slices.Delete(r.marks, 0, 1)
	}
	m := Mark{Kind: kind, Text: text, Tick: tick}
	r.marks = append(r.marks, mark{m, r.tickCount})
	if r.trace != nil {
		r.trace.mark(m, Now())
	}
}

// Recent returns up to n of the last ticks, of any generation, and the marks among them.
func (r *Recorder) Recent(n int) Recent {
	count := min(uint64(max(n, 0)), r.tickCount, tickRing)
	first := r.tickCount - count
	recent := Recent{Ticks: make([]TickTime, count), BudgetUS: micros(r.budget)}
	for i := range count {
		tick := &r.ticks[(first+i)%tickRing]
		recent.Ticks[i] = TickTime{tick.number, tick.generation.number, micros(tick.duration), tick.overBudget}
	}
	for _, m := range r.marks {
		if m.ticksBefore >= first {
			m.Index = int(m.ticksBefore - first)
			recent.Marks = append(recent.Marks, m.Mark)
		}
	}
	return recent
}

// SpanKind says what a span times.
type SpanKind uint8

// The kinds of span, each of which lies within those before it.
const (
	SpanRun   SpanKind = iota // a run of a system or of engine work
	SpanShare                 // one thread's part of a split run
	SpanZone                  // a zone's total, placed where it was first entered
)

// Span is a stretch of work, timed from the start of its tick.
type Span struct {
	Name                string
	Kind                SpanKind
	StartUS, DurationUS float64
	// Count is a run's entities, or a zone's calls.
	Count int
}

// Lanes is one tick laid out by thread.
type Lanes struct {
	TickTime
	// Threads holds the spans of each thread, by its number, in order of their start.
	Threads [][]Span
}

// Lanes returns the latest run of a tick, if it is recent or was kept as a spike.
func (r *Recorder) Lanes(tick uint64) (Lanes, bool) {
	for t := range r.latestTicks {
		if t.first < r.oldest() {
			break
		}
		if t.number == tick {
			return lanesOf(t, r.appendSamples(nil, t)), true
		}
	}
	var latest spike
	for _, g := range slices.Concat(r.history, []*generation{r.current}) {
		for _, s := range g.spikes.since(latest.end) {
			if s.number == tick && s.end > latest.end {
				latest = s
			}
		}
	}
	if latest.end == 0 {
		return Lanes{}, false
	}
	return lanesOf(&latest.tickRecord, latest.samples), true
}

func lanesOf(tick *tickRecord, samples []sample) Lanes {
	lanes := Lanes{TickTime: TickTime{tick.number, tick.generation.number, micros(tick.duration), tick.overBudget}}
	for _, s := range samples {
		span := Span{
			tick.generation.names[s.slot], SpanRun, micros(s.start - tick.start), micros(s.duration), int(s.count),
		}
		switch s.kind {
		case kindRun:
		case kindShare:
			span.Kind = SpanShare
		case kindZone:
			span.Kind = SpanZone
		default:
			continue
		}
		for len(lanes.Threads) <= int(s.thread) {
			lanes.Threads = append(lanes.Threads, nil)
		}
		lanes.Threads[s.thread] = append(lanes.Threads[s.thread], span)
	}
	for _, spans := range lanes.Threads {
		slices.SortStableFunc(spans, func(a, b Span) int {
			return cmp.Or(cmp.Compare(a.StartUS, b.StartUS), cmp.Compare(a.Kind, b.Kind),
				cmp.Compare(b.DurationUS, a.DurationUS))
		})
	}
	return lanes
}

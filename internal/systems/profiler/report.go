package profiler

import (
	"slices"

	"github.com/molt-engine/molt/systems/profile"
)

// Report sums up the current generation: all of it for 0, or else as many of its last ticks as are still held, with
// the work before and after each.
func (r *Recorder) Report(lastTicks int) profile.Report {
	r.settle()
	g, before := r.current, lastTicked(r.history)
	view := window{series: g.series, overBudget: g.spikes.count}
	if lastTicks > 0 {
		view = r.window(lastTicks)
	}
	report := profile.Report{
		Generation:     g.number,
		Ticks:          int(view.series[slotTick].calls),
		RequestedTicks: max(lastTicks, 0),
		Tick:           summarise(g.number, view.series, slotTick, before),
		Systems:        []profile.System{},
		BudgetUS:       micros(r.budget),
		OverBudget:     view.overBudget,
		Spikes:         []profile.Spike{},
	}
	for i := range view.series[slotOther:] {
		slot := (i+fixedSlots-slotOther)%(len(view.series)-slotOther) + slotOther // the fixed rows come last
		if s := &view.series[slot]; s.calls > 0 && !s.isZone {
			report.Systems = append(report.Systems, summarise(g.number, view.series, uint16(slot), before))
		}
	}
	for _, s := range g.spikes.since(view.from) {
		report.Spikes = append(report.Spikes, s.breakdown())
	}
	if before != nil && g.hasTicked() {
		for i := range before.series[fixedSlots:] {
			s := &before.series[fixedSlots+i]
			if s.total > s.between && !s.isZone && !isEngine(s.name) && g.find(s.name) == nil {
				report.Removed = append(report.Removed, s.name)
			}
		}
	}
	return report
}

// History returns a system's timings in each recent generation that ran it, the last to run at the end.
func (r *Recorder) History(name string) []profile.System {
	r.settle()
	var history []profile.System
	all := slices.Concat(r.history, []*generation{r.current})
	for i, g := range all {
		if g.find(name) != nil {
			history = append(history, summarise(g.number, g.series, g.slots[name], lastTicked(all[:i])))
		}
	}
	return history
}

// window is a stretch of the current generation, from a position in the ring until now.
type window struct {
	series     []series
	from       uint64
	overBudget int
}

func (r *Recorder) window(lastTicks int) window {
	view := window{series: make([]series, len(r.current.series)), from: r.lead}
	for i := range view.series {
		s := &r.current.series[i]
		view.series[i] = series{name: s.name, isZone: s.isZone, zones: s.zones}
	}
	var ticks []*tickRecord
	for tick := range r.latestTicks {
		if len(ticks) == lastTicks || tick.first < r.oldest() {
			break
		}
		if tick.generation == r.current {
			ticks, view.from = append(ticks, tick), tick.first
		}
	}
	for _, tick := range slices.Backward(ticks) {
		r.foldInto(view.series, max(tick.lead, r.oldest()), tick.end)
		if tick.overBudget {
			view.overBudget++
		}
	}
	r.foldInto(view.series, max(r.lead, r.oldest()), r.settled())
	return view
}

// latestTicks yields the ticks that are still held, newest first.
func (r *Recorder) latestTicks(yield func(*tickRecord) bool) {
	for age := range min(r.tickCount, tickRing) {
		if !yield(&r.ticks[(r.tickCount-1-age)%tickRing]) {
			return
		}
	}
}

func summarise(number int, all []series, slot uint16, before *generation) profile.System {
	s := &all[slot]
	buckets := s.buckets()
	system := profile.System{
		Name:        s.name,
		Generation:  number,
		Calls:       int(s.calls),
		Entities:    ratio(s.count, s.calls),
		MeanUS:      ratio(s.total, s.calls) / 1e3,
		P50US:       micros(s.percentile(buckets, 50)),
		P99US:       micros(s.percentile(buckets, 99)),
		MaxUS:       micros(s.longest),
		Share:       ratio(s.total-s.between, all[slotTick].total),
		NSPerEntity: ratio(s.total, s.count),
	}
	for _, slot := range s.zones {
		if zone := &all[slot]; zone.calls > 0 {
			// Zones are timed on each thread, so they are set against the work of all threads.
			work := s.total + s.overlap
			system.Zones = append(system.Zones, profile.Zone{
				Name:   zone.name,
				Calls:  int(zone.count),
				MeanUS: ratio(zone.total, s.calls) / 1e3 * ratio(s.total, work),
				Share:  ratio(zone.total, work),
			})
		}
	}
	if before != nil {
		old := before.find(s.name)
		if slot == slotTick {
			old = &before.series[slotTick]
		}
		system.Change = change(old, s)
		system.Change.Generation = before.number
	}
	return system
}

func micros(ns int64) float64 { return float64(ns) / 1e3 }

// ratio divides, giving 0 where there is nothing to divide by: JSON has no NaN.
func ratio[T int | int64 | float64](a, b T) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}

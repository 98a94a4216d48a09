package profiler

import (
	"slices"
	"strings"
)

const (
	maxGenerations = 16   // kept besides the current one
	maxSeries      = 4096 // rows and zones in one generation; further rows share one, and so do each system's further zones
	maxZones       = 1024 // in one system; further zones share one

	tickName     = "tick"
	enginePrefix = "molt::"
	moreZones    = "(more zones)"
)

// Every generation starts with these series.
const (
	slotTick = iota
	slotOther
	slotUnlisted
	fixedSlots
)

// generation holds the timings of one build.
type generation struct {
	number int
	series []series
	slots  map[string]uint16
	zones  map[zoneKey]uint16
	// names is by slot. It outlives series, for the recent ticks that still refer to it.
	names  []string
	spikes spikes
}

type zoneKey struct {
	system uint16
	name   string
}

func newGeneration(number int) *generation {
	g := &generation{number: number, slots: map[string]uint16{}, zones: map[zoneKey]uint16{}}
	g.add(tickName) // not in slots, so that a system may be called tick
	for _, name := range []string{"molt::other", "molt::unlisted"} {
		g.slots[name] = g.add(name)
	}
	return g
}

func isEngine(name string) bool { return strings.HasPrefix(name, enginePrefix) }

func (g *generation) add(name string) uint16 {
	g.series, g.names = append(g.series, series{name: name}), append(g.names, name)
	return uint16(len(g.series) - 1)
}

func (g *generation) rowSlot(name string) uint16 {
	slot, ok := g.slots[name]
	if !ok {
		if len(g.series) >= maxSeries {
			return slotUnlisted
		}
		slot = g.add(name)
		g.slots[name] = slot
	}
	return slot
}

func (g *generation) zoneSlot(system uint16, name string) uint16 {
	if slot, ok := g.zones[zoneKey{system, name}]; ok {
		return slot
	}
	if name != moreZones && (len(g.series[system].zones) >= maxZones || len(g.series) >= maxSeries) {
		return g.zoneSlot(system, moreZones)
	}
	slot := g.add(strings.Clone(name)) // the caller's string may lie in memory that a runner writes
	g.series[slot].isZone = true
	g.series[system].zones = append(g.series[system].zones, slot)
	g.zones[zoneKey{system, g.names[slot]}] = slot
	return slot
}

// find returns the series of a row that has run, or nil.
func (g *generation) find(name string) *series {
	if slot, ok := g.slots[name]; ok && g.series[slot].calls > 0 {
		return &g.series[slot]
	}
	return nil
}

func (g *generation) hasTicked() bool { return g.series[slotTick].calls > 0 }

// retire frees all but the names.
func (g *generation) retire() { g.series, g.slots, g.zones, g.spikes = nil, nil, nil, spikes{} }

// SetGeneration says which build runs from now on, and aborts any open tick. Going back to a recent build carries on
// with its timings.
func (r *Recorder) SetGeneration(n int) {
	if n == r.current.number {
		return
	}
	r.AbortTick()
	r.settle()
	for i := range r.current.series {
		r.current.series[i].pack()
	}
	r.history = append(r.history, r.current)
	if i := slices.IndexFunc(r.history, func(g *generation) bool { return g.number == n }); i >= 0 {
		r.current = r.history[i]
		r.history = slices.Delete(r.history, i, i+1)
	} else {
		r.current = newGeneration(n)
	}
	if len(r.history) > maxGenerations {
		// Builds that never ticked go first, so that a run of them cannot push out the one to compare with.
		i := max(slices.IndexFunc(r.history, func(g *generation) bool { return !g.hasTicked() }), 0)
		r.history[i].retire()
		r.history = slices.Delete(r.history, i, i+1)
	}
	r.lead = r.head
}

// lastTicked returns the last of the generations that completed a tick, or nil.
func lastTicked(generations []*generation) *generation {
	for _, g := range slices.Backward(generations) {
		if g.hasTicked() {
			return g
		}
	}
	return nil
}

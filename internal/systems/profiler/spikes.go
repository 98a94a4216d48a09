package profiler

import (
	"cmp"
	"slices"

	"github.com/molt-engine/molt/systems/profile"
)

const keptSpikes = 8 // of the worst, and as many of the latest

type spike struct {
	tickRecord
	samples []sample
}

// spikes holds a generation's ticks that ran over. The buffers are reused, since every tick may be one.
type spikes struct {
	count         int
	worst, latest [keptSpikes]spike
}

func (r *Recorder) keepSpike(tick *tickRecord) {
	all := &r.current.spikes
	latest := &all.latest[all.count%keptSpikes]
	latest.tickRecord, latest.samples = *tick, r.appendSamples(latest.samples[:0], tick)
	all.count++

	mildest := &all.worst[0]
	for i := range all.worst {
		if all.worst[i].duration < mildest.duration {
			mildest = &all.worst[i]
		}
	}
	if tick.duration > mildest.duration {
		mildest.tickRecord, mildest.samples = *tick, append(mildest.samples[:0], latest.samples...)
	}
}

// since returns the spikes that ended after a position in the ring, each once, worst first.
func (s *spikes) since(position uint64) []spike {
	found := slices.DeleteFunc(slices.Concat(s.worst[:], s.latest[:]), func(s spike) bool { return s.end <= position })
	slices.SortFunc(found, func(a, b spike) int {
		return cmp.Or(cmp.Compare(b.duration, a.duration), cmp.Compare(b.end, a.end))
	})
	return slices.CompactFunc(found, func(a, b spike) bool { return a.end == b.end })
}

func (s *spike) breakdown() profile.Spike {
	totals := map[uint16]int64{}
	for _, sample := range s.samples {
		if sample.kind == kindRun || sample.kind == kindRemainder {
			totals[sample.slot] += sample.duration
		}
	}
	parts := make([]profile.Part, 0, len(totals))
	for slot, total := range totals {
		parts = append(parts, profile.Part{Name: s.generation.names[slot], DurationUS: micros(total)})
	}
	slices.SortFunc(parts, func(a, b profile.Part) int {
		return cmp.Or(cmp.Compare(b.DurationUS, a.DurationUS), cmp.Compare(a.Name, b.Name))
	})
	return profile.Spike{Tick: s.number, DurationUS: micros(s.duration), Parts: parts}
}

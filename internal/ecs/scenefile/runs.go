package scenefile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/molt-engine/molt/internal/ecs/store"
)

// appendRuns appends run-time ids in short: "1-3 9-7g2" is slots 1, 2 and 3, then 9, 8 and 7 in their second
// generation.
func appendRuns(dst []byte, runs ...store.Run) []byte {
	for i, run := range runs {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = strconv.AppendInt(dst, int64(run.First.Slot()), 10)
		if run.Len > 1 {
			dst = strconv.AppendInt(append(dst, '-'), int64(run.At(run.Len-1).Slot()), 10)
		}
		if generation := run.First.Generation(); generation > 1 {
			dst = strconv.AppendInt(append(dst, 'g'), int64(generation), 10)
		}
	}
	return dst
}

// parseRuns returns the runs that lie in slots from 1 to below limit, and passes over those that make no sense.
func parseRuns(text string, limit int) []store.Run {
	var runs []store.Run
	for run := range strings.FieldsSeq(text) {
		first, last, generation := parseRun(run)
		if min(first, last, generation) < 1 || max(first, last) >= limit || generation > store.MaxGeneration {
			continue
		}
		step := 1
		if last < first {
			step = -1
		}
		runs = append(runs, store.Run{First: store.MakeEntity(first, generation), Len: (last-first)*step + 1, Step: step})
	}
	return runs
}

// parseRun returns 0 for each part that is not a number.
func parseRun(run string) (first, last, generation int) {
	slots, suffix, later := strings.Cut(run, "g")
	generation = 1
	if later {
		generation, _ = strconv.Atoi(suffix)
	}
	from, to, several := strings.Cut(slots, "-")
	first, _ = strconv.Atoi(from)
	last = first
	if several {
		last, _ = strconv.Atoi(to)
	}
	return first, last, generation
}

// span is the slots of a run, and its place in a list.
type span struct{ low, high, run int }

func byLowestSlot(runs []store.Run) []span {
	spans := make([]span, len(runs))
	for i, run := range runs {
		low, high := run.Slots()
		spans[i] = span{low, high, i}
	}
	slices.SortFunc(spans, func(a, b span) int {
		if a.low == b.low {
			return a.run - b.run
		}
		return a.low - b.low
	})
	return spans
}

// withoutOverlaps drops each run that shares a slot with one that starts lower.
func withoutOverlaps(runs []store.Run) []store.Run {
	end := 0
	for _, s := range byLowestSlot(runs) {
		if s.low <= end {
			runs[s.run].Len = 0
		} else {
			end = s.high
		}
	}
	return slices.DeleteFunc(runs, func(run store.Run) bool { return run.Len == 0 })
}

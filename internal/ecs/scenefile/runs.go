package scenefile

import (
	"iter"
	"strconv"
	"strings"

	"github.com/molt-engine/molt/internal/ecs/store"
)

// appendRuns appends a list of run-time ids in short: "1-3 9-7g2" is slots 1, 2 and 3, then 9, 8 and 7 in their second
// generation.
func appendRuns(dst []byte, list []store.Entity) []byte {
	for first := true; len(list) > 0; first = false {
		n := 1
		if len(list) > 1 && (list[1] == list[0]+1 || list[1] == list[0]-1) {
			for step := list[1] - list[0]; n < len(list) && list[n] == list[n-1]+step; {
				n++
			}
		}
		if !first {
			dst = append(dst, ' ')
		}
		if dst = strconv.AppendInt(dst, int64(list[0].Slot()), 10); n > 1 {
			dst = strconv.AppendInt(append(dst, '-'), int64(list[n-1].Slot()), 10)
		}
		if generation := list[0].Generation(); generation > 1 {
			dst = strconv.AppendInt(append(dst, 'g'), int64(generation), 10)
		}
		list = list[n:]
	}
	return dst
}

// eachInRuns yields at most limit ids, all in slots from 1 to below limit, and passes over runs that make no sense.
func eachInRuns(runs string, limit int) iter.Seq[store.Entity] {
	return func(yield func(store.Entity) bool) {
		left := limit
		for run := range strings.FieldsSeq(runs) {
			first, last, generation := parseRun(run)
			if min(first, last, generation) < 1 || max(first, last) >= limit || generation > store.MaxGeneration {
				continue
			}
			step := 1
			if last < first {
				step = -1
			}
			for slot := first; slot != last+step; slot += step {
				if left--; left < 0 || !yield(store.MakeEntity(slot, generation)) {
					return
				}
			}
		}
	}
}

// parseRun returns 0 for each part that is not a number.
func parseRun(run string) (first, last, generation int) {
	slots, suffix, later := strings.Cut(run, "g")
	if generation = 1; later {
		generation, _ = strconv.Atoi(suffix)
	}
	from, to, several := strings.Cut(slots, "-")
	first, _ = strconv.Atoi(from)
	if last = first; several {
		last, _ = strconv.Atoi(to)
	}
	return first, last, generation
}

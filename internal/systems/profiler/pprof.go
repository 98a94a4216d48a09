package profiler

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	pprof "github.com/google/pprof/profile"
)

// WritePprof writes stacks that were sampled once a period as a profile that go tool pprof opens with no binary.
// A stack's system is its outermost frame, and also its label "system".
func WritePprof(w io.Writer, stacks []Stack, period time.Duration) error {
	if period <= 0 {
		return fmt.Errorf("The sampling period must be above zero, and is %v.", period)
	}
	// A mapping that claims its symbols keeps pprof from looking for a binary.
	mapping := &pprof.Mapping{
		ID: 1, File: "molt", HasFunctions: true, HasFilenames: true, HasLineNumbers: true, HasInlineFrames: true,
	}
	wall := &pprof.ValueType{Type: "wall", Unit: "nanoseconds"}
	out := &pprof.Profile{
		SampleType: []*pprof.ValueType{{Type: "samples", Unit: "count"}, wall},
		PeriodType: wall,
		Period:     int64(period),
		Mapping:    []*pprof.Mapping{mapping},
	}
	functions, locations := map[Frame]*pprof.Function{}, map[Frame]*pprof.Location{}
	locate := func(frame Frame) *pprof.Location {
		key := Frame{Function: cmp.Or(frame.Function, unknownFunction), File: frame.File}
		if functions[key] == nil {
			// With no SystemName, pprof shows the name as it is, and does not try to demangle it.
			functions[key] = &pprof.Function{ID: uint64(len(functions) + 1), Name: key.Function, Filename: key.File}
			out.Function = append(out.Function, functions[key])
		}
		if locations[frame] == nil {
			line := pprof.Line{Function: functions[key], Line: int64(frame.Line)}
			locations[frame] = &pprof.Location{
				ID: uint64(len(locations) + 1), Mapping: mapping, Line: []pprof.Line{line},
			}
			out.Location = append(out.Location, locations[frame])
		}
		return locations[frame]
	}
	for _, stack := range stacks {
		if stack.Count <= 0 {
			continue
		}
		sample := &pprof.Sample{
			Value: []int64{int64(stack.Count), int64(stack.Count) * int64(period)},
			Label: map[string][]string{"system": {stack.System}},
		}
		for _, frame := range slices.Concat(stack.Frames, []Frame{{Function: "system " + stack.System}}) {
			sample.Location = append(sample.Location, locate(frame))
		}
		out.Sample = append(out.Sample, sample)
	}
	if err := out.Write(w); err != nil {
		return fmt.Errorf("The pprof profile is incomplete: %w", err)
	}
	return nil
}

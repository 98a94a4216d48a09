package profiler

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestTraceHoldsLanesZonesAndMarks(t *testing.T) {
	r := newRig()
	r.ticks(1, run{"before the trace", us, 0})
	var out bytes.Buffer
	r.now = 0
	trace := r.Trace(&out)
	r.splitTick()
	r.run(run{"molt::reload", 1005, 0})
	r.SetGeneration(1)
	r.Mark(Reload, "generation 1", 2)
	r.BeginTick(3, r.now)
	r.run(run{"\"odd\"\x1b", us, 0})
	r.AbortTick()
	r.Mark(Fault, "null\nwrite", 3)
	if err := errors.Join(trace.Close(), trace.Close()); err != nil {
		t.Fatal(err)
	}
	r.splitTick()

	var file struct {
		TraceEvents []struct {
			Name, Ph string
			Tid      int
			TS, Dur  float64
			Args     struct{ Name, Text string }
		}
	}
	if err := json.Unmarshal(out.Bytes(), &file); err != nil {
		t.Fatalf("%v in\n%s", err, &out)
	}
	var got []string
	for _, e := range file.TraceEvents {
		if e.Ph == "M" || e.Ph == "i" {
			got = append(got, fmt.Sprint(e.Ph, e.Tid, " ", e.Name, " ", e.Args.Name, e.Args.Text))
		} else {
			got = append(got, fmt.Sprint(e.Ph, e.Tid, " ", e.Name, " ", e.TS, "+", e.Dur))
		}
	}
	equal(t, got, []string{
		"M0 process_name Molt", "M1 thread_name main", "X1 tick 0+100", "X1 sort 2+20", "M2 thread_name worker 1",
		"b2 search 6+0", "e2 search 46+0", "X1 move 1+69", "X2 move 5+74", "X1 move 0+80", "X2 audio 80+15",
		"X1 molt::reload 100+1.005", "i1 reload generation 1", "X1 \"odd\"\x1b 101.005+1", "i1 fault null\nwrite",
	})
}

func TestTraceStreamsAndReportsAFailedWrite(t *testing.T) {
	r := newRig()
	var out bytes.Buffer
	r.Trace(&out)
	r.ticks(2000)
	if out.Len() == 0 {
		t.Error("nothing is written before Close")
	}
	reader, writer := io.Pipe()
	reader.Close()
	broken := r.Trace(writer)
	r.ticks(2000)
	if !json.Valid(out.Bytes()) {
		t.Error("a second trace did not complete the first")
	}
	if err := broken.Close(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("Close returned %v", err)
	}
}

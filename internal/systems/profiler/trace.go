package profiler

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
)

// Trace streams a recorder's timings as Chrome trace JSON, which Perfetto opens.
type Trace struct {
	recorder *Recorder
	out      *bufio.Writer // it keeps the first error, for Close to report
	event    []byte        // the one being built
	quoted   map[string][]byte
	named    [math.MaxUint8 + 1]bool // the threads that have a lane
	sums     int64                   // how many summed zones have been written
	closed   bool
	err      error
}

// Trace starts writing to w all that is recorded from now on. It closes any trace in progress.
func (r *Recorder) Trace(w io.Writer) *Trace {
	if r.trace != nil {
		r.trace.finish()
	}
	r.settle()
	t := &Trace{recorder: r, out: bufio.NewWriterSize(w, 64<<10), quoted: map[string][]byte{}}
	fmt.Fprint(t.out, `{"displayTimeUnit":"ns","traceEvents":[`+"\n"+
		`{"name":"process_name","ph":"M","pid":1,"args":{"name":"Molt"}}`)
	r.trace = t
	return t
}

// Close completes the JSON and reports the first error in writing it. It does not close the writer.
func (t *Trace) Close() error {
	t.finish()
	return t.err
}

func (t *Trace) finish() {
	if t.closed {
		return
	}
	t.recorder.settle()
	t.recorder.trace, t.closed = nil, true
	fmt.Fprint(t.out, "\n]}\n")
	if err := t.out.Flush(); err != nil {
		t.err = fmt.Errorf("The trace is incomplete: %w", err)
	}
}

func (t *Trace) tick(tick *tickRecord) {
	t.begin(tickName, "tick", "X", tick.start, 0)
	t.time(`,"dur":`, tick.duration)
	t.event = strconv.AppendUint(append(t.event, `,"args":{"tick":`...), tick.number, 10)
	t.number(`,"generation":`, int64(tick.generation.number))
	t.event = strconv.AppendBool(append(t.event, `,"over_budget":`...), tick.overBudget)
	t.end("}}")
}

func (t *Trace) sample(g *generation, s *sample) {
	name, category, countKey := g.names[s.slot], "system", `,"args":{"entities":`
	switch s.kind {
	case kindRun, kindBetween:
		if isEngine(name) {
			category = "engine"
		}
	case kindShare:
		t.begin(name, "share", "X", s.start, s.thread)
		t.time(`,"dur":`, s.duration)
		t.end("}")
		return
	case kindZone:
		if s.count > 1 {
			t.summedZone(name, s)
			return
		}
		category, countKey = "zone", `,"args":{"calls":`
	default:
		return
	}
	t.begin(name, category, "X", s.start, s.thread)
	t.time(`,"dur":`, s.duration)
	t.number(countKey, int64(s.count))
	t.end("}}")
}

// summedZone writes an asynchronous pair, which gets a track of its own. The sums of two zones in one loop overlap
// without nesting, and viewers reject that in a thread's lane.
func (t *Trace) summedZone(name string, s *sample) {
	t.sums++
	t.begin(name, "zone", "b", s.start, s.thread)
	t.number(`,"id2":{"local":"`, t.sums)
	t.number(`"},"args":{"calls":`, int64(s.count))
	t.end("}}")
	t.begin(name, "zone", "e", s.start+s.duration, s.thread)
	t.number(`,"id2":{"local":"`, t.sums)
	t.end(`"}}`)
}

func (t *Trace) mark(m Mark, now int64) {
	t.begin(string(m.Kind), "mark", "i", now, 0)
	t.event = fmt.Appendf(t.event, `,"s":"g","args":{"tick":%d,"text":%s`, m.Tick, quote(m.Text))
	t.end("}}")
}

// begin starts an event. Lanes are numbered from 1, since Perfetto takes thread 0 for the kernel's idle task.
func (t *Trace) begin(name, category, phase string, at int64, thread uint8) {
	lane := int64(thread) + 1
	if !t.named[thread] {
		t.named[thread] = true
		title := "main"
		if thread > 0 {
			title = fmt.Sprint("worker ", thread)
		}
		fmt.Fprintf(t.out, ",\n"+`{"name":"thread_name","ph":"M","pid":1,"tid":%d,"args":{"name":%q}}`, lane, title)
	}
	quoted, ok := t.quoted[name]
	if !ok {
		if len(t.quoted) >= maxSeries {
			clear(t.quoted)
		}
		quoted = quote(name)
		t.quoted[name] = quoted
	}
	t.event = append(append(t.event[:0], ",\n"+`{"name":`...), quoted...)
	t.event = append(append(t.event, `,"cat":"`...), category...)
	t.event = append(append(t.event, `","ph":"`...), phase...)
	t.number(`","pid":1,"tid":`, lane)
	t.time(`,"ts":`, at)
}

func (t *Trace) number(prefix string, n int64) {
	t.event = strconv.AppendInt(append(t.event, prefix...), n, 10)
}

// time appends nanoseconds as microseconds, exactly.
func (t *Trace) time(prefix string, ns int64) {
	ns = max(ns, 0)
	t.number(prefix, ns/1000)
	t.event = append(t.event, '.', byte('0'+ns/100%10), byte('0'+ns/10%10), byte('0'+ns%10))
}

func (t *Trace) end(suffix string) {
	t.event = append(t.event, suffix...)
	_, _ = t.out.Write(t.event) // Flush reports any error
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return quoted
}

package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/systems/profiler"
)

const (
	mostRecent    = 1024 // ticks that are all kept, memory allowing
	mostKeyframes = 4096

	// Keyframes are close enough that simulating from one to the next is quick.
	longestGap      = 120
	longestGapTakes = 30 * time.Millisecond
)

// frame is the world at the start of a tick, and how it got there from the frame before.
type frame struct {
	world      *store.Snapshot
	generation *generation
	disabled   map[string]bool
	cost       time.Duration
	pinned     bool // it is next to a reload or an edit, which simulating cannot reproduce
}

// inputChange is the input from one tick until the next change.
type inputChange struct {
	tick  uint64
	input builtin.Input
}

type timeline struct {
	frames  []frame // by tick. After a rewind they reach into the future, until that is run or edited
	recent  int     // the index from which no frame has been thinned out
	gapCost time.Duration
	jumped  bool // whether anything but a tick has changed the world or the code since the last frame

	inputs   []inputChange
	inputEnd uint64 // the first tick that has no input in the log
	input    builtin.Input

	loopStart *store.Snapshot
	loopEnd   uint64

	unseen *profiler.Recorder // for ticks that are run aside
}

// Timeline is the span of ticks that Seek can reach.
type Timeline struct {
	First, Last      uint64
	LoopFrom, LoopTo uint64 // both 0 unless it is looping
}

func (e *Engine) timelineNow() Timeline {
	t := Timeline{First: e.world.Tick, Last: e.world.Tick}
	if len(e.frames) > 0 {
		t.First, t.Last = min(t.First, e.frames[0].world.Tick()), max(t.Last, e.frames[len(e.frames)-1].world.Tick())
	}
	if e.loopStart != nil {
		t.LoopFrom, t.LoopTo = e.loopStart.Tick(), e.loopEnd
	}
	return t
}

// frameAfter returns the index of the first frame past a tick.
func (e *Engine) frameAfter(tick uint64) int {
	i, _ := slices.BinarySearchFunc(e.frames, tick+1, func(f frame, t uint64) int { return cmp.Compare(f.world.Tick(), t) })
	return i
}

func (e *Engine) dropFrames(from, to int) {
	for _, f := range e.frames[from:to] {
		f.world.Release()
	}
	e.frames = slices.Delete(e.frames, from, to)
	e.recent -= max(min(to, e.recent)-from, 0)
}

// dropFuture forgets the ticks that a rewind has left ahead, and keeps the present in their place.
func (e *Engine) dropFuture() {
	from := e.frameAfter(e.world.Tick)
	if from == len(e.frames) {
		return
	}
	next := e.frames[from]
	e.dropFrames(from, len(e.frames))
	if from > 0 && e.frames[from-1].world.Tick() < e.world.Tick && e.last != nil && e.last.Tick() == e.world.Tick {
		next.world, next.pinned = e.last.Retain(), true
		e.frames = append(e.frames, next)
	}
}

func (e *Engine) clearTimeline() {
	e.dropFrames(0, len(e.frames))
	e.endLoop()
	e.inputs, e.inputEnd, e.jumped = e.inputs[:0], 0, true
}

// noteStart keeps the world that the next tick starts from, if ticking alone did not lead to it.
func (e *Engine) noteStart() {
	if !e.options.History || !e.jumped {
		return
	}
	e.dropFuture()
	if e.last == nil || e.last.Tick() != e.world.Tick {
		return
	}
	if n := len(e.frames); n == 0 || e.frames[n-1].world.Tick() < e.world.Tick {
		e.frames = append(e.frames, frame{generation: e.current, disabled: e.disabled})
	}
	now := &e.frames[len(e.frames)-1]
	e.last.Retain()
	now.world.Release()
	now.world, now.pinned = e.last, true
}

// noteTick keeps the tick that has just ended.
func (e *Engine) noteTick(input *builtin.Input, cost time.Duration) {
	if !e.options.History {
		return
	}
	if tick := e.world.Tick - 1; tick >= e.inputEnd {
		if n := len(e.inputs); input != nil && (n == 0 || e.inputs[n-1].input != *input) {
			e.inputs = append(e.inputs, inputChange{tick, *input})
		}
		e.inputEnd = tick + 1
	}
	e.frames = append(e.frames, frame{e.last.Retain(), e.current, e.disabled, cost, e.jumped})
	e.jumped = false
	e.thin()
}

// thin keeps the timeline within its memory. It gives about half the frames to the latest ticks, and half to keyframes.
func (e *Engine) thin() {
	for len(e.frames) > 1 {
		dense, over := len(e.frames)-e.recent, e.world.SnapshotBytes() > e.project.Limits.History
		switch {
		case dense > mostRecent || over && dense > max(e.recent, 1):
			e.demote()
		case over || e.recent > mostKeyframes:
			e.dropFrames(0, 1)
			first := e.timelineNow().First
			if e.loopStart != nil {
				first = min(first, e.loopStart.Tick())
			}
			e.inputs = e.inputs[max(e.inputAfter(first)-1, 0):]
		default:
			return
		}
	}
}

// demote makes the oldest recent frame a keyframe, or drops it if the keyframe before it is near enough.
func (e *Engine) demote() {
	f := e.frames[e.recent]
	e.gapCost += f.cost
	if e.recent == 0 || f.pinned || e.gapCost > longestGapTakes ||
		f.world.Tick()-e.frames[e.recent-1].world.Tick() >= longestGap {
		e.recent, e.gapCost = e.recent+1, 0
		return
	}
	e.dropFrames(e.recent, e.recent+1)
}

func (e *Engine) generationsInHistory() []*generation {
	var used []*generation
	for _, f := range e.frames {
		if len(used) == 0 || used[len(used)-1] != f.generation {
			used = append(used, f.generation)
		}
	}
	return used
}

func (e *Engine) inputAfter(tick uint64) int {
	i, _ := slices.BinarySearchFunc(e.inputs, tick+1, func(c inputChange, t uint64) int { return cmp.Compare(c.tick, t) })
	return i
}

// loggedInput returns what a tick was given when it first ran, or nil.
func (e *Engine) loggedInput(tick uint64) *builtin.Input {
	if i := e.inputAfter(tick); i > 0 && tick < e.inputEnd {
		return &e.inputs[i-1].input
	}
	return nil
}

// nextInput returns the input for the next tick: a recording's, the log's after a rewind, or the window's. It is nil if
// nothing supplies any.
func (e *Engine) nextInput() *builtin.Input {
	live := e.shared.takeInput(&e.input)
	switch {
	case e.playing != nil:
		return e.playedInput
	case e.world.Tick < e.inputEnd:
		return e.loggedInput(e.world.Tick)
	case live:
		return &e.input
	default:
		return nil
	}
}

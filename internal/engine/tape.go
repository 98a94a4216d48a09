package engine

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/engine/recording"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/text/textfile"
)

// A recording hashes each tick of a small world, and at least every longestUnhashed ticks of a large one.
const (
	hashedEachTick  = 2000
	longestUnhashed = 60
)

type tapes struct {
	writer      *recording.Writer
	taped       int  // ticks
	untaped     bool // whether the world has changed in a way that only a copy of it can record
	unhashed    int
	tapedInput  builtin.Input
	tapingInput bool

	playing     *recording.Recording // its entries are consumed
	playName    string
	played      int
	playedInput *builtin.Input
	matched     uint64 // the last tick whose hash was the recorded one
}

// Record writes the run from now on to a file, until Stop.
func (e *Engine) Record(path string) error {
	return e.report(e.do(func() (err error) {
		if err := e.endRecording(); err != nil {
			return err
		}
		e.writer, err = recording.Create(path, e.project.TickRate)
		e.taped, e.untaped, e.tapingInput = 0, true, false
		return err
	}))
}

func (e *Engine) tape(entry recording.Entry) {
	if e.writer != nil {
		entry.Step = e.taped
		e.writer.Write(entry)
	}
}

// tapeWorld records the whole world, if nothing less will do.
func (e *Engine) tapeWorld() {
	if e.writer == nil || !e.untaped {
		return
	}
	var scene bytes.Buffer
	_ = scenefile.Write(&scene, e.world) // to memory
	e.untaped = false
	e.tape(recording.Entry{World: &recording.World{
		Seed: e.world.Seed, Disabled: slices.Sorted(maps.Keys(e.disabled)), Scene: scene.Bytes(),
	}})
}

func (e *Engine) hashText() string { return fmt.Sprintf("%016x", e.world.Hash()) }

// tapeTick follows each tick, to record it and to check it against a replay.
func (e *Engine) tapeTick(input *builtin.Input) error {
	if e.writer != nil {
		if input != nil && (!e.tapingInput || *input != e.tapedInput) {
			e.tapedInput, e.tapingInput = *input, true
			e.tape(recording.Entry{Input: recording.InputOf(*input)})
		}
		e.taped++
		if e.unhashed++; e.unhashed >= min(e.world.Len()/hashedEachTick, longestUnhashed) {
			e.unhashed = 0
			e.tape(recording.Entry{Hash: e.hashText()})
			if e.options.Live && e.writer.Flush() != nil {
				_ = e.report(e.endRecording())
			}
		}
	}
	if e.playing == nil {
		return nil
	}
	e.played++
	return e.replayHash()
}

func (e *Engine) endRecording() error {
	if e.writer == nil {
		return nil
	}
	if e.unhashed > 0 && !e.untaped && !e.stale {
		e.tape(recording.Entry{Hash: e.hashText()})
	}
	e.tapeWorld()
	e.tape(recording.Entry{End: true})
	err := e.writer.Close()
	e.writer = nil
	return e.report(err)
}

// Replay puts the world at the start of a recording. The ticks that follow get its input and edits, and are checked
// against its hashes. At its end, or where they differ, the engine pauses and any Step ends.
func (e *Engine) Replay(path string) error {
	data, err := textfile.Read(path, scenefile.MaxSize)
	if err != nil {
		return e.report(err)
	}
	r, err := recording.Parse(path, data)
	if err != nil {
		return e.report(err)
	}
	return e.report(e.do(func() error {
		if r.TickRate != e.project.TickRate {
			return fmt.Errorf("%s was recorded at %g ticks a second, and the project runs at %g. Set tick_rate in molt.toml",
				path, r.TickRate, e.project.TickRate)
		}
		if r.Truncated {
			e.emit(&event.Log{Text: fmt.Sprintf("%s is truncated. It plays as far as it goes: %d ticks.", path, r.Steps)})
		}
		e.playing, e.playName, e.played, e.playedInput = r, path, 0, nil
		if e.current == nil {
			return nil // it starts when there is code
		}
		return e.replayEdits()
	}))
}

// replayEdits does all that the recording has before the next tick.
func (e *Engine) replayEdits() error {
	r := e.playing
	if r == nil || e.current == nil {
		return nil
	}
	for ; len(r.Entries) > 0 && r.Entries[0].Step == e.played; r.Entries = r.Entries[1:] {
		var err error
		switch entry := r.Entries[0]; {
		case entry.World != nil:
			err = e.replayWorld(entry.World)
		case entry.Command != nil:
			e.tapeWorld()
			if _, err = e.execute(*entry.Command); err == nil {
				e.tape(entry)
			}
		case entry.Input != nil:
			input, _ := entry.Input.Decode() // checked when it was read
			e.playedInput = &input
		}
		if err != nil {
			e.endReplay()
			return e.report(fmt.Errorf("%s cannot be replayed past tick %d: %w", e.playName, e.world.Tick, err))
		}
	}
	return nil
}

func (e *Engine) replayWorld(w *recording.World) error {
	e.disabled, e.untaped = map[string]bool{}, true
	for _, name := range w.Disabled {
		e.disabled[name] = true
	}
	read := func() error {
		_, err := e.readInto(e.playName, w.Scene, false)
		e.world.Seed, e.matched = w.Seed, e.world.Tick
		return err
	}
	defer e.clearTimeline()
	if err := e.replaceWorld(read); err != nil || !e.stale {
		return err
	}
	return read() // the recorded world has had its on_load already
}

func (e *Engine) replayHash() error {
	r := e.playing
	if len(r.Entries) > 0 && r.Entries[0].Step == e.played && r.Entries[0].Hash != "" {
		want := r.Entries[0].Hash
		if r.Entries = r.Entries[1:]; want != e.hashText() {
			e.endReplay()
			return e.report(fmt.Errorf("the replay diverges from %s at tick %d: the world last matched at tick %d. "+
				"The code has changed, or depends on something besides the world, the input and the seed",
				e.playName, e.world.Tick, e.matched))
		}
		e.matched = e.world.Tick
	}
	if e.played < r.Steps {
		return nil
	}
	err := e.replayEdits()
	if err == nil {
		e.endReplay()
		e.emit(&event.Log{Text: fmt.Sprintf("The replay ends at tick %d.", e.world.Tick)})
	}
	return err
}

func (e *Engine) endReplay() { e.playing, e.paused, e.stepsLeft = nil, true, min(e.stepsLeft, 1) }

package workbench

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molt-engine/molt/editor/internal/journal"
	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/systems/profiler"
	"github.com/molt-engine/molt/systems/profile"
)

// PlottedTicks is how many of the latest ticks a Profile has the times of.
const PlottedTicks = 300

// Mark is a reload or a fault on the timeline.
type Mark struct {
	Tick  uint64
	Fault bool
	Text  string
}

// Profile is the timings as of the last call of Measure.
type Profile struct {
	Report profile.Report
	Recent profiler.Recent
	Lanes  profiler.Lanes // with no threads if the tick is no longer held
}

func asFault(err error) (*event.Fault, bool) { return errors.AsType[*event.Fault](err) }

func (s *Session) note(ev event.Event) {
	s.Journal.Note(ev)
	mark := func(state *State, m Mark) {
		const most = 256
		state.Marks = append(slices.Clone(state.Marks[max(len(state.Marks)-most, 0):]), m)
	}
	switch ev := ev.(type) {
	case *event.Progress:
		text := ev.Module + ": " + ev.Doing
		if ev.Total > 1 {
			text += fmt.Sprintf(" (%d of %d)", ev.Done, ev.Total)
		}
		s.update(func(state *State) { state.Progress = text })
	case *event.Build:
		s.update(func(state *State) { state.Progress = "" })
	case *event.Fault:
		s.update(func(state *State) { mark(state, Mark{Tick: ev.Tick, Fault: true, Text: journal.Describe(ev)}) })
	case *event.Reload:
		s.update(func(state *State) {
			state.Reload = ev
			mark(state, Mark{Tick: ev.Tick, Text: fmt.Sprintf("build %d at tick %d", ev.Generation, ev.Tick)})
		})
		s.do(s.checkHistory)
	}
}

// Rebuild builds now, if anything has changed.
func (s *Session) Rebuild() {
	s.do(func() error {
		// A build takes long and needs no order, so edits do not queue behind it.
		go func() {
			before := s.view().Generation
			err := s.engine.Reload()
			if s.report(err); err == nil && s.view().Generation == before {
				s.Journal.Say(journal.Notice, "The running code is up to date")
			}
		}()
		return nil
	})
}

// Use goes back, or forward, to a recent build. A game that a fault has stopped goes on.
func (s *Session) Use(generation int) { s.pastFault(func() error { return s.engine.Use(generation) }) }

// Switch turns a system on or off. Turning off the one that has faulted lets the game go on.
func (s *Session) Switch(system string, on bool) {
	c := command.Command{Verb: command.Disable, Name: system}
	if on {
		c.Verb = command.Enable
	}
	s.do(func() error {
		fault := s.view().Fault
		if _, err := s.engine.Execute(c); err != nil || on || fault == nil || fault.System != system {
			return err
		}
		return s.clearFault()
	})
}

// Retry runs the code that has faulted again.
func (s *Session) Retry() { s.pastFault(func() error { return nil }) }

func (s *Session) pastFault(remedy func() error) {
	s.do(func() error {
		if err := remedy(); err != nil || s.view().Fault == nil {
			return err
		}
		return s.clearFault()
	})
}

func (s *Session) clearFault() error {
	if s.play != nil {
		return s.engine.Resume()
	}
	// Resuming would tick the authored scene. Starting the code afresh on the same world clears the fault too.
	world, err := s.engine.Bookmark()
	if err != nil {
		return err
	}
	defer world.Release()
	return s.engine.ReturnTo(world)
}

// Measure refreshes State.Profile, with the lanes of one tick, or of the latest if that is negative.
func (s *Session) Measure(tick int64) {
	s.doLatest("measure", func() error {
		return s.engine.Profiler(func(r *profiler.Recorder) error {
			p := Profile{Report: r.Report(0), Recent: r.Recent(PlottedTicks)}
			if n := len(p.Recent.Ticks); tick >= 0 {
				p.Lanes, _ = r.Lanes(uint64(tick))
			} else if n > 0 {
				p.Lanes, _ = r.Lanes(p.Recent.Ticks[n-1].Tick)
			}
			s.update(func(state *State) { state.Profile = p })
			return nil
		})
	})
}

// ResetProfile forgets the timings so far.
func (s *Session) ResetProfile() { s.do(func() error { return s.engine.ResetProfile() }) }

// Compare sets the previous build against the current one over n ticks, for State.Comparison.
func (s *Session) Compare(n int) {
	s.update(func(state *State) { state.Comparing = true })
	s.do(func() error {
		result, err := s.engine.Compare(n)
		s.update(func(state *State) {
			if state.Comparing = false; err == nil {
				state.Comparison = &result
			}
		})
		return err
	})
}

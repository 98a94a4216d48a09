package workbench

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molt-engine/molt/editor/internal/history"
	"github.com/molt-engine/molt/editor/internal/journal"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/registry/builtin"
)

// Tuned is a field that the user has changed, or asked to keep, during play.
type Tuned struct {
	ID, Path string
	Keep     bool // Stop carries its value into the authored scene
}

// play is one run of the game, from Play to Stop.
type play struct {
	bookmark *store.Snapshot
	scene    []byte // the bookmark as a file, for saving
	history  *history.History
	tuned    []Tuned

	loads, firstLoads int // the engine's count of loaded scenes: now, and at Play
}

// follow forgets all that refers to entities if the game has loaded a scene, in which their ids mean others.
func (p *play) follow(loads int) {
	if loads != p.loads {
		p.loads = loads
		p.history.Clear()
		p.tuned = slices.DeleteFunc(p.tuned, func(t Tuned) bool { return t.ID != "" })
	}
}

func (p *play) tune(id, path string) *Tuned {
	i := slices.IndexFunc(p.tuned, func(t Tuned) bool { return t.ID == id && t.Path == path })
	if i < 0 {
		i, p.tuned = len(p.tuned), append(p.tuned, Tuned{ID: id, Path: path})
	}
	return &p.tuned[i]
}

// Play runs the game in real time: from the authored scene, or on from where it is.
func (s *Session) Play() { s.playing(func() error { return s.engine.Resume() }) }

// Step runs one tick, and leaves the game paused.
func (s *Session) Step() { s.playing(func() error { return s.engine.Step(1) }) }

// Pause holds the game where it is.
func (s *Session) Pause() { s.do(func() error { return s.engine.Pause() }) }

// Stop returns to the authored scene, with the tuned values that the user has chosen to keep.
func (s *Session) Stop() { s.duringPlay(nil, s.stop) }

// Keep says whether Stop carries a field's value into the authored scene.
func (s *Session) Keep(id, path string, keep bool) {
	s.duringPlay(nil, func() error {
		s.play.tune(id, path).Keep = keep
		return nil
	})
}

// Seek pauses the game at a tick of the timeline.
func (s *Session) Seek(tick uint64) {
	s.duringPlay("seek", func() error {
		if err := s.engine.Pause(); err != nil {
			return err
		}
		span := s.view().Timeline
		s.play.history.Clear() // the ids in it may go to other entities as time runs again
		return s.engine.Seek(min(max(tick, span.First), span.Last))
	})
}

// Loop plays the ticks from one to another over and over. An empty span ends the loop.
func (s *Session) Loop(from, to uint64) {
	s.duringPlay(nil, func() error {
		if from >= to {
			return s.engine.Loop(0)
		}
		s.play.history.Clear()
		if err := s.engine.Pause(); err != nil {
			return err
		}
		if err := s.engine.Seek(to); err != nil {
			return err
		}
		return s.engine.Loop(int(to - max(from, min(s.view().Timeline.First, to))))
	})
}

// TimeJumped says that the game has gone back in time, as a loop does. Ids may then go to other entities, so the
// edits that were made during play can no longer be undone.
func (s *Session) TimeJumped() {
	s.duringPlay("jump", func() error {
		s.play.history.Clear()
		return nil
	})
}

// SetInput gives the game the keyboard and mouse. Call it only once the state is Ready.
func (s *Session) SetInput(input builtin.Input) { s.engine.SetInput(input) }

// view returns the engine's view without its world.
func (s *Session) view() engine.View {
	view := s.engine.View()
	view.World.Release()
	view.World = nil
	return view
}

func (s *Session) duringPlay(key any, work func() error) {
	s.doLatest(key, func() error {
		if s.play == nil {
			return nil
		}
		return work()
	})
}

// playing starts a run if there is none, and then does work.
func (s *Session) playing(work func() error) {
	s.do(func() error {
		if s.play == nil {
			if err := s.start(); err != nil {
				return err
			}
		}
		return work()
	})
}

func (s *Session) start() (err error) {
	view := s.view()
	if view.Generation == 0 {
		return engine.ErrNoCode
	}
	p := &play{history: history.New(s.engine), loads: view.Loads, firstLoads: view.Loads}
	if p.scene, err = s.world(); err != nil {
		return err
	}
	if p.bookmark, err = s.engine.Bookmark(); err != nil {
		return err
	}
	s.play = p
	s.report(s.autosave())
	s.publish(func(state *State) { state.Marks = nil })
	return s.engine.SetAuthoring(false)
}

func (s *Session) stop() error {
	if err := s.engine.Pause(); err != nil {
		return err
	}
	if err := s.engine.Loop(0); err != nil {
		return err
	}
	kept := s.keptValues()
	err := s.engine.ReturnTo(s.play.bookmark)
	if _, faulted := asFault(err); err != nil && !faulted { // a fault of on_load comes after the world is replaced
		return err
	}
	s.endPlay()
	s.report(s.history.Do("Keep tuned values", 0, func(tx *history.Tx) error {
		for _, v := range kept {
			if err := tx.Set(v.ID, v.Path, v.JSON); err != nil {
				s.notKept(v.Path, err)
			}
		}
		return nil
	}))
	return s.engine.SetAuthoring(true)
}

func (s *Session) keptValues() (kept []Value) {
	s.report(s.engine.Inspect(func(world *store.Store) error {
		for _, t := range s.play.tuned {
			if !t.Keep {
				continue
			}
			if t.ID != "" && s.view().Loads != s.play.firstLoads {
				s.notKept(t.Path, errors.New("the game has loaded another scene"))
			} else if json, err := history.Get(world, t.ID, t.Path); err != nil {
				s.notKept(t.Path, err)
			} else {
				kept = append(kept, Value{t.ID, t.Path, string(json)})
			}
		}
		return nil
	}))
	return kept
}

func (s *Session) notKept(path string, err error) {
	s.Journal.Say(journal.Warning, fmt.Sprintf("%s is not kept: %v", path, err))
}

func (s *Session) endPlay() {
	if s.play != nil {
		s.play.history.Clear()
		s.play.bookmark.Release()
		s.play = nil
	}
}

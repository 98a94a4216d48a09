package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/ecs/worlddiff"
	"github.com/molt-engine/molt/internal/systems/profiler"
)

// compareRounds is how often each generation runs, in turn with the other.
const compareRounds = 7

// Comparison is the previous generation against the current one.
type Comparison struct {
	Before     int                   `json:"before"`
	After      int                   `json:"after"`
	Ticks      int                   `json:"ticks"`
	Systems    []profiler.Comparison `json:"systems"`
	Identical  bool                  `json:"identical"` // in all the types and fields that both have
	Difference *worlddiff.Difference `json:"difference,omitempty"`
}

// Compare runs the previous and the current generation for n ticks from the world as it is, several times in turn, and
// then leaves the world as it was.
func (e *Engine) Compare(n int) (Comparison, error) {
	return ask(e, func() (Comparison, error) {
		switch {
		case n < 1:
			return Comparison{}, errors.New("compare needs at least 1 tick")
		case e.lost:
			return Comparison{}, ErrLost
		case e.previous == nil || e.current == nil:
			return Comparison{}, errors.New("there is no earlier build to compare with. Edit the code and save first")
		}
		if err := e.checkpoint(); err != nil {
			return Comparison{}, e.fail(err)
		}
		c := &contest{engine: e, from: e.last.Retain(), sides: [2]*generation{e.previous, e.current}}
		defer c.from.Release()
		if e.options.Live {
			defer e.current.warm()
		}
		c.views = worlddiff.Common(e.previous.schedule.Catalog, e.current.schedule.Catalog)
		return c.hold(n)
	})
}

type contest struct {
	engine *Engine
	from   *store.Snapshot
	sides  [2]*generation
	views  worlddiff.Views
	rounds []profiler.Rounds
}

func (c *contest) hold(n int) (result Comparison, err error) {
	e := c.engine
	result = Comparison{Before: c.sides[0].number, After: c.sides[1].number, Ticks: n}
	var hashes [2][]uint64
	// The first round hashes each tick, which disturbs the caches, so it is not timed.
	for round := range 1 + compareRounds {
		for turn := range 2 {
			side := (round + turn) % 2
			err := c.run(side, n, func(done int) error {
				if round == 0 {
					hashes[side] = append(hashes[side], e.world.HashAs(c.views.Of))
				} else if done == n {
					c.score(side)
				}
				return nil
			})
			if err != nil {
				return result, err
			}
		}
	}
	result.Systems, result.Identical = profiler.Compare(c.rounds), slices.Equal(hashes[0], hashes[1])
	if !result.Identical {
		same := 0
		for hashes[0][same] == hashes[1][same] {
			same++
		}
		result.Difference, err = c.differenceAfter(same + 1)
	}
	return result, err
}

// run ticks one side n times, and calls after with the count so far.
func (c *contest) run(side, n int, after func(done int) error) error {
	e := c.engine
	err := e.aside(c.sides[side], e.disabled, c.from, func() error {
		for done := 1; done <= n; done++ {
			if e.shared.interrupted.Load() {
				return ErrInterrupted
			}
			e.recorder.BeginTick(e.world.Tick, profiler.Now())
			if _, err := e.tick(e.loggedInput(e.world.Tick)); err != nil {
				if fault, ok := asFault(err); ok {
					fault.Tick = e.world.Tick
				}
				return err
			}
			e.recorder.EndTick(profiler.Now())
			if err := after(done); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("generation %d: %w", c.sides[side].number, err)
	}
	return nil
}

func (c *contest) score(side int) {
	for _, system := range c.engine.recorder.Report(0).Systems {
		if strings.HasPrefix(system.Name, "molt::") {
			continue
		}
		at := slices.IndexFunc(c.rounds, func(r profiler.Rounds) bool { return r.Name == system.Name })
		if at < 0 {
			at, c.rounds = len(c.rounds), append(c.rounds, profiler.Rounds{Name: system.Name})
		}
		times := [2]*[]float64{&c.rounds[at].BeforeUS, &c.rounds[at].AfterUS}[side]
		*times = append(*times, system.MeanUS)
	}
}

func (c *contest) differenceAfter(n int) (*worlddiff.Difference, error) {
	var ends [2]*store.Snapshot
	defer func() {
		ends[0].Release()
		ends[1].Release()
	}()
	for side := range ends {
		err := c.run(side, n, func(done int) (err error) {
			if done == n {
				ends[side], err = c.engine.world.Snapshot()
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	difference := worlddiff.First(ends[0], ends[1], c.views)
	if difference == nil {
		return nil, errors.New("the results differ from one run to the next. Does a system read a clock or keep a static?")
	}
	return difference, nil
}

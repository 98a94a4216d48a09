package safepoint

import (
	"errors"
	"slices"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine/generation"
	"github.com/molt-engine/molt/internal/engine/panics"
	"github.com/molt-engine/molt/internal/event"
)

// mostTrials is how many of the reloads that pile up in a paused run can be undone, one after the other.
const mostTrials = 4

// Trial is a reload whose generation has yet to complete a tick: how things stood before it, and what the user has done
// since. Undoing it takes back the migration and on_load, and keeps the user's work.
type Trial struct {
	Current, Previous *generation.Generation
	Fault             *event.Fault // that had paused the run

	before *store.Snapshot // nil if there was no need for one: in-process, with no change of layout
	base   *store.Snapshot // before, or the world that the user has put in its place since
	runs   []*editRun      // made since base
}

func (t *Trial) release() {
	t.before.Release()
	t.rebase(nil)
}

func (t *Trial) rebase(base *store.Snapshot) {
	t.base.Release()
	for _, run := range t.runs {
		run.release()
	}
	t.base, t.runs = base, nil
}

// BeginTrial comes before a reload touches the world, and after a Take if the reload is to be undoable.
func (p *SafePoint) BeginTrial(t Trial) {
	if !p.stale {
		t.before, t.base = p.last.Retain(), p.last.Retain()
	}
	if len(p.trials) == mostTrials {
		p.trials[0].release()
		p.trials = slices.Delete(p.trials, 0, 1)
	}
	p.trials = append(p.trials, &t)
}

// OnTrial reports whether there is a reload to undo.
func (p *SafePoint) OnTrial() bool { return len(p.trials) > 0 }

// EndTrials makes the reloads so far final.
func (p *SafePoint) EndTrials() {
	if !p.OnTrial() {
		return
	}
	for _, t := range p.trials {
		t.release()
	}
	p.trials = nil
	p.Trim()
}

// Generations lists those that undoing could return to.
func (p *SafePoint) Generations() (held []*generation.Generation) {
	for _, t := range p.trials {
		held = append(held, t.Current, t.Previous)
	}
	return held
}

// Edited says that the user has changed the world from before into what is now the safe point.
func (p *SafePoint) Edited(before *store.Snapshot, edit Edit) {
	for _, t := range p.trials {
		if len(t.runs) == 0 || t.runs[len(t.runs)-1].after != before {
			t.runs = append(t.runs, &editRun{before: before.Retain(), edits: []Edit{}})
		}
		run := t.runs[len(t.runs)-1]
		run.after.Release()
		run.after = p.last.Retain()
		if edit.Command == nil || run.edits == nil {
			run.edits = nil
		} else {
			run.edits = append(run.edits, edit)
		}
	}
}

// Replaced says that the user has put another world in place.
func (p *SafePoint) Replaced(with *store.Snapshot) {
	for _, t := range p.trials {
		t.rebase(with.Retain())
	}
}

// ErrEditsLost says that a reload was undone, but that the changes made since could not be kept.
var ErrEditsLost = errors.New("the changes made since the reload do not fit the earlier types, and were undone with it. " +
	"Raise limits.memory in molt.toml")

// Undo takes back the last reload, which brought in the generation failed. Its code has been stopped.
//
// The user's edits are made again on the world from before: in its own types, or else, if they name what only the failed
// generation has, in that one's. Failing both, the edited world is migrated back.
func (p *SafePoint) Undo(failed *generation.Generation) (*Trial, error) {
	t := p.trials[len(p.trials)-1]
	p.trials = p.trials[:len(p.trials)-1]
	defer t.release()
	defer p.world.DiscardScratch()
	if t.before == nil {
		return t, p.Restore(nil, nil)
	}
	edited := p.last.Retain()
	defer edited.Release()
	for _, in := range []*generation.Generation{t.Current, failed} {
		if p.editAgain(t, in, (*editRun).byCommands) == nil || p.editAgain(t, in, (*editRun).byDifference) == nil {
			return t, nil
		}
	}
	if p.Restore(edited, t.Current) == nil {
		return t, nil
	}
	return t, errors.Join(ErrEditsLost, p.Restore(t.before, t.Current))
}

// editAgain makes the edits of a trial in the types of one generation, and leaves the world in those from before it.
func (p *SafePoint) editAgain(
	t *Trial, in *generation.Generation, repeat func(*editRun, *store.Store, func() error) error,
) (err error) {
	defer panics.Catch("making edits again", &err)
	if err := p.Restore(t.base, in); err != nil {
		return err
	}
	for _, run := range t.runs {
		p.stale = true
		if err := repeat(run, p.world, p.settle); err != nil {
			return err
		}
	}
	return p.migrate(t.Current)
}

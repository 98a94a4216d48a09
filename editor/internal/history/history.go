// Package history makes edits to a world that can be undone and redone.
//
// A step names entities by scene id and fields by name, so it means the same after a reload. Each change records the
// one that reverses it, and undoing is an edit like any other, whose own reversal is the redo.
package history

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molt-engine/molt/internal/ecs/store"
)

// mostSteps bounds the memory of a long sitting.
const mostSteps = 1000

// World is what a History edits. An engine is one.
type World interface {
	// Edit makes a change whole, or not at all.
	Edit(change func(*store.Store) error) error
	Bookmark() (*store.Snapshot, error)
	ReturnTo(*store.Snapshot) error
}

// Gesture is shared by the edits of one drag, which make one step. Zero is no gesture.
type Gesture uint64

// ErrCleared is in the error that says why a history has had to be cleared.
var ErrCleared = errors.New("the undo history is cleared")

type step struct {
	label    string
	gesture  Gesture
	state    int // the revision that taking the step leads back to
	reversal []change
	world    *store.Snapshot // in place of a reversal, for an edit that could be anything
}

// History is the steps that can be undone and redone. One goroutine uses it.
type History struct {
	world         World
	undo, redo    []step
	state, states int
}

// New returns an empty history of a world.
func New(world World) *History { return &History{world: world} }

// Revision numbers the state of the world. Undoing an edit brings back the number from before it.
func (h *History) Revision() int { return h.state }

// Labels names the steps that Undo and Redo would take. Each is "" if there is none.
func (h *History) Labels() (undo, redo string) {
	top := func(steps []step) string {
		if len(steps) == 0 {
			return ""
		}
		return steps[len(steps)-1].label
	}
	return top(h.undo), top(h.redo)
}

// Do makes an edit as one step, or as more of the last step if that has the same gesture.
func (h *History) Do(label string, gesture Gesture, edit func(*Tx) error) error {
	reversal, err := h.transact(edit)
	if err != nil || len(reversal) == 0 {
		return err
	}
	if last := len(h.undo) - 1; gesture != 0 && last >= 0 && len(h.redo) == 0 && h.undo[last].gesture == gesture {
		h.undo[last].extend(reversal)
		h.advance()
		return nil
	}
	h.push(step{label: label, gesture: gesture, reversal: reversal})
	return nil
}

// Whole makes a step of work that may change anything, such as a module's action, by keeping the world from before.
func (h *History) Whole(label string, work func() error) error {
	before, err := h.world.Bookmark()
	if err == nil {
		err = work()
	}
	if err != nil {
		before.Release()
		return err
	}
	h.push(step{label: label, world: before})
	return nil
}

// Undo takes back the last step, if there is one. If the world no longer has what the step needs, it is left as it is
// and the history is cleared.
func (h *History) Undo() error { return h.move(&h.undo, &h.redo, "undone") }

// Redo takes back the last Undo, on the same terms.
func (h *History) Redo() error { return h.move(&h.redo, &h.undo, "redone") }

// Check clears the history, and says why, if a reload has removed or retyped something that a step needs.
func (h *History) Check(world *store.Store) error {
	for _, s := range slices.Concat(h.undo, h.redo) {
		if err := s.check(world); err != nil {
			h.Clear()
			return fmt.Errorf("%w, so %w", err, ErrCleared)
		}
	}
	return nil
}

// Clear forgets every step. The revision stays.
func (h *History) Clear() {
	release(h.undo)
	release(h.redo)
	h.undo, h.redo = nil, nil
}

func (h *History) transact(edit func(*Tx) error) ([]change, error) {
	var tx Tx
	err := h.world.Edit(func(world *store.Store) error {
		tx.World = world
		return edit(&tx)
	})
	return tx.reversal, err
}

func (h *History) advance() {
	h.states++
	h.state = h.states
}

func (h *History) push(s step) {
	release(h.redo)
	s.state = h.state
	h.undo, h.redo = append(h.undo, s), nil
	if len(h.undo) > mostSteps {
		release(h.undo[:1])
		h.undo = slices.Delete(h.undo, 0, 1)
	}
	h.advance()
}

func (h *History) move(from, to *[]step, verb string) error {
	if len(*from) == 0 {
		return nil
	}
	s := (*from)[len(*from)-1]
	back, err := h.take(s)
	if err != nil {
		h.Clear()
		return fmt.Errorf("%q cannot be %s, so %w: %w", s.label, verb, ErrCleared, err)
	}
	s.world.Release()
	back.label, back.state, h.state = s.label, h.state, s.state
	*from, *to = (*from)[:len(*from)-1], append(*to, back)
	return nil
}

// take carries out a step, and returns the one that leads back.
func (h *History) take(s step) (back step, err error) {
	if s.world != nil {
		if back.world, err = h.world.Bookmark(); err == nil {
			err = h.world.ReturnTo(s.world)
		}
		if err != nil {
			back.world.Release()
		}
		return back, err
	}
	back.reversal, err = h.transact(func(tx *Tx) error {
		if err := s.check(tx.World); err != nil {
			return err
		}
		for _, c := range slices.Backward(s.reversal) {
			if err := c.apply(tx); err != nil {
				return err
			}
		}
		return nil
	})
	return back, err
}

// extend adds to a step. Of the values that a drag passes through, only the first is needed to reverse it.
func (s *step) extend(reversal []change) {
	known := map[field]bool{}
	for _, c := range s.reversal {
		known[c.sets] = true
	}
	for _, c := range reversal {
		if c.sets == (field{}) || !known[c.sets] {
			s.reversal = append(s.reversal, c)
		}
	}
}

func (s *step) check(world *store.Store) error {
	for _, c := range s.reversal {
		for _, n := range c.needs {
			if err := n.check(world); err != nil {
				return err
			}
		}
	}
	return nil
}

func release(steps []step) {
	for _, s := range steps {
		s.world.Release()
	}
}

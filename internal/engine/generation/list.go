package generation

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molt-engine/molt/internal/event"
)

const (
	mostRecent = 16 // that Find can return
	// MostKept is how many generations have their files at once.
	MostKept = 32
)

// List is the generations of one engine. Its zero value is empty, and one goroutine owns it.
type List struct {
	Current  *Generation // nil until one has loaded
	Previous *Generation // the one that it replaced

	recent   []*Generation // in the order that they last began to run
	numbers  []int         // of those, sorted. It is replaced, never changed
	numbered int
	kept     []*Generation // all whose builds have yet to be released

	refused *Generation // the last that faulted before it completed a tick
	refusal error
}

// History is what needs old generations in order to simulate their ticks again.
type History interface {
	// Generations lists those that it needs, the oldest first.
	Generations() []*Generation
	// DropOldestGeneration gives up the ticks of the first of those.
	DropOldestGeneration()
}

// Add takes charge of a new generation, and releases those that neither the list, the caller nor the history needs. It
// shortens the history so that at most MostKept remain.
func (l *List) Add(g *Generation, held []*Generation, history History) {
	held = slices.Concat(held, l.recent, []*Generation{l.Current, l.Previous})
	for {
		past := history.Generations()
		l.kept = slices.DeleteFunc(l.kept, func(old *Generation) bool {
			if slices.Contains(held, old) || slices.Contains(past, old) {
				return false
			}
			old.release()
			return true
		})
		if len(l.kept) < MostKept || len(past) == 0 {
			break
		}
		history.DropOldestGeneration()
	}
	l.kept = append(l.kept, g)
}

// Activate makes a generation the current one, and numbers it if it is new.
func (l *List) Activate(g *Generation) {
	if g.Number == 0 {
		l.numbered++
		g.Number = l.numbered
	}
	if g == l.refused {
		l.refused = nil
	}
	l.Current, l.Previous = g, l.Current
	l.recent = append(slices.DeleteFunc(l.recent, func(other *Generation) bool { return other == g }), g)
	l.recent = slices.Delete(l.recent, 0, max(len(l.recent)-mostRecent, 0))
	l.numbers = make([]int, len(l.recent))
	for i, one := range l.recent {
		l.numbers[i] = one.Number
	}
	slices.Sort(l.numbers)
}

// Recent lists the numbers that Find knows. The slice never changes.
func (l *List) Recent() []int { return l.numbers }

// Find returns a recent generation.
func (l *List) Find(number int) (*Generation, error) {
	at := slices.IndexFunc(l.recent, func(g *Generation) bool { return g.Number == number })
	if at < 0 {
		return nil, fmt.Errorf("there is no generation %d. The recent ones are %v", number, l.numbers)
	}
	return l.recent[at], nil
}

// Refuse remembers why a generation could not run, if that is a fault of its own, so that it is reported once.
func (l *List) Refuse(g *Generation, why error) {
	if _, faulted := errors.AsType[*event.Fault](why); faulted {
		l.refused, l.refusal = g, why
	}
}

// Refusal returns why the same code was last refused. Any other code makes the list forget that.
func (l *List) Refusal(g *Generation) error {
	if !g.SameAs(l.refused) {
		l.refused, l.refusal = nil, nil
	}
	return l.refusal
}

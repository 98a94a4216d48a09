// Package modifiers follows which of Ctrl, Shift, Alt and Super are held, whichever keys the user has given those jobs.
//
// Each key or button event says which modifiers were held, and that is right under any keyboard layout. But on X11 it
// says so for just before the event, so the effect of a modifier's own key shows only in the next one. From that, a
// Tracker learns what each key does. Until it has, it goes by the key's name.
package modifiers

// Set is a set of modifiers, as bits.
type Set int

// Tracker is told of every key and button event. The zero value is ready to use.
type Tracker struct {
	effects map[int]Set // of keys, by scancode
	down    map[int]bool

	learning bool // whether the last event was a press
	pressed  int
	before   Set // what was held just before it
}

// Key returns what is held after a key that may be a modifier has gone down or up. held is what the event says, and
// named is what a key of this name usually does.
func (t *Tracker) Key(scancode int, down bool, held, named Set) Set {
	t.learn(held)
	if t.effects == nil {
		t.effects, t.down = map[int]Set{}, map[int]bool{}
	}
	if _, known := t.effects[scancode]; !known {
		t.effects[scancode] = named
	}
	if down {
		t.down[scancode] = true
		t.learning, t.pressed, t.before = true, scancode, held
		return held | t.effects[scancode]
	}
	delete(t.down, scancode)
	released := t.effects[scancode]
	for other := range t.down {
		released &^= t.effects[other]
	}
	return held &^ released
}

// Other returns what is held at an event of any other key, or of the mouse.
func (t *Tracker) Other(held Set) Set {
	t.learn(held)
	return held
}

// Blur says that the window has lost the keyboard, after which the next event tells nothing of the last.
func (t *Tracker) Blur() { t.learning = false }

func (t *Tracker) learn(held Set) {
	// A key shows nothing if its modifier was held already.
	if gained := held &^ t.before; t.learning && (gained != 0 || t.before&t.effects[t.pressed] == 0) {
		t.effects[t.pressed] = gained
	}
	t.learning = false
}

package modifiers_test

import (
	"testing"

	"github.com/molt-engine/molt/editor/internal/modifiers"
)

const (
	none modifiers.Set = iota
	ctrl
	shift
)

const caps, leftCtrl, rightCtrl, leftShift, letter = 66, 37, 105, 50, 0

// Each event has what X11 says was held just before it.
func TestWhatIsHeldFollowsTheLayout(t *testing.T) {
	type event struct {
		key        int
		down       bool
		held, want modifiers.Set
	}
	named := map[int]modifiers.Set{leftCtrl: ctrl, rightCtrl: ctrl, leftShift: shift}
	for name, events := range map[string][]event{
		"plain keys": {
			{leftCtrl, true, none, ctrl}, {leftShift, true, ctrl, ctrl | shift},
			{leftCtrl, false, ctrl | shift, shift}, {leftShift, false, shift, none},
		},
		"both Ctrl keys": {
			{leftCtrl, true, none, ctrl}, {rightCtrl, true, ctrl, ctrl},
			{leftCtrl, false, ctrl, ctrl}, {rightCtrl, false, ctrl, none},
		},
		"Caps Lock as Ctrl": {
			{caps, true, none, none}, {letter, true, ctrl, ctrl}, {caps, false, ctrl, none},
			{caps, true, none, ctrl}, {caps, false, ctrl, none},
		},
		"Ctrl as Caps Lock": {
			{leftCtrl, true, none, ctrl}, {letter, true, none, none}, {leftCtrl, false, none, none}, {leftCtrl, true, none, none},
		},
	} {
		var tracker modifiers.Tracker
		for i, e := range events {
			var got modifiers.Set
			if e.key == letter {
				got = tracker.Other(e.held)
			} else {
				got = tracker.Key(e.key, e.down, e.held, named[e.key])
			}
			if got != e.want {
				t.Errorf("%s: after event %d, %d is held, want %d", name, i, got, e.want)
			}
		}
	}
}

package suggest

import "testing"

func TestNearestForgivesCaseNamespaceAndSlips(t *testing.T) {
	names := []string{"Position", "game::Health", "tick_rate", "x"}
	for typed, want := range map[string]string{
		"position": "Position", "Health": "game::Health", "tickrate": "tick_rate", "Positoin": "Position", "banana": "",
		"X": "x", "xx": "x", "z": "",
	} {
		if got := Nearest(typed, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}

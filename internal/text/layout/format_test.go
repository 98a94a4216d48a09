package layout

import "testing"

func TestTextIsMeasuredAndClippedInCells(t *testing.T) {
	for _, c := range []struct {
		text, inFour string
		cells        int
	}{
		{"move", "move", 4}, {"moves", "mov…", 5}, {"移動する", "移…", 8},
		{"cafe\u0301", "cafe\u0301", 4}, {"👩\u200d🚀 up", "👩\u200d🚀 …", 5}, {"1 µs", "1 µs", 4},
	} {
		if cells, clipped := Width(c.text), Clip(c.text, 4); cells != c.cells || clipped != c.inFour {
			t.Errorf("%q fills %d cells and is clipped to %q", c.text, cells, clipped)
		}
	}
}

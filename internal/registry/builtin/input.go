package builtin

import (
	"slices"
	"strings"
)

// Key is a key, by its place on a US keyboard, or a mouse button.
//
//molt:internal
type Key uint8

// KeyNames lists the enumerators of molt::Key. Recordings store the numbers, so names are only ever appended.
var KeyNames = strings.Fields(`none
	a b c d e f g h i j k l m n o p q r s t u v w x y z
	num0 num1 num2 num3 num4 num5 num6 num7 num8 num9
	f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12
	left right up down space enter escape tab backspace insert del home end page_up page_down
	left_shift right_shift left_control right_control left_alt right_alt
	minus equal comma period slash backslash semicolon apostrophe grave left_bracket right_bracket
	mouse_left mouse_right mouse_middle`)

// KeyNamed returns the key of this name.
func KeyNamed(name string) (Key, bool) {
	i := slices.Index(KeyNames, name)
	return Key(max(i, 0)), i >= 0
}

// Keys is a set of keys, one bit each.
type Keys [2]uint64

// Has reports whether k is in the set.
func (s Keys) Has(k Key) bool { return s[k/64%2]>>(k%64)&1 != 0 }

// Set puts k in the set or takes it out.
func (s *Keys) Set(k Key, on bool) {
	s[k/64%2] &^= 1 << (k % 64)
	if on {
		s[k/64%2] |= 1 << (k % 64)
	}
}

// Input is the resource that holds the keys and the mouse. A window or a recording fills it.
type Input struct {
	KeysDown, KeysPressed, KeysReleased Keys // a bit for each key

	Mouse      Vec2    // in window pixels from the top left
	MouseWorld Vec2    // where the pointer meets the plane z = 0
	Window     Vec2    // the size of the window in pixels
	Wheel      float32 // notches turned since the last tick
}

// Merge adds a later reading to one that no tick has consumed yet, so that no press or release is lost.
func (in *Input) Merge(later Input) {
	for i := range in.KeysDown {
		later.KeysPressed[i] |= in.KeysPressed[i]
		later.KeysReleased[i] |= in.KeysReleased[i]
	}
	later.Wheel += in.Wheel
	*in = later
}

// Consume clears what lasts for one tick only.
func (in *Input) Consume() { in.KeysPressed, in.KeysReleased, in.Wheel = Keys{}, Keys{}, 0 }

package ecs

import (
	"fmt"

	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/text/suggest"
)

func keyNamed(name string) builtin.Key {
	key, ok := builtin.KeyNamed(name)
	if !ok {
		panic(fmt.Sprintf("molt: there is no key named %q.%s", name, suggest.Hint(name, builtin.KeyNames)))
	}
	return key
}

// Down reports whether a key is held. Keys have the names of C++'s molt::Key, such as "a", "space" and "mouse_left";
// any other name panics.
func (in Input) Down(key string) bool { return in.keysDown.Has(keyNamed(key)) }

// Pressed is true for the one tick after a key went down.
func (in Input) Pressed(key string) bool { return in.keysPressed.Has(keyNamed(key)) }

// Released is true for the one tick after a key came up.
func (in Input) Released(key string) bool { return in.keysReleased.Has(keyNamed(key)) }

// SetDown says whether a key is held, in an Input that is to be given to an engine.
func (in *Input) SetDown(key string, down bool) { in.keysDown.Set(keyNamed(key), down) }

// Package expect has the small checks and the empty world that the tests of several packages share.
package expect

import (
	"testing"

	"github.com/molt-engine/molt/internal/ecs/store"
)

// OK ends the test if there is an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test if two values differ.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// World returns a small, empty world that lasts as long as the test.
func World(t testing.TB) *store.Store {
	t.Helper()
	world, err := store.New(store.Limits{Memory: 16 << 20})
	OK(t, err)
	t.Cleanup(world.Close)
	return world
}

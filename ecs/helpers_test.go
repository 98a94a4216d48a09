package ecs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molt-engine/molt/ecs"
)

type (
	Position struct{ X, Y float32 }
	Velocity struct{ X, Y float32 }
	Health   struct{ HP int32 }
	Frozen   struct{}
	Hit      struct {
		Target ecs.Entity
		Damage int32
	}
	Item struct {
		Label ecs.String
		Count int32
	}
	Bag struct{ Items ecs.List[Item] }
)

type moving struct {
	Pos *Position
	Vel Velocity
}

func newWorld(t testing.TB) *ecs.World {
	t.Helper()
	w, err := ecs.NewWorld()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func panics(t *testing.T, want string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
			t.Errorf("the panic is %q, want one with %q", got, want)
		}
	}()
	f()
}

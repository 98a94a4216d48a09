package molt_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/systems"
)

// The project's C++ makes balls fall. Go drops one, and sees where it is half a second later.
func Example() {
	type Ball struct{ Height, Speed float32 } // C++'s Ball

	engine, err := molt.Open("examples/go-embed/game")
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	var ball ecs.Entity
	err = engine.Edit(func(w *ecs.World) error {
		ball = w.Spawn(Ball{Height: 10})
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := engine.Step(30); err != nil {
		log.Fatal(err)
	}
	err = engine.Inspect(func(w *ecs.World) error {
		now, _ := ecs.Read[Ball](w, ball)
		fmt.Printf("%.1f m\n", now.Height)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 8.7 m
}

func ExampleFault() {
	tire := func(t systems.Time) {
		if t.Tick == 3 {
			panic("too tired")
		}
	}
	engine, err := molt.Open("examples/go-embed/game", molt.WithSystems(systems.Update(tire).Named("tire")))
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	if fault, ok := errors.AsType[*molt.Fault](engine.Step(10)); ok {
		fmt.Printf("%s: %s, so the world stays at tick %d\n", fault.System, fault.Message, engine.Tick())
	}
	// Output: tire: too tired, so the world stays at tick 3
}

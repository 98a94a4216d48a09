package systems_test

import (
	"fmt"
	"log"
	"os"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/systems"
)

func Example() {
	type Health struct{ HP int32 }
	type Hit struct{ Target ecs.Entity }

	start := func(cmd *ecs.Commands) { cmd.Spawn(Health{HP: 3}) }
	attack := func(targets *ecs.Query[struct{ _ ecs.With[Health] }], emit systems.Emit[Hit]) {
		for e := range targets.All() {
			emit.Send(Hit{Target: e})
		}
	}
	suffer := func(hits systems.Events[Hit], living *ecs.Query[struct{ *Health }], cmd *ecs.Commands, t systems.Time) {
		for _, hit := range hits {
			if victim, ok := living.Get(hit.Target); ok {
				if victim.HP--; victim.HP == 0 {
					cmd.Despawn(hit.Target)
					fmt.Println("fell in tick", t.Tick)
				}
			}
		}
	}

	dir, err := os.MkdirTemp("", "game") // with Go systems, a project needs no files
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	engine, err := molt.Open(dir, molt.WithSystems(systems.Startup(start), systems.Update(attack, suffer)))
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	fmt.Println(engine.Step(10))
	// Output:
	// fell in tick 2
	// <nil>
}

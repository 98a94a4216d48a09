// Command outside is built as a module of its own, which can reach only what Molt exports.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/systems"
)

const source = `#include <molt/molt.hpp>
struct Counter { int cpp = 0, go = 0; };
void count(molt::Res<Counter> c) { c->cpp += %d; }
MOLT_MODULE(m) { m.update<count>(); }
`

type Counter struct{ Cpp, Go int32 }

func follow(c systems.Res[Counter]) { c.Get().Go = -c.Read().Cpp }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func write(step int) { check(os.WriteFile("game/count.cpp", fmt.Appendf(nil, source, step), 0o644)) }

func main() {
	check(os.Mkdir("game", 0o755))
	write(1)
	engine, err := molt.Open("game", molt.WithSystems(systems.Update(follow)))
	check(err)
	defer engine.Close()
	check(engine.Step(3))
	write(100)
	check(engine.Reload())
	check(engine.Step(2))
	check(engine.Inspect(func(w *ecs.World) error {
		fmt.Println(ecs.ReadResource[Counter](w))
		return nil
	}))
}

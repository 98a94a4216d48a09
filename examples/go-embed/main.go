// Command go-embed runs a C++ project from Go, with a Go system beside the C++ one. From this folder:
//
//	go run . -seconds 60
package main

import (
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/systems"
)

// Ball is the Ball of game/fall.cpp, since it has the same name and fields.
type Ball struct{ Height, Speed float32 }

// Bounce is an event that C++ sends.
type Bounce struct {
	Ball  ecs.Entity
	Speed float32
}

// Score is a resource that only Go knows.
type Score struct{ Bounces int32 }

func count(bounces systems.Events[Bounce], score systems.Res[Score], t systems.Time) {
	for _, bounce := range bounces {
		score.Get().Bounces++
		fmt.Printf("%.1f s: ball %v bounces at %.1f m/s\n", t.Elapsed, bounce.Ball, bounce.Speed)
	}
}

func report(event molt.Event) {
	switch e := event.(type) {
	case *molt.Build:
		fmt.Print(e.Output)
	case *molt.Rejected:
		fmt.Println(e)
	case *molt.Reload:
		fmt.Println("running generation", e.Generation)
	}
}

func run(seconds int) error {
	engine, err := molt.Open("game", molt.WithSystems(systems.Update(count)), molt.WithWatch(), molt.WithEvents(report))
	if err != nil {
		return err
	}
	defer engine.Close()

	err = engine.Edit(func(w *ecs.World) error {
		w.Spawn(Ball{Height: 1})
		w.Spawn(Ball{Height: 4})
		return nil
	})
	if err != nil {
		return err
	}
	clock := time.NewTicker(time.Second / 60)
	defer clock.Stop()
	for range 60 * seconds {
		<-clock.C
		if err := engine.Step(1); err != nil {
			return err
		}
	}
	return engine.Inspect(func(w *ecs.World) error {
		fmt.Println("bounces:", ecs.ReadResource[Score](w).Bounces)
		return nil
	})
}

func main() {
	seconds := flag.Int("seconds", 10, "how long to run")
	flag.Parse()
	if err := run(*seconds); err != nil {
		log.Fatal(err)
	}
}

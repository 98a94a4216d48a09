package ecs_test

import (
	"fmt"
	"log"

	"github.com/molt-engine/molt/ecs"
)

func Example() {
	type Position struct{ X, Y float32 }
	type Velocity struct{ X, Y float32 }

	w, err := ecs.NewWorld()
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	ball := w.Spawn(Position{}, Velocity{X: 1, Y: 2})

	moving := ecs.NewQuery[struct {
		Pos *Position
		Vel Velocity
	}](w)
	for range 3 {
		for _, row := range moving.All() {
			row.Pos.X += row.Vel.X
			row.Pos.Y += row.Vel.Y
		}
		w.EndTick()
	}
	fmt.Println(ecs.Read[Position](w, ball))
	// Output: {3 6} true
}

func ExampleQuery_Tables() {
	type Health struct{ HP int32 }

	w, err := ecs.NewWorld()
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	w.SpawnMany(1000, Health{HP: 3})

	var total int32
	for table := range ecs.NewQuery[struct{ Health }](w).Tables() {
		for _, health := range ecs.Column[Health](table) {
			total += health.HP
		}
	}
	fmt.Println(total)
	// Output: 3000
}

func ExampleCommands() {
	type Health struct{ HP int32 }

	w, err := ecs.NewWorld()
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	w.Spawn(Health{HP: 0})
	w.Spawn(Health{HP: 5})

	for e, row := range ecs.NewQuery[struct{ Health }](w).All() {
		if row.HP == 0 {
			w.Commands().Despawn(e)
		}
	}
	fmt.Println(w.Len())
	w.Flush()
	fmt.Println(w.Len())
	// Output:
	// 2
	// 1
}

func ExampleList() {
	type Bag struct{ Items ecs.List[ecs.String] }

	w, err := ecs.NewWorld()
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	hero := w.Spawn(Bag{Items: ecs.NewList(w, ecs.NewString(w, "rope"))})

	bag := ecs.Get[Bag](w, hero)
	bag.Items.Append(w, ecs.NewString(w, "lamp"))
	for _, item := range bag.Items.Slice(w) {
		fmt.Println(item.Text(w))
	}
	// Output:
	// rope
	// lamp
}

func ExampleWorld_Snapshot() {
	type Score struct{ Points int32 }

	w, err := ecs.NewWorld()
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	ecs.Resource[Score](w).Points = 10
	before := w.Snapshot()
	defer before.Release()

	ecs.Resource[Score](w).Points = 0
	w.Restore(before)
	fmt.Println(ecs.ReadResource[Score](w))
	// Output: {10}
}

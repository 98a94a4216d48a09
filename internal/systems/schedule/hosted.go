package schedule

import (
	"time"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/systems/system"
)

// Hosted is a module that runs on the engine's own goroutine: Go systems, or scripts.
type Hosted interface {
	// Module describes it. Its Language is not Cpp.
	Module() *system.Module
	// Start makes it ready to run, afresh, each time code starts. The world has been migrated by then.
	Start(env Environment) (Instance, error)
}

// Environment is what a hosted module may use.
type Environment struct {
	World       *store.Store
	TickRate    float64
	HangTimeout time.Duration // 0 for none
	LogLimit    int           // bytes in one run of a system
	Emit        func(event.Event)
	Aborted     <-chan struct{} // closed when a system that is still running is to end as a hang
}

// Instance is a hosted module that has started.
type Instance interface {
	// Run runs one system or predicate. It takes its entities from b.Spans and its events from Arg.Batch, followed by
	// b.EventsSeen; it queues commands on the world under the number b.Number. The engine calls b.Ran. An error that is
	// an *event.Fault has its module, system and tick filled in; any other becomes one.
	Run(b *Binding) (Outcome, error)
	Close()
}

// Outcome is what a run of a hosted step came to.
type Outcome struct {
	Entities int  // how many it visited
	Answer   bool // of a predicate
}

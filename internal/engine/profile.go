package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/systems/profiler"
)

// Profiler lets use read or reset the timings, or start or close a trace, between two ticks.
func (e *Engine) Profiler(use func(*profiler.Recorder) error) error {
	return e.do(func() error { return use(e.sim.Profile) })
}

// ResetProfile forgets the timings so far, and the time spent ticking.
func (e *Engine) ResetProfile() error {
	return e.do(func() error {
		e.sim.Profile.Reset()
		e.pace.spent = 0
		return nil
	})
}

// StartSampling takes a stack from each running system once a period, where its language can.
func (e *Engine) StartSampling(period time.Duration) error {
	return e.do(func() error {
		e.sim.StartSampling(period)
		return nil
	})
}

// StopSampling returns the stacks since StartSampling.
func (e *Engine) StopSampling() ([]profiler.Stack, error) {
	return ask(e, func() ([]profiler.Stack, error) { return e.sim.StopSampling(), nil })
}

func usage(used, reserved int) profiler.Usage {
	return profiler.Usage{UsedBytes: int64(used), ReservedBytes: int64(reserved)}
}

// Memory says where the world's memory goes.
func (e *Engine) Memory() (profiler.Memory, error) {
	return ask(e, func() (profiler.Memory, error) {
		heap := e.world.Heap()
		memory := profiler.Memory{
			Components: []profiler.ComponentMemory{}, Tables: []profiler.TableMemory{},
			Heap:    usage(len(heap.Used()), len(heap.Used())),
			History: usage(e.timeline.Bytes(), e.project.Limits.History),
		}
		for _, source := range e.sources {
			_, resident := source.Resident()
			memory.Libraries = usage(int(memory.Libraries.UsedBytes)+resident, int(memory.Libraries.ReservedBytes)+resident)
		}
		at := map[store.ComponentID]int{}
		for _, t := range e.world.Tables() {
			if t.Len() == 0 {
				continue
			}
			table := profiler.TableMemory{Components: []string{}, Entities: t.Len()}
			table.Usage = usage(8*t.Len(), 8*cap(t.Entities()))
			for i := range t.Columns() {
				c := &t.Columns()[i]
				if _, listed := at[c.ID]; !listed {
					at[c.ID] = len(memory.Components)
					memory.Components = append(memory.Components, profiler.ComponentMemory{Name: c.Type.Name})
				}
				component := &memory.Components[at[c.ID]]
				component.Entities += t.Len()
				for _, sum := range []*profiler.Usage{&component.Usage, &table.Usage} {
					*sum = usage(int(sum.UsedBytes)+len(t.Bytes(c)), int(sum.ReservedBytes)+c.Reserved())
				}
				table.Components = append(table.Components, c.Type.Name)
			}
			slices.Sort(table.Components)
			memory.Tables = append(memory.Tables, table)
		}
		slices.SortFunc(memory.Components, func(a, b profiler.ComponentMemory) int { return cmp.Compare(a.Name, b.Name) })
		return memory, nil
	})
}

package store

import (
	"runtime"
	"runtime/metrics"
	"sync/atomic"

	"github.com/molt-engine/molt/internal/registry/schema"
)

// Besides its blobs, a snapshot keeps alive the names, the dormant data and the layouts that the world had. Snapshots
// share those, so each part counts towards pool.inUse once, for as long as any snapshot holds it. Everything here
// needs the pool's lock. change is 1 for a new holder and -1 for one that lets go.

// crosses applies a change to a count of holders, and reports whether that brought the first or took the last.
func crosses(refs *int, change int) bool {
	*refs += change
	return *refs == max(change, 0)
}

func (p *pool) countShared(snap *Snapshot, change int) {
	p.countNotes(&snap.names.notes, change)
	if d := snap.dormant; crosses(&d.refs, change) {
		for _, kept := range d.components {
			p.countNotes(kept, change)
		}
		for name, json := range d.resources {
			p.inUse += change * (len(name) + len(json) + 48)
		}
		p.inUse += change * 64 * len(d.components)
	}
	p.countTypes(snap.types, change)
}

func (p *pool) countNotes(n *notes, change int) {
	if !crosses(&n.refs, change) {
		return
	}
	p.inUse += change * 32 * len(n.pages)
	for _, page := range n.pages {
		if crosses(&page.refs, change) {
			p.inUse += change * page.bytes()
		}
	}
}

// countTypes knows a list of types by its address, since a list is replaced and never changed.
func (p *pool) countTypes(types []*schema.Type, change int) {
	if !countIn(p.typeLists, &types[0], change) {
		return
	}
	p.inUse += change * 8 * len(types)
	for _, t := range types {
		if t != nil && countIn(p.types, t, change) {
			p.inUse += change * t.Footprint()
		}
	}
}

func countIn[K comparable](counts map[K]int, key K, change int) bool {
	refs := counts[key]
	crossed := crosses(&refs, change)
	if refs == 0 {
		delete(counts, key)
	} else {
		counts[key] = refs
	}
	return crossed
}

// collector keeps snapshots from doubling the process. Go lets garbage grow as large as the live heap, most of which
// may be history. This starts a collection when Go would if the history were not there.
type collector struct {
	samples [2]metrics.Sample
	running atomic.Bool
	calls   int
}

const leastGarbage = 32 << 20

// check counts some work that may have made garbage, and looks at the heap after every 64 units of it.
func (c *collector) check(history, work int) {
	c.calls += work
	if c.calls < 64 || history < leastGarbage || c.running.Load() {
		return
	}
	c.calls = 0
	c.samples[0].Name, c.samples[1].Name = "/memory/classes/heap/objects:bytes", "/gc/heap/live:bytes"
	metrics.Read(c.samples[:])
	all, live := int(c.samples[0].Value.Uint64()), int(c.samples[1].Value.Uint64())
	if all-live > max(leastGarbage, live-history) {
		c.running.Store(true)
		go func() {
			runtime.GC()
			c.running.Store(false)
		}()
	}
}

// Package outline lays the entities of a snapshot out as the rows of a tree.
package outline

import (
	"maps"
	"time"
	"unsafe"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
)

// promptly is the size of world that is laid out within the frame. A larger one is laid out in the background.
const promptly = 5000

// Outline keeps a Listing up to date, at a cost to its caller that does not grow with the world. The zero value is
// ready to use.
type Outline struct {
	listing *Listing
	open    map[string]bool // by scene id, where the user has chosen
	reveal  store.Entity
	changed bool

	pending chan made
	rested  time.Time // before which a change to the world alone starts no new listing
}

// made is a listing from the background. A panic there goes on in Update, whose caller can survive it.
type made struct {
	listing  *Listing
	panicked any
}

// SetOpen shows or hides the children of an entity.
func (o *Outline) SetOpen(id string, open bool) {
	if o.open == nil {
		o.open = map[string]bool{}
	}
	o.open[id], o.changed = open, true
}

// Reveal opens the ancestors of an entity. The listing that does so gives its row as Revealed.
func (o *Outline) Reveal(e store.Entity) { o.reveal, o.changed = e, true }

// Update returns the rows of a world, or those that match a search, valid until the next call. For a large world they
// may be of an earlier snapshot or search, or none at all, while the new ones are made.
func (o *Outline) Update(world *store.Snapshot, search string) *Listing {
	select {
	case result := <-o.pending:
		o.pending = nil
		if result.panicked != nil {
			result.listing.World.Release()
			panic(result.panicked)
		}
		o.adopt(result.listing)
	default:
	}
	if o.pending == nil && o.outdated(world, search) {
		listing := &Listing{World: world.Retain(), Search: search, Revealed: -1}
		open, reveal := maps.Clone(o.open), o.reveal
		o.reveal, o.changed = 0, false
		if world.Len() <= promptly {
			o.adopt(listing.fill(open, reveal))
		} else {
			done := make(chan made, 1)
			o.pending = done
			go func() {
				defer func() { done <- made{listing, recover()} }()
				listing.fill(open, reveal)
			}()
		}
	}
	if o.listing == nil {
		return &Listing{Revealed: -1}
	}
	return o.listing
}

// Busy reports whether a newer listing is being made.
func (o *Outline) Busy() bool { return o.pending != nil }

// Close lets go of the snapshots that the outline holds.
func (o *Outline) Close() {
	if o.pending != nil {
		o.adopt((<-o.pending).listing)
	}
	if o.listing != nil {
		o.listing.World.Release()
	}
	*o = Outline{}
}

func (o *Outline) adopt(listing *Listing) {
	if o.listing != nil {
		o.listing.World.Release()
	}
	for _, id := range listing.opened {
		changed := o.changed
		o.SetOpen(id, true)
		o.changed = changed
	}
	// A game that spawns in every tick must not keep a processor busy with listings.
	o.listing, o.rested = listing, time.Now().Add(10*listing.took)
}

func (o *Outline) outdated(world *store.Snapshot, search string) bool {
	if o.listing == nil || o.changed || o.listing.Search != search {
		return true
	}
	return (world.Len() <= promptly || time.Now().After(o.rested)) && !sameOutline(o.listing.World, world)
}

// sameOutline relies on snapshots sharing the columns that have not changed between them.
func sameOutline(a, b *store.Snapshot) bool {
	if a == b {
		return true
	}
	if a.Structure() != b.Structure() || len(a.Tables()) != len(b.Tables()) {
		return false
	}
	for i, table := range a.Tables() {
		for _, name := range [...]string{builtin.NameType.Name, builtin.ParentType.Name} {
			before, _ := table.Column(name)
			after, _ := b.Tables()[i].Column(name)
			if unsafe.SliceData(before.Bytes()) != unsafe.SliceData(after.Bytes()) {
				return false
			}
		}
	}
	return true
}

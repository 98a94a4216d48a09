package store

import (
	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/registry/schema"
)

// Snapshot is a world at one moment. It shares whatever did not change with the snapshot before it. Nothing read from
// it is valid after its last Release. history.go has the model, and check.go the invariants.
type Snapshot struct {
	pool     *pool
	refs     int
	overhead int // 0 until it is sealed
	heapRoom int

	tick, seed   uint64
	slots, alive int
	structure    uint64
	free         *blob
	runs         freeRuns
	time         Clock
	resumed      bool
	plainTick    uint64
	types        []*schema.Type
	tables       []*SavedTable
	list         *columnList // with slab and large, in place of tables until those are read
	slab         *blob
	large        []*blob
	cells        []SavedCell
	names        *nameSet
	dormant      *dormantSet
}

// SavedTable is a table of a snapshot. Snapshots between which it did not change share one.
type SavedTable struct {
	refs     int
	id       int
	heapRoom int
	entities *blob
	columns  []SavedColumn
}

// SavedColumn is a column of a snapshot.
type SavedColumn struct {
	Type *schema.Type
	blob *blob // nil for a tag
}

// SavedCell is a cell of a snapshot: a column with one row.
type SavedCell struct {
	SavedColumn
	decl     CellDecl
	declared bool
}

// Retain adds a holder, who must call Release.
func (s *Snapshot) Retain() *Snapshot {
	s.pool.Lock()
	defer s.pool.Unlock()
	s.refs++
	return s
}

// Release gives up one hold on the snapshot. A nil snapshot is ignored.
func (s *Snapshot) Release() {
	if s != nil {
		pool := s.pool
		pool.Lock()
		defer pool.Unlock()
		pool.releaseSnapshot(s)
	}
}

// Tick is how many ticks the world had completed.
func (s *Snapshot) Tick() uint64 { return s.tick }

// Seed is the seed of Random.
func (s *Snapshot) Seed() uint64 { return s.seed }

// Clock turns its ticks into seconds.
func (s *Snapshot) Clock() Clock { return s.time }

// Plain reports whether the world had neither ticked nor migrated since it began, or since it was loaded from a scene
// with no layouts.
func (s *Snapshot) Plain() bool { return s.tick == s.plainTick }

// Resumed reports whether the world was loaded from a scene that the engine wrote.
func (s *Snapshot) Resumed() bool { return s.resumed }

// Slots is Store.Slots.
func (s *Snapshot) Slots() int { return s.slots }

// Free is Store.Free.
func (s *Snapshot) Free() []Run { return joinFree(s.runs, s.freeIDs()) }

func (s *Snapshot) freeIDs() []Entity { return arena.Cast[Entity](s.free.values) }

// Len counts the entities.
func (s *Snapshot) Len() int { return s.alive }

// Structure is the same for two snapshots of a store only if they have the same entities in the same rows.
func (s *Snapshot) Structure() uint64 { return s.structure }

// Tables lists the tables that have entities, in the order of Store.Tables.
func (s *Snapshot) Tables() []*SavedTable {
	if s.list != nil {
		s.pool.Lock()
		defer s.pool.Unlock()
		s.pool.assemble(s)
	}
	return s.tables
}

// Cells lists the resources and private cells by name.
func (s *Snapshot) Cells() []SavedCell { return s.cells }

// Cell returns the cell of this name.
func (s *Snapshot) Cell(name string) (SavedColumn, bool) {
	for i := range s.cells {
		if s.cells[i].decl.Name == name {
			return s.cells[i].SavedColumn, true
		}
	}
	return SavedColumn{}, false
}

// TypeNames lists the types that the world knew, sorted.
func (s *Snapshot) TypeNames() []string { return typeNames(s.types) }

// Type returns the schema of a type that the world knew, or nil.
func (s *Snapshot) Type(name string) *schema.Type {
	for _, t := range s.types {
		if t != nil && t.Name == name {
			return t
		}
	}
	return nil
}

// ID returns the scene id of an entity.
func (s *Snapshot) ID(e Entity) string { return string(s.names.appendID(nil, e)) }

// DormantTypes is Store.DormantTypes.
func (s *Snapshot) DormantTypes() []string { return s.dormant.typeNames() }

// Dormant is Store.Dormant.
func (s *Snapshot) Dormant(e Entity, name string) string { return s.dormant.components[name].get(e) }

// DormantResources is Store.DormantResources.
func (s *Snapshot) DormantResources() map[string]string { return s.dormant.resources }

// ID is that of the Table.
func (t *SavedTable) ID() int { return t.id }

// Entities returns the entity of each row.
func (t *SavedTable) Entities() []Entity { return arena.Cast[Entity](t.entities.values) }

// Columns lists the columns, in order of name hash.
func (t *SavedTable) Columns() []SavedColumn { return t.columns }

// Column returns the column of a type.
func (t *SavedTable) Column(name string) (SavedColumn, bool) {
	for _, c := range t.columns {
		if c.Type.Name == name {
			return c, true
		}
	}
	return SavedColumn{}, false
}

// Bytes returns the values in row order.
func (c SavedColumn) Bytes() []byte {
	if c.blob == nil {
		return nil
	}
	return c.blob.values
}

// Value returns the value in one row.
func (c SavedColumn) Value(row int) []byte { return c.Bytes()[row*c.Type.Size : (row+1)*c.Type.Size] }

// Heap holds the contents of the column's strings and lists.
func (c SavedColumn) Heap() *schema.Heap {
	if c.blob == nil {
		return nil
	}
	return &c.blob.heap
}

// Name is that of the Cell.
func (c *SavedCell) Name() string { return c.decl.Name }

// Private reports whether the cell is the engine's own, rather than a resource.
func (c *SavedCell) Private() bool { return c.decl.Private }

// Transient reports whether scenes leave the cell out.
func (c *SavedCell) Transient() bool { return c.decl.Transient }

// Was lists the earlier names of a private cell.
func (c *SavedCell) Was() []string { return c.decl.Was }

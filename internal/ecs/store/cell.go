package store

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/registry/schema"
)

// CellDecl asks for a single value in the world.
type CellDecl struct {
	Name string // a resource has the name of its type
	Type *schema.Type
	Was  []string // earlier names of a private cell

	// Private cells are the engine's own: event queues, their readers' cursors, and what reacting systems have yet to
	// see. They are snapshotted and migrated like resources, but not hashed, and dropped when no code asks for them.
	Private bool
	// Transient marks a private cell that the next tick does not read, so that scenes leave it out.
	Transient bool

	Reaction Reaction // what the store itself puts in a private cell
	Of       string   // the component that it reacts to
}

// Cell is a resource or a private value. A pointer to one is valid while the store's Version stays the same.
type Cell struct {
	CellDecl
	store    *Store
	column   Column
	declared bool // asked for by code, rather than made by a scene
	saved    *blob
}

type cellSet struct {
	cells     []*Cell // by name
	cellNamed map[string]*Cell
}

// Cells lists the resources and private cells by name.
func (s *Store) Cells() []*Cell { return s.cells }

// Cell returns the cell of this name, or nil.
func (s *Store) Cell(name string) *Cell { return s.cellNamed[name] }

// Resource returns the resource of a known type, and makes it, with its default, if the world has none.
func (s *Store) Resource(id ComponentID) (*Cell, error) {
	t := s.types[id]
	if c := s.cellNamed[t.Name]; c != nil {
		return c, nil
	}
	return s.addCell(CellDecl{Name: t.Name, Type: t}, false)
}

// AddPrivate makes a private cell that no catalog has asked for. The world must not have one of that name.
func (s *Store) AddPrivate(decl CellDecl) (*Cell, error) {
	decl.Private = true
	return s.addCell(decl, false)
}

// Read returns the value, which the caller must not change.
func (c *Cell) Read() []byte { return c.column.Value(0) }

// Write returns the value, and notes that it changes.
func (c *Cell) Write() []byte {
	c.column.written = c.store.clock
	return c.Read()
}

// Offset is where the value is in the arena.
func (c *Cell) Offset() int { return c.column.Offset() }

// Items returns the elements of a cell that starts with a list.
func (c *Cell) Items() ([]byte, error) { return c.store.heap.Contents(c.Read(), c.elem().Stride()) }

// Append adds an element to a cell that starts with a list, and returns it for the caller to set.
func (c *Cell) Append() ([]byte, error) {
	n := int(schema.ReadRef(c.Read()).Len)
	items, err := c.store.heap.Resize(c.Write(), c.elem(), n+1)
	if err != nil {
		return nil, err
	}
	return items[n*c.elem().Stride():], nil
}

// Truncate shortens the list that a cell starts with to at most n elements.
func (c *Cell) Truncate(n int) {
	if ref := schema.ReadRef(c.Read()); int(ref.Len) > n {
		ref.Len = uint32(n)
		ref.Write(c.Write())
	}
}

func (c *Cell) elem() *schema.Type { return c.Type.Fields[0].Type.Elem }

func (s *Store) addCell(decl CellDecl, declared bool) (*Cell, error) {
	c := &Cell{CellDecl: decl, store: s, declared: declared}
	if !s.retrying(func() bool { return s.allocColumn(&c.column, decl.Type, 1) }) {
		return nil, ErrMemory
	}
	at, _ := slices.BinarySearchFunc(s.cells, c, func(a, b *Cell) int { return strings.Compare(a.Name, b.Name) })
	s.cells, s.cellNamed[c.Name] = slices.Insert(s.cells, at, c), c
	s.version++
	if err := decl.Type.SetDefault(c.Write(), s.heap); err != nil {
		return nil, fmt.Errorf("%s: %w", decl.Name, err)
	}
	return c, s.wakeWaiting(c)
}

func (s *Store) dropCells(drop func(*Cell) bool) {
	s.cells = slices.DeleteFunc(s.cells, func(c *Cell) bool {
		if !drop(c) {
			return false
		}
		s.columns.Free(c.column.block)
		delete(s.cellNamed, c.Name)
		s.version++
		return true
	})
}

package history

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/schema"
)

// Tx is an edit in progress. Entities are given by scene id, and an id of "" stands for the resources.
type Tx struct {
	World *store.Store // to read. A change that is made to it directly is not undone

	reversal []change
}

type field struct{ id, path string }

type change struct {
	apply func(*Tx) error
	needs []need
	sets  field // if all that it does is set one
}

// Get returns the value at a path such as Monster.stats.resist[1], as JSON.
func Get(world *store.Store, id, path string) ([]byte, error) {
	if id != "" {
		return command.Get(world, id, path)
	}
	// An entity may have the resource's name as its id, and command.Get would prefer it.
	name, fields, _ := strings.Cut(path, ".")
	cell := world.Cell(name)
	if cell == nil {
		return nil, fmt.Errorf("there is no resource named %q", name)
	}
	t, value, err := cell.Type.Resolve(fields, cell.Read(), world.Heap())
	if err != nil {
		return nil, err
	}
	return t.AppendJSON(nil, value, world.Heap(), world), nil
}

// Set gives the value at a path new JSON.
func (tx *Tx) Set(id, path, json string) error {
	kept := outermostList(tx.World, path)
	before, err := Get(tx.World, id, kept)
	if err != nil {
		return err
	}
	if _, err := (command.Command{Verb: command.Set, ID: id, Name: path, JSON: json}).Apply(tx.World); err != nil {
		return err
	}
	if after, err := Get(tx.World, id, kept); err != nil || bytes.Equal(before, after) {
		return err
	}
	tx.reversal = append(tx.reversal, change{
		apply: func(tx *Tx) error { return tx.Set(id, kept, string(before)) },
		needs: []need{needAt(tx.World, kept)}, sets: field{id, kept},
	})
	return nil
}

// outermostList cuts a path at its first list. Code may reorder a list, so an index is no name for an element.
func outermostList(world *store.Store, path string) string {
	for i, c := range path {
		if c != '[' {
			continue
		}
		if t := typeAt(world, path[:i]); t != nil && t.Kind == schema.List {
			return path[:i]
		}
	}
	return path
}

// Add gives an entity a component, with the fields in json, which may be "", and the default of every other.
func (tx *Tx) Add(id, name, json string) error {
	if _, err := (command.Command{Verb: command.Add, ID: id, Name: name, JSON: json}).Apply(tx.World); err != nil {
		return err
	}
	tx.added(id, name)
	return nil
}

// Put is Add for an entity that may have the component already.
func (tx *Tx) Put(id, name, json string) error {
	if tx.has(id, name) {
		return tx.Set(id, name, json)
	}
	return tx.Add(id, name, json)
}

// Remove takes a component from an entity, whether it is live or dormant.
func (tx *Tx) Remove(id, name string) error {
	e, err := command.Entity(tx.World, id)
	if err != nil {
		return err
	}
	value := tx.World.Dormant(e, name)
	var needs []need
	if live, err := command.Get(tx.World, id, name); err == nil {
		value, needs = string(schema.MergeDormant(nil, live, value)), []need{needAt(tx.World, name)}
	}
	if _, err := (command.Command{Verb: command.Remove, ID: id, Name: name}).Apply(tx.World); err != nil {
		return err
	}
	tx.reversal = append(tx.reversal, change{
		apply: func(tx *Tx) error { return tx.bringBack(id, name, value) }, needs: needs,
	})
	return nil
}

func (tx *Tx) bringBack(id, name, json string) error {
	w := tx.World
	e, err := command.Entity(w, id)
	if err != nil {
		return err
	}
	if component, known := w.Component(name); known {
		if _, err := (command.Command{Verb: command.Add, ID: id, Name: name}).Apply(w); err != nil {
			return err
		}
		value, _ := w.Write(e, component)
		if json, err = w.Type(component).Wake(value, w.Heap(), w, json); err != nil {
			return err
		}
	}
	w.SetDormant(e, name, json)
	tx.added(id, name)
	return nil
}

func (tx *Tx) added(id, name string) {
	c := change{apply: func(tx *Tx) error { return tx.Remove(id, name) }}
	if tx.has(id, name) {
		c.needs = []need{{name, schema.StructOf(name)}} // whatever its fields are by then
	}
	tx.reversal = append(tx.reversal, c)
}

func (tx *Tx) has(id, name string) bool {
	e, alive := tx.World.Lookup(id)
	component, known := tx.World.Component(name)
	if !alive || !known {
		return false
	}
	_, has := tx.World.Read(store.Entity(e), component)
	return has
}

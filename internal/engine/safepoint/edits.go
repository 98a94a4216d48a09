package safepoint

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/registry/schema/scan"
	"github.com/molt-engine/molt/internal/systems/schedule"
)

// Edit is a change that the user made.
type Edit struct {
	Command *command.Command // nil if no command can make it again, as for an action
	Spawned string           // what the command returned
}

// editRun is some edits between which nothing else touched the world.
type editRun struct {
	before, after *store.Snapshot
	edits         []Edit // nil once one has no command
}

func (r *editRun) release() {
	r.before.Release()
	r.after.Release()
}

var errNotRepeatable = errors.New("the edit cannot be made again")

// byCommands makes the edits again, exactly, or else by their difference if they have no commands.
func (r *editRun) byCommands(world *store.Store, settle func() error) error {
	if r.edits == nil {
		return r.byDifference(world, settle)
	}
	for _, edit := range r.edits {
		spawned, err := edit.Command.Apply(world)
		if err != nil || spawned != edit.Spawned {
			return errNotRepeatable
		}
		if err := settle(); err != nil {
			return err
		}
	}
	return nil
}

// byDifference gives a world each entity, component, field and event that the edits made different. It passes over
// entities that the world does not have, since those came from the on_load that is being undone.
func (r *editRun) byDifference(world *store.Store, settle func() error) error {
	d := difference{before: r.before.View(), after: r.after.View(), world: world}
	for _, part := range []func() error{d.spawn, d.changeEntities, d.changeCells, d.despawn, world.CheckParents, settle} {
		if err := part(); err != nil {
			return err
		}
	}
	return nil
}

type difference struct {
	before, after *store.View
	world         *store.Store
}

// value is a component or a resource, or a field of one.
type value struct {
	*schema.Type
	bytes []byte
	heap  *schema.Heap
}

func valueOf(c store.SavedColumn, row int) value { return value{c.Type, c.Value(row), c.Heap()} }

func (v value) field(f schema.Field) value { return value{f.Type, v.bytes[f.Offset:], v.heap} }

func (d *difference) json(v value) []byte { return v.AppendJSON(nil, v.bytes, v.heap, d.after) }

func (d *difference) entity(table *store.SavedTable, row int) []byte {
	var components [][]byte
	for _, c := range table.Columns() {
		components = append(components, fmt.Appendf(scan.AppendText(nil, c.Type.Name), ": %s", d.json(valueOf(c, row))))
	}
	id := scan.AppendText(nil, d.after.ID(table.Entities()[row]))
	return fmt.Appendf(nil, `{"id": %s, "components": {%s}}`, id, bytes.Join(components, []byte(",")))
}

// spawn goes by rows, so that systems visit the new entities in the order that they had.
func (d *difference) spawn() error {
	var list [][]byte
	for _, table := range d.after.Tables() {
		for row, e := range table.Entities() {
			if !d.before.Alive(e) {
				list = append(list, d.entity(table, row))
			}
		}
	}
	spawned, err := scenefile.ReadEntities(d.world, fmt.Appendf(nil, "[%s]", bytes.Join(list, []byte(","))))
	for _, name := range d.world.DormantTypes() {
		if slices.ContainsFunc(spawned, func(e store.Entity) bool { return d.world.Dormant(e, name) != "" }) {
			return errNotRepeatable // in these types
		}
	}
	return err
}

func (d *difference) changeEntities() error {
	for e := range d.after.Entities() {
		was, oldRow := d.before.Locate(e)
		is, row := d.after.Locate(e)
		if was == nil || was == is {
			continue
		}
		id := d.after.ID(e)
		found, present := d.world.Lookup(id)
		if !present {
			continue
		}
		has := func(name string) bool {
			component, known := d.world.Component(name)
			_, has := d.world.Read(store.Entity(found), component)
			return known && has
		}
		var steps []command.Command
		for _, c := range is.Columns() {
			name := c.Type.Name
			if old, had := was.Column(name); had {
				steps = d.appendSets(steps, id, name, valueOf(old, oldRow), valueOf(c, row))
			} else {
				steps = append(steps, command.Command{Verb: command.Put, ID: id, Name: name, JSON: string(d.json(valueOf(c, row)))})
			}
		}
		for _, c := range was.Columns() {
			if _, kept := is.Column(c.Type.Name); !kept && has(c.Type.Name) {
				steps = append(steps, command.Command{Verb: command.Remove, ID: id, Name: c.Type.Name})
			}
		}
		derived := func(c command.Command) bool { return strings.HasPrefix(c.Name, builtin.WorldTransformType.Name) }
		if _, err := command.Perform(d.world, slices.DeleteFunc(steps, derived)); err != nil {
			return err
		}
	}
	return nil
}

// appendSets adds a command for each innermost field that differs, so that the others keep what the world has.
func (d *difference) appendSets(steps []command.Command, id, path string, was, is value) []command.Command {
	switch {
	case was.Hash(was.bytes, was.heap, 0) == is.Hash(is.bytes, is.heap, 0):
		return steps
	case is.Kind != schema.Struct:
		return append(steps, command.Command{Verb: command.Set, ID: id, Name: path, JSON: string(d.json(is))})
	}
	for _, f := range is.Fields {
		steps = d.appendSets(steps, id, path+"."+f.Name, was.field(f), is.field(f))
	}
	return steps
}

func (d *difference) changeCells() error {
	for _, cell := range d.after.Cells() {
		var err error
		old, had := d.before.Cell(cell.Name())
		switch is := valueOf(cell.SavedColumn, 0); {
		case had && cell.Private():
			err = d.sendEvents(cell.Name(), valueOf(old, 0), is)
		case had:
			_, err = command.Perform(d.world, d.appendSets(nil, "", cell.Name(), valueOf(old, 0), is))
		default:
			err = errNotRepeatable
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sendEvents adds the events that a queue has gained. The other private cells follow from the changes themselves.
func (d *difference) sendEvents(name string, was, is value) error {
	queue := d.world.Cell(name)
	if queue == nil || queue.Transient || queue.Reaction != 0 || !strings.HasPrefix(name, schedule.QueueName("")) {
		return nil
	}
	list := is.field(is.Fields[0])
	for i := schema.ReadRef(was.bytes).Len; i < schema.ReadRef(is.bytes).Len; i++ {
		t, sent, err := list.Resolve(fmt.Sprintf("[%d]", i), list.bytes, list.heap)
		if err != nil {
			return err
		}
		item, err := queue.Append()
		if err != nil {
			return err
		}
		err = queue.Type.Fields[0].Type.Elem.DecodeJSON(item, d.world.Heap(), d.world, d.json(value{t, sent, list.heap}))
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *difference) despawn() error {
	for e := range d.before.Entities() {
		if d.after.Alive(e) {
			continue
		}
		if found, present := d.world.Lookup(d.before.ID(e)); present {
			if err := d.world.Despawn(store.Entity(found)); err != nil {
				return err
			}
		}
	}
	return nil
}

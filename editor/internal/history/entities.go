package history

import (
	"slices"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/registry/schema"
)

// reference is an Entity field, and the scene id that it holds.
type reference struct {
	field
	target string
}

// Spawn adds an entity, given as its components in JSON, and returns its id.
func (tx *Tx) Spawn(json string) (string, error) {
	e, err := scenefile.ReadEntity(tx.World, []byte(json))
	if err != nil {
		return "", err
	}
	return tx.spawned([]store.Entity{e})[0], nil
}

// SpawnScene adds the entities of a prefab, and returns their ids. name is the file's, for messages.
func (tx *Tx) SpawnScene(name string, data []byte) ([]string, error) {
	entities, err := scenefile.Spawn(name, data, tx.World)
	if err != nil {
		return nil, err
	}
	return tx.spawned(entities), nil
}

// Duplicate copies entities with their descendants, and returns the ids of the copies of those that were named.
// References among the originals become references among the copies.
func (tx *Tx) Duplicate(ids []string) ([]string, error) {
	w := tx.World
	originals, err := tx.families(ids)
	if err != nil {
		return nil, err
	}
	copies, copyOf := make([]store.Entity, len(originals)), map[store.Entity]store.Entity{}
	for i, e := range originals {
		table, _ := w.Locate(e)
		if copies[i], err = w.Spawn(table); err != nil {
			return nil, err
		}
		copyOf[e] = copies[i]
	}
	for _, e := range originals {
		if err := fill(w, e, copyOf); err != nil {
			return nil, err
		}
	}
	tx.spawned(copies)
	var named []string
	for _, id := range ids {
		e, _ := w.Lookup(id)
		named = append(named, w.ID(copyOf[store.Entity(e)]))
	}
	return named, nil
}

// fill gives the copy of e the values of e.
func fill(w *store.Store, e store.Entity, copyOf map[store.Entity]store.Entity) error {
	table, row := w.Locate(e)
	for _, column := range table.Columns() {
		value, _ := w.Write(copyOf[e], column.ID)
		copy(value, column.Value(row))
		if err := column.Type.Rehome(value, w.Heap(), w.Heap()); err != nil {
			return err
		}
		column.Type.EachEntityField(value, w.Heap(), func(field []byte) {
			if target := &arena.Cast[store.Entity](field)[0]; copyOf[*target] != 0 {
				*target = copyOf[*target]
			}
		})
	}
	for _, name := range w.DormantTypes() {
		if json := w.Dormant(e, name); json != "" {
			w.SetDormant(copyOf[e], name, json)
		}
	}
	return nil
}

// Delete ends entities and their descendants. Undoing it also points the fields that referred to them at them again.
func (tx *Tx) Delete(ids []string) error {
	w := tx.World
	doomed, err := tx.families(ids)
	if err != nil || len(doomed) == 0 {
		return err
	}
	var needs []need
	require := func(t *schema.Type) {
		if !slices.Contains(needs, need{t.Name, t}) {
			needs = append(needs, need{t.Name, t})
		}
	}
	saved := []byte{'['}
	for _, e := range doomed {
		saved = append(scenefile.AppendEntity(saved, w, e), ',')
		table, _ := w.Locate(e)
		for _, column := range table.Columns() {
			require(column.Type)
		}
	}
	saved[len(saved)-1] = ']'
	references := referencesTo(w, doomed)
	for _, r := range references {
		needs = append(needs, needAt(w, r.path))
	}
	// Free slots are reused last first, so this order gives each entity its slot back, and its place in the file.
	for _, e := range slices.Backward(doomed) {
		if err := w.Despawn(e); err != nil {
			return err
		}
	}
	tx.reversal = append(tx.reversal, change{
		apply: func(tx *Tx) error { return tx.revive(saved, references) }, needs: needs,
	})
	return nil
}

func (tx *Tx) revive(saved []byte, references []reference) error {
	entities, err := scenefile.ReadEntities(tx.World, saved)
	if err != nil {
		return err
	}
	tx.spawned(entities)
	for _, r := range references {
		// Running code may have ended the referrer since, or pointed it at something else.
		if now, err := Get(tx.World, r.id, r.path); err != nil || string(now) != "null" {
			continue
		}
		set := command.Command{Verb: command.Set, ID: r.id, Name: r.path, JSON: r.target}
		if _, err := set.Apply(tx.World); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) spawned(entities []store.Entity) []string {
	ids := make([]string, len(entities))
	for i, e := range entities {
		ids[i] = tx.World.ID(e)
	}
	if kept := slices.Clone(ids); len(kept) > 0 {
		tx.reversal = append(tx.reversal, change{apply: func(tx *Tx) error { return tx.Delete(kept) }})
	}
	return ids
}

// families returns entities and all their descendants, once each, and parents before the children that they bring in.
func (tx *Tx) families(ids []string) ([]store.Entity, error) {
	w := tx.World
	var all []store.Entity
	seen := map[store.Entity]bool{}
	add := func(e store.Entity) {
		if !seen[e] {
			seen[e], all = true, append(all, e)
		}
	}
	for _, id := range ids {
		e, err := command.Entity(w, id)
		if err != nil {
			return nil, err
		}
		add(e)
	}
	children := map[store.Entity][]store.Entity{}
	parentType, _ := w.Component(builtin.ParentType.Name)
	for _, table := range w.Tables() {
		if column := table.Column(parentType); column != nil {
			for row, parent := range arena.Cast[store.Entity](table.Bytes(column)) {
				children[parent] = append(children[parent], table.Entities()[row])
			}
		}
	}
	for i := 0; i < len(all); i++ {
		for _, child := range children[all[i]] {
			add(child)
		}
	}
	return all, nil
}

// referencesTo finds the fields of resources and of other entities that refer to any of these.
func referencesTo(w *store.Store, targets []store.Entity) []reference {
	among := map[store.Entity]bool{}
	for _, e := range targets {
		among[e] = true
	}
	var found []reference
	search := func(owner store.Entity, t *schema.Type, value []byte) {
		t.EachEntity(value, w.Heap(), func(path string, bytes []byte) {
			target := arena.Cast[store.Entity](bytes)[0]
			if !among[target] {
				return
			}
			r := reference{field{path: t.Name + "." + path}, string(schema.AppendEntity(nil, uint64(target), w))}
			if owner != 0 {
				r.id = w.ID(owner)
			}
			found = append(found, r)
		})
	}
	for _, table := range w.Tables() {
		for _, column := range table.Columns() {
			if !column.Type.HasEntities() {
				continue
			}
			for row, e := range table.Entities() {
				if !among[e] {
					search(e, column.Type, column.Value(row))
				}
			}
		}
	}
	for _, cell := range w.Cells() {
		if !cell.Private && cell.Type.HasEntities() {
			search(0, cell.Type, cell.Read())
		}
	}
	return found
}

package history

import (
	"encoding/json"
	"fmt"

	"github.com/molt-engine/molt/editor/internal/pose"
	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
)

// Quote returns text as a JSON string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

// Rename sets an entity's molt::Name, which it gains if it has none.
func (tx *Tx) Rename(id, name string) error {
	return tx.Put(id, builtin.NameType.Name, `{"value": `+Quote(name)+`}`)
}

// Reparent puts an entity under another, or under none for "", and keeps it where it is in the world.
func (tx *Tx) Reparent(id, parentID string) error {
	w := tx.World
	e, err := command.Entity(w, id)
	if err != nil {
		return err
	}
	var parent store.Entity
	if parentID != "" {
		if parent, err = command.Entity(w, parentID); err != nil {
			return err
		}
	}
	if parent == w.ParentOf(e) {
		return nil
	}
	for above := parent; above != 0; above = w.ParentOf(above) {
		if above == e {
			return fmt.Errorf("%s cannot go under %s: an entity cannot be its own ancestor", id, parentID)
		}
	}
	if parent == 0 {
		err = tx.Remove(id, builtin.ParentType.Name)
	} else {
		err = tx.Put(id, builtin.ParentType.Name, `{"entity": `+Quote(parentID)+`}`)
	}
	if err != nil || !tx.has(id, builtin.TransformType.Name) {
		return err
	}
	return tx.Place(id, pose.Relative(worldTransform(w, parent), worldTransform(w, e)))
}

// Place sets an entity's molt::Transform.
func (tx *Tx) Place(id string, local builtin.Transform) error {
	return tx.Set(id, builtin.TransformType.Name, pose.JSON(builtin.TransformType, local))
}

func worldTransform(w *store.Store, e store.Entity) builtin.Transform {
	id, _ := w.Component(builtin.WorldTransformType.Name)
	if value, has := w.Read(e, id); has {
		return arena.Cast[builtin.Transform](value)[0]
	}
	return builtin.Identity
}

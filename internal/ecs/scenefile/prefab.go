package scenefile

import "github.com/molt-engine/molt/internal/ecs/store"

// Prefab is a scene to Spawn many times in a row, which is read only once. Nothing else may change the world's types, its
// values or its heap while it is in use.
type Prefab struct {
	name  string
	data  []byte
	world *store.Store
	last  *spawner // that made the last copy
}

// NewPrefab reads nothing yet.
func NewPrefab(name string, data []byte, s *store.Store) *Prefab {
	return &Prefab{name: name, data: data, world: s}
}

// Spawn adds one copy, as the function Spawn does.
func (f *Prefab) Spawn() (err error) {
	p := f.last
	switch {
	case p == nil:
		p, err = newSpawner(f.name, f.data, f.world)
		if err == nil {
			_, err = p.spawn((*spawner).outlinePrefab, (*spawner).foreseeIDs, (*spawner).stage)
		}
	case p.refers:
		_, err = p.spawn((*spawner).foreseeIDs, (*spawner).stage)
	default:
		_, err = p.spawn((*spawner).foreseeIDs, (*spawner).copyContents)
	}
	f.last = p
	if err != nil {
		f.last = nil
	}
	return err
}

// copyContents gives the staged values strings and lists of their own, as the last copy has the present ones.
func (p *spawner) copyContents() error {
	heap := p.world.Heap()
	for _, values := range p.staged {
		for _, v := range values {
			if v.value == nil {
				continue
			}
			if err := p.world.Type(v.id).Rehome(v.value, heap, heap); err != nil {
				return err
			}
		}
	}
	return nil
}

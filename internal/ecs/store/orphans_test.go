package store

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/molt-engine/molt/internal/ecs/arena"
)

// Two worlds get the same changes. One is kept from ever using its index of children.
func TestIndexedSweepsDespawnInTheOrderOfScans(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var worlds [2]*Store
		for i := range worlds {
			s, err := New(Limits{Memory: 16 << 20, Commands: 1 << 20})
			must(t, err)
			defer s.Close()
			_, err = s.Register(layouts["Tag"][0])
			must(t, err)
			worlds[i] = s
		}
		tag, _ := worlds[0].Component("Tag")
		seen := []Entity{0}
		pick := func() Entity { return seen[len(seen)-1-rapid.IntRange(0, min(len(seen)-1, 12)).Draw(t, "age")] }
		for range 200 {
			op, e, parent := rapid.IntRange(0, 11).Draw(t, "op"), pick(), []Entity{pick()}
			for _, s := range worlds {
				switch op {
				case 0:
					must(t, s.Despawn(e))
				case 1:
					must(t, s.Add(e, s.parent, arena.BytesOf(parent)))
				case 2:
					must(t, s.Remove(e, s.parent))
				case 3:
					must(t, s.Add(e, tag, nil))
				case 4:
					if value, ok := s.Write(e, s.parent); ok {
						copy(value, arena.BytesOf(parent))
					}
				case 5:
					if table, row := s.Locate(e); table != nil && table.Column(s.parent) != nil {
						copy(table.Column(s.parent).Value(row), arena.BytesOf(parent))
						s.NewQuery([]ComponentID{s.parent}, nil, []ComponentID{s.parent}).Wrote()
					}
				default:
					table, err := s.TableOf([]ComponentID{s.parent})
					must(t, err)
					child, err := s.Spawn(table)
					must(t, err)
					value, _ := s.Write(child, s.parent)
					copy(value, arena.BytesOf([]Entity{e}))
					seen = append(seen, child)
				}
			}
			worlds[0].forgetChildren()
			if !worlds[1].indexed {
				worlds[1].scans = scansBeforeIndex
			}
			if !slices.Equal(worlds[0].free, worlds[1].free) || worlds[0].Hash() != worlds[1].Hash() {
				t.Fatalf("free ids by scans: %x\nby the index:      %x", worlds[0].free, worlds[1].free)
			}
		}
	})
}

func TestDespawningAndReparentingInTurnScanOnlyAFewTimes(t *testing.T) {
	const n = 1000
	s, _ := newStore(t, Limits{})
	var parents, loose []Entity
	for i := range n {
		parents, loose = append(parents, spawn(t, s)), append(loose, spawn(t, s))
		must(t, s.Add(spawn(t, s), s.parent, arena.BytesOf(parents[i:i+1])))
	}
	for i := range n - 1 {
		must(t, s.QueueDespawn(0, parents[i]))
		must(t, s.QueueAdd(0, loose[i], Part{s.parent, arena.BytesOf(parents[n-1:])}))
	}
	_, err := s.Apply()
	must(t, err)
	if !s.indexed || len(s.links) > 2*n || s.Len() != n+2 {
		t.Errorf("indexed: %v, with %d links; %d entities are left", s.indexed, len(s.links), s.Len())
	}
}

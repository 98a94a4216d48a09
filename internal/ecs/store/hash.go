package store

import "github.com/molt-engine/molt/internal/registry/schema"

// Hash sums up the ids and live field values of the world. It does not depend on the order of rows, tables or fields,
// on the tick, or on dormant data.
func (s *Store) Hash() uint64 { return s.HashAs(func(t *schema.Type) *schema.Type { return t }) }

// HashAs is Hash with each type read through a view of some of its fields, or left out if the view is nil.
func (s *Store) HashAs(view func(*schema.Type) *schema.Type) uint64 {
	var sum uint64
	for _, t := range s.tables[1:] {
		for _, e := range t.entities {
			sum += Mix(uint64(e))
		}
		for i := range t.columns {
			c := &t.columns[i]
			name, seen := s.components[c.ID].hash, view(c.Type)
			if seen == nil {
				continue
			}
			for row, e := range t.entities {
				seed := Mix(name + uint64(e))
				sum += Mix(seed ^ seen.Hash(c.Value(row), s.heap, 0))
			}
		}
	}
	for _, c := range s.cells {
		if seen := view(c.Type); !c.Private && seen != nil {
			sum += Mix(Mix(schema.NameHash(c.Name)) ^ seen.Hash(c.Read(), s.heap, 0))
		}
	}
	return sum
}

// Mix scrambles x, one to one, with the finaliser of SplitMix64.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

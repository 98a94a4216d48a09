package store

// Clock turns ticks into seconds. It counts from the tick at which the tick rate last changed.
type Clock struct {
	Rate    float64 // ticks a second, or 0 before any is known
	Tick    uint64
	Elapsed float64 // at Tick
}

func (c Clock) at(tick uint64) float64 {
	return c.Elapsed + (float64(tick)-float64(c.Tick))/c.Rate
}

// Elapsed returns the seconds that the world has run. If the tick rate is new, it applies from this tick on.
func (s *Store) Elapsed(tickRate float64) float64 {
	c := &s.time
	if c.Rate != tickRate && c.Rate != 0 {
		c.Tick, c.Elapsed = s.Tick, c.at(s.Tick)
	}
	c.Rate = tickRate
	return c.at(s.Tick)
}

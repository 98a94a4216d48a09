package store

import (
	"errors"
	"maps"
	"slices"

	"github.com/molt-engine/molt/internal/registry/schema"
)

// A scene that is loaded before any code has private cells, such as unread events, with no cell to go to. They wait as
// JSON for the first migration, or for AddPrivate. The end of a tick drops them, as it does any unread event.

// WaitingCells returns the cells that wait, by name. The caller must not change the map.
func (s *Snapshot) WaitingCells() map[string]string {
	if s.tick != s.dormant.cellsTick {
		return nil
	}
	return s.dormant.cells
}

// SetWaitingCells gives the draft its cells that wait.
func (d *Draft) SetWaitingCells(cells map[string]string) {
	waiting := d.thawDormant()
	waiting.cells, waiting.cellsTick = cells, d.Tick
}

// WakeCell sets the default value of a private cell from its JSON. If the code has changed since that was written, it
// converts as in a reload.
func WakeCell(t *schema.Type, value []byte, h *schema.Heap, json string) error {
	if t.DecodeJSON(value, h, nil, []byte(json)) == nil {
		return nil
	}
	if _, err := t.Wake(value, h, nil, json); errors.Is(err, schema.ErrHeapFull) {
		return err
	}
	return nil
}

// wakeWaiting gives a new private cell the value that waits for it, if one does.
func (s *Store) wakeWaiting(c *Cell) error {
	for _, name := range slices.Concat([]string{c.Name}, c.Was) {
		if json, ok := s.dormant.cells[name]; ok && c.Private && s.Tick == s.dormant.cellsTick {
			d := s.thawDormant()
			d.cells = maps.Clone(d.cells)
			delete(d.cells, name)
			return WakeCell(c.Type, c.Write(), s.heap, json)
		}
	}
	return nil
}

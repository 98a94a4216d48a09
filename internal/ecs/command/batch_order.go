package command

import (
	"errors"
	"maps"
	"slices"

	"github.com/molt-engine/molt/internal/ecs/store"
)

// keepOrder closes the gaps in a table that entities have only left. order is what it held before, and is used up.
func (b *batch) keepOrder(t *store.Table, order []store.Entity) {
	b.world.Arrange(t, slices.DeleteFunc(order, func(e store.Entity) bool {
		now, _ := b.world.Locate(e)
		return now != t
	}))
}

// moveToRows puts each entity in a row of its table, or as near as the table's length allows. The rest keep their order.
func (b *batch) moveToRows(rows map[store.Entity]int) {
	moving := map[*store.Table][]store.Entity{}
	for _, e := range slices.Sorted(maps.Keys(rows)) {
		t, _ := b.world.Locate(e)
		moving[t] = append(moving[t], e)
	}
	for t, entities := range moving {
		slices.SortStableFunc(entities, func(x, y store.Entity) int { return rows[x] - rows[y] })
		order := make([]store.Entity, 0, t.Len())
		for _, e := range t.Entities() {
			if _, moves := rows[e]; moves {
				continue
			}
			for len(entities) > 0 && rows[entities[0]] <= len(order) {
				order, entities = append(order, entities[0]), entities[1:]
			}
			order = append(order, e)
		}
		b.world.Arrange(t, append(order, entities...))
	}
}

func (b *batch) arrange(c Command) error {
	if len(c.Rows) != len(c.IDs) {
		return errors.New("arrange takes one row for each entity")
	}
	rows, undo := map[store.Entity]int{}, Command{Verb: Arrange, IDs: c.IDs}
	for i, id := range c.IDs {
		e, err := Entity(b.world, id)
		if err != nil {
			return err
		}
		_, row := b.world.Locate(e)
		rows[e], undo.Rows = c.Rows[i], append(undo.Rows, row)
	}
	if !slices.Equal(undo.Rows, c.Rows) {
		b.moveToRows(rows)
		b.undoWith(undo)
	}
	return nil
}

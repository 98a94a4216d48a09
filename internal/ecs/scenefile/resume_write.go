package scenefile

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/registry/schema/scan"
)

// resume returns the members of the resume key: whatever loading the rest of the scene would not reproduce.
func (w *writer) resume() []string {
	s := w.world
	var members []string
	add := func(key string, value []byte) { members = append(members, fmt.Sprintf("%q: %s", key, value)) }
	addRuns := func(key string, list []store.Entity) {
		if len(list) > 0 {
			add(key, append(appendRuns([]byte{'"'}, list), '"'))
		}
	}
	addLines := func(key, brackets string, lines []string) {
		if len(lines) > 0 {
			add(key, appendBlock(nil, brackets, "    ", lines))
		}
	}
	if s.Seed != 0 || s.Tick != 0 {
		add("seed", strconv.AppendUint(nil, s.Seed, 10))
	}
	cells := w.privateCells()
	if s.Slots() != s.Len()+1 || len(cells) > 0 {
		add("slots", strconv.AppendInt(nil, int64(s.Slots()), 10))
	}
	addRuns("free", s.Free())
	addRuns("rows", w.unsortedRows())
	addLines("ids", "{}", w.pins(len(cells) > 0))
	addLines("dead", "[]", w.dead)
	addLines("cells", "{}", cells)
	var dormant []string
	for _, name := range slices.Sorted(maps.Keys(w.dormant)) {
		dormant = append(dormant, string(scan.AppendText(nil, name)))
	}
	addLines("dormant", "[]", dormant)
	return members
}

// unsortedRows lists the slots of each table whose rows are not in slot order.
func (w *writer) unsortedRows() []store.Entity {
	var rows []store.Entity
	for _, t := range w.world.Tables() {
		if !slices.IsSortedFunc(t.Entities(), func(a, b store.Entity) int { return a.Slot() - b.Slot() }) {
			for _, e := range t.Entities() {
				rows = append(rows, store.MakeEntity(e.Slot(), 1))
			}
		}
	}
	return rows
}

// pins lists the run-time ids that loader.assignIDs would not arrive at by itself.
func (w *writer) pins(all bool) []string {
	s := w.world
	free := make([]bool, s.Slots())
	for _, e := range s.Free() {
		free[e.Slot()] = true
	}
	var pins []string
	var id []byte
	for slot := 1; slot < s.Slots(); slot++ {
		e := s.InSlot(slot)
		if e == 0 {
			all = all || !free[slot] // a retired slot looks like an unused one
			continue
		}
		id, _ = s.AppendID(id[:0], uint64(e))
		if spelled, ok := store.ParseID(string(id)); ok && spelled == e || !ok && !all && e.Generation() == 1 {
			continue
		}
		pins = append(pins, fmt.Sprintf(`%s: "e%s"`, scan.AppendText(nil, id), appendRuns(nil, []store.Entity{e})))
	}
	return pins
}

func (w *writer) privateCells() []string {
	var lines []string
	for _, c := range w.world.Cells() {
		if !c.Private || c.Transient {
			continue
		}
		initial := c.Type.Default
		if initial == nil {
			initial = make([]byte, c.Type.Size)
		}
		json := c.Type.AppendJSON(nil, c.Read(), w.world.Heap(), nil)
		if !bytes.Equal(json, c.Type.AppendJSON(nil, initial, c.Type.DefaultHeap, nil)) {
			lines = append(lines, fmt.Sprintf("%s: %s", scan.AppendText(nil, c.Name), json))
		}
	}
	return lines
}

// noteDead records the fields of a value that hold the id of a dead entity. The owner of a resource is null.
func (w *writer) noteDead(owner store.Entity, t *schema.Type, value []byte) {
	s, found := w.world, false
	isDead := func(field []byte) bool {
		e := store.Entity(le.Uint64(field))
		return e != 0 && !s.Alive(e)
	}
	if t.EachEntityField(value, s.Heap(), func(field []byte) { found = found || isDead(field) }); !found {
		return
	}
	t.EachEntity(value, s.Heap(), func(path string, field []byte) {
		if isDead(field) {
			w.dead = append(w.dead, fmt.Sprintf("[%s, %s, %s, %d]", schema.AppendEntity(nil, uint64(owner), s),
				scan.AppendText(nil, t.Name), scan.AppendText(nil, path), le.Uint64(field)))
		}
	})
}

// noteDormant records the name of a dormant type, or those of the fields that have dormant data.
func (w *writer) noteDormant(v *value) {
	if v.typ == nil {
		w.dormant[v.name] = true
		return
	}
	s := scan.Scanner{Data: []byte(v.dormant)}
	err := s.Object(func(key []byte, _ int) error {
		w.dormant[v.name+"."+string(key)] = true
		return s.Skip(2 * MaxNesting)
	})
	if err != nil {
		w.dormant[v.name] = true
	}
}

package store

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/molt-engine/molt/internal/registry/schema"
)

func field(name string, kind schema.Kind) schema.Field {
	return schema.Field{Name: name, Type: schema.Primitive(kind)}
}

// Each type has a field n in one of two layouts, so that the model need hold only a number. Text also spells it.
var layouts = map[string][2]*schema.Type{
	"Tag":  {schema.StructOf("Tag"), schema.StructOf("Tag")},
	"Byte": {schema.StructOf("Byte", field("n", schema.Uint8)), schema.StructOf("Byte", field("pad", schema.Float64), field("n", schema.Int32))},
	"Wide": {
		schema.StructOf("Wide", field("a", schema.Float32), field("b", schema.Float32), field("n", schema.Int32)),
		schema.StructOf("Wide", field("n", schema.Int64), schema.Field{Name: "c", Type: schema.ArrayOf(schema.Primitive(schema.Int64), 5)}),
	},
	"Text": {
		schema.StructOf("Text", field("n", schema.Int16), field("s", schema.String)),
		schema.StructOf("Text", field("s", schema.String), field("t", schema.String), field("n", schema.Int32)),
	},
}

var typeOrder = slices.Sorted(maps.Keys(layouts))

// model is a world as plain maps. It keeps the values of types that the world has dormant.
type model map[Entity]map[string]int

func (m model) clone() model {
	c := model{}
	for e, components := range m {
		c[e] = maps.Clone(components)
	}
	return c
}

type machine struct {
	*Store
	model model
	seen  []Entity // every id that the timeline has had
	saved []savedMachine
}

type savedMachine struct {
	snap  *Snapshot
	model model
	seen  []Entity
	hash  uint64
}

func must(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func text(n int) string { return strings.Repeat("x", n*40) }

func (m *machine) part(t *rapid.T, name string) (Part, int) {
	id, known := m.Component(name)
	if !known {
		t.Skip("dormant")
	}
	n, value := 0, make([]byte, m.Type(id).Size)
	if name != "Tag" {
		n = rapid.IntRange(0, 200).Draw(t, "n")
		m.set(t, id, value, n)
	}
	return Part{id, value}, n
}

func (m *machine) set(t *rapid.T, id ComponentID, value []byte, n int) {
	json := fmt.Sprintf(`{"n": %d}`, n)
	if m.Type(id).Name == "Text" {
		json = fmt.Sprintf(`{"n": %d, "s": %q}`, n, text(n))
	}
	must(t, m.Type(id).DecodeJSON(value, m.heap, nil, []byte(json)))
}

func (m *machine) known() []string {
	return slices.DeleteFunc(slices.Clone(typeOrder), func(name string) bool {
		_, known := m.Component(name)
		return !known
	})
}

func (m *machine) commands(t *rapid.T) {
	known := m.known()
	if len(known) == 0 {
		t.Skip("no types")
	}
	for range rapid.IntRange(1, 12).Draw(t, "commands") {
		e := rapid.SampledFrom(m.seen).Draw(t, "entity")
		name := rapid.SampledFrom(known).Draw(t, "type")
		part, n := m.part(t, name)
		switch rapid.IntRange(0, 4).Draw(t, "op") {
		case 0, 1:
			count := rapid.SampledFrom([]int{1, 1, 3}).Draw(t, "count")
			for range count {
				// One at a time gives each id; the same in one command must give the same ids.
				e, _ = m.QueueSpawn(0, 0)
				if slices.Contains(m.seen, e) {
					t.Fatalf("the id %x was handed out twice", e)
				}
				m.header.spawned++
				m.seen, m.model[e] = append(m.seen, e), map[string]int{name: n}
			}
			m.header.spawned -= uint64(count)
			_, err := m.QueueSpawn(0, count, part)
			must(t, err)
		case 2:
			must(t, m.QueueDespawn(0, e))
			delete(m.model, e)
		case 3:
			if must(t, m.QueueAdd(0, e, part)); m.model[e] != nil {
				m.model[e][name] = n
			}
		case 4:
			must(t, m.QueueRemove(0, e, part.ID))
			delete(m.model[e], name)
		}
	}
	_, err := m.Apply()
	must(t, err)
}

func (m *machine) write(t *rapid.T) {
	name := rapid.SampledFrom([]string{"Byte", "Wide", "Text"}).Draw(t, "type")
	part, n := m.part(t, name)
	query := m.NewQuery([]ComponentID{part.ID}, nil, []ComponentID{part.ID})
	for _, table := range query.Tables() {
		for row, e := range table.Entities() {
			m.set(t, part.ID, table.Column(part.ID).Value(row), n)
			m.model[e][name] = n
		}
	}
	query.Wrote()
	must(t, m.Settle())
}

func (m *machine) migrate(t *rapid.T) {
	var catalog Catalog
	for _, name := range typeOrder {
		if layout := rapid.IntRange(0, 4).Draw(t, name); layout < 4 {
			catalog.Types = append(catalog.Types, layouts[name][layout%2])
		}
	}
	m.Prepare(catalog)
	_, err := m.Migrate(catalog)
	m.Unprepare()
	if must(t, err); !m.Follows(catalog) || !m.Fits(catalog) {
		t.Fatal("the world does not follow the catalog that it was migrated to")
	}
}

func (m *machine) snapshot(t *rapid.T) {
	snap, err := m.Snapshot()
	must(t, err)
	m.saved = append(m.saved, savedMachine{snap, m.model.clone(), slices.Clone(m.seen), m.Hash()})
	if len(m.saved) > 4 {
		m.saved[0].snap.Release()
		m.saved = m.saved[1:]
	}
}

func (m *machine) restore(t *rapid.T) {
	if len(m.saved) == 0 {
		t.Skip("no snapshot")
	}
	saved := m.saved[rapid.IntRange(0, len(m.saved)-1).Draw(t, "snapshot")]
	must(t, m.Restore(saved.snap))
	if m.model, m.seen = saved.model.clone(), slices.Clone(saved.seen); m.Hash() != saved.hash {
		t.Fatal("a restored world has another hash")
	}
}

func (m *machine) check(t *rapid.T) {
	rows := 0
	for _, table := range m.Tables() {
		for row, e := range table.Entities() {
			if found, at := m.Locate(e); found != table || at != row {
				t.Fatalf("the index has %x elsewhere", e)
			}
			rows++
		}
	}
	if rows != len(m.model) || m.Len() != rows {
		t.Fatalf("%d rows and %d entities, want %d", rows, m.Len(), len(m.model))
	}
	for _, e := range m.seen {
		if m.Alive(e) != (m.model[e] != nil) {
			t.Fatalf("%x: alive is %v", e, m.Alive(e))
		}
		for _, name := range m.known() {
			id, _ := m.Component(name)
			value, has := m.Read(e, id)
			n, want := m.model[e][name]
			if has != want {
				t.Fatalf("%x has %s: %v", e, name, has)
			}
			if !has || name == "Tag" {
				continue
			}
			json := strings.ReplaceAll(string(m.Type(id).AppendJSON(nil, value, m.heap, nil)), "}", ",")
			if !strings.Contains(json, fmt.Sprintf(`"n": %d,`, n)) || name == "Text" && !strings.Contains(json, `"s": "`+text(n)+`"`) {
				t.Fatalf("%x has %s %s, want n = %d", e, name, json, n)
			}
		}
	}
}

func TestTablesAgreeWithAPlainModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, err := New(Limits{Memory: 256 << 20, Commands: 1 << 20})
		must(t, err)
		defer s.Close()
		m := &machine{Store: s, model: model{}, seen: []Entity{0}}
		m.migrate(t)
		t.Repeat(map[string]func(*rapid.T){
			"commands": m.commands, "more commands": m.commands, "write": m.write, "migrate": m.migrate,
			"snapshot": m.snapshot, "restore": m.restore, "": m.check,
		})
		for _, saved := range m.saved {
			saved.snap.Release()
		}
		if s.Forget(); s.SnapshotBytes() != 0 {
			t.Fatalf("%d bytes of snapshots are never freed", s.SnapshotBytes())
		}
	})
}

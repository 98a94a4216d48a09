package scenefile

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/schema"
)

// code is one version of a game's types: a component, and a tag that splits its table. Its fields are those of the
// pool that are present, each of which is the same field through every edit.
type code struct {
	name, was   string
	absent, tag bool
	fields      []codeField
}

type codeField struct {
	serial    int
	name, was string
	present   bool
	nested    bool // it is in the struct "inner"
	shape     int  // an index into shapes
}

func (f codeField) path() string {
	if f.nested {
		return "inner." + f.name
	}
	return f.name
}

func item(fields ...schema.Field) *schema.Type { return schema.StructOf("Item", fields...) }

// shapes are the types that a field can have. Those of one family convert to each other, and so share a value.
var shapes = []struct {
	family string
	*schema.Type
}{
	{"number", schema.Primitive(schema.Float64)}, {"number", schema.Primitive(schema.Float32)},
	{"number", schema.Primitive(schema.Int32)}, {"number", schema.Primitive(schema.Uint8)},
	{"number", schema.Primitive(schema.Bool)},
	{"text", schema.Primitive(schema.String)},
	{"items", schema.ListOf(item(field("id", schema.Int32), field("price", schema.Float64)))},
	{"items", schema.ListOf(item(field("price", schema.Uint8), field("id", schema.Int64)))},
	{"items", schema.ListOf(item(field("id", schema.Int32)))},
	{"items", schema.ArrayOf(item(field("id", schema.Int32), field("price", schema.Int32)), 2)},
}

func (c code) catalog() store.Catalog {
	var outer, inner []schema.Field
	for _, f := range c.fields {
		made := schema.Field{Name: f.name, Type: shapes[f.shape].Type, Was: strings.Fields(f.was)}
		if f.present && f.nested {
			inner = append(inner, made)
		} else if f.present {
			outer = append(outer, made)
		}
	}
	t := schema.StructOf(c.name, slices.Concat(outer, []schema.Field{
		{Name: "inner", Type: schema.StructOf("Inner", inner...)}, field("friend", schema.Entity)})...)
	t.Was = strings.Fields(c.was)
	catalog := store.Catalog{Types: []*schema.Type{position}}
	if !c.absent {
		catalog.Types = append(catalog.Types, t)
		catalog.Cells = []store.CellDecl{{
			Name: "changed:" + c.name, Was: strings.Fields(strings.TrimSuffix("changed:"+c.was, "changed:")),
			Type: store.WatcherType, Private: true, Reaction: store.OnChanged, Of: c.name,
		}}
	}
	if c.tag {
		catalog.Types = append(catalog.Types, player)
	}
	return catalog
}

// edited returns the code after one edit.
func (c code) edited(t *rapid.T, fresh string) code {
	c.fields = slices.Clone(c.fields)
	f := &c.fields[rapid.IntRange(0, len(c.fields)-1).Draw(t, "field")]
	switch edit := rapid.IntRange(0, 9).Draw(t, "edit"); {
	case c.absent || edit == 0:
		c.absent = !c.absent
	case edit == 1:
		c.tag = !c.tag
	case edit == 2:
		c.name, c.was = "T"+fresh, c.name
	case edit == 3:
		c.fields = rapid.Permutation(c.fields).Draw(t, "order")
	case !f.present || edit == 4:
		f.present = !f.present
	case edit == 5:
		f.was, f.name = f.name, "f"+fresh
	case edit == 6:
		f.was, f.name, f.nested = f.path(), "f"+fresh, !f.nested
	default:
		f.shape = rapid.IntRange(0, len(shapes)-1).Draw(t, "shape")
	}
	return c
}

// number is how a value shows in a type, stated plainly.
func number(value float64, t *schema.Type) string {
	switch t.Kind {
	case schema.Bool:
		return strconv.FormatBool(value != 0)
	case schema.Uint8:
		value = min(max(math.Trunc(value), 0), 255)
	case schema.Int32, schema.Int64:
		value = math.Trunc(value) + 0
	default:
	}
	return strconv.FormatFloat(value+0, 'f', -1, 64)
}

type playthrough struct {
	t       *rapid.T
	code    code
	going   *store.Store                     // goes on through every reload
	resumed *store.Store                     // is loaded from a save at every edit
	numbers map[store.Entity]map[int]float64 // the model: the last number written to each field, by serial
	serial  int
}

func (p *playthrough) both(change func(s *store.Store)) {
	for _, s := range []*store.Store{p.going, p.resumed} {
		change(s)
		must(p.t, s.Settle())
		s.Tick++
	}
}

func (p *playthrough) pick() store.Entity {
	return rapid.SampledFrom(append(slices.Collect(p.going.BySlot()), 0)).Draw(p.t, "entity")
}

func (p *playthrough) part(s *store.Store, e store.Entity, path string) (*schema.Type, []byte) {
	id, _ := s.Component(p.code.name)
	value, _ := s.Write(e, id)
	t, part, err := s.Type(id).Resolve(path, value, s.Heap())
	must(p.t, err)
	return t, part
}

func (p *playthrough) json(e store.Entity, path string) string {
	t, part := p.part(p.going, e, path)
	return string(t.AppendJSON(nil, part, p.going.Heap(), nil))
}

func (p *playthrough) set(e store.Entity, path, json string) {
	p.both(func(s *store.Store) {
		t, part := p.part(s, e, path)
		must(p.t, t.DecodeJSON(part, s.Heap(), nil, []byte(json)))
	})
}

// play does what gameplay code would.
func (p *playthrough) play() {
	e, f := p.pick(), rapid.SampledFrom(p.code.fields).Draw(p.t, "field")
	shape := shapes[f.shape]
	switch action := rapid.IntRange(0, 9).Draw(p.t, "action"); {
	case p.code.absent:
	case e == 0:
		tag := map[bool]string{true: `, "Player": {}`}[p.code.tag && action%2 == 0]
		p.both(func(s *store.Store) {
			made, err := ReadEntity(s, fmt.Appendf(nil, `{%q: {}%s}`, p.code.name, tag))
			must(p.t, err)
			p.numbers[made] = map[int]float64{}
		})
	case action == 0:
		p.both(func(s *store.Store) { must(p.t, s.Despawn(e)) })
		delete(p.numbers, e)
	case action == 1:
		p.set(e, "friend", fmt.Sprint(uint64(p.pick())))
	case action == 2:
		p.both(func(s *store.Store) { s.Seen(s.Cell("changed:" + p.code.name)) })
	case !f.present:
	case shape.family == "number":
		json := number(float64(rapid.IntRange(-3000, 9000).Draw(p.t, "number"))/10, shape.Type)
		// Writing the value that is there cannot be told from not writing, and neither can writing it back.
		if old, known := p.numbers[e][f.serial]; known && number(old, shape.Type) != number(old, shapes[0].Type) {
			delete(p.numbers[e], f.serial)
		} else if value, err := strconv.ParseFloat(json, 64); err == nil && known || err == nil && f.shape == 0 {
			p.numbers[e][f.serial] = value
		} else {
			delete(p.numbers[e], f.serial)
		}
		p.set(e, f.path(), json)
	case shape.family == "text":
		p.set(e, f.path(), `"t`+strconv.Itoa(action)+`"`)
	case shape.Kind == schema.List:
		items := slices.DeleteFunc(strings.SplitAfter(strings.Trim(p.json(e, f.path()), "[]"), "}"),
			func(text string) bool { return text == "" })
		for i := range items {
			items[i] = strings.TrimPrefix(items[i], ", ")
		}
		p.serial++
		if action < 5 && len(items) > 0 {
			items = items[1:]
		} else if shape.Elem.Field("price") == nil {
			items = append(items, fmt.Sprintf(`{"id": %d}`, p.serial))
		} else {
			price := number(float64(p.serial)*70.5, shape.Elem.Field("price").Type)
			items = append(items, fmt.Sprintf(`{"id": %d, "price": %s}`, p.serial, price))
		}
		p.set(e, f.path(), "["+strings.Join(items, ", ")+"]")
	}
}

// reload takes one world to new code by a reload, and the other by loading what it saved before or after one.
func (p *playthrough) reload(next code) {
	catalog := next.catalog()
	migrate := func(s *store.Store) {
		_, err := s.Migrate(catalog)
		must(p.t, err)
		must(p.t, s.Settle())
	}
	migrate(p.going)
	if rapid.Bool().Draw(p.t, "saved after the edit") {
		migrate(p.resumed)
	}
	text := saved(p.t, p.resumed)
	load(p.t, p.resumed, "{}")
	migrate(p.resumed)
	load(p.t, p.resumed, text)
	p.code = next
	wantText(p.t, saved(p.t, p.resumed), saved(p.t, p.going))
	wantText(p.t, state(p.resumed), state(p.going))
}

func (p *playthrough) checkModel() {
	for e, numbers := range p.numbers {
		for _, f := range p.code.fields {
			value, known := numbers[f.serial]
			if known && f.present && !p.code.absent && shapes[f.shape].family == "number" {
				wantText(p.t, f.path()+" "+p.json(e, f.path()), f.path()+" "+number(value, shapes[f.shape].Type))
			}
		}
	}
}

// A longer run: go test ./internal/ecs/scenefile -run AnyEdits -rapid.checks 20000
func TestReloadsAndLoadsAgreeThroughAnyEditsOfTheTypes(t *testing.T) {
	going, resumed := worldOf(t, store.Catalog{}, small), worldOf(t, store.Catalog{}, small)
	rapid.Check(t, func(t *rapid.T) {
		p := &playthrough{t: t, going: going, resumed: resumed, numbers: map[store.Entity]map[int]float64{}}
		p.code = code{name: "T", tag: true}
		for i, shape := range []int{0, 0, 6} {
			p.code.fields = append(p.code.fields, codeField{serial: i, name: string(rune('a' + i)), present: true, shape: shape})
		}
		p.both(func(s *store.Store) {
			load(t, s, "{}")
			_, err := s.Migrate(p.code.catalog())
			must(t, err)
		})
		for step := range 12 {
			for range rapid.IntRange(0, 8).Draw(t, "plays") {
				p.play()
			}
			before, hash := p.code, going.Hash()
			p.reload(before.edited(t, strconv.Itoa(step)))
			p.checkModel()
			if rapid.IntRange(0, 2).Draw(t, "undo") == 0 {
				p.reload(before)
				if going.Hash() != hash {
					t.Fatalf("undoing the edit gave another world:\n%s", saved(t, going))
				}
			}
		}
	})
}

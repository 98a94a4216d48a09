package schema

import (
	"strings"
	"testing"
)

var (
	boolean = Primitive(Bool)
	i8      = Primitive(Int8)
	u8      = Primitive(Uint8)
	i32     = Primitive(Int32)
	i64     = Primitive(Int64)
	u64     = Primitive(Uint64)
	f32     = Primitive(Float32)
	f64     = Primitive(Float64)
	str     = Primitive(String)
	entity  = Primitive(Entity)
)

// record makes a struct from names and types in turn. "now<before" is a field with an earlier name.
func record(name string, members ...any) *Type {
	var fields []Field
	for i := 0; i < len(members); i += 2 {
		names := strings.Split(members[i].(string), "<")
		fields = append(fields, Field{Name: names[0], Was: names[1:], Type: members[i+1].(*Type)})
	}
	return StructOf(name, fields...)
}

func withDefault(t *Type, json string) *Type {
	value, h := make([]byte, t.Size), NewHeap(1<<16)
	if err := t.DecodeJSON(value, h, nil, []byte(json)); err != nil {
		panic(err)
	}
	t.Default, t.DefaultHeap = value, h
	return t
}

// names gives entity i+1 the scene id at i.
type names []string

func (n names) AppendID(dst []byte, entity uint64) ([]byte, bool) {
	if entity == 0 || entity > uint64(len(n)) {
		return dst, false
	}
	return append(dst, n[entity-1]...), true
}

func (n names) Lookup(id string) (uint64, bool) {
	for i, name := range n {
		if name == id {
			return uint64(i + 1), true
		}
	}
	return 0, false
}

var cast = names{"ball", `the "paddle"`}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// cell is one value in a world, with its dormant data.
type cell struct {
	t       *Type
	value   []byte
	heap    *Heap
	dormant string
	changes string
}

func newCell(tb failer, t *Type, json string) *cell {
	tb.Helper()
	c := &cell{t: t, value: make([]byte, t.Size), heap: NewHeap(1 << 18)}
	must(tb, t.SetDefault(c.value, c.heap))
	must(tb, t.DecodeJSON(c.value, c.heap, cast, []byte(json)))
	return c
}

func must(tb failer, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatalf("%v", err)
	}
}

func (c *cell) live() string  { return string(c.t.AppendJSON(nil, c.value, c.heap, cast)) }
func (c *cell) saved() string { return string(MergeDormant(nil, []byte(c.live()), c.dormant)) }

// reload migrates the cell as a world does, skipping every step that the migration calls needless.
func (c *cell) reload(tb failer, to *Type) {
	tb.Helper()
	m, old := NewMigration(c.t, Reverting(c.t, to)), c.value
	if m.Moves() {
		c.value = []byte(strings.Repeat("\xa5", to.Size))
		must(tb, m.Run(c.value, old, 1, c.heap))
	}
	if m.Loses() || m.Revives() && c.dormant != "" {
		var err error
		c.dormant, err = m.Carry(c.value, old, c.heap, cast, c.dormant)
		must(tb, err)
	}
	c.t, c.changes = to, strings.Join(m.Changes(), "\n")
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func wantPart(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("%q does not contain %q", got, part)
	}
}

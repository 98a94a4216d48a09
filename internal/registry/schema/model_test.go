package schema

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// model is a value as a plain tree. Its numbers are small enough for every float to hold them exactly.
type model struct {
	t      *Type
	number float64
	text   string // of a string, an entity or an enum, as JSON
	parts  []model
}

func (m model) json() string {
	var parts []string
	for i, part := range m.parts {
		if parts = append(parts, part.json()); m.t.Kind == Struct {
			parts[i] = strconv.Quote(m.t.Fields[i].Name) + ": " + parts[i]
		}
	}
	switch m.t.Kind {
	case Struct:
		return "{" + strings.Join(parts, ", ") + "}"
	case Array, List:
		return "[" + strings.Join(parts, ", ") + "]"
	case String, Entity, Enum:
		return m.text
	case Bool:
		return strconv.FormatBool(m.number != 0)
	default:
		return strconv.FormatFloat(m.number, 'f', -1, 64)
	}
}

var spans = map[Kind][2]float64{
	Int8: {-128, 127}, Uint8: {0, 255}, Int16: {-32768, 32767}, Uint16: {0, 65535},
	Int32: {-1e9, 1e9}, Int64: {-1e9, 1e9}, Uint32: {0, 1e9}, Uint64: {0, 1e9},
}

func numberOf(t *Type, number float64) model {
	if span, ok := spans[t.Kind]; ok {
		number = float64(int64(math.Max(span[0], math.Min(span[1], number))))
	} else if t.Kind == Bool && number != 0 {
		number = 1
	}
	return model{t: t, number: number}
}

// defaultModel is T{} of a generated type.
func defaultModel(t *Type) model {
	if t.Kind == Array {
		return model{t: t, parts: slices.Repeat([]model{defaultModel(t.Elem)}, t.Len)}
	}
	return patterned(t, len(t.Name))
}

// patterned makes a value from a seed. Structs take their default from the length of their name, so the default of
// an inner struct differs from its part of the outer one's.
func patterned(t *Type, seed int) model {
	m := model{t: t}
	for i, f := range t.Fields {
		m.parts = append(m.parts, patternedPart(f.Type, seed+i))
	}
	switch t.Kind {
	case String:
		m.text = `""`
	case Entity:
		m.text = "null"
	case Enum:
		m.text = strconv.Quote(t.Enumerators[0].Name)
	default:
	}
	return m
}

func patternedPart(t *Type, seed int) model {
	switch t.Kind {
	case Array, List:
		m := model{t: t}
		for i := range max(t.Len, 1) {
			m.parts = append(m.parts, patternedPart(t.Elem, seed+i))
		}
		return m
	case String:
		return model{t: t, text: fmt.Sprintf(`"d%d"`, seed)}
	case Struct, Entity, Enum:
		return patterned(t, seed+1)
	default:
		return numberOf(t, float64(seed))
	}
}

func finishStruct(t *rapid.T, fields []Field) *Type {
	s := StructOf(strings.Repeat("S", rapid.IntRange(1, 4).Draw(t, "default")), fields...)
	return withDefault(s, defaultModel(s).json())
}

func drawStruct(t *rapid.T, depth int) *Type {
	fields := make([]Field, rapid.IntRange(0, 4).Draw(t, "fields"))
	for i := range fields {
		fields[i] = Field{Name: string(rune('a' + i)), Type: drawType(t, depth)}
	}
	return finishStruct(t, fields)
}

func drawType(t *rapid.T, depth int) *Type {
	kinds := []Kind{
		Bool, Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Float32, Float64, String, Entity, Enum,
	}
	if depth > 0 && rapid.Bool().Draw(t, "compound") {
		kinds = []Kind{Struct, Array, List}
	}
	switch kind := rapid.SampledFrom(kinds).Draw(t, "kind"); kind {
	case Struct:
		return drawStruct(t, depth-1)
	case Array:
		return ArrayOf(drawType(t, depth-1), rapid.IntRange(1, 3).Draw(t, "len"))
	case List:
		return ListOf(drawType(t, depth-1))
	case Enum:
		return EnumOf("E", Int16, rapid.Permutation([]string{"p", "q", "r"}).Draw(t, "enumerators")...)
	default:
		return Primitive(kind)
	}
}

func drawValue(t *rapid.T, typ *Type) model {
	m := model{t: typ}
	switch typ.Kind {
	case Struct:
		for _, f := range typ.Fields {
			m.parts = append(m.parts, drawValue(t, f.Type))
		}
	case Array, List:
		n := typ.Len
		if typ.Kind == List {
			n = rapid.IntRange(0, 3).Draw(t, "size")
		}
		for range n {
			m.parts = append(m.parts, drawValue(t, typ.Elem))
		}
	case String:
		m.text = strconv.Quote(rapid.StringMatching("[x-z]{0,5}").Draw(t, "text"))
	case Entity:
		m.text = rapid.SampledFrom([]string{"null", `"ball"`}).Draw(t, "entity")
	case Enum:
		m.text = strconv.Quote(rapid.SampledFrom(typ.Enumerators).Draw(t, "enumerator").Name)
	default:
		m = numberOf(typ, float64(rapid.IntRange(-200000, 200000).Draw(t, "number"))/2)
	}
	return m
}

// drawEdit returns a type as a person might change it. A reversible edit only reorders, removes and shortens.
func drawEdit(t *rapid.T, from *Type, reversible bool) *Type {
	choice := rapid.IntRange(0, 5).Draw(t, "edit")
	switch {
	case from.Kind == Struct:
		return drawStructEdit(t, from, reversible)
	case from.Kind == List && (choice > 0 || reversible), from.Kind == Array && choice == 0 && !reversible:
		return ListOf(drawEdit(t, from.Elem, reversible))
	case from.Kind.isSequence():
		longest := 4
		if reversible {
			longest = from.Len
		}
		return ArrayOf(drawEdit(t, from.Elem, reversible), rapid.IntRange(1, longest).Draw(t, "len"))
	case from.Kind == Enum:
		return EnumOf("E", Uint8, rapid.Permutation([]string{"p", "q", "r"}).Draw(t, "enumerators")...)
	case choice < 3 && !reversible:
		if to := drawType(t, 1); to.Kind != Enum {
			return to
		}
	}
	return from
}

func drawStructEdit(t *rapid.T, from *Type, reversible bool) *Type {
	var fields []Field
	for _, f := range from.Fields {
		f.Type = drawEdit(t, f.Type, reversible)
		switch choice := rapid.IntRange(0, 5).Draw(t, "field"); {
		case choice == 5:
			continue
		case choice == 4 && !reversible:
			f.Name, f.Was = f.Name+"2", []string{f.Name}
		}
		fields = append(fields, f)
	}
	if !reversible && rapid.Bool().Draw(t, "add") {
		fields = append(fields, Field{Name: "added", Type: drawType(t, 1)})
	}
	return finishStruct(t, rapid.Permutation(fields).Draw(t, "order"))
}

func convertible(a, b *Type) bool {
	if a.Kind.isSequence() && b.Kind.isSequence() {
		return convertible(a.Elem, b.Elem)
	}
	return a.Kind == b.Kind || a.Kind.isNumeric() && b.Kind.isNumeric()
}

// migrated is the rule of a layout change, stated plainly.
func migrated(old, initial model) model {
	to := initial.t
	if !convertible(old.t, to) {
		return initial
	}
	m := model{t: to, text: old.text, parts: slices.Clone(initial.parts)}
	switch to.Kind {
	case Struct:
		for i, f := range to.Fields {
			for j, before := range old.t.Fields {
				if before.Name == f.Name || slices.Contains(f.Was, before.Name) {
					m.parts[i] = migrated(old.parts[j], initial.parts[i])
				}
			}
		}
	case Array:
		for i := range min(to.Len, len(old.parts)) {
			m.parts[i] = migrated(old.parts[i], initial.parts[i])
		}
	case List:
		m.parts = nil
		for _, part := range old.parts {
			m.parts = append(m.parts, migrated(part, defaultModel(to.Elem)))
		}
	case String, Entity, Enum:
	default:
		m = numberOf(to, old.number)
	}
	return m
}

func TestMigrationAgreesWithAPlainModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := drawStruct(t, 3)
		to := drawEdit(t, from, false)
		must(t, from.Validate())
		must(t, to.Validate())
		n, h := rapid.IntRange(1, 3).Draw(t, "rows"), NewHeap(1<<18)
		src, dst := make([]byte, n*from.Size), []byte(strings.Repeat("\xa5", n*to.Size))
		var want []string
		for row := range n {
			value := drawValue(t, from)
			must(t, from.DecodeJSON(src[row*from.Size:], h, cast, []byte(value.json())))
			want = append(want, migrated(value, defaultModel(to)).json())
		}
		m := NewMigration(from, to)
		if m.Moves() {
			must(t, m.Run(dst, src, n, h))
		} else {
			dst = src
		}
		for row := range n {
			if got := string(to.AppendJSON(nil, dst[row*to.Size:], h, cast)); got != want[row] {
				t.Fatalf("row %d:\ngot  %s\nwant %s", row, got, want[row])
			}
		}
	})
}

func TestUndoingEditsBringsEveryValueBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first := drawStruct(t, 3)
		want := drawValue(t, first).json()
		c := newCell(t, first, want)
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			c.reload(t, drawEdit(t, c.t, true))
		}
		woken := newCell(t, first, "{}")
		left, err := first.Wake(woken.value, woken.heap, cast, c.saved())
		must(t, err)
		c.reload(t, first)
		if c.live() != want || woken.live() != want || c.dormant+left != "" {
			t.Fatalf("want     %s\nreloaded %s %s\nwoken    %s %s", want, c.live(), c.dormant, woken.live(), left)
		}
	})
}

func TestRehomedValueIsEqualAndIndependent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := drawStruct(t, 3)
		want := drawValue(t, typ).json()
		c := newCell(t, typ, want)
		room, err := typ.HeapBytes(c.value, c.heap)
		must(t, err)
		hash, old := typ.Hash(c.value, c.heap, 1), c.heap
		c.heap = NewHeap(room)
		must(t, typ.Rehome(c.value, old, c.heap))
		clear(old.Used())
		if c.live() != want || typ.Hash(c.value, c.heap, 1) != hash {
			t.Fatalf("got %s, want %s and the same hash", c.live(), want)
		}
	})
}

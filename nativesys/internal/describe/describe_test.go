package describe

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/systems/system"
)

// realDescriptions returns what each compiler makes of the SDK's testdata/types.cpp.
// `go test ../sdk -update` rewrites them.
func realDescriptions(tb testing.TB) (all [][]byte) {
	for _, name := range []string{"testdata/gcc.bin", "testdata/clang.bin"} {
		data, err := os.ReadFile(name)
		if err != nil {
			tb.Fatal(err)
		}
		if _, err := Parse(data); err != nil {
			tb.Fatalf("%s: %v", name, err)
		}
		all = append(all, data)
	}
	return all
}

// encode writes a description from numbers, texts and lists of both.
func encode(parts ...any) []byte { return append(appendParts([]byte("molt"), parts), recordEnd) }

func appendParts(data []byte, parts []any) []byte {
	for _, part := range parts {
		switch part := part.(type) {
		case []any:
			data = appendParts(data, part)
		case string:
			data = append(binary.AppendUvarint(data, uint64(len(part))), part...)
		case float64:
			data = binary.AppendUvarint(data, math.Float64bits(part))
		case schema.Kind:
			data = append(data, byte(part))
		case int:
			data = binary.AppendUvarint(data, uint64(part))
		}
	}
	return data
}

// header starts the record of a struct.
func header(name, fields string, size, align int) []any {
	return []any{recordType, schema.Struct, "[T = " + name + "]", "[V = <{{" + fields + "}}>]", "game.cpp", size, align}
}

// enemy has a uint8_t as node 0, a string as 1 and `struct Enemy { uint8_t hp = 7; String name = "rat"; }` as 2.
var enemy = []any{
	recordType, schema.Uint8, recordType, schema.String,
	header("Enemy", "&s.hp, &s.name", 24, 8), 2, 0, 0, 8, 1, 7, "rat",
	recordDeclare, 2, 1,
}

func TestBadHintsSayWhatToDo(t *testing.T) {
	for want, hint := range map[string][]any{
		`game.cpp: m.type<Enemy>().field_was("nmae", "title"): Enemy has no field "nmae". Did you mean name?`: {
			recordFieldWas, 2, "nmae", "title",
		},
		`uint8_t has no field "max"`:  {recordRange, 2, "hp.max", 0.0, 1.0},
		"has an empty part":           {recordFieldWas, 2, "hp", "stats."},
		"Give the lower end first":    {recordRange, 2, "hp", 1.0, 0.0},
		"Give ranges only to numbers": {recordRange, 2, "name", 0.0, 1.0},
		"Give the type's earlier":     {recordWas, 2, ""},
		`m.update<...>().after("")`:   {recordGroup, int(system.Update), recordAfter, 0, ""},
	} {
		if _, err := Parse(encode(enemy, hint)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestImpossibleDescriptionsAreRefused(t *testing.T) {
	if _, err := Parse(encode(enemy)); err != nil {
		t.Fatal(err)
	}
	function := []any{recordGroup, 2, recordSystem, 0, "[V = <f>]", ""}
	query := int(system.Query)
	for name, records := range map[string][]any{
		"unknown record":       {99},
		"unknown kind":         {recordType, 0},
		"later node":           {recordType, schema.List, 3},
		"enum of a struct":     {recordType, schema.Enum, 2, "[T = E]", "[V = <>]"},
		"empty array":          {recordType, schema.Array, 0, 0},
		"vast array":           {recordType, schema.Array, 2, math.MaxInt32},
		"field out of bounds":  {header("A", "&s.x", 1, 1), 1, 1, 0, 0},
		"fields with no names": {header("A", "&s.x", 2, 1), 2, 0, 0, 1, 0, 0, 0},
		"odd alignment":        {header("A", "&s.x", 3, 3), 1, 0, 0, 0},
		"declared number":      {recordDeclare, 0, 1},
		"system with no group": {recordFlush, 0},
		"query in a query":     {function, 1, query, 0, 1, query, 0, 0},
		"unknown scratch":      {function, 1, int(system.Scratch), 0, 0},
		"writing predicate":    {recordGroup, 2, recordRunIf, 0, "[V = <f>]", "", 1, int(system.Resource), 1, 2},
		"bytes after the end":  {recordEnd},
	} {
		if _, err := Parse(encode(enemy, records)); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	overlap := []any{header("A", "&s.x, &s.y", 1, 1), 2, 0, 0, 0, 0, 1, 1, recordDeclare, 3, 1}
	if _, err := Parse(encode(enemy, overlap)); !strings.Contains(fmt.Sprint(err), "game.cpp: A has its field") {
		t.Errorf("overlapping fields: got %v", err)
	}
}

func TestASmallDescriptionCannotAskForMuchMemory(t *testing.T) {
	if _, err := Parse(encode(enemy, header("A", "&s.x", 1<<30, 1), 1, 0, 0, 0)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	whole := encode(enemy, recordGroup, 2, recordSystem, 0, "[V = <f>]", "", 1, 0, 1, 2, recordRange, 2, "hp", 0.0, 1.0)
	for n := range len(whole) + 1 {
		if _, err := Parse(whole[:n]); (err == nil) != (n == len(whole)) {
			t.Errorf("%d of %d bytes: got %v", n, len(whole), err)
		}
	}
}

func TestNamesHaveOneSpelling(t *testing.T) {
	for want, spellings := range map[string][]string{
		"ai::Plan":       {"ai::{anonymous}::Plan", "ai::(anonymous namespace)::Plan", "::ai::Plan"},
		"Local":          {"game::start(molt::Query<A, B>)::Local", "A::f<int>() const::Local"},
		"Inner":          {"f()::<lambda(int)>::Inner"},
		"Box<Local, 3>":  {"Box<f(int, char)::Local, 3>", "Box<Local,3UL>"},
		"A<B<long>>":     {"A<B<long int> >", "A<B<long>>"},
		"A<const char*>": {"A<const char *>"},
		"Point3u<print>": {"Point3u<print>"},

		"A<unsigned long long, long double>": {"A<long long unsigned int, long double>"},
		"A<unsigned short, signed char>":     {"A<short unsigned int, signed char>"},
		"std::basic_string<char>":            {"std::__cxx11::basic_string<char>"},
	} {
		for _, spelling := range spellings {
			if got := normalize(spelling); got != want {
				t.Errorf("%s became %s, want %s", spelling, got, want)
			}
		}
	}
}

func TestATypeWithNoNameDoesNotGoByItsLine(t *testing.T) {
	gcc, clang := "[with T = A::<unnamed enum>]", "[T = A::(unnamed enum at Ann's (v2)/a.cpp:3:5)]"
	if typeName(gcc) != "A::<unnamed enum>" || typeName(clang) != typeName(gcc) {
		t.Errorf("got %s and %s", typeName(gcc), typeName(clang))
	}
}

func FuzzParse(f *testing.F) {
	for _, data := range append(realDescriptions(f), encode(enemy, recordFieldWas, 2, "hp", "health")) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		module, err := Parse(data)
		if err != nil {
			return
		}
		for _, decl := range module.Types {
			if _, err := decl.Type.HeapBytes(decl.Type.Default, decl.Type.DefaultHeap); err != nil {
				t.Errorf("%s: %v", decl.Type.Name, err)
			}
		}
		for _, def := range module.Systems {
			if slices.ContainsFunc(def.RunIf, func(i int) bool { return module.Systems[i].Phase != system.Condition }) {
				t.Errorf("%s has a predicate that is not one", def.Name)
			}
		}
	})
}

func FuzzNames(f *testing.F) {
	f.Add("[with auto ...V = {f()::<lambda(int)>::g<','>}]", "N4molt6detail8FunctionIXadL_Z1fIiEvvEEEE")
	f.Fuzz(func(t *testing.T, pretty, mangled string) {
		fieldNames(pretty)
		enumeratorNames(pretty)
		if name := functionName(pretty, mangled); len(name) > 2*maxName {
			t.Errorf("a name of %d bytes", len(name))
		}
	})
}

package notes

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/testing/need"
)

func notesOn(text string) Notes { return Parse(strings.Join(scan([]byte(text)), "\n")) }

// probed makes an enum of which the compiler has named the values from 0 on.
func probed(name string, integer schema.Kind, names ...string) *schema.Type {
	return schema.EnumOf(name, integer, names...)
}

func TestEnumeratorsAreFoundHoweverTheyAreWritten(t *testing.T) {
	const want = "[{a 0} {b 0} {c 200}]"
	for text, name := range map[string]string{
		"enum E { a, b = a, c = 200 };": "E",
		"\ufeffenum\r\nclass\tE : std::int32_t {\r\n a, // one, }\r\n b = a, c = 2\\\r\n00,\r\n};":                      "E",
		"namespace x::y { namespace { struct S final : Base<int> { public: enum struct E { a, b = 0, c = 200 }; }; } }": "x::y::S::E",
		"namespace x { void f() const { enum E { a, b = a, c = 200 }; } }":                                              "E",
		`namespace x { extern "C" { typedef enum { a, b = a, c = 200 } E; } }`:                                          "x::E",
		"template <class T> struct Box { enum class E { a, b = a, c = 200 }; };":                                        "Box<Of<int>>::E",
		"struct S { enum class E; }; enum class S::E { a, b = a, c = 200 };":                                            "S::E",
		`enum [[nodiscard]] Größe { a, b [[deprecated("a, }")]] = a, c __attribute__((unused)) = 200 };`:                "Größe",
		"/* enum E { a }; */ auto s = R\"x(\" enum E { a };)x\"; char q = '{';\n#define X enum E { a }\n" +
			"#if 0\nit's enum E { old };\n#endif\nenum E { a, b = a, c = 200 };": "E",
		"namespace x { enum E { a, c = 300 }; } enum E { a, b = a, c = 200 };": "E",
	} {
		got, unnamed := notesOn(text).Enumerators(probed(name, schema.Int32, "a"))
		if fmt.Sprint(got) != want || unnamed != "" {
			t.Errorf("%s\ngives %v and %q", text, got, unnamed)
		}
	}
}

func TestNothingIsGuessed(t *testing.T) {
	for text, want := range map[string]string{
		"enum E { a, b = base, c, d = 300 };":                                      "[{a 0} {d 300}]",
		"enum E { a = base, b = a, c = sizeof(int) };":                             "[{a 0} {b 0}]",
		"enum E { a,\n#if X\nb = 200,\n#endif\nc = 300 };":                         "[{a 0}]",
		"enum E { a, LIST(ENTRY) c = 300 };":                                       "[{a 0}]",
		"#if X\nenum E { a, b = 200 };\n#else\nenum E { a, b = 300 };\n#endif":     "[{a 0}]",
		"enum E { a, b, c = 300 };":                                                "[{a 0}]",
		"enum E { a, b = 1 / 0, c = -8 >> 1, d = (200, e = 2.5e3, f = L'x', g = }": "[{a 0}]",
	} {
		got, unnamed := notesOn(text).Enumerators(probed("E", schema.Int32, "a"))
		if fmt.Sprint(got) != want || unnamed == "" {
			t.Errorf("%s\ngives %v and %q", text, got, unnamed)
		}
	}
}

func TestValuesAreThoseThatTheCompilerGives(t *testing.T) {
	const common = "a = 1000, b, c = b + 2 * 300 << 1 | 5, d = (a | b) ^ 0x7F0 & ~0b11, e = 1'000'000 / 7 % 9000, " +
		`f = 0777 - -4, g = 'z' + ' ' + '\n', h = c >> 2, i = 1 << 30, `
	var program strings.Builder
	for integer, body := range map[schema.Kind]string{
		schema.Int32:  common + "j = -200, k, l = 1 << 31",
		schema.Uint32: common + "j = ~0u - 1, k = 0xF0000000, l = ~a",
		schema.Int64:  common + "j = -5000000000, k = ~0u, l = -2147483648, m = -0x80000000",
		schema.Uint64: common + "j = 1ull << 63, k = ~1u, l = ~a, m = 1u << 31 | 1ul << 40, n = 0xFFFFFFFFFFFFFF00",
	} {
		enum := probed("E", integer)
		definition := fmt.Sprintf("enum class E : %s { %s };", enum.Elem.Name, body)
		found, unnamed := notesOn(definition).Enumerators(enum)
		if len(found) != strings.Count(body, ",")+1 || unnamed != "" {
			t.Errorf("%s\ngives only %v", definition, found)
		}
		fmt.Fprintf(&program, "namespace of_%s {\n%s\n", enum.Elem.Name, definition)
		for _, e := range found {
			fmt.Fprintf(&program, "static_assert(uint64_t(E::%s) == %dull);\n", e.Name, uint64(e.Value))
		}
		program.WriteString("}\n")
	}
	compile := exec.Command(need.GCC(t), "-std=c++20", "-w", "-include", "stdint.h", "-fsyntax-only", "-x", "c++", "-")
	compile.Stdin = strings.NewReader(program.String())
	if output, err := compile.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestInlineNamespacesAreKnownByTheirPlace(t *testing.T) {
	n := notesOn("namespace a { inline namespace v1 { namespace b::inline v2 {} } } namespace v1 {}")
	for name, want := range map[string]string{"a::v1::b::v2::T": "a::b::T", "v1::T": "v1::T", "a::v1": "a::v1"} {
		if got := n.WithoutInline(name); got != want {
			t.Errorf("%s is shortened to %s", name, got)
		}
	}
}

func TestSourceChangesOnlyWithTheDefinitions(t *testing.T) {
	source := func(text string) string {
		path := filepath.Join(t.TempDir(), "game.hpp")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return string(Source([]string{path, path + ".gone"}))
	}
	first := source("enum E { a, b };")
	if same := source("// A comment\nint f() { return 1; }\nenum E {\n  a, /* */ b\n};"); same != first {
		t.Errorf("%s\nbecame\n%s", first, same)
	}
	if source("enum E { a, b, c = a };") == first || source("namespace molt { enum Key { a }; }") != "" {
		t.Error("an alias makes no difference, or the SDK's own enums do")
	}
}

func FuzzScan(f *testing.F) {
	f.Add(`namespace a::inline b { enum class [[x]] E : int { a = 'x' << (2), b = R"(})", c }; } alignas`)
	f.Fuzz(func(_ *testing.T, text string) {
		notesOn(text).Enumerators(probed("E", schema.Int32))
		Parse("enum E " + text).Enumerators(probed("E", schema.Uint8))
	})
}

package object

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/testing/need"
)

func compile(t *testing.T, compiler, text string) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "x.o")
	command := exec.Command(compiler, "-std=c++20", "-O2", "-fPIC", "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections",
		"-x", "c++", "-c", "-", "-o", path)
	command.Stdin = strings.NewReader(text)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f, err := Read(data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

var reached = Names{Reached: []string{"edited"}}

func TestSplicedObjectsAreOneProgram(t *testing.T) {
	const common = `static const int table[] = {1, 2, 3};
		int opaque(int);
		int started = opaque(0);
		[[gnu::noinline]] inline int edited() { return VALUE; }
		int changed(const int* p) { return edited() * 100 + (p == &table[opaque(1)]) * 10 + started; }`
	need.EachCompiler(t, func(t *testing.T, compiler string) {
		base := compile(t, compiler, "#define VALUE 1\n"+common+"const int* unchanged() { return &table[1]; }")
		patch := compile(t, compiler, "#define VALUE 2\n"+common)
		main := compile(t, compiler, `int changed(const int*); const int* unchanged();
			int opaque(int n) { static int starts; return n ? n : ++starts; }
			int main() { return changed(unchanged()) != 211 || opaque(0) != 2; }`)
		base, patch, err := Splice(base, patch, "1", reached)
		if err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		line := []string{"-o", filepath.Join(dir, "program")}
		for i, f := range []*File{base, main, patch} {
			line = append(line, filepath.Join(dir, string(rune('a'+i))+".o"))
			if err := os.WriteFile(line[len(line)-1], f.Bytes(), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if output, err := exec.Command(compiler, line...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		if err := exec.Command(line[1]).Run(); err != nil {
			t.Errorf("want the new inline function, one table and one initialisation: %v", err)
		}
	})
}

func TestPatchWithStateOfItsOwnIsRefused(t *testing.T) {
	compiler := need.GCC(t)
	for text, cause := range map[string]string{
		"static int n; int edited() { return ++n; } /*base int other() { return ++n; } */": "a copy of the variable n",
		"int f(); static int n = f(); int edited() { return n; }":                          "a copy of the variable n",
		"int f(); template <class> int id = f(); int edited() { return id<int>; }":         "initialised at run time",
		"namespace { int hook(); } int edited() { return hook(); }":                        "hook is called without being named",
	} {
		base := compile(t, compiler, strings.NewReplacer("/*base", "", "*/", "").Replace(text))
		if _, _, err := Splice(base, compile(t, compiler, text), "1", reached); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", text, err, cause)
		}
	}
}

func TestDamagedObjectIsAnError(t *testing.T) {
	data := compile(t, need.GCC(t), "int f(); int g() { return f(); }").Bytes()
	for size := 0; size < len(data); size += 61 {
		if _, err := Read(data[:size:size]); err == nil {
			t.Errorf("%d bytes of %d were read", size, len(data))
		}
	}
}

package build_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/testing/need"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

var (
	seed   = flag.Uint64("seed", 1, "of the series of edits")
	series = flag.Int("series", 1, "how often each way is edited; beyond 1, every edit is compared with a clean build")
)

// way is one entry of testdata/ways.txt.
type way struct {
	name, how string
	lines     []string
	value     int
}

func readWays(t *testing.T) (ways []*way) {
	text, err := os.ReadFile("testdata/ways.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range strings.Split(strings.TrimSpace(string(text)), "\n\n")[1:] {
		lines := strings.Split(block, "\n")
		name, how, _ := strings.Cut(lines[0], " | ")
		ways = append(ways, &way{name: name, how: how, lines: lines[1:], value: 1000 + len(ways)})
	}
	return ways
}

// writeWays returns the project's files, and the way that each probe belongs to.
func writeWays(ways []*way) (files map[string]string, probes []*way) {
	code, lists := map[string]string{}, map[string]string{}
	for _, w := range ways {
		for _, line := range w.lines {
			file, text := line[:1], strings.ReplaceAll(line[3:], "@", fmt.Sprint(w.value))
			if line[1] == '=' {
				text = fmt.Sprintf("static void probe_%d(molt::Res<Seen> seen) { seen->values[%[1]d] = (%s); }", len(probes), text)
				lists[file] += fmt.Sprintf("    m.update<probe_%d>();\n", len(probes))
				probes = append(probes, w)
			}
			code[file] += text + "\n"
		}
	}
	files = map[string]string{
		"molt.toml":      "[[module]]\nsources = ['src']\ninclude = ['vendor']\n",
		"vendor/lib.hpp": "#pragma once\n" + code["o"],
		"src/ways.hpp": "#pragma once\n" + code["0"] + "#include <molt/molt.hpp>\n#include <utility>\n#include <lib.hpp>\n" +
			"struct Seen { int values[100]{}; };\nint opaque(int n);\n" + code["h"],
	}
	code["d"] += "int opaque(int n) { return n; }\n"
	for _, file := range []string{"a", "b", "c", "d"} {
		files["src/"+file+".cpp"] = fmt.Sprintf("#include \"ways.hpp\"\n%svoid add_%s(molt::Module& m) {\n%s}\n", code[file], file, lists[file])
	}
	files["src/d.cpp"] += "void add_a(molt::Module&);\nvoid add_b(molt::Module&);\nvoid add_c(molt::Module&);\n" +
		"MOLT_MODULE(m) { add_a(m), add_b(m), add_c(m), add_d(m); }\n"
	return files, probes
}

func TestNoSeriesOfEditsLeavesStaleCode(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a long run")
	}
	need.EachCompiler(t, func(t *testing.T, compiler string) {
		t.Setenv("CXX", compiler)
		ways, random := readWays(t), rand.New(rand.NewPCG(*seed, 0))
		files, probes := writeWays(ways)
		g := start(t, files)
		var order []int
		for range *series {
			order = append(order, random.Perm(len(ways))...)
		}
		for n, i := range order {
			w := ways[i]
			w.value = 2000 + n
			files, _ = writeWays(ways)
			how := g.save(files)
			if speeds := []string{"skip", "patch", "whole"}; slices.Index(speeds, how.of("a.cpp")) > slices.Index(speeds, w.how) {
				t.Errorf("%s: a.cpp should get a %s: %v", w.name, w.how, how)
			}
			g.ok(g.Step(1))
			var seen []int
			g.ok(json.Unmarshal([]byte(g.get("Seen.values")), &seen))
			for at, probe := range probes {
				if seen[at] != probe.value && seen[at] != -1 {
					t.Fatalf("after an edit of %s, probe_%d of %s sees %d and not %d: %v", w.name, at, probe.name, seen[at], probe.value, how)
				}
			}
			if *series > 1 || n%24 == 23 || n == len(order)-1 {
				g.agreesWithACleanBuild(files)
			}
			// An edit of what comes before the declarations needs a new survey. Others may find the catching up done or not.
			if strings.Contains(w.name, "outside header") || random.IntN(8) == 0 {
				g.awaitIdle()
			}
		}
	})
}

func (g *game) agreesWithACleanBuild(files map[string]string) {
	g.t.Helper()
	clean := open(g.t, testproject.New(g.t, files), engine.Options{})
	defer clean.Close()
	g.ok(g.Restart())
	if got, want := g.hashAfter(2), clean.hashAfter(2); got != want {
		g.t.Fatalf("the hash is %s, and that of a clean build %s", got, want)
	}
}

package sdk_test

import (
	"debug/elf"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/testing/need"
)

func TestUnderAFakeHost(t *testing.T) {
	eachCompiler(t, func(t *testing.T, c *compiler) {
		program := c.link(t, "-O2", "testdata/cases.cpp")
		list, early := strings.CutPrefix(string(must(exec.Command(program).Output())(t)), "before open\n")
		if !early || list == "" {
			t.Fatalf("want what a static constructor logs, and then the cases, got %q", list)
		}
		for name := range strings.FieldsSeq(list) {
			t.Run(name, func(t *testing.T) {
				if output, err := exec.Command(program, name).CombinedOutput(); err != nil {
					t.Errorf("%v\n%s", err, output)
				}
			})
		}
	})
}

func TestALibraryKeepsTheSDKToItself(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the test reads ELF")
	}
	eachCompiler(t, func(t *testing.T, c *compiler) {
		path := c.link(t, append(must(c.header())(t), "-shared", "testdata/types.cpp", "testdata/types_more.cpp")...)
		library := must(elf.Open(path))(t)
		defer func() { _ = library.Close() }()
		var plain []string
		for _, symbol := range must(library.DynamicSymbols())(t) {
			if !strings.Contains(symbol.Name, "molt") {
				continue
			}
			// With no -fvisibility=hidden, inline functions are weak symbols, and the game's own are global.
			if strings.HasPrefix(symbol.Name, "molt") {
				plain = append(plain, symbol.Name)
			} else if strings.HasPrefix(symbol.Name, "_ZN4molt") && elf.ST_BIND(symbol.Info) != elf.STB_WEAK {
				t.Errorf("%s is shared with other libraries", symbol.Name)
			}
		}
		if slices.Sort(plain); !slices.Equal(plain, []string{"molt_abi_version", "molt_open"}) {
			t.Errorf("the library exports %v", plain)
		}
	})
}

func TestASystemVectorisesWithNoTestForOverlap(t *testing.T) {
	t.Parallel()
	gcc := compilerAt(t, need.GCC(t))
	game := writeGame(t, `struct P { molt::Vec3 at; }; struct V { molt::Vec3 by; };
		void drift(P& p, const V& v, molt::Time t) { p.at += v.by * t.dt; }
		MOLT_MODULE(m) { m.update<drift>(); }`)
	report := must(gcc.run("-O2", "-ftree-vectorize", "-fvect-cost-model=dynamic", "-fvisibility=hidden",
		"-fopt-info-vec", "-S", "-o", game+".s", game))(t)
	if !strings.Contains(report, "loop vectorized") || strings.Contains(report, "aliasing") {
		t.Errorf("gcc reports:\n%s", report)
	}
}

// BenchmarkLoops reports the SDK's own share of each kind of work, in nanoseconds and with no engine.
func BenchmarkLoops(b *testing.B) {
	gcc := compilerAt(b, need.GCC(b))
	program := gcc.link(b, "-O2", "-ftree-vectorize", "-fvect-cost-model=dynamic", "-fvisibility=hidden",
		"-march=native", "-ffp-contract=off", "testdata/bench.cpp")
	for b.Loop() {
		for line := range strings.Lines(string(must(exec.Command(program).Output())(b))) {
			name, figure, _ := strings.Cut(strings.TrimSpace(line), " ")
			b.ReportMetric(must(strconv.ParseFloat(figure, 64))(b), "ns/"+name)
		}
	}
}

package conformance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/molt-engine/molt/internal/systems/lua/internal/chunk"
	"github.com/molt-engine/molt/internal/systems/lua/internal/sandbox"
	"github.com/molt-engine/molt/internal/testing/need"
)

var (
	programs  = flag.Int("programs", 100, "how many programs each generator makes")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first of them")
)

const fileName = "main.lua"

// prelude is one line. It gives each program show, which prints values without their addresses, and try.
const prelude = `local type, select, tostring, concat = type, select, tostring, table.concat ` +
	`local function plain(v) local t = type(v) ` +
	`if t == "string" then return (("%q"):format(v):gsub("\n", "n")) end ` +
	`return (t == "number" or t == "boolean") and tostring(v) or t end ` +
	`function show(...) local all = {...} for i = 1, select("#", ...) do all[i] = plain(all[i]) end ` +
	`print(concat(all, " ")) return ... end ` +
	`function try(...) show(pcall(...)) end `

// inSandbox returns what a program prints, and then its mistake if it has one.
func inSandbox(program string) (string, error) {
	compiled, err := chunk.Compile(fileName, []byte(prelude+program))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	s := sandbox.New(256 << 20)
	s.Set(s.L.G.Global, sandbox.Functions{"print": func(l *lua.LState) int {
		fmt.Fprintln(&out, sandbox.ToString(l, l.Get(1)))
		return 0
	}})
	fault := s.Protect(func() {
		s.L.Push(s.L.NewFunctionFromProto(compiled.Proto))
		s.L.Call(0, 0)
	})
	if fault != nil {
		return out.String(), fault
	}
	return out.String(), nil
}

func inLua(t *testing.T, dir, program string) (string, error) {
	if err := os.WriteFile(filepath.Join(dir, fileName), []byte(prelude+program), 0o666); err != nil {
		t.Fatal(err)
	}
	var complaint strings.Builder
	command := exec.CommandContext(t.Context(), need.Program(t, "lua5.1"), fileName)
	command.Dir, command.Env, command.Stderr = dir, []string{"LC_ALL=C"}, &complaint
	out, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, &complaint)
	}
	return string(out), err
}

// compare runs a program that must print something and end well, and returns the first few differences.
func compare(t *testing.T, dir, program string, tidy func(string) string) string {
	want, err := inLua(t, dir, program)
	if err != nil || want == "" {
		return fmt.Sprintf("lua5.1 printed %d bytes, and gave the error %v", len(want), err)
	}
	got, err := inSandbox(program)
	if err != nil {
		return fmt.Sprintf("the sandbox failed: %v", err)
	}
	var differences []string
	ours, theirs := strings.Split(tidy(got), "\n"), strings.Split(tidy(want), "\n")
	for i := range min(len(ours), len(theirs)) {
		if ours[i] != theirs[i] && len(differences) < 3 {
			differences = append(differences, fmt.Sprintf("printed line %d is\n%s\nand in lua5.1\n%s", i+1, ours[i], theirs[i]))
		}
	}
	return strings.Join(differences, "\n")
}

func TestWrittenProgramsAgreeWithLua(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.lua")
	if err != nil || len(paths) == 0 {
		t.Fatal("there are no programs", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			program, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if differences := compare(t, t.TempDir(), string(program), strings.Clone); differences != "" {
				t.Error(differences)
			}
		})
	}
}

var namedValue = regexp.MustCompile(`(?:local|global|upvalue|field|method) '[^']*' \((a \w+ value)\)`)

// withoutNames takes the names of variables out of messages. For an and or an or, Lua guesses at one.
func withoutNames(printed string) string { return namedValue.ReplaceAllString(printed, "$1") }

func TestGeneratedProgramsAgreeWithLua(t *testing.T) {
	for name, generate := range map[string]func(dice) string{"language": languageProgram, "library": libraryProgram} {
		t.Run(name, func(t *testing.T) {
			dir, failures := t.TempDir(), 0
			for seed := *firstSeed; seed < *firstSeed+uint64(*programs) && failures < 5; seed++ {
				program := generate(dice{rand.New(rand.NewPCG(seed, 0))})
				if differences := compare(t, dir, program, withoutNames); differences != "" {
					failures++
					t.Errorf("with -seed %d, %s", seed, differences)
					if *programs == 1 {
						t.Log(program)
					}
				}
			}
			if failures > 0 {
				t.Log("add -programs 1 to a seed to see its program")
			}
		})
	}
}

// dice makes the choices of a generator.
type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// several joins up to most results of one.
func (d dice) several(least, most int, between string, one func() string) string {
	parts := make([]string, least+d.IntN(most-least+1))
	for i := range parts {
		parts[i] = one()
	}
	return strings.Join(parts, between)
}

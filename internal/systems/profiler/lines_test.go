package profiler

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

func sampleStacks(file string) []Stack {
	loop := Frame{"molt::each", "/sdk/molt.h", 90}
	return []Stack{
		{"draw", 10, []Frame{{Function: "memcpy"}}},
		{"move", 50, []Frame{{"sqrt", "/usr/include/cmath", 7}, {"planted", file, 2}, {"move", file, 3}, loop}},
		{"move", 30, []Frame{{"planted", file, 2}, {"move", file, 3}, loop}},
		{"move", 20, []Frame{{"move", file, 999}, loop}},
		{"move", 0, nil},
	}
}

func TestHotLinesChargeTheUsersInnermostLine(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "move.cpp")
	if err := os.WriteFile(file, []byte("// move\r\n\treturn sqrt(x);\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	systems := HotLines(sampleStacks(file), func(name string) bool { return name == file })
	equal(t, systems, []SystemLines{
		{"move", 100, []HotLine{{"planted", file, 2, 80, 0.8, "return sqrt(x);"}, {"move", file, 999, 20, 0.2, ""}}},
		{"draw", 10, []HotLine{{Function: "memcpy", Samples: 10, Share: 1}}},
	})
	var out strings.Builder
	equal(t, WriteHotLines(&out, systems, dir, TableOptions{}), nil)
	hasLines(t, out.String(), "move, 100 samples", "move.cpp:2 80 80.0% ████████ return sqrt(x);",
		"(other code) 10 100.0% ██████████ memcpy")
}

func TestPprofNamesThePlantedFunction(t *testing.T) {
	var data bytes.Buffer
	equal(t, WritePprof(&data, sampleStacks("move.cpp"), time.Millisecond), nil)
	file := filepath.Join(t.TempDir(), "cpu.pprof")
	if err := os.WriteFile(file, data.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("go", "tool", "pprof", "-top", file).CombinedOutput()
	if err != nil || !regexp.MustCompile(`(?ms)\AFile: .* 30ms [ \d.%]+ 80ms [ \d.%]+ planted$`).Match(out) {
		t.Errorf("%v\n%s", err, out)
	}
}

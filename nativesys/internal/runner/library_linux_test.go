package runner_test

import (
	"os/exec"
	"testing"

	"github.com/molt-engine/molt/internal/testing/need"
	"github.com/molt-engine/molt/internal/testing/testproject"
	"github.com/molt-engine/molt/nativesys/internal/runner"
)

func TestARunnerLoadsTheLibrariesThatItIsGivenFirst(t *testing.T) {
	t.Parallel()
	p := testproject.New(t, map[string]string{"first.cpp": `#include <unistd.h>
		const auto said = write(1, "preloaded\n", 10);`})
	compile := exec.Command(need.GCC(t), "-shared", "-fPIC", p.Path("first.cpp"), "-o", p.Path("first.so"))
	must(t, compile.Run())
	lines := make(chan string, 16)
	child, err := runner.StartChild("", []string{p.Path("first.so")}, func(line string) { lines <- line })
	must(t, err)
	defer child.Close()
	if line := <-lines; line != "preloaded" {
		t.Errorf("the runner said %q", line)
	}
}

package need_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/molt-engine/molt/internal/testing/need"
)

// watched is a test that notes how it ends.
type watched struct {
	testing.TB
	end chan string
}

func (w watched) Skip(...any)  { w.stop("skipped") }
func (w watched) Fatal(...any) { w.stop("failed") }

func (w watched) stop(how string) {
	w.end <- how
	runtime.Goexit()
}

func outcome(t *testing.T, test func(testing.TB)) string {
	w := watched{t, make(chan string)}
	go func() {
		test(w)
		w.stop("passed")
	}()
	return <-w.end
}

func TestAMissingToolSkipsATestButFailsItInCI(t *testing.T) {
	need.Header(t, "vector")
	for ci, want := range map[string]string{"": "skipped", "false": "skipped", "true": "failed", "1": "failed"} {
		t.Setenv("CI", ci)
		got := []string{
			outcome(t, func(t testing.TB) { need.Program(t, "no-such-program") }),
			outcome(t, func(t testing.TB) { need.Header(t, "no/such.hpp") }),
			outcome(t, func(t testing.TB) { need.Program(t, "g++") }),
		}
		if !slices.Equal(got, []string{want, want, "passed"}) {
			t.Errorf("with CI=%s, a missing program, a missing header and g++ give %v", ci, got)
		}
	}
}

func TestFurtherCompilersComeFromTheEnvironment(t *testing.T) {
	gcc, clang := need.GCC(t), need.Clang(t)
	t.Setenv("MOLT_TEST_CXX", gcc)
	var used []string
	need.EachCompiler(t, func(_ *testing.T, cxx string) { used = append(used, cxx) })
	if !slices.Equal(used, []string{gcc, clang, gcc}) {
		t.Errorf("the compilers were %v", used)
	}
}

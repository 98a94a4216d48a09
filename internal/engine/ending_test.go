//go:build linux

package engine_test

import (
	"strconv"
	"syscall"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

const ending = `#include <unistd.h>
struct Count { int n = 0; };
struct Noted { ~Noted() { asm volatile(""); } };
void load() { static thread_local Noted pins_the_library; molt::log("%d", getpid()); }
void nothing() {}
void hang(molt::Res<Count> c) { if (c->n) { c->n = -1; (void)!write(1, "in\n", 3); for (;;) pause(); } }
MOLT_MODULE(m) { m.on_load<load>(); m.action<nothing>(); m.on_unload<hang>(); }`

func TestNoCodeStartsOnceTheEngineHasStopped(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, ending), engine.Options{})
	pid, err := strconv.Atoi(r.logs())
	r.ok(err)
	// Close is Stop and then the end of the goroutine, and another's call may come between the two.
	r.ok(r.Stop())
	_, err = r.Execute(command.Command{Verb: command.Do, Name: "nothing"})
	equal(t, "do", err, engine.ErrClosed)
	equal(t, "use", r.Use(1), engine.ErrClosed)
	r.ok(r.Load(""))
	r.Close()
	equal(t, "further starts", r.logs(), "")
	equal(t, "the runner", syscall.Kill(pid, 0), error(syscall.ESRCH))
}

func TestInterruptEndsAHangInOnUnloadAndTheWorldCanBeSaved(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, ending), engine.Options{})
	r.do(command.Set, "", "Count.n", "7")
	r.logs()
	r.Interrupt()
	stopped := make(chan error)
	go func() { stopped <- r.Stop() }()
	equal(t, "raw output", testproject.Await[*event.Log](t, r.events).Text, "in")
	r.Interrupt()
	equal(t, "kind", r.fault(<-stopped).Kind, "hang")
	has(t, r.saved(), `"n": 7`)
}

func TestLibrariesThatCannotBeUnloadedAreCountedInMemory(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, ending), engine.Options{InProcess: true})
	resident := func() int64 {
		r.ok(r.Load("")) // which starts the code afresh, from a new copy
		memory, err := r.Memory()
		r.ok(err)
		return memory.Libraries.UsedBytes
	}
	one := resident()
	equal(t, "one is counted", one > 0, true)
	equal(t, "two", resident(), 2*one)
}

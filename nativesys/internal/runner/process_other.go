//go:build !linux

package runner

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/nativesys/internal/abi"
	"github.com/molt-engine/molt/nativesys/internal/load"
)

// Child is a runner process. None can be started here.
type Child struct {
	alarm  *os.File
	exited chan struct{}
}

// StartChild fails.
func StartChild(string, []string, func(string)) (*Child, error) {
	return nil, errors.New("running C++ is not supported yet on " + runtime.GOOS)
}

// ServeIfRunner returns.
func ServeIfRunner() {}

// Alive reports false.
func (*Child) Alive() bool { return false }

// Kill does nothing.
func (*Child) Kill() {}

// Close does nothing.
func (*Child) Close() {}

// Signal returns "".
func Signal(*os.ProcessState) string { return "" }

// ExplainSignal gives the signal's number.
func ExplainSignal(f *abi.Fault) string { return fmt.Sprint("signal ", f.Code) }

func (*Child) pid() int                                                     { return 0 }
func (*Child) end() *os.ProcessState                                        { return nil }
func (*Child) rest(*abi.Mailbox)                                            {}
func (*Child) call(*abi.Mailbox) bool                                       { return false }
func (*Child) load(request, *arena.Arena, *arena.Arena) (*load.Error, bool) { return nil, false }
func interruptThread(int, int) bool                                         { return false }
func traced(int) bool                                                       { return false }
func readMappings(int) Mappings                                             { return nil }

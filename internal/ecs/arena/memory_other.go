//go:build !linux

package arena

import (
	"errors"
	"math"
	"os"
	"runtime"
)

var errUnsupported = errors.New("a world's shared memory is not supported yet on " + runtime.GOOS + ": Molt runs on Linux")

func createShared(string, int) (*os.File, error) { return nil, errUnsupported }
func mapShared(*os.File, int) ([]byte, error)    { return nil, errUnsupported }
func protect([]byte, bool) error                 { return errUnsupported }
func unmap([]byte)                               {}
func populate([]byte)                            {}
func discard([]byte)                             {}

// AddressSpace is how much this process may map in all.
func AddressSpace() int { return math.MaxInt }

// PreferHugePages has no effect here.
func PreferHugePages([]byte) {}

//go:build !linux

package arena

import (
	"errors"
	"os"
	"runtime"
)

var errUnsupported = errors.New("a world's shared memory is not supported yet on " + runtime.GOOS + ": Molt runs on Linux")

func createShared(string, int) (*os.File, error) { return nil, errUnsupported }
func mapShared(*os.File, int) ([]byte, error)    { return nil, errUnsupported }
func protect([]byte, bool) error                 { return errUnsupported }
func unmap([]byte)                               {}
func populate([]byte)                            {}
func discard([]byte) error                       { return errUnsupported }

// PreferHugePages has no effect here.
func PreferHugePages([]byte) {}

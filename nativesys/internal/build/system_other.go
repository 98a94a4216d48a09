//go:build !linux

package build

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
)

var errUnsupported = errors.New("building C++ is not supported yet on " + runtime.GOOS)

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return stamp{}
	}
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano(), changed: info.ModTime().UnixNano()}
}

func writable(string) bool { return true }

func tryLock(*os.File, lockMode) (bool, error) { return false, errUnsupported }

func scratchFile() (*os.File, error) { return nil, errUnsupported }

func runGroup(*exec.Cmd, bool) error { return errUnsupported }

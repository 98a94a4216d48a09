//go:build !linux

package xvfbtest

import (
	"errors"
	"os/exec"
)

func launch(*exec.Cmd) (stop func(), err error) {
	return nil, errors.New("a private X display is not supported yet on this system")
}

//go:build !linux

package autosave

import (
	"errors"
	"os"
)

func lock(*os.File) error { return errors.New("autosave is not supported yet on this system") }

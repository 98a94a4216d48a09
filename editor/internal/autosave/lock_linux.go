package autosave

import (
	"os"

	"golang.org/x/sys/unix"
)

// lock fails if the file is locked through another opening. The lock ends with the file, or the process.
func lock(f *os.File) error { return unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB) }

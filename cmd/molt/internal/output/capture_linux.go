package output

import (
	"os"

	"golang.org/x/sys/unix"
)

// divertStdout makes descriptor 1 lead to a file, and returns where it led before.
func divertStdout(to *os.File) (*os.File, error) {
	const firstFree = 3
	kept, err := unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, firstFree)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(kept), "stdout"), unix.Dup3(int(to.Fd()), unix.Stdout, 0)
}

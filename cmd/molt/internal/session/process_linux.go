package session

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Debugged reports whether a debugger is attached to this process.
func Debugged() bool {
	status, _ := os.ReadFile("/proc/self/status")
	_, tracer, found := bytes.Cut(status, []byte("TracerPid:\t"))
	return found && !bytes.HasPrefix(tracer, []byte("0\n"))
}

// consoleInput returns standard input. A run in the background of a terminal is not stopped for reading it, and its
// console waits until it is in the foreground.
func consoleInput(terminal bool) io.Reader {
	if !terminal {
		return os.Stdin
	}
	signal.Ignore(syscall.SIGTTIN)
	return patientReader{os.Stdin}
}

type patientReader struct{ io.Reader }

func (r patientReader) Read(into []byte) (int, error) {
	for {
		if n, err := r.Reader.Read(into); !errors.Is(err, syscall.EIO) {
			return n, err
		}
		time.Sleep(250 * time.Millisecond) // nothing announces a move to the foreground
	}
}

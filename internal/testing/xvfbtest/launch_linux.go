package xvfbtest

import (
	"os/exec"
	"runtime"
	"syscall"
)

// launch starts a process that ends with this one at the latest, and returns a function that ends it sooner.
func launch(cmd *exec.Cmd) (stop func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	started, ended := make(chan error), make(chan struct{})
	go func() {
		// Pdeathsig follows the starting thread, so that thread is kept for as long as the process runs.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(ended)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait()
		}
	}()
	return func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		<-ended
	}, <-started
}

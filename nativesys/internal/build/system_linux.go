package build

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

func stampOf(path string) stamp {
	var s unix.Stat_t
	if unix.Stat(path, &s) != nil || s.Mode&unix.S_IFMT != unix.S_IFREG {
		return stamp{}
	}
	return stamp{inode: s.Ino, size: s.Size, modified: s.Mtim.Nano(), changed: s.Ctim.Nano()}
}

func writable(dir string) bool { return unix.Access(dir, unix.W_OK) == nil }

func tryLock(f *os.File, mode lockMode) (bool, error) {
	how := unix.LOCK_SH
	if mode == exclusive {
		how = unix.LOCK_EX
	}
	err := unix.Flock(int(f.Fd()), how|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR) {
		return false, nil
	}
	return err == nil, err
}

// scratchFile returns a file with no name.
func scratchFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("molt-output", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	return os.NewFile(uintptr(fd), "output"), nil
}

// runGroup runs cmd in a process group of its own, all of which is killed if its context ends.
func runGroup(cmd *exec.Cmd, background bool) error {
	// The signal for a parent's death follows the thread that started the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error {
		if err := unix.Kill(-cmd.Process.Pid, unix.SIGKILL); !errors.Is(err, unix.ESRCH) {
			return err
		}
		return os.ErrProcessDone
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if background {
		const niceness = 10
		_ = unix.Setpriority(unix.PRIO_PGRP, cmd.Process.Pid, niceness) // a courtesy
	}
	return cmd.Wait()
}

package runner

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/nativesys/internal/load"
)

// A runner finds these open, and the variable set.
const (
	socketFD = 3
	alarmFD  = 4
	variable = "MOLT_RUNNER"

	longestMessage = 128 << 10
)

// Child is a runner process. It is this program, started again, waiting to be told what to load.
type Child struct {
	command *exec.Cmd
	socket  int
	alarm   *os.File
	output  *os.File
	bell    [1]byte
	calls   uint64

	exited, drained chan struct{}
	lock            sync.Mutex
	reaped          bool // after which the process id may be another's
}

// starter runs functions on a thread that never ends, because a child's death signal follows the thread that started it.
var starter = sync.OnceValue(func() chan<- func() {
	jobs := make(chan func())
	go func() {
		runtime.LockOSThread()
		for job := range jobs {
			job()
		}
	}()
	return jobs
})

// StartChild starts a runner from a program, or from this one if that is "". It loads the libraries in preload
// ahead of its own. print gets the lines that reach its file descriptors 1 and 2 without passing through stdio.
func StartChild(program string, preload []string, print func(string)) (*Child, error) {
	sockets, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot start a runner: %w", err)
	}
	c := &Child{socket: sockets[0], exited: make(chan struct{}), drained: make(chan struct{})}
	socket := os.NewFile(uintptr(sockets[1]), "socket")
	defer socket.Close()
	alarm, alarmEnd, alarmErr := os.Pipe()
	defer alarmEnd.Close()
	output, outputEnd, outputErr := os.Pipe()
	defer outputEnd.Close()
	c.alarm, c.output = alarm, output

	// The link still leads to this very program after its file has been replaced.
	c.command = exec.Command(cmp.Or(program, "/proc/self/exe"))
	c.command.Args[0] = "molt-runner"
	c.command.Env = append(os.Environ(), variable+"=1")
	if len(preload) > 0 {
		c.command.Env = append(c.command.Env, "LD_PRELOAD="+os.Getenv("LD_PRELOAD")+":"+strings.Join(preload, ":"))
	}
	c.command.Stdout, c.command.Stderr, c.command.ExtraFiles = outputEnd, outputEnd, []*os.File{socket, alarmEnd}
	// A group of its own keeps the terminal's Ctrl-C from it, and lets what it starts be ended with it.
	c.command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	if err = errors.Join(alarmErr, outputErr); err == nil {
		started := make(chan error)
		starter() <- func() { started <- c.command.Start() }
		err = <-started
	}
	if err != nil {
		_, _, _ = unix.Close(c.socket), alarm.Close(), output.Close()
		return nil, fmt.Errorf("cannot start a runner: %w", err)
	}
	go c.reap()
	go c.forward(print)
	return c, nil
}

func (c *Child) pid() int { return c.command.Process.Pid }

func (c *Child) reap() {
	// Until it is reaped, its id cannot be reused, so its group can be ended safely.
	for err := error(unix.EINTR); errors.Is(err, unix.EINTR); {
		err = unix.Waitid(unix.P_PID, c.pid(), new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil)
	}
	c.Kill()
	c.lock.Lock()
	c.reaped = true
	c.lock.Unlock()
	_ = c.command.Wait()
	close(c.exited)
}

// forward passes on at most a megabyte a second, and makes a faster writer wait.
func (c *Child) forward(print func(string)) {
	defer close(c.drained)
	lines := bufio.NewReaderSize(c.output, 16<<10)
	for since, volume := time.Now(), 0; ; {
		line, _, err := lines.ReadLine()
		if err != nil {
			return
		}
		print(string(line))
		if volume += len(line) + 64; volume > 1<<20 {
			select {
			case <-c.exited:
			case <-time.After(time.Second - time.Since(since)):
			}
			since, volume = time.Now(), 0
		}
	}
}

// Alive reports whether the process is still there.
func (c *Child) Alive() bool {
	select {
	case <-c.exited:
		return false
	default:
		return true
	}
}

// Kill ends the process and all that it started, without waiting.
func (c *Child) Kill() {
	c.lock.Lock()
	defer c.lock.Unlock()
	if !c.reaped {
		_ = unix.Kill(c.pid(), unix.SIGKILL)
		_ = unix.Kill(-c.pid(), unix.SIGKILL)
	}
}

// end kills the process, waits for it and for its last output, and says how it ended.
func (c *Child) end() *os.ProcessState {
	c.Kill()
	<-c.exited
	_ = unix.Shutdown(c.socket, unix.SHUT_RDWR)
	_ = c.output.SetReadDeadline(time.Now().Add(100 * time.Millisecond)) // something that left the group may hold it
	<-c.drained
	return c.command.ProcessState
}

// Close ends the process and frees what belongs to it.
func (c *Child) Close() {
	c.end()
	_, _, _ = unix.Close(c.socket), c.alarm.Close(), c.output.Close()
}

func (c *Child) load(what request, world, mailbox *arena.Arena) (failure *load.Error, alive bool) {
	message, _ := json.Marshal(what)
	files := unix.UnixRights(int(world.File().Fd()), int(mailbox.File().Fd()))
	if unix.Sendmsg(c.socket, message, files, nil, unix.MSG_NOSIGNAL) != nil {
		return nil, false
	}
	answer := make([]byte, longestMessage)
	n := c.receive(answer)
	alive = n > 0 && json.Unmarshal(answer[:n], &failure) == nil
	return failure, alive
}

func (c *Child) receive(into []byte) int {
	for {
		if n, err := unix.Read(c.socket, into); err != unix.EINTR {
			return n
		}
	}
}

package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/nativesys/internal/abi"
	"github.com/molt-engine/molt/nativesys/internal/load"
)

// ServeIfRunner never returns if this process was started as a runner.
func ServeIfRunner() {
	if os.Getenv(variable) == "" {
		return
	}
	if kind, err := unix.GetsockoptInt(socketFD, unix.SOL_SOCKET, unix.SO_TYPE); err != nil || kind != unix.SOCK_SEQPACKET {
		return
	}
	_ = os.Unsetenv(variable)
	unix.CloseOnExec(socketFD)
	unix.CloseOnExec(alarmFD)
	// If gameplay code eats the machine's memory, the kernel should pick this process and not the engine.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	_ = os.WriteFile("/proc/self/comm", []byte("molt-spare"), 0)

	code, failure := loadAsAsked()
	answer, _ := json.Marshal(failure)
	if _, err := unix.Write(socketFD, answer); err == nil && failure == nil {
		code.Serve(socketFD)
	}
	unix.Exit(0)
}

// mapped keeps the arenas of a runner process reachable.
var mapped []*arena.Arena

func loadAsAsked() (*load.Code, *load.Error) {
	what, files, err := receiveRequest()
	if err != nil {
		return nil, &load.Error{Library: -1, Reason: "the runner got no request: " + err.Error()}
	}
	_ = os.WriteFile("/proc/self/comm", []byte("molt-runner"), 0)
	world, err := arena.Map(os.NewFile(uintptr(files[0]), "world"), what.Layout.Size)
	if err != nil {
		return nil, &load.Error{Library: -1, Reason: err.Error()}
	}
	mailbox, err := arena.Map(os.NewFile(uintptr(files[1]), "mailbox"), abi.MailboxSize+int(what.Setup.LogRoom))
	mapped = append(mapped, world, mailbox)
	// The runtime opens the columns as far as they are used.
	err = errors.Join(err, world.Protect(what.Layout.Meta, true), world.Protect(what.Layout.Columns, false))
	for _, gap := range what.Layout.Gaps() {
		err = errors.Join(err, world.Protect(gap, false))
	}
	if err != nil {
		return nil, &load.Error{Library: -1, Reason: err.Error()}
	}
	what.Setup.Base, what.Setup.OwnProcess, what.Setup.Alarm = uint64(world.Address()), 1, alarmFD
	return load.Open(what.Runtime, what.Libraries, arena.At[abi.Mailbox](mailbox, 0), what.Setup)
}

func receiveRequest() (what request, files []int, err error) {
	message, control := make([]byte, longestMessage), make([]byte, unix.CmsgSpace(2*4))
	var n, controlSize int
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		n, controlSize, _, _, err = unix.Recvmsg(socketFD, message, control, unix.MSG_CMSG_CLOEXEC)
	}
	if err != nil {
		return what, nil, err
	}
	if controls, _ := unix.ParseSocketControlMessage(control[:controlSize]); len(controls) == 1 {
		files, _ = unix.ParseUnixRights(&controls[0])
	}
	if len(files) != 2 {
		return what, nil, fmt.Errorf("%d files came with it", len(files))
	}
	err = json.Unmarshal(message[:n], &what)
	return what, files, err
}

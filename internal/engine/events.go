package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/systems/language"
)

// Reported is an error that an event has told of already.
type Reported struct{ Err error }

func (r Reported) Error() string { return r.Err.Error() }
func (r Reported) Unwrap() error { return r.Err }

// events delivers an engine's events one at a time. Any goroutine may use it.
type events struct {
	handle func(event.Event)
	board  *board
	muted  atomic.Bool // drops logs, while ticks run that the user has seen already, or will never see
	lock   sync.Mutex
}

func (ev *events) emit(one event.Event) {
	if build, ok := one.(*event.Build); ok {
		ev.board.noteBuild(build)
	}
	if _, log := one.(*event.Log); ev.handle == nil || log && ev.muted.Load() {
		return
	}
	ev.lock.Lock()
	defer ev.lock.Unlock()
	ev.handle(one)
}

func (ev *events) log(lines ...string) {
	for _, line := range lines {
		ev.emit(&event.Log{Text: line})
	}
}

// report emits the event that tells of an error, unless one has, and marks the error as Reported.
func (ev *events) report(err error) error {
	if _, reported := errors.AsType[Reported](err); reported || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if rejected, ok := errors.AsType[*event.Rejected](err); ok {
		ev.emit(rejected)
	} else if !errors.Is(err, language.ErrBuild) {
		ev.emit(&event.Error{Message: err.Error()})
	}
	return Reported{err}
}

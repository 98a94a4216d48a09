package engine

import (
	"runtime"
	"time"

	"github.com/molt-engine/molt/internal/systems/language"
)

// clock is what decides whether, and when, the next tick runs.
type clock struct {
	started   bool // whether real time has begun
	paused    bool // by the user
	authoring bool // whether editor-only systems run while it is paused
	ending    bool
	due       time.Time
	spent     time.Duration // in ticks

	stepsLeft int
	stepped   chan<- error
}

// mostBehind is how many late ticks a live run makes up for. Beyond that the simulation slows down.
const mostBehind = 5

func (e *Engine) period() time.Duration {
	return time.Duration(float64(time.Second) / e.project.TickRate)
}

func (e *Engine) loop() {
	// Exclusive systems are promised one thread, in-process too.
	runtime.LockOSThread()
	defer close(e.closed)
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	for !e.ending {
		if e.stepsLeft > 0 && len(e.commands) == 0 {
			e.stepOnce()
			continue
		}
		var due <-chan time.Time
		if e.stepsLeft == 0 && (e.running() || e.idling()) {
			timer.Reset(time.Until(e.due))
			due = timer.C
		}
		var ended <-chan language.Instance
		if e.code != nil {
			ended = e.code.ended
		}
		select {
		case command := <-e.commands:
			command()
		case instance := <-ended:
			// A thread from on_load could crash after every restart, so code that has faulted already stays stopped.
			_ = e.recover(instance.Fault(), e.options.Live && e.fault == nil)
			e.publish()
		case <-due:
			e.tickInRealTime()
		}
	}
}

func (e *Engine) ready() bool {
	return e.started && e.current != nil && e.fault == nil && !e.shared.interrupted.Load()
}

func (e *Engine) running() bool { return e.ready() && !e.paused }
func (e *Engine) idling() bool  { return e.ready() && e.paused && e.authoring && e.current.editorOnly }

func (e *Engine) tickInRealTime() {
	now, period := time.Now(), e.period()
	if e.due = e.due.Add(period); now.Sub(e.due) > mostBehind*period {
		e.due = now.Add(period)
	}
	if e.running() {
		_ = e.advance() // it has been reported
	} else {
		e.idle()
	}
	e.publish()
}

func (e *Engine) stepOnce() {
	err := ErrInterrupted
	if !e.shared.interrupted.Load() {
		err = e.advance()
	}
	if e.stepsLeft--; e.stepsLeft <= 0 || err != nil {
		e.finishSteps(err)
	} else if e.options.Viewed {
		e.publish()
	}
}

func (e *Engine) finishSteps(err error) {
	if e.stepped != nil {
		e.publish()
		e.stepped <- err
	}
	e.stepsLeft, e.stepped = 0, nil
}

// Start lets a live engine tick in real time, unless it is paused.
func (e *Engine) Start() {
	_ = e.do(func() error {
		e.started, e.due = e.options.Live, time.Now()
		return nil
	})
}

// Step pauses the engine and runs n ticks as fast as it can, or fewer if gameplay code quits. Other commands, and
// reloads, are carried out meanwhile. After a fault, the error holds the *event.Fault.
func (e *Engine) Step(n int) error {
	if n < 0 {
		return negative(n)
	}
	done := make(chan error, 1)
	e.post(func() {
		e.finishSteps(ErrInterrupted)
		if e.paused, e.stepsLeft, e.stepped = true, n, done; n == 0 {
			e.finishSteps(nil)
		}
	})
	select {
	case err := <-done:
		return err
	case <-e.closed:
		return ErrClosed
	}
}

// Pause stops real-time ticking, and ends any Step.
func (e *Engine) Pause() error {
	return e.do(func() error {
		e.paused = true
		e.finishSteps(ErrInterrupted)
		return nil
	})
}

// Resume goes on in real time, even after a fault.
func (e *Engine) Resume() error {
	return e.do(func() error {
		e.paused, e.fault, e.due = false, nil, time.Now()
		return nil
	})
}

// SetAuthoring says whether the systems of editor-only modules run while the engine is paused. They then see the tick
// stand still.
func (e *Engine) SetAuthoring(on bool) error {
	return e.do(func() error {
		e.authoring = on
		return nil
	})
}

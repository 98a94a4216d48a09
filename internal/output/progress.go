package output

import (
	"fmt"
	"time"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/profiler/layout"
)

// A build shows its progress once it has taken patience. A terminal has one line, redrawn; a log gets a line each
// logInterval at most.
const (
	patience    = 700 * time.Millisecond
	logInterval = 3 * time.Second
)

type progress struct {
	text   string      // "" if no build is under way
	timer  *time.Timer // nil unless the text is waiting to be shown
	shown  time.Time   // zero until this build has been shown
	onLine bool        // whether the terminal's last line holds the text
}

func (p *Printer) showProgress(step *event.Progress) {
	if p.json {
		return
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	state := &p.progress
	state.text = Safe(fmt.Sprintf("Building %s: %s", step.Module, step.Doing))
	if step.Total > 1 {
		state.text += fmt.Sprintf(", %d of %d files done", step.Done, step.Total)
	}
	if state.timer != nil {
		return
	}
	var wait time.Duration
	if state.shown.IsZero() {
		wait = patience
	} else if !p.err.terminal {
		wait = logInterval - time.Since(state.shown)
	}
	state.timer = time.AfterFunc(wait, p.drawProgress)
}

func (p *Printer) drawProgress() {
	p.lock.Lock()
	defer p.lock.Unlock()
	state := &p.progress
	if state.text == "" || p.finished {
		return
	}
	state.timer, state.shown = nil, time.Now()
	if !p.err.terminal {
		fmt.Fprintln(p.err, state.text)
		return
	}
	p.eraseProgress()
	fmt.Fprint(p.err, layout.Dim.Paint(layout.Clip(state.text, max(p.err.width()-1, 0)), p.err.colour))
	state.onLine = true
}

// eraseProgress needs the lock.
func (p *Printer) eraseProgress() {
	if p.progress.onLine {
		fmt.Fprint(p.err, "\r\x1b[K")
		p.progress.onLine = false
	}
}

func (p *Printer) endProgress() {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.eraseProgress()
	if p.progress.timer != nil {
		p.progress.timer.Stop()
	}
	p.progress = progress{}
}

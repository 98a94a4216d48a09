//go:build cgo

package gamewindow

import (
	"time"

	"github.com/molt-engine/molt/internal/ecs/store"
)

// redrawEvery is for a picture that seems the same: the renderer takes up new textures only when it draws.
const redrawEvery = 250 * time.Millisecond

// picture is all that the window's contents are made from, textures aside.
type picture struct {
	world         *store.Snapshot
	overlay       string
	width, height int
	scale         float32
}

// pacer decides when to draw: when the picture changes, but no more often than the screen can show, since not every
// driver waits for it.
type pacer struct {
	period  time.Duration
	shown   picture // its world is retained, so that no other snapshot can have its address
	damaged bool    // the desktop has lost the window's contents
	drawn   time.Time
	next    time.Time
}

func newPacer(framesPerSecond int) pacer {
	return pacer{period: time.Second / time.Duration(framesPerSecond)}
}

// due reports whether to draw a picture now, and if so takes it as drawn.
func (p *pacer) due(wanted picture, now time.Time) bool {
	if now.Before(p.next) || wanted == p.shown && !p.damaged && now.Sub(p.drawn) < redrawEvery {
		return false
	}
	if wanted.world != nil {
		wanted.world.Retain()
	}
	p.shown.world.Release()
	p.shown, p.damaged, p.drawn = wanted, false, now
	// Counting from when the frame was due keeps a late one from delaying all that follow.
	p.next = p.next.Add(p.period)
	if soonest := now.Add(p.period / 2); p.next.Before(soonest) {
		p.next = soonest
	}
	return true
}

func (p *pacer) close() { p.shown.world.Release() }

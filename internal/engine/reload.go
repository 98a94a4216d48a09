package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/project/watch"
)

// Reload builds now if anything has changed. It returns nil only if the files, as they are now, are the running code.
func (e *Engine) Reload() error {
	done := make(chan error, 1)
	select {
	case e.reloads <- done:
		return <-done
	case <-e.closed:
		return ErrClosed
	}
}

// reloadOnChange makes one attempt at a time. A save cancels the attempt under way; whoever waits is answered by the
// first attempt that began after they asked, and was not cancelled.
func (e *Engine) reloadOnChange(ctx context.Context, watcher *watch.Watcher) {
	var changes <-chan time.Time
	if watcher != nil {
		defer watcher.Close()
		changes = watcher.Changes()
	}
	var (
		waiting, served []chan<- error
		saved, began    time.Time // saved is zero unless another attempt is due
		finished        chan error
		cancel          = func() {}
	)
	for stopping := ctx.Done(); stopping != nil || finished != nil; {
		select {
		case <-stopping:
			stopping, changes = nil, nil
		case saved = <-changes:
			cancel()
		case done := <-e.reloads:
			if waiting = append(waiting, done); saved.IsZero() {
				saved = time.Now()
			}
		case err := <-finished:
			cancel()
			if errors.Is(err, context.Canceled) {
				waiting = append(waiting, served...)
				if saved.IsZero() {
					saved = began
				}
			} else {
				answer(served, err)
			}
			finished, served = nil, nil
		}
		if finished == nil && !saved.IsZero() && ctx.Err() == nil {
			finished, cancel = e.beginAttempt(ctx, watcher, saved)
			served, waiting, began, saved = waiting, nil, saved, time.Time{}
		}
	}
	answer(waiting, ErrInterrupted)
	go e.refuseReloads()
}

func (e *Engine) beginAttempt(ctx context.Context, watcher *watch.Watcher, saved time.Time) (chan error, func()) {
	ctx, cancel := context.WithCancel(ctx)
	finished := make(chan error, 1)
	go func() {
		e.shared.setBuilding(true, nil)
		err := e.report(e.attempt(ctx, watcher, saved))
		e.shared.setBuilding(false, err)
		finished <- err
	}()
	return finished, cancel
}

func answer(waiting []chan<- error, err error) {
	for _, done := range waiting {
		done <- err
	}
}

func (e *Engine) refuseReloads() {
	for {
		select {
		case done := <-e.reloads:
			done <- ErrInterrupted
		case <-e.closed:
			return
		}
	}
}

// attempt makes the files the running code. All but the swap happens while the old code ticks.
func (e *Engine) attempt(ctx context.Context, watcher *watch.Watcher, saved time.Time) error {
	g, err := e.build(ctx)
	if watcher != nil {
		var inputs []string
		for _, source := range e.sources {
			inputs = append(inputs, source.Inputs()...)
		}
		watcher.Also(inputs)
	}
	if err != nil {
		return err
	}
	if known, err := ask(e, func() (bool, error) { return e.consider(g) }); known || err != nil {
		return err
	}
	c, err := e.start(ctx, g)
	if err != nil {
		return e.do(func() error { return e.refuse(g, e.notStarted(err)) })
	}
	e.prefault(c)
	if ctx.Err() != nil {
		return e.do(func() error {
			e.world.Unprepare()
			c.stop(false)
			return ctx.Err()
		})
	}
	return e.do(func() error {
		defer e.world.Unprepare()
		return e.swap(c, saved)
	})
}

func (e *Engine) build(ctx context.Context) (*generation, error) {
	p, err := e.loadProject()
	if err != nil {
		return nil, err
	}
	g := &generation{project: p, digests: map[string]string{}}
	for _, source := range e.sources {
		build, err := source.Build(ctx, p)
		if err != nil {
			g.release()
			return nil, err
		}
		if build == nil {
			continue
		}
		g.builds = append(g.builds, build)
		for _, version := range build.Versions() {
			g.add(version.Module, version.Digest)
		}
	}
	return g, nil
}

// consider reports whether a build is one whose outcome is known: the running code, or code that was refused.
func (e *Engine) consider(g *generation) (known bool, err error) {
	e.releaseBuilds()
	e.built = append(e.built, g)
	if g.sameAs(e.refused) {
		return true, e.refusal
	}
	e.refused = nil
	if g.sameAs(e.current) {
		e.project = g.project
		return true, nil
	}
	return false, nil
}

// refuse remembers that a generation's own fault keeps it from running, so that it is reported once.
func (e *Engine) refuse(g *generation, err error) error {
	if _, faulted := asFault(err); faulted {
		e.refused, e.refusal = g, err
	}
	return err
}

// prefault pays for the first touch of the world's pages before the pause, rather than in it.
func (e *Engine) prefault(c *code) {
	var fresh, occupied []arena.Block
	_ = e.do(func() error {
		fresh, occupied = e.world.Prepare(c.generation.schedule.Catalog), e.world.Occupied()
		return nil
	})
	var work sync.WaitGroup
	work.Go(func() {
		for _, block := range fresh {
			e.world.Arena().Prefault(block)
		}
	})
	for _, instance := range c.instances {
		instance.Prefault(append(occupied, fresh...))
	}
	work.Wait()
}

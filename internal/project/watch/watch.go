// Package watch tells when a project's code has changed on disk.
package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/molt-engine/molt/internal/project"
)

const (
	quiet        = 2 * time.Millisecond   // ends a burst of events
	quietLibrary = 25 * time.Millisecond  // a linker writes in many steps
	grace        = 100 * time.Millisecond // for an editor to put back a file that it moved away or emptied
	longestBurst = 500 * time.Millisecond // a file that is written without pause does not hide the others
	pollInterval = 250 * time.Millisecond // when the system has no watches left to give
)

// Watcher follows the content of a project's sources, headers, scripts and molt.toml, and of any other files named.
type Watcher struct {
	changes chan time.Time
	wake    chan struct{}
	stop    chan struct{}
	stopped chan struct{}
	closing sync.Once

	mu        sync.Mutex
	tree      *tree
	delivered map[string]content // as of the last change
	since     time.Time          // when that was
	burst     burst
}

// burst is a run of events that has not been judged yet.
type burst struct {
	first     time.Time
	written   map[string]bool // real paths
	rescan    bool
	lost      bool // events were dropped, so any file may have been written
	graceEnds time.Time
}

// New watches the project in dir.
func New(dir string) (*Watcher, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot watch the project: %w", err)
	}
	// Without a notifier, as when the user's inotify instances are used up, the tree is polled.
	notifier, _ := fsnotify.NewWatcher()
	return start(dir, notifier), nil
}

func start(dir string, notifier *fsnotify.Watcher) *Watcher {
	w := &Watcher{
		changes: make(chan time.Time, 1),
		wake:    make(chan struct{}, 1),
		stop:    make(chan struct{}),
		stopped: make(chan struct{}),
		tree:    newTree(dir, notifier),
		since:   time.Now(),
	}
	w.delivered = w.tree.contents()
	go w.run(notifier)
	return w
}

// Changes delivers the time of the first event of each burst that changed something. Changes that come before the
// last was received are merged with it.
func (w *Watcher) Changes() <-chan time.Time { return w.changes }

// Also adds files, which may be anywhere and need not exist. One that was written after the last change counts as a
// change, since the build that names it may have read it before that.
func (w *Watcher) Also(files []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	added := w.tree.add(files)
	if len(added) == 0 {
		return
	}
	now := time.Now()
	for _, path := range added {
		f, exists := w.tree.files[path]
		if exists && !(f.info.ModTime().After(w.since) && f.info.ModTime().Before(now)) {
			w.delivered[path] = f.content
		}
	}
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// Close stops watching. It does not close the channel of Changes.
func (w *Watcher) Close() error {
	w.closing.Do(func() { close(w.stop) })
	<-w.stopped
	return nil
}

func (w *Watcher) run(notifier *fsnotify.Watcher) {
	defer close(w.stopped)
	var events <-chan fsnotify.Event
	var failures <-chan error
	if notifier != nil {
		defer notifier.Close()
		events, failures = notifier.Events, notifier.Errors
	}
	timer := time.NewTimer(pollInterval)
	defer timer.Stop()
	for {
		var wait time.Duration
		select {
		case <-w.stop:
			return
		case e := <-events:
			wait = w.note(e.Name)
		case <-failures: //nolint:errcheck // whichever it is, events may have been lost
			wait = w.overflow()
		case <-w.wake:
			wait = quiet
		case <-timer.C:
			wait = w.judge()
		}
		if wait > 0 {
			timer.Reset(wait)
		}
	}
}

// note adds an event to the burst. It returns how long to wait for another, or 0 to leave the timer alone.
func (w *Watcher) note(path string) time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.tree.names[path] != nil:
		if w.burst.written == nil {
			w.burst.written = map[string]bool{}
		}
		w.burst.written[path] = true
	case w.tree.ways[path] || w.tree.mayGrow(path):
		w.burst.rescan = true
	default:
		return 0
	}
	if w.burst.first.IsZero() {
		w.burst.first = time.Now()
	}
	switch name := filepath.Base(path); {
	case time.Since(w.burst.first) > longestBurst:
		return time.Nanosecond
	case !project.IsCode(name) && (strings.Contains(name, ".so") || strings.HasSuffix(name, ".a")):
		return quietLibrary
	}
	return quiet
}

func (w *Watcher) overflow() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.burst.lost = true
	return quiet
}

// judge ends the burst, unless a save seems to be half done. It returns when to look again, or 0.
func (w *Watcher) judge() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	b, now := &w.burst, time.Now()
	if b.first.IsZero() {
		b.first = now
	}
	if b.rescan || b.lost || w.tree.polling || !w.tree.reread(b.written) {
		w.tree.scan(func(target string) bool { return b.lost || b.written[target] })
	}
	b.written, b.rescan, b.lost = nil, false, false

	current := w.tree.contents()
	changed, hollow := compare(w.delivered, current)
	if hollow && b.graceEnds.IsZero() {
		b.graceEnds = now.Add(grace)
	}
	if hollow && now.Before(b.graceEnds) {
		return b.graceEnds.Sub(now)
	}
	if changed {
		w.delivered, w.since = current, now
		select {
		case w.changes <- b.first:
		default:
		}
	}
	*b = burst{}
	if w.tree.polling {
		return pollInterval
	}
	return 0
}

// compare reports whether anything differs, and whether a file has gone or become empty.
func compare(before, after map[string]content) (changed, hollow bool) {
	for path, now := range after {
		if was, ok := before[path]; !ok || was != now {
			changed, hollow = true, hollow || now.size == 0
		}
	}
	for path := range before {
		if _, ok := after[path]; !ok {
			return true, true
		}
	}
	return changed, hollow
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Package texture reads image files in the background, and reads them again when they change.
package texture

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

const (
	// Files are polled, since a texture's folder may not exist yet, and a watch needs one that does.
	pollEvery = 100 * time.Millisecond

	maxBytes = 1 << 30
	maxFiles = 4096
)

// Update is news of one texture: its pixels, or why it has none, or with neither, that it has been forgotten.
type Update struct {
	Name   string
	Pixels *image.RGBA
	Err    error
}

// Loader keeps track of the textures of one project. One goroutine calls its methods.
type Loader struct {
	dir        string
	wake, done chan struct{}

	mu      sync.Mutex
	loaded  sync.Cond
	files   map[string]*file
	updates map[string]Update
	bytes   int
	round   int // counts the calls of Want
	unread  int
	crowded bool // whether there have been more than maxFiles in view
}

type file struct {
	round, bytes int // guarded by the mutex
	read         bool

	// Only the background goroutine uses these.
	have, seen stamp
	problem    string
}

// stamp tells the versions of a file apart. It is zero for one that is missing.
type stamp struct {
	size, modified int64
	mode           os.FileMode
}

// NewLoader returns a loader for names relative to dir.
func NewLoader(dir string) *Loader {
	l := &Loader{
		dir: dir, wake: make(chan struct{}, 1), done: make(chan struct{}),
		files: map[string]*file{}, updates: map[string]Update{},
	}
	l.loaded.L = &l.mu
	go l.run()
	return l
}

// Close stops the loader.
func (l *Loader) Close() { close(l.done) }

// Want names the textures that a frame needs, and returns the news since the last call. With wait, it returns only
// when each of them has been read once.
func (l *Loader) Want(names []string, wait bool) []Update {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.round++
	for _, name := range names {
		if l.files[name] == nil && len(l.files) < maxFiles {
			l.files[name] = &file{}
			l.unread++
		}
		if f := l.files[name]; f != nil {
			f.round = l.round
		}
	}
	if len(names) > maxFiles && !l.crowded {
		l.crowded = true
		name := names[slices.IndexFunc(names, func(name string) bool { return l.files[name] == nil })]
		l.updates[name] = Update{Name: name, Err: fmt.Errorf("texture %.200q: more than %d textures are in view, "+
			"and the rest are not drawn. Put small ones together in an atlas", name, maxFiles)}
	}
	if len(l.files) > maxFiles/2 || l.bytes > maxBytes/2 {
		l.forgetUnused()
	}
	if l.unread > 0 {
		select {
		case l.wake <- struct{}{}:
		default:
		}
	}
	for wait && l.unread > 0 {
		l.loaded.Wait()
	}
	var news []Update
	for _, u := range l.updates {
		news = append(news, u)
	}
	clear(l.updates)
	return news
}

func (l *Loader) forgetUnused() {
	for name, f := range l.files {
		if f.round != l.round {
			if !f.read {
				l.unread--
			}
			l.bytes -= f.bytes
			delete(l.files, name)
			l.updates[name] = Update{Name: name}
		}
	}
}

func (l *Loader) run() {
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for {
		polling := false
		select {
		case <-l.done:
			return
		case <-l.wake:
		case <-poll.C:
			polling = true
		}
		l.mu.Lock()
		files := maps.Clone(l.files)
		l.mu.Unlock()
		for name, f := range files {
			if polling || !f.read {
				l.refresh(name, f)
			}
		}
	}
}

func (l *Loader) refresh(name string, f *file) {
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.dir, path)
	}
	var now stamp
	if info, err := os.Stat(path); err == nil {
		now = stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
	}
	// A changed file is read once it has stayed the same for one poll, so that half a save is not taken for damage.
	settled := now == f.seen
	f.seen = now
	if f.read && (now == f.have || !settled) {
		return
	}
	f.have = now

	l.mu.Lock()
	room := maxBytes - l.bytes + f.bytes
	l.mu.Unlock()
	pixels, err := decode(path, room)
	if errors.Is(err, errNoRoom) {
		f.have = stamp{} // so that it is tried again, since others may leave the view
	}
	u, size, problem := Update{Name: name, Pixels: pixels}, 0, ""
	if err != nil {
		u.Err, problem = fmt.Errorf("texture %.200q: %w", name, err), err.Error()
	} else {
		size = len(pixels.Pix)
	}
	if problem != "" && problem == f.problem {
		return
	}
	f.problem = problem

	l.mu.Lock()
	defer l.mu.Unlock()
	if l.files[name] != f {
		return
	}
	if !f.read {
		f.read = true
		l.unread--
	}
	l.bytes += size - f.bytes
	f.bytes = size
	l.updates[name] = u
	l.loaded.Broadcast()
}

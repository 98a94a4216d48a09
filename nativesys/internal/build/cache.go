package build

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"time"
)

const (
	cacheBytes = 2 << 30
	cacheAge   = 30 * 24 * time.Hour
)

// cache is a folder of entries that projects and processes share. An entry is a folder, named for its kind and the
// digest of its inputs, which is complete once it has a file named done. Its users hold a lock on it in common, which
// keeps it from being pruned.
type cache struct {
	dir   string
	grown atomic.Bool

	mu   sync.Mutex
	held map[string]*os.File
}

func newCache(dir string) *cache { return &cache{dir: dir, held: map[string]*os.File{}} }

// userCache returns nil if there is no cache folder that can be written.
func userCache() *cache {
	dir := os.Getenv("MOLT_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		dir = filepath.Join(base, "molt")
	}
	dir, err := filepath.Abs(dir)
	if err != nil || os.MkdirAll(dir, 0o777) != nil || !writable(dir) {
		return nil
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil
	}
	return newCache(dir)
}

func (c *cache) entry(kind, key string) string { return filepath.Join(c.dir, kind+"-"+key) }

func doneFile(entry string) string { return filepath.Join(entry, "done") }

// find returns a complete entry, or "".
func (c *cache) find(kind, key string) string {
	entry := c.entry(kind, key)
	if exists(doneFile(entry)) && c.hold(entry) == nil && exists(doneFile(entry)) {
		return entry
	}
	return ""
}

// get returns an entry. If it is not complete, one caller among all processes fills it while the others wait.
func (c *cache) get(ctx context.Context, kind, key string, fill func(entry string) error) (string, error) {
	if entry := c.find(kind, key); entry != "" {
		return entry, nil
	}
	entry := c.entry(kind, key)
	if err := c.hold(entry); err != nil {
		return "", err
	}
	turn := filepath.Join(entry, "turn")
	if err := os.MkdirAll(turn, 0o777); err != nil {
		return "", err
	}
	guard, err := lock(ctx, turn, exclusive)
	if err != nil {
		return "", err
	}
	defer guard.Close()
	if exists(doneFile(entry)) {
		return entry, nil
	}
	if err := fill(entry); err != nil {
		return "", err
	}
	c.grown.Store(true)
	return entry, os.WriteFile(doneFile(entry), nil, 0o666)
}

// hold makes the entry's folder if need be, and locks it until close.
func (c *cache) hold(entry string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		if f := c.held[entry]; f != nil {
			locked, err := f.Stat()
			if err != nil {
				return err
			}
			if present, err := os.Stat(entry); err == nil && os.SameFile(locked, present) {
				return nil
			}
			f.Close()
			delete(c.held, entry)
		}
		if err := os.MkdirAll(entry, 0o777); err != nil {
			return err
		}
		f, err := lock(context.Background(), entry, inCommon)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		c.held[entry] = f
		touch(entry)
	}
}

// invalidate has an entry filled again when it is next asked for.
func (c *cache) invalidate(entry string) { discard(doneFile(entry)) }

func (c *cache) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.held {
		f.Close()
	}
	clear(c.held)
}

// entryName guards whatever else is in a folder that MOLT_CACHE names.
var entryName = regexp.MustCompile(`^(sdk|support|runtime|header|compiler|project)-[0-9a-f]{32}$`)

// pruneIfGrown deletes the entries that are long unused, and the least recently used beyond the cache's size.
func (c *cache) pruneIfGrown() {
	if !c.grown.Swap(false) {
		return
	}
	var total int64
	for _, info := range newestFirst(c.dir) {
		if !entryName.MatchString(info.Name()) {
			continue
		}
		entry := filepath.Join(c.dir, info.Name())
		for _, file := range newestFirst(entry) {
			total += file.Size()
		}
		if total > cacheBytes || time.Since(info.ModTime()) > cacheAge {
			removeUnlocked(entry, doneFile(entry))
		}
	}
}

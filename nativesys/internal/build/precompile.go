package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const (
	preludeFile = "prelude.hpp"
	mostAhead   = 8 // precompiled headers that one build of a module may ask for in the background
)

// precompiler tracks a Builder's precompiled headers.
type precompiler struct {
	mu     sync.Mutex
	known  map[string]prelude // have been wanted, and so may exist
	queued map[string]bool    // by key; one that fails stays, so that it is not tried again

	turn sync.Mutex // of background work
}

// headerKey is the same for all projects, unless their flags may name their own files.
func (j *job) headerKey(p prelude) string {
	parts := slices.Concat([]string{j.tools.ID, p.String()}, j.flags)
	if hasFlag(j.Flags, "-I", "-i", "-B", "--sysroot") {
		parts = append(parts, j.project.Dir)
	}
	return digest(parts...)
}

func hasFlag(flags []string, prefixes ...string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(flag, prefix) })
	})
}

// planHeaders finds the preludes of units, and returns for each prelude of a stale one a function that gives the
// precompiled header to use, or "". A save never waits for one to be made. A first build does, where that pays.
func (j *job) planHeaders(units, stale []*unit) map[string]func(context.Context) string {
	scanned := stale
	if !j.state.seasoned {
		scanned = slices.Concat(stale, units)
	}
	// A forced include comes before the file's own, and could change their meaning.
	if !hasFlag(j.Flags, "-include", "--include", "-imacros", "@") {
		for _, u := range scanned {
			if u.prelude.headers == nil {
				u.prelude = findPrelude(u.source, j.Include)
			}
			listed := slices.ContainsFunc(j.wanted, func(p prelude) bool { return p.String() == u.prelude.String() })
			if len(u.prelude.headers) > 0 && !listed {
				j.wanted = append(j.wanted, u.prelude)
			}
		}
	}
	known := j.headers.learn(j.wanted)

	users := map[string]int{}
	for _, u := range stale {
		users[u.prelude.String()]++
	}
	plan := map[string]func(context.Context) string{}
	for _, u := range stale {
		p := u.prelude
		if plan[p.String()] != nil {
			continue
		}
		wait := !j.state.seasoned && len(p.headers) > 0 && (users[p.String()] > 1 || len(users) <= 2)
		var once sync.Once
		var header string
		plan[p.String()] = func(ctx context.Context) string {
			once.Do(func() {
				if wait {
					header, _ = j.precompile(ctx, p) // the compile itself reports whatever is wrong
				} else {
					header = j.nearestHeader(p, known)
				}
			})
			return header
		}
	}
	return plan
}

// learn notes preludes, and returns all that are known, largest first.
func (c *precompiler) learn(preludes []prelude) []prelude {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known == nil {
		c.known, c.queued = map[string]prelude{sdkHeader: {headers: []string{sdkHeader}}}, map[string]bool{}
	}
	for _, p := range preludes {
		c.known[p.String()] = p
	}
	var all []prelude
	for _, p := range c.known {
		all = append(all, p)
	}
	slices.SortFunc(all, func(a, b prelude) int { return len(b.headers) - len(a.headers) })
	return all
}

// nearestHeader returns the existing precompiled header with the most of p and nothing else, or "".
func (j *job) nearestHeader(p prelude, known []prelude) string {
	for _, candidate := range known {
		if !p.covers(candidate) {
			continue
		}
		if entry := j.cache.find("header", j.headerKey(candidate)); entry != "" {
			return filepath.Join(entry, preludeFile)
		}
	}
	return ""
}

func (j *job) precompile(ctx context.Context, p prelude) (string, error) {
	entry, err := j.cache.get(ctx, "header", j.headerKey(p), func(entry string) error {
		var text strings.Builder
		for _, name := range p.headers {
			fmt.Fprintf(&text, "#include <%s>\n", name)
		}
		header, partial := filepath.Join(entry, preludeFile), filepath.Join(entry, "partial")
		if err := writeWhole(header, []byte(text.String())); err != nil {
			return err
		}
		// The compiler of an engine that was killed may still be writing to the old file.
		discard(partial)
		defer discard(partial)
		line := slices.Concat(j.tools.Command, j.flags, j.tools.makePrecompiled(header, partial))
		if _, err := j.execute(ctx, j.project.Dir, line); err != nil {
			return err
		}
		return os.Rename(partial, j.tools.precompiled(header))
	})
	if err != nil {
		return "", err
	}
	return filepath.Join(entry, preludeFile), nil
}

// precompileLater makes the headers that jobs wanted and did not have, one at a time and at low priority.
func (b *Builder) precompileLater(jobs []*job) {
	c := &b.headers
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, j := range jobs {
		asked := 0
		for _, p := range j.wanted {
			key := j.headerKey(p)
			if asked == mostAhead || c.queued[key] || b.cache.find("header", key) != "" {
				continue
			}
			asked++
			c.queued[key] = true
			b.active.Go(func() {
				pause(b.life, settle)
				c.turn.Lock()
				defer c.turn.Unlock()
				if b.life.Err() != nil {
					return
				}
				if _, err := j.precompile(context.WithValue(b.life, backgroundKey{}, true), p); err == nil {
					c.mu.Lock()
					delete(c.queued, key)
					c.mu.Unlock()
				}
			})
		}
	}
}

package build

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/project"
)

const preludeFile, contentsFile = "prelude.hpp", "contents.json"

// precompiled is a file's leading standard headers, for a compile of the file as it is. It needs no survey, so a first
// build can use it.
type precompiled struct {
	entry    files.Folder
	Manifest manifest
	State    string // of the manifest's files when it was made. gcc does not check them
}

func (h *precompiled) path() string {
	if h == nil {
		return ""
	}
	return h.entry.Path(preludeFile)
}

// knownPreludes holds those that have been wanted, and so may have been precompiled.
type knownPreludes struct {
	mu  sync.Mutex
	all map[string]prelude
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
	return slices.ContainsFunc(flags, func(flag string) bool { return hasPrefix(flag, prefixes...) })
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func (j *job) preludeOf(source string) prelude {
	// A forced include comes before the file's own, and could change their meaning.
	if project.IsC(source) || hasFlag(j.Flags, "-include", "--include", "-imacros", "@") {
		return prelude{}
	}
	return findPrelude(source, j.Include)
}

// planHeaders returns a function that gives a stale unit the precompiled header to use, or nil. A save never waits for
// one to be made. A first build does, where that pays.
func (j *job) planHeaders(stale []*unit) func(context.Context, *unit) *precompiled {
	users := map[string]int{}
	for _, u := range stale {
		if !j.state.seasoned {
			users[j.preludeOf(u.source).String()]++
		}
	}
	return func(ctx context.Context, u *unit) *precompiled {
		p := j.preludeOf(u.source)
		known := j.preludes.learn(p)
		if count := users[p.String()]; len(p.headers) > 0 && count > 0 && (count > 1 || len(users) <= 2) {
			return j.precompile(ctx, p)
		}
		for _, candidate := range known {
			if !p.covers(candidate) {
				continue
			}
			if header := j.findPrecompiled(candidate); header != nil {
				return header
			}
		}
		return nil
	}
}

// learn notes a prelude, and returns all that are known, largest first.
func (k *knownPreludes) learn(p prelude) []prelude {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.all == nil {
		k.all = map[string]prelude{sdkHeader: {headers: []string{sdkHeader}}}
	}
	if len(p.headers) > 0 {
		k.all[p.String()] = p
	}
	var all []prelude
	for _, p := range k.all {
		all = append(all, p)
	}
	slices.SortFunc(all, func(a, b prelude) int { return len(b.headers) - len(a.headers) })
	return all
}

// findPrecompiled returns one that exists, and whose headers have not changed since it was made.
func (j *job) findPrecompiled(p prelude) *precompiled {
	h := &precompiled{entry: j.cache.entry("header", j.headerKey(p))}
	if !j.cache.find(h.entry) {
		return nil
	}
	text, err := h.entry.Read(contentsFile)
	if err != nil || json.Unmarshal(text, h) != nil || j.view.state(h.Manifest) != h.State {
		j.cache.invalidate(h.entry)
		return nil
	}
	return h
}

// precompile returns nil if it fails. The compile itself then reports whatever is wrong.
func (j *job) precompile(ctx context.Context, p prelude) *precompiled {
	if header := j.findPrecompiled(p); header != nil {
		return header
	}
	_, err := j.cache.get(ctx, "header", j.headerKey(p), func(entry files.Folder) error {
		var text strings.Builder
		for _, name := range p.headers {
			fmt.Fprintf(&text, "#include <%s>\n", name)
		}
		if err := entry.Write(preludeFile, []byte(text.String()), 0o666); err != nil {
			return err
		}
		depfile := j.fresh(preludeFile, ".d")
		defer j.discard(depfile)
		arguments := slices.Concat(j.flags, []string{"-MD", "-MT", "object", "-MF", depfile, "-x", "c++-header"})
		if err := j.makePrecompiled(ctx, entry, preludeFile, arguments); err != nil {
			return err
		}
		// It is made without this module's include folders, and shared with others.
		shared := *j
		shared.search = slices.DeleteFunc(slices.Clone(j.search), func(folder string) bool { return slices.Contains(j.Include, folder) })
		m := shared.manifestOf(j.readDepfile(depfile))
		contents, err := json.Marshal(precompiled{Manifest: m, State: j.view.state(m)})
		if err != nil {
			return err
		}
		return entry.Write(contentsFile, contents, 0o666)
	})
	if err != nil {
		return nil
	}
	return j.findPrecompiled(p)
}

// makePrecompiled precompiles a file of a cache entry, and puts the result beside it.
func (j *job) makePrecompiled(ctx context.Context, entry files.Folder, name string, arguments []string) error {
	// The compiler of an engine that was killed may still be writing to the old file.
	const partial = "partial"
	output, err := entry.Prepare(partial)
	if err != nil {
		return err
	}
	defer discard(entry, partial)
	line := slices.Concat(j.tools.Command, arguments, []string{"-c", entry.Path(name), "-o", output})
	if j.tools.Compiler == clang {
		line = append(line, "-fpch-instantiate-templates")
	}
	if text, err := j.execute(ctx, j.project.Dir, line); err != nil {
		return fmt.Errorf("%w\n%s", err, text)
	}
	return entry.Move(partial, entry, j.tools.precompiled(name))
}

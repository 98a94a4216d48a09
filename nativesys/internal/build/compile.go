package build

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

func (j *job) sdkInclude() string { return filepath.Join(j.sdk, "include") }

func (j *job) includeFlags() []string {
	var flags []string
	for _, folder := range j.Include {
		flags = append(flags, "-I"+folder)
	}
	return flags
}

// isUsers reports whether a file is the user's own, and not the SDK's or the system's.
func (j *job) isUsers(path string) bool {
	return !within(j.cache.dir, path) && (within(j.project.Dir, path) ||
		!slices.ContainsFunc(j.tools.SystemFolders, func(folder string) bool { return within(folder, path) }))
}

var badPrecompiledHeader = regexp.MustCompile(`precompiled header|PCH file|AST file|read PCH|\.[gp]ch\b`)

// compile makes the unit's object. header is a precompiled header to start from, or "".
func (j *job) compile(ctx context.Context, u *unit, header string) error {
	// Files that are in the view before the compiler starts can be checked exactly when it ends.
	u.reads = slices.Concat([]string{u.source}, u.reads, u.prelude.through)
	for _, path := range u.reads {
		j.view.get(path)
	}
	started := time.Now()

	path := j.fresh(filepath.Base(u.source), ".o")
	depfile := path + ".d"
	defer discard(depfile)
	line := slices.Concat(j.tools.Command, j.flags, j.includeFlags(), []string{"-MD", "-MT", "object", "-MF", depfile},
		j.tools.usePrecompiled(header), []string{"-c", "-x", "c++", u.source, "-o", path})
	output, err := j.execute(ctx, j.project.Dir, line)
	if err != nil && ctx.Err() == nil && header != "" && badPrecompiledHeader.MatchString(output) {
		// The system's headers were upgraded, or the cache is damaged.
		j.cache.invalidate(filepath.Dir(header))
		return j.compile(ctx, u, "")
	}

	o := &object{path: path, manifest: j.readManifest(u.source, depfile)}
	if err == nil {
		u.reads = o.Reads
	} else {
		u.reads = slices.Concat(u.reads, o.Reads, j.missingHeaders(output))
		slices.Sort(u.reads)
		u.reads = slices.Compact(u.reads)
	}
	steady := !slices.ContainsFunc(o.Reads, func(path string) bool { return !j.view.steadySince(path, started) })
	if err == nil && steady {
		j.keepObject(u.source, o)
		u.object = o
	} else {
		discard(path)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case !steady:
		return errChanged
	}
	u.diagnostics = parseCompiler(output, u.source, j.project.Dir, j.isUsers)
	u.output = adviseOnOverloads(u.diagnostics, output)
	if err != nil {
		u.diagnostics = withCause(u.diagnostics, u.source, "the compiler", output, err)
		return ErrFailed
	}
	return nil
}

// readManifest sorts the files that a compile read. The depfile is missing after some errors.
func (j *job) readManifest(source, depfile string) manifest {
	text, _ := os.ReadFile(depfile)
	m := manifest{Reads: []string{source}}
	seen := map[string]bool{source: true}
	for _, path := range parseDepfile(string(text)) {
		path = absolute(j.project.Dir, path)
		switch {
		case seen[path] || within(j.cache.dir, path):
		case j.isUsers(path):
			m.Reads = append(m.Reads, path)
		default:
			m.System = append(m.System, path)
		}
		seen[path] = true
	}
	slices.Sort(m.Reads)

	// A header that was found in an include folder would lose to a new one of its name, earlier in the search.
	search := slices.Concat([]string{filepath.Dir(source)}, j.Include)
	for _, path := range m.Reads {
		for i := 1; i < len(search) && path != source; i++ {
			if !within(search[i], path) {
				continue
			}
			for _, earlier := range search[:i] {
				if rival := earlier + path[len(search[i]):]; !exists(rival) {
					m.Absent = append(m.Absent, rival)
				}
			}
		}
	}
	return m
}

var missingHeader = regexp.MustCompile(
	`(?m)^(.+?):\d+:\d+: fatal error: (?:(.+): No such file or directory|'(.+)' file not found)`)

// missingHeaders returns the places where a header that was not found may yet appear.
func (j *job) missingHeaders(output string) []string {
	var paths []string
	for _, found := range missingHeader.FindAllStringSubmatch(output, -1) {
		includer := absolute(j.project.Dir, found[1])
		if !j.isUsers(includer) {
			continue
		}
		paths = append(paths, includer)
		for _, folder := range slices.Concat([]string{filepath.Dir(includer)}, j.Include) {
			paths = append(paths, absolute(folder, found[2]+found[3]))
		}
	}
	return paths
}

// absolute resolves a path as the system would from dir: .. leaves the target of a symbolic link, not the link.
func absolute(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = dir + string(filepath.Separator) + path
	}
	if i := strings.LastIndex(path, "/../"); i >= 0 {
		if folder, err := filepath.EvalSymlinks(path[:i+len("/..")]); err == nil {
			return filepath.Join(folder, path[i+len("/../"):])
		}
	}
	return filepath.Clean(path)
}

// parseDepfile returns the prerequisites of the first rule in a compiler's make file.
func parseDepfile(text string) []string {
	_, text, _ = strings.Cut(text, ":")
	var paths []string
	var path []byte
	text += "\n"
	for i := 0; i < len(text); i++ {
		c, rest := text[i], text[i+1:]
		switch {
		case c == '\\' && strings.IndexByte(" \t#:", rest[0]) >= 0, c == '$' && rest[0] == '$':
			path = append(path, rest[0])
			i++
		case c == ' ' || c == '\t' || c == '\n' || c == '\\' && rest[0] == '\n':
			if len(path) > 0 {
				paths, path = append(paths, string(path)), path[:0]
			}
			if c == '\n' {
				return paths
			}
			if c == '\\' {
				i++
			}
		default:
			path = append(path, c)
		}
	}
	return paths
}

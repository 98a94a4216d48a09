package gitignore

import (
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/index"

	"github.com/molt-engine/molt/internal/files"
)

type repository struct {
	tracked    map[string]bool // absolute paths of files, and of the folders that hold them
	ignoreCase bool
}

// findGitDir returns git's folder for a work tree whose top is dir, or "".
func findGitDir(dir string) string {
	gitDir := filepath.Join(dir, ".git")
	if named := pointedTo(gitDir, "gitdir: "); named != "" { // in a submodule or a further work tree
		gitDir = named
	}
	if files.CheckInput(filepath.Join(gitDir, "HEAD")) != nil {
		return ""
	}
	return gitDir
}

// pointedTo returns the path in the first line of a file, or "".
func pointedTo(file, prefix string) string {
	lines, _ := readLines(file) // such as a folder, which points nowhere
	if len(lines) == 0 || !strings.HasPrefix(lines[0], prefix) {
		return ""
	}
	return resolve(filepath.Dir(file), lines[0][len(prefix):])
}

// openRepository also returns the rules that come before any .gitignore. gitDir may be "".
func openRepository(top, gitDir string) (*repository, []*Rule, error) {
	common := gitDir
	if gitDir != "" {
		if shared := pointedTo(filepath.Join(gitDir, "commondir"), ""); shared != "" {
			common = shared
		}
	}
	c, err := readConfig(top, gitDir, common)
	if err != nil {
		return nil, nil, err
	}
	r := &repository{tracked: map[string]bool{}, ignoreCase: c.ignoreCase}
	rules, err := readRules(c.excludesFile, top)
	if err != nil || gitDir == "" {
		return r, rules, err
	}
	r.readIndex(top, filepath.Join(gitDir, "index"))
	local, err := readRules(filepath.Join(common, "info", "exclude"), top)
	return r, append(rules, local...), err
}

// readIndex takes as much as it can read. A file that it misses counts as untracked, which gives nothing away.
func (r *repository) readIndex(top, path string) {
	file, err := files.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	var entries index.Index
	_ = index.NewDecoder(file).Decode(&entries)
	for _, entry := range entries.Entries {
		if !filepath.IsLocal(entry.Name) {
			continue
		}
		for path := filepath.Join(top, entry.Name); path != top && !r.tracked[path]; path = filepath.Dir(path) {
			r.tracked[path] = true
		}
	}
}

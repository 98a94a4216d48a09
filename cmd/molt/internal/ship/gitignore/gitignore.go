// Package gitignore says which files git ignores, by reading git's own files, so that git need not be installed.
//
// A path is ignored if its repository does not track it, and either a folder that holds it is ignored or the last rule
// that matches it is not a negation. The rules come, in order, from the user's global file, info/exclude, and each
// .gitignore from the repository's top down. A repository inside another starts afresh, unless the outer one ignores it.
//
// It departs from git twice, both for the project's own folder:
//   - if that is in no repository, as after unpacking an archive, it counts as the top of one that tracks nothing, and
//     the .gitignore files above it count too;
//   - if a repository around it ignores it whole, that is taken to mean "no part of me", and not "all private".
package gitignore

import (
	"path/filepath"
	"slices"
)

// Ignorer answers for one project. It reads each of git's files once.
type Ignorer struct {
	project string
	folders map[string]*folder
}

// folder is what decides about the entries of one folder.
type folder struct {
	repository *repository // nil outside any
	rules      []*Rule
	ignoredBy  *Rule // that ignores this folder, or one that holds it
}

// New returns the Ignorer for the project in dir, which is absolute and has no link in it.
func New(dir string) *Ignorer { return &Ignorer{dir, map[string]*folder{}} }

// Rule returns the rule by which git ignores an absolute path, or nil. A folder with a tracked file in it has none.
func (g *Ignorer) Rule(path string, isFolder bool) (*Rule, error) {
	parent, err := g.folder(filepath.Dir(path))
	if err != nil || parent.tracks(path) {
		return nil, err
	}
	return parent.match(path, isFolder), nil
}

func (f *folder) tracks(path string) bool { return f.repository != nil && f.repository.tracked[path] }

func (f *folder) match(path string, isFolder bool) *Rule {
	if f.ignoredBy != nil {
		return f.ignoredBy
	}
	for _, rule := range slices.Backward(f.rules) {
		if !rule.matches(path, isFolder, f.repository.ignoreCase) {
			continue
		}
		if rule.negated {
			return nil
		}
		return rule
	}
	return nil
}

func (g *Ignorer) folder(dir string) (*folder, error) {
	if known := g.folders[dir]; known != nil {
		return known, nil
	}
	f, err := g.inherited(dir)
	if err != nil {
		return nil, err
	}
	gitDir := findGitDir(dir)
	isTop := gitDir != "" && (f.ignoredBy == nil || f.tracks(dir) || contains(dir, g.project))
	inNoRepository := dir == g.project && gitDir == "" && f.repository == nil
	if isTop || inNoRepository {
		f = &folder{}
		if f.repository, f.rules, err = openRepository(dir, gitDir); err != nil {
			return nil, err
		}
	}
	if inNoRepository {
		above, err := rulesAbove(dir)
		if err != nil {
			return nil, err
		}
		f.rules = slices.Concat(f.rules, withoutWhole(above, dir))
	}
	if f.repository != nil {
		own, err := readRules(filepath.Join(dir, ".gitignore"), dir)
		if err != nil {
			return nil, err
		}
		f.rules = slices.Concat(f.rules, own)
	}
	g.folders[dir] = f
	return f, nil
}

// inherited returns what a folder takes over from the one that holds it.
func (g *Ignorer) inherited(dir string) (*folder, error) {
	if filepath.Dir(dir) == dir || contains(dir, g.project) && findGitDir(dir) != "" {
		return &folder{}, nil
	}
	parent, err := g.folder(filepath.Dir(dir))
	if err != nil {
		return nil, err
	}
	f := &folder{parent.repository, parent.rules, parent.match(dir, true)}
	if dir == g.project && f.ignoredBy != nil && !f.tracks(dir) {
		f.ignoredBy, f.rules = nil, withoutWhole(f.rules, dir)
	}
	return f, nil
}

// withoutWhole drops the rules that match everything in dir.
func withoutWhole(rules []*Rule, dir string) []*Rule {
	anyName := filepath.Join(dir, "\x01")
	return slices.DeleteFunc(slices.Clone(rules), func(r *Rule) bool { return r.matches(anyName, true, false) })
}

// rulesAbove returns those of each .gitignore in the folders that hold dir, the outermost first.
func rulesAbove(dir string) (rules []*Rule, err error) {
	for filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
		outer, err := readRules(filepath.Join(dir, ".gitignore"), dir)
		if err != nil {
			return nil, err
		}
		rules = append(outer, rules...)
	}
	return rules, nil
}

// contains reports whether path is dir or lies under it.
func contains(dir, path string) bool {
	below, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(below)
}

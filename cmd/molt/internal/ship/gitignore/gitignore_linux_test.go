package gitignore

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/molt-engine/molt/internal/testing/need"
)

// home is an empty home folder, in which the test's files lie.
type home struct {
	*testing.T
	dir string
}

func newHome(t *testing.T) home {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	h := home{t, dir}
	h.must(err)
	for name, value := range map[string]string{"HOME": dir, "XDG_CONFIG_HOME": "", "GIT_CONFIG_NOSYSTEM": "1"} {
		t.Setenv(name, value)
	}
	for _, name := range []string{"GIT_CONFIG_GLOBAL", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"} {
		t.Setenv(name, "")
		h.must(os.Unsetenv(name))
	}
	return h
}

func (h home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h home) write(name, text string) {
	path := filepath.Join(h.dir, name)
	h.must(os.MkdirAll(filepath.Dir(path), 0o777))
	h.must(os.WriteFile(path, []byte(text), 0o666))
}

func (h home) touch(dir string, names ...string) {
	for _, name := range names {
		h.write(filepath.Join(dir, name), "")
	}
}

func (h home) git(dir string, arguments ...string) string {
	h.Helper()
	git := exec.Command(need.Program(h.T, "git"), append([]string{"-c", "user.name=a", "-c", "user.email=a@b"}, arguments...)...)
	git.Dir = filepath.Join(h.dir, dir)
	out, err := git.Output()
	h.must(err)
	return string(out)
}

func (h home) ignored(project string) (names []string) {
	dir := filepath.Join(h.dir, project)
	g := New(dir)
	h.must(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains("/"+name+"/", "/.git/") {
			return err
		}
		rule, err := g.Rule(filepath.Join(dir, name), false)
		if rule != nil {
			names = append(names, name)
		}
		return err
	}))
	slices.Sort(names)
	return names
}

func (h home) agreesWithGit(project, about string) {
	h.Helper()
	listing := h.git(project, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	want := strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
	slices.Sort(want)
	if got := h.ignored(project); !slices.Equal(got, want) {
		h.Errorf("%q: git ignores %q, and we %q", about, want, got)
	}
}

func TestPatternsMeanWhatTheyDoToGit(t *testing.T) {
	h := newHome(t)
	h.touch("p", "a.key", "b.key", "A.KEY", "keep.key", "1.txt", "]", "-", "{a,b}", "#x", "!x", "x y", "x ", "é.txt", "a*",
		"a/b/c.txt", "a/b/a/b/d.key", "a/x/b/e", "a/f", "b/a", "b/c/a/g", "ab/b")
	h.git("p", "init", "-q")
	for _, rules := range []string{
		"*.key", "*.key\n!keep.key", "/*.key", "a", "a/", "/a", "b/a", "a/b", "a/*", "a/**", "a/**/", "**/a", "**/a/b",
		"a/**/b", "a/**/b/d.key", "a**b", "a/***/e", "**", "/**", "*", "*/", "*\n!*/\n!*.txt", "a/\n!a/f", "a/*\n!a/f",
		"a/**\n!a/f", "/*\n!/a\n/a/*\n!/a/b", "?.key", "[ab].key", "[!a].key", "[^a].key", "[a-b].key", "[[:upper:]].*",
		"[[:digit:]x].txt", "[]]", "[a-]", "[[:punct:]]", "[", "{a,b}", "#x", `\#x`, `\!x`, "x y", "x y  ", `x\ `, " a.key",
		"a.key\t", "é*", `a\*`, `a.key\`, "\ufeffa.key\r\nb/\r\n", "# caf\xe9\na.key", "/", "!", "./a.key", "b/*/a", "*/b",
	} {
		h.write("p/.gitignore", rules)
		h.agreesWithGit("p", rules)
	}
}

func TestEverySourceOfRulesCounts(t *testing.T) {
	h := newHome(t)
	h.touch("r/games/p", "top", "mid", "own", "local", "global", "other", "third", "OWN", "sub/nested", "sub/top", "nested",
		"forced.top", "hidden/tracked", "hidden/untracked")
	h.git("r", "init", "-q")
	h.write("r/.gitignore", "top\n*.top\nhidden/\n")
	h.write("r/games/.gitignore", "/p/mid")
	h.write("r/games/p/.gitignore", "own")
	h.write("r/games/p/sub/.gitignore", "nested\n!top")
	h.write("r/.git/info/exclude", "local")
	h.write(".config/git/ignore", "global")
	h.git("r/games/p", "add", "-f", "forced.top", "hidden/tracked", ".gitignore")
	want := []string{"global", "hidden/untracked", "local", "mid", "own", "sub/nested", "top"}
	if diff := cmp.Diff(want, h.ignored("r/games/p")); diff != "" {
		t.Error(diff)
	}
	h.write("my ignores", "other")
	h.write("work/ignores", "third")
	h.write("work/config", "[core] excludesfile = ~/work/ignores")
	for _, config := range []string{
		"", "[color.diff]\n\tx = y\n[alias]\n\tx = !a \\\n b\n[Core]\r\n\texcludesFile = \"~/my ignores\" # mine",
		"[core]\nignoreCase", "[include]\npath = work/config", "[includeIf \"gitdir:~/r/\"]\npath = work/config",
		"[includeIf \"gitdir:elsewhere/\"]\npath = work/config", "[core]\nexcludesFile = /dev/null",
	} {
		h.write(".gitconfig", config)
		h.agreesWithGit("r/games/p", config)
	}
	h.git("r", "update-index", "--index-version", "4")
	h.agreesWithGit("r/games/p", "index version 4")

	h.git("r", "commit", "-qm", "first")
	h.git("r", "worktree", "add", "-q", "../w")
	h.write("w/.gitignore", "*.top")
	h.touch("w/games/p", "local", "own", "new.top")
	h.agreesWithGit("w/games/p", "a further work tree")
}

func TestProjectsAndRepositoriesWithinEachOther(t *testing.T) {
	h := newHome(t)
	h.write("r/p/.gitignore", "own\nnotes/")
	h.touch("r/p", "own", "a.pem", "plain", "notes/plan", "kit/own", "kit/theirs")
	check := func(about string, want ...string) {
		t.Helper()
		if got := h.ignored("r/p"); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", about, got, want)
		}
	}
	check("no repository", "kit/own", "notes/plan", "own")
	h.git("r", "init", "-q")
	for _, whole := range []string{"*", "/p/", "p/**\np"} {
		h.write("r/.gitignore", whole+"\n*.pem")
		check(whole, "a.pem", "kit/own", "notes/plan", "own")
	}
	h.write("r/p/kit/.gitignore", "theirs")
	h.git("r/p/kit", "init", "-q")
	h.git("r/p/notes", "init", "-q")
	h.git("r/p/notes", "add", "plan")
	check("repositories inside", "a.pem", "kit/theirs", "notes/plan", "own")
}

func TestRulesAboveCountWithNoRepository(t *testing.T) {
	h := newHome(t)
	h.touch("r/games/p", "a.pem", "public.pem", "mine.pem", "local", "plain", "keys/a")
	h.write(".gitignore", "*")
	h.write("r/.gitignore", "*.pem\n/games/p/local\nkeys/\n/plain")
	h.write("r/games/.gitignore", "!public.pem")
	h.write("r/games/p/.gitignore", "!mine.pem")
	if diff := cmp.Diff([]string{"a.pem", "keys/a", "local"}, h.ignored("r/games/p")); diff != "" {
		t.Error(diff)
	}
}

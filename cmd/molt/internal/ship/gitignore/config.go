package gitignore

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// config holds the two of git's settings that bear on ignoring. Lines that set neither are passed over unread, since
// a strict parser would let someone's odd alias stop them from shipping.
type config struct {
	excludesFile string
	ignoreCase   bool

	top, gitDir string
}

func readConfig(top, gitDir, common string) (*config, error) {
	xdg := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), resolve("", "~/.config")), "git")
	c := &config{excludesFile: filepath.Join(xdg, "ignore"), top: top, gitDir: gitDir}
	var paths []string
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		paths = append(paths, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global, set := os.LookupEnv("GIT_CONFIG_GLOBAL"); set {
		paths = append(paths, global)
	} else {
		paths = append(paths, filepath.Join(xdg, "config"), resolve("", "~/.gitconfig"))
	}
	if gitDir != "" {
		paths = append(paths, filepath.Join(common, "config"), filepath.Join(gitDir, "config.worktree"))
	}
	for _, path := range paths {
		if err := c.read(path, 0); err != nil {
			return nil, err
		}
	}
	return c, nil
}

var (
	sectionLine = regexp.MustCompile(`^\s*\[([\w.-]+)(?:\s+"((?:\\.|[^"\\])*)")?\]`)
	settingLine = regexp.MustCompile(`^\s*([\w-]+)\s*(=)?((?:"(?:\\.|[^"\\])*"|\\.|[^"#;\\])*)`)
	unquote     = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\t`, "\t", `"`, "")
)

func (c *config) read(path string, depth int) error {
	const deepest = 10 // as in git
	lines, err := readLines(path)
	if err != nil || depth > deepest {
		return err
	}
	var section, subsection string
	for _, line := range lines {
		if found := sectionLine.FindStringSubmatch(line); found != nil {
			section, subsection, line = found[1], unquote.Replace(found[2]), line[len(found[0]):]
		}
		found := settingLine.FindStringSubmatch(line)
		if found == nil {
			continue
		}
		value := unquote.Replace(strings.TrimSpace(found[3]))
		switch key := strings.ToLower(section + "." + found[1]); {
		case key == "core.excludesfile":
			c.excludesFile = resolve(c.top, value)
		case key == "core.ignorecase":
			c.ignoreCase = found[2] == "" || isTrue(value)
		case key == "include.path", key == "includeif.path" && c.holds(subsection, filepath.Dir(path)):
			if err := c.read(resolve(filepath.Dir(path), value), depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// holds decides the condition of an includeIf in a file in dir. It knows the one on the repository's place.
func (c *config) holds(condition, dir string) bool {
	kind, pattern, _ := strings.Cut(condition, ":")
	if kind != "gitdir" && kind != "gitdir/i" {
		return false
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	if strings.HasPrefix(pattern, "./") || strings.HasPrefix(pattern, "~/") {
		pattern = filepath.ToSlash(resolve(dir, pattern))
	} else if !filepath.IsAbs(pattern) {
		pattern = "**/" + pattern
	}
	gitDir := filepath.ToSlash(cmp.Or(c.gitDir, filepath.Join(c.top, ".git")))
	if kind == "gitdir/i" {
		pattern, gitDir = strings.ToLower(pattern), strings.ToLower(gitDir)
	}
	return doublestar.MatchUnvalidated(toGlob(pattern), gitDir)
}

func isTrue(value string) bool {
	value = strings.ToLower(value)
	return value == "true" || value == "yes" || value == "on" || value == "1"
}

// resolve makes absolute a path that may start at the home folder. An empty one stays empty.
func resolve(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir() // with none, the file is not found
		return filepath.Join(cmp.Or(home, "/"), rest)
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

package ship

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/text/textfile"
)

type shippedModule struct {
	Name    string `toml:"name"`
	Library string `toml:"library"`
}

// forDevelopers matches the names of sources, build files and leftovers, which a player has no use for.
var forDevelopers = regexp.MustCompile(`(?i)^(` +
	`molt\.toml|compile_commands\.json|CMakeLists\.txt|(GNU)?Makefile|go\.(mod|sum)|` +
	`.*\.(c|cpp|cc|cxx|c\+\+|cppm|ixx|h|hpp|hh|hxx|inl|ipp|tpp|inc|s|go|cmake)|` +
	`.*\.(o|a|so(\.\d+)*|gch|pch|pprof|bak|orig|rej|swp)|.*~|#.*#)$`)

// addData copies the project's files, and writes its settings with the modules as libraries.
func (s *shipment) addData(modules []shippedModule) error {
	p := s.project
	if err := s.addFolder(p.Dir, dataFolder, nil); err != nil {
		return err
	}
	settings := map[string]any{}
	if text, err := textfile.Read(filepath.Join(p.Dir, project.FileName), scenefile.MaxSize); err == nil {
		if err := toml.Unmarshal(text, &settings); err != nil {
			return fmt.Errorf("%s: %w", project.FileName, err)
		}
	}
	scripts := []string{}
	for _, script := range p.Scripts {
		name, err := s.addNamed(script)
		if err != nil {
			return err
		}
		scripts = append(scripts, name)
	}
	scene, err := s.addNamed(p.Scene)
	if err != nil {
		return err
	}
	delete(settings, "debug")
	delete(settings, "module")
	if settings["scene"], settings["scripts"] = scene, scripts; len(modules) > 0 {
		settings["module"] = modules
	}
	text, err := toml.Marshal(settings)
	if err != nil {
		return err
	}
	return errors.Join(
		s.write(filepath.Join(dataFolder, project.FileName), bytes.NewReader(text), 0o666),
		s.write(filepath.Join(dataFolder, ".molt"),
			strings.NewReader("In place of a build folder, so that the game writes nothing here.\n"), 0o666),
		s.checkTextures(),
	)
}

// addFolder follows symbolic links, but not back into a folder that it is inside.
func (s *shipment) addFolder(from, to string, inside []string) error {
	target, err := filepath.EvalSymlinks(from)
	if err != nil || slices.Contains(inside, target) {
		return err
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(from, name)
		info, unreachable := os.Stat(path)
		switch {
		case strings.HasPrefix(name, ".") || unreachable != nil:
		case info.IsDir() && !s.isOutput(path):
			err = s.addFolder(path, filepath.Join(to, name), append(inside, target))
		case info.Mode().IsRegular() && !forDevelopers.MatchString(name):
			err = s.copy(path, filepath.Join(to, name), 0o666)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *shipment) isOutput(folder string) bool {
	return folder == filepath.Join(s.project.Dir, "build") ||
		exists(filepath.Join(folder, "CMakeCache.txt")) || exists(filepath.Join(folder, manifestName))
}

// addNamed makes sure of a file that the settings name, wherever it is, and returns its name among the data.
func (s *shipment) addNamed(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	name, err := filepath.Rel(s.project.Dir, path)
	if err != nil {
		return "", err
	}
	parts := strings.Split(filepath.ToSlash(name), "/")
	for i := 0; parts[i] == ".."; i++ {
		parts[i] = "outside"
	}
	name = strings.Join(parts, "/")
	if to := filepath.Join(dataFolder, name); !exists(filepath.Join(s.stage, to)) {
		err = s.copy(path, to, 0o666)
	}
	return name, err
}

var textureField = regexp.MustCompile(`"texture"\s*:\s*("(?:[^"\\]|\\.)+")`)

// checkTextures warns of the textures that scenes name and a player will not have.
func (s *shipment) checkTextures() error {
	data := filepath.Join(s.stage, dataFolder)
	seen := map[string]bool{}
	return fs.WalkDir(os.DirFS(data), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".json" {
			return err
		}
		text, _ := textfile.Read(filepath.Join(data, name), scenefile.MaxSize) // or it is no scene
		for _, found := range textureField.FindAllSubmatch(text, -1) {
			texture, err := strconv.Unquote(string(found[1]))
			if err == nil && !seen[texture] && (!filepath.IsLocal(texture) || !exists(filepath.Join(data, texture))) {
				s.emit(&event.Log{Text: fmt.Sprintf("%s names the texture %s, which is not shipped. "+
					"Put it in the project, outside build/ and hidden folders.", name, texture)})
			}
			seen[texture] = true
		}
		return nil
	})
}

func (s *shipment) copy(from, to string, mode fs.FileMode) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	return s.write(to, file, mode)
}

func (s *shipment) write(name string, contents io.Reader, mode fs.FileMode) error {
	path := filepath.Join(s.stage, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	size, err := io.Copy(file, contents)
	s.result.Files++
	s.result.Bytes += size
	return errors.Join(err, file.Close())
}

package workbench

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/files"
)

// Own is where the editor keeps its own files for the project.
func (w *Workbench) Own() files.Folder { return files.Project(w.Dir).Sub("editor") }

// Abs returns the absolute form of a path that may be relative to the project.
func (w *Workbench) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(w.Dir, path)
}

// Short returns a path relative to the project, if it is inside it.
func (w *Workbench) Short(path string) string {
	return strings.TrimPrefix(path, w.Dir+string(filepath.Separator))
}

// SceneFiles lists the project's JSON files, relative to it.
func (w *Workbench) SceneFiles() []string {
	var found []string
	// A folder that cannot be read is left out.
	_ = filepath.WalkDir(w.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == w.Dir {
			return nil
		}
		name := entry.Name()
		if entry.IsDir() && (name[0] == '.' || name == "build") {
			return filepath.SkipDir
		}
		if !entry.IsDir() && filepath.Ext(name) == ".json" && name[0] != '.' && name != "compile_commands.json" {
			found = append(found, w.Short(path))
		}
		return nil
	})
	slices.Sort(found)
	return found
}

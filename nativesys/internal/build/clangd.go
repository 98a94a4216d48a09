package build

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	commandsFile = "compile_commands.json"
	ownOutput    = ".molt/objects/" // in every entry that Molt writes, and in none of another tool's
)

type compileCommand struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Arguments []string `json:"arguments"`
	Output    string   `json:"output"`
}

func (j *job) compileCommands() []compileCommand {
	if j.tools == nil {
		return nil
	}
	// Editors expect the compiler first, without its launcher.
	command := j.tools.Command
	for len(command) > 1 && !strings.HasPrefix(command[1], "-") {
		command = command[1:]
	}
	command = slices.Concat(command, forEditors(j.flags), j.includeFlags(), []string{"-c"})
	var commands []compileCommand
	for _, source := range j.Sources {
		commands = append(commands, compileCommand{
			Directory: j.project.Dir,
			File:      source,
			Arguments: slices.Concat(command, []string{source}),
			Output:    ownOutput + filepath.Base(source) + ".o",
		})
	}
	return commands
}

// writeCompileCommands writes to the project's folder, or to the build folder if the user has a file of their own.
// A build does not depend on it, so it fails in silence.
func writeCompileCommands(dir, buildFolder string, commands []compileCommand) {
	text, err := json.MarshalIndent(commands, "", "  ")
	if err != nil {
		return
	}
	path := filepath.Join(dir, commandsFile)
	old, _ := os.ReadFile(path)
	info, err := os.Lstat(path)
	ours := err == nil && info.Mode().IsRegular() && bytes.Contains(old, []byte(`"output": "`+ownOutput))
	// One in the project's folder would hide one in build/ from clangd.
	if !ours && (err == nil || exists(filepath.Join(dir, "build", commandsFile))) {
		path = filepath.Join(buildFolder, commandsFile)
		old, _ = os.ReadFile(path)
	}
	if text = append(text, '\n'); !bytes.Equal(old, text) {
		_ = writeWhole(path, text)
	}
}

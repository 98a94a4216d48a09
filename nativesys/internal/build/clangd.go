package build

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/files"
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
	var commands []compileCommand
	for _, source := range j.Sources {
		commands = append(commands, compileCommand{
			Directory: j.project.Dir,
			File:      source,
			Arguments: slices.Concat(command, forEditors(j.flagsFor(source)), []string{"-c", source}),
			Output:    ownOutput + filepath.Base(source) + ".o",
		})
	}
	return commands
}

// writeCompileCommands writes to the project's folder, or to the build folder if the user has a file of their own.
// A build does not depend on it, so it fails in silence.
func writeCompileCommands(dir string, buildFolder files.Folder, commands []compileCommand) {
	text, err := json.MarshalIndent(commands, "", "  ")
	if err != nil {
		return
	}
	folder := files.Own(dir)
	old, _ := folder.Read(commandsFile)
	_, err = os.Lstat(folder.Path(commandsFile))
	// One in the project's folder would hide one in build/ from clangd.
	ours := bytes.Contains(old, []byte(`"output": "`+ownOutput))
	if !ours && (err == nil || exists(filepath.Join(dir, "build", commandsFile))) {
		folder = buildFolder
		old, _ = folder.Read(commandsFile)
	}
	text = append(text, '\n')
	if !bytes.Equal(old, text) {
		_ = folder.Write(commandsFile, text, 0o666)
	}
}

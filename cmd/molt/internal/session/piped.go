package session

import (
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/molt-engine/molt/internal/ecs/scenefile"
	"github.com/molt-engine/molt/internal/files"
)

// fromShell matches the names under which a shell hands over a pipe. Unlike a FIFO on disk, it has a writer.
var fromShell = regexp.MustCompile(`^(/dev/stdin|(/dev|/proc/self)/fd/\d+)$`)

// readPipedInputs copies a scene or a recording that the shell pipes in to a file, since the engine reads only files.
// remove deletes the copies, and is never nil.
func (s *session) readPipedInputs() (remove func(), err error) {
	var folders []files.Folder
	remove = func() {
		for _, folder := range folders {
			_ = folder.Remove(".") // it is among the system's temporary files
		}
	}
	for _, path := range []*string{&s.Engine.Scene, &s.Replay} {
		if info, err := os.Stat(*path); err != nil || info.Mode()&os.ModeNamedPipe == 0 || !fromShell.MatchString(*path) {
			continue
		}
		pipe, err := os.Open(*path)
		if err != nil {
			return remove, err
		}
		folder, err := files.Temporary()
		if err == nil {
			folders, *path = append(folders, folder), folder.Path(filepath.Base(*path))
			err = files.Create(*path, io.LimitReader(pipe, scenefile.MaxSize+1), 0o600)
		}
		pipe.Close()
		if err != nil {
			return remove, err
		}
	}
	return remove, nil
}

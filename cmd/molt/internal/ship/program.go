package ship

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/molt-engine/molt/internal/files"
)

// addProgram copies this program, which is the game's, and the licences that came with it.
func (s *shipment) addProgram() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if _, err := s.needs.read(program); err != nil {
		return err
	}
	image, err := files.Read(program, files.NoLimit)
	if err != nil {
		return err
	}
	if err := blankFolders(image, buildFolders()); err != nil {
		return fmt.Errorf("cannot copy %s: %w", program, err)
	}
	if err := s.write(programName, bytes.NewReader(image), 0o777); err != nil {
		return err
	}
	if notices := filepath.Join(filepath.Dir(program), noticesName); exists(notices) {
		return s.copy(notices, noticesName, 0o666)
	}
	return nil
}

// buildFolders returns where Molt's sources, Go's and the other modules' were when this program was built. A program
// that was built with -trimpath, as a release is, does not know.
func buildFolders() (folders []string) {
	for marker, function := range map[string]any{
		"/cmd/molt/": Enter, "/src/strings/": strings.Fields, "/github.com/pelletier/": toml.Marshal,
	} {
		entry := reflect.ValueOf(function).Pointer()
		file, _ := runtime.FuncForPC(entry).FileLine(entry)
		if end := strings.LastIndex(file, marker); end > 0 && path.IsAbs(file) {
			folders = append(folders, file[:end])
		}
	}
	return folders
}

// blankFolders takes the names of some folders, which tell of whoever built it, out of the image of a program. Nothing
// moves: where a C string starts with one, it is overwritten, and the debugging sections are emptied.
func blankFolders(image []byte, folders []string) error {
	if len(folders) == 0 {
		return nil
	}
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil || file.Class != elf.ELFCLASS64 {
		return err
	}
	var header elf.Header64
	if _, err := binary.Decode(image, file.ByteOrder, &header); err != nil {
		return err
	}
	for i, section := range file.Sections {
		if strings.HasPrefix(section.Name, ".debug_") && section.Flags&elf.SHF_ALLOC == 0 {
			clear(image[section.Offset:][:section.FileSize])
			clear(image[header.Shoff+uint64(i)*uint64(header.Shentsize):][:header.Shentsize])
		}
	}
	for rest := image; ; {
		_, after, found := bytes.Cut(rest, []byte("\x00/"))
		if !found {
			return nil
		}
		rest = after
		longest := 0
		for _, folder := range folders {
			tail, starts := bytes.CutPrefix(rest, []byte(folder[1:]))
			if starts && len(tail) > 0 && (tail[0] == '/' || tail[0] == 0) {
				longest = max(longest, len(folder)-1)
			}
		}
		copy(rest, strings.Repeat("_", longest))
	}
}

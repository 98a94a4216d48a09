package nativesys

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// copiesPrefix starts the name of each folder of in-process copies.
const copiesPrefix = "loaded-"

// Resident implements language.Source. An instance deletes its copies as it stops, so one that is deleted and still
// mapped is one that dlclose has kept.
func (s *Source) Resident() (libraries, bytes int) {
	builder := s.existingBuilder()
	if builder == nil || !s.options.InProcess {
		return 0, 0
	}
	maps, _ := os.ReadFile("/proc/self/maps")
	own := filepath.Join(filepath.Base(builder.Dir().Path()), copiesPrefix)
	files := map[string]bool{}
	for line := range strings.Lines(string(maps)) {
		_, file, found := strings.Cut(line, own)
		if !found || !strings.HasSuffix(file, " (deleted)\n") {
			continue
		}
		var start, end int
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err == nil {
			files[file] = true
			bytes += end - start
		}
	}
	return len(files), bytes
}

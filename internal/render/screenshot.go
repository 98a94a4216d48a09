package render

import (
	"bytes"
	"fmt"
	"image/png"
	"os"

	"github.com/molt-engine/molt/internal/ecs/store"
)

// Screenshot writes the picture from Still to a PNG file.
func Screenshot(path string, s *store.Snapshot, dir string, o Options, report func(error)) error {
	var file bytes.Buffer
	picture, err := Still(s, dir, o, report)
	if err == nil {
		err = png.Encode(&file, picture)
	}
	if err == nil {
		err = os.WriteFile(path, file.Bytes(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("screenshot %s: %w", path, err)
	}
	return nil
}

package render

import (
	"bytes"
	"fmt"
	"image/png"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/files"
)

// Screenshot writes the picture from Still to a PNG file.
func Screenshot(path string, s *store.Snapshot, dir string, o Options, report func(error)) error {
	var file bytes.Buffer
	picture, err := Still(s, dir, o, report)
	if err == nil {
		err = png.Encode(&file, picture)
	}
	if err == nil {
		_, err = files.Output{Path: path, Kind: files.Picture, Pipe: true}.WriteBytes(file.Bytes())
	}
	if err != nil {
		return fmt.Errorf("screenshot %s: %w", path, err)
	}
	return nil
}

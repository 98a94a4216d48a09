//go:build cgo

package render

import (
	"bytes"
	"fmt"
	"image/png"
	"os"

	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/internal/window"
)

// Screenshot writes a picture of a snapshot to a PNG file, 1280 by 720 unless o gives a size. dir and report are as
// for New. It opens a hidden window, so it needs a display, and on macOS the main goroutine.
func Screenshot(path string, s *store.Snapshot, dir string, o Options, report func(error)) error {
	if err := screenshot(path, s, dir, o, report); err != nil {
		return fmt.Errorf("screenshot %s: %w", path, err)
	}
	return nil
}

func screenshot(path string, s *store.Snapshot, dir string, o Options, report func(error)) error {
	w, err := window.Open(window.Config{Width: 16, Height: 16, Hidden: true})
	if err != nil {
		return err
	}
	defer w.Close()
	r, err := New(dir, report)
	if err != nil {
		return err
	}
	defer r.Close()

	if o.Still = true; o.Width <= 0 || o.Height <= 0 {
		o.Width, o.Height = 1280, 720
	}
	if err := r.Draw(s, o); err != nil {
		return err
	}
	var file bytes.Buffer
	if err := png.Encode(&file, r.Image()); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

//go:build cgo

package render

import (
	"image"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/render/window"
)

// Still returns a picture of a snapshot, 1280 by 720 unless o gives a size. dir and report are as for New. It opens a
// hidden window, so it needs a display, and on macOS the main goroutine.
func Still(s *store.Snapshot, dir string, o Options, report func(error)) (*image.RGBA, error) {
	w, err := window.Open(window.Config{Width: 16, Height: 16, Hidden: true})
	if err != nil {
		return nil, err
	}
	defer w.Close()
	r, err := New(dir, report)
	if err != nil {
		return nil, err
	}
	defer r.Close()

	if o.Still = true; o.Width <= 0 || o.Height <= 0 {
		o.Width, o.Height = 1280, 720
	}
	if err := r.Draw(s, o); err != nil {
		return nil, err
	}
	return r.Image(), nil
}

//go:build cgo

package editor

import (
	"context"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/window"
)

// Run edits a project until the user closes the window or ctx ends. Call it on the main goroutine.
func Run(ctx context.Context, options engine.Options) error {
	w, err := window.Open(window.Config{Title: "Molt", VSync: true})
	if err != nil {
		return err
	}
	defer w.Close()
	for w.Poll() && ctx.Err() == nil {
		w.Swap()
	}
	return nil
}

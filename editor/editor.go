//go:build cgo

package editor

import (
	"context"

	"github.com/molt-engine/molt/editor/internal/app"
	"github.com/molt-engine/molt/internal/engine"
)

// Run edits a project until the user closes the window or ctx ends. Call it on the main goroutine.
func Run(ctx context.Context, options engine.Options) error { return app.Run(ctx, options, nil) }

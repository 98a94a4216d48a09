//go:build !cgo

package editor

import (
	"context"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/render/window"
)

// Run returns an error, as the editor needs cgo.
func Run(context.Context, engine.Options) error { return window.ErrNotBuilt }

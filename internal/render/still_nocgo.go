//go:build !cgo

package render

import (
	"image"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/render/window"
)

// Still returns an error that says how to get a build that can draw.
func Still(*store.Snapshot, string, Options, func(error)) (*image.RGBA, error) {
	return nil, window.ErrNotBuilt
}

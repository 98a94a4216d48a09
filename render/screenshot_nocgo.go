//go:build !cgo

package render

import (
	"fmt"

	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/internal/window"
)

// Screenshot returns an error that says how to get a build that can draw.
func Screenshot(path string, _ *store.Snapshot, _ string, _ Options, _ func(error)) error {
	return fmt.Errorf("screenshot %s: %w", path, window.ErrNotBuilt)
}

package session

import (
	"context"

	"github.com/molt-engine/molt/internal/engine"
)

func canOpenWindow() bool { return false }

func showWindow(context.Context, *engine.Engine, string) error { return nil }

//go:build cgo

package gamewindow

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
)

const (
	// quietBuild is how long a build goes unmentioned while the game runs, so that a save does not flash the screen.
	quietBuild = 700 * time.Millisecond

	// The terminal has the rest.
	mostErrors = 5
	mostFrames = 6
)

// overlay words the engine's troubles for the panel over the game.
type overlay struct {
	buildingSince time.Time
}

// text returns a heading and the lines under it, or "" if all is well.
func (o *overlay) text(v engine.View, now time.Time) string {
	if !v.Building || o.buildingSince.IsZero() {
		o.buildingSince = now
	}
	var parts []string
	if v.Problem != nil && !v.Building {
		parts = append(parts, problemText(v))
	}
	if v.Fault != nil && (v.Building || !errors.Is(v.Problem, v.Fault)) {
		parts = append(parts, faultText(v.Fault)+
			fmt.Sprintf("\nThe world is safe at tick %d. Save a fix, and the game goes on.", v.Fault.Tick))
	}
	stuck := v.Problem != nil || v.Fault != nil || v.Generation == 0
	if v.Building && (stuck || now.Sub(o.buildingSince) >= quietBuild) {
		parts = append([]string{"Building…"}, parts...)
	}
	text := strings.Join(parts, "\n\n")
	if v.Project != nil {
		text = strings.ReplaceAll(text, v.Project.Dir+string(filepath.Separator), "")
	}
	return text
}

func problemText(v engine.View) string {
	advice := "\nThe earlier code is still loaded. Save a fix to replace it."
	if v.Generation == 0 {
		advice = "\nSave a fix, and the game starts."
	}
	if lines := errorLines(v.Diagnostics); len(lines) > 0 {
		return "The build failed\n" + strings.Join(lines, "\n") + advice
	}
	if fault, ok := errors.AsType[*event.Fault](v.Problem); ok {
		return "The new code was not kept. " + faultText(fault) + advice
	}
	return "The code was not loaded\n" + v.Problem.Error() + advice
}

func errorLines(diagnostics []event.Diagnostic) []string {
	var lines []string
	for _, d := range diagnostics {
		if d.Severity == "error" {
			lines = append(lines, place(d.File, d.Line)+d.Message)
		}
	}
	return firstOf(lines, mostErrors)
}

func faultText(f *event.Fault) string {
	heading := "A fault"
	if f.System != "" {
		heading += " in " + f.System
	}
	lines := []string{fmt.Sprintf("%s (%s)", heading, f.Kind), place(f.File, f.Line) + f.Message}
	for _, frame := range firstOf(f.Stack, mostFrames) {
		lines = append(lines, "\t"+frame)
	}
	return strings.Join(lines, "\n")
}

func place(file string, line int) string {
	switch {
	case file == "":
		return ""
	case line == 0:
		return file + ": "
	}
	return fmt.Sprintf("%s:%d: ", file, line)
}

func firstOf(lines []string, most int) []string {
	if len(lines) <= most+1 {
		return lines
	}
	return append(lines[:most:most], fmt.Sprintf("and %d more", len(lines)-most))
}

//go:build cgo

package gamewindow

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
)

func TestOverlaySaysWhatIsWrongAndWhere(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "b.cpp")
	failed := errors.New("the build failed")
	mistake := event.Diagnostic{File: "a.cpp", Line: 7, Severity: "error", Message: "no oops"}
	warning := event.Diagnostic{File: "a.cpp", Line: 9, Severity: "warning", Message: "unused"}
	fault := &event.Fault{System: "move", Kind: event.Crash, Message: "null write", Tick: 12, File: file, Line: 3}
	for name, c := range map[string]struct {
		view engine.View
		want string
	}{
		"all well":      {engine.View{Generation: 1}, ""},
		"a quick build": {engine.View{Generation: 1, Building: true}, ""},
		"a first build": {engine.View{Building: true}, "Building…"},
		"a fix builds":  {engine.View{Generation: 1, Building: true, Problem: failed}, "Building…"},
		"errors": {
			engine.View{Problem: failed, Diagnostics: []event.Diagnostic{mistake, warning}},
			"The build failed\na.cpp:7: no oops\nSave a fix, and the game starts.",
		},
		"many errors": {
			engine.View{Problem: failed, Diagnostics: slices.Repeat([]event.Diagnostic{mistake}, 9)},
			"The build failed\n" + strings.Repeat("a.cpp:7: no oops\n", 5) + "and 4 more\nSave a fix, and the game starts.",
		},
		"a rejection": {
			engine.View{Generation: 2, Problem: errors.New("two systems are named move")},
			"The code was not loaded\ntwo systems are named move\nThe earlier code is still loaded. Save a fix to replace it.",
		},
		"a fault": {
			engine.View{Generation: 1, Fault: fault, Project: &project.Project{Dir: dir}},
			"A fault in move (crash)\nb.cpp:3: null write\nThe world is safe at tick 12. Save a fix, and the game goes on.",
		},
	} {
		if got := new(overlay).text(c.view, time.Now()); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyASlowBuildIsMentionedOverARunningGame(t *testing.T) {
	var o overlay
	now, building := time.Now(), engine.View{Generation: 1, Building: true}
	o.text(engine.View{Generation: 1}, now)
	if got := o.text(building, now.Add(quietBuild/2)); got != "" {
		t.Errorf("early on: %q", got)
	}
	if got := o.text(building, now.Add(quietBuild)); got != "Building…" {
		t.Errorf("later: %q", got)
	}
}

package journal_test

import (
	"fmt"
	"testing"

	"github.com/molt-engine/molt/editor/internal/journal"
	"github.com/molt-engine/molt/internal/event"
)

func TestTheNextBuildReplacesAModulesErrors(t *testing.T) {
	var j journal.Journal
	j.Note(&event.Build{Module: "game", Diagnostics: []event.Diagnostic{{File: "a.cpp", Line: 3, Message: "bad"}}})
	j.Note(&event.Error{Message: "levels/one.json:12:5: no such field"})
	if entries, _ := j.Read(0); len(entries) != 2 || entries[0].File != "a.cpp" || entries[0].Level != journal.Error {
		t.Fatalf("got %+v", entries)
	}
	j.Note(&event.Build{Module: "game", OK: true})
	if entries, _ := j.Read(0); len(entries) != 1 || entries[0].File != "levels/one.json" || entries[0].Line != 12 {
		t.Errorf("got %+v", entries)
	}
}

func TestAFloodOfLogsIsBoundedAndHidesNoFault(t *testing.T) {
	var j journal.Journal
	j.Note(&event.Fault{System: "move", Stack: []string{"move at /p/game.cpp:7"}})
	for i := range 30_000 {
		j.Note(&event.Log{Text: fmt.Sprint(i / 3)})
	}
	entries, _ := j.Read(0)
	if last := entries[len(entries)-1]; len(entries) > 2000 || last.Text != "9999" || last.Count != 3 {
		t.Errorf("there are %d entries, and the last is %+v", len(entries), last)
	}
	if entries[1].File != "/p/game.cpp" || entries[1].Line != 7 {
		t.Errorf("the fault's stack became %+v", entries[1])
	}
}

package history_test

import (
	"strings"
	"testing"

	"github.com/molt-engine/molt/editor/internal/history"
	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

func TestEditsAndTheirUndoingAreRecordedAsCommands(t *testing.T) {
	p := testproject.New(t, map[string]string{
		"game.lua":   `molt.component("Ball", { x = 0 }) molt.system("roll", { "Ball" }, function(b) b.x = b.x + 1 end)`,
		"scene.json": `{"entities": [{"id": "a", "components": {"Ball": {}}}, {"id": "b", "components": {"Ball": {}}}]}`,
	})
	run := func(work func(*engine.Engine)) engine.Status {
		e, err := engine.Open(t.Context(), engine.Options{Dir: p.Dir, History: true})
		must(t, err)
		defer e.Close()
		work(e)
		status, err := e.Status()
		must(t, err)
		return status
	}
	live := run(func(e *engine.Engine) {
		must(t, e.Record(p.Path("edits.rec")))
		must(t, e.Step(1))
		h := history.New(e)
		do(t, h, 0, history.Duplicate("a"), set("b", "Ball.x", "50"))
		do(t, h, 0, command.Command{Verb: command.Delete, IDs: []string{"a"}})
		must(t, e.Step(1))
		must(t, h.Undo())
		must(t, e.Step(1))
	})
	if text := p.Read("edits.rec"); strings.Count(text, `"world"`) != 1 || strings.Count(text, `"batch"`) != 3 {
		t.Errorf("the recording is\n%s", text)
	}
	replayed := run(func(e *engine.Engine) {
		must(t, e.Replay(p.Path("edits.rec")))
		must(t, e.Step(3))
	})
	if replayed.Hash != live.Hash || replayed.Entities != 3 {
		t.Errorf("the replay ends as %+v, and the run as %+v", replayed, live)
	}
}

//go:build cgo

package panels_test

import (
	"strings"
	"testing"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/molt-engine/molt/editor/internal/panels"
	"github.com/molt-engine/molt/editor/internal/ui"
	"github.com/molt-engine/molt/editor/internal/workbench"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/render"
	"github.com/molt-engine/molt/internal/testing/testproject"
	"github.com/molt-engine/molt/internal/testing/xvfbtest"
)

// faulty panics with a child window, a table and styles left open.
type faulty struct{ blank }

func (faulty) Draw(*store.Snapshot, render.Options) error {
	imgui.PushStyleColorU32(imgui.ColText, 0)
	imgui.BeginChildStr("child")
	imgui.BeginTable("table", 2)
	imgui.PushIDStr("id")
	panic("a bug in a panel")
}

func TestAPanicInAPanelLosesNothing(t *testing.T) {
	p := testproject.New(t, map[string]string{
		"game.lua":   `molt.component("Gold", { coins = 0 })`,
		"scene.json": `{"entities": [{"id": "chest", "components": {"Gold": {}}}]}`,
	})
	s := &subject{b: t, ui: headless(t), bench: workbench.Open(engine.Options{Dir: p.Dir})}
	defer s.bench.Close()
	imgui.SetAssertHandler(func(expression, file string, line int) { t.Errorf("%s:%d: %s", file, line, expression) })
	s.editor = panels.New(s.ui, s.bench, faulty{}, panels.ReadSettings(s.bench.Own()))
	defer s.editor.Close()
	s.bench.Set("set", 0, workbench.Value{ID: "chest", Path: "Gold.coins", JSON: "5"})
	s.ui.Places = map[string]imgui.Rect{}
	xvfbtest.Until(t, "the panel says that it has failed, beside the others", func() bool {
		s.frame()
		return s.ui.Places["Show it again"] != imgui.Rect{} && s.ui.Places["entity chest"] != imgui.Rect{}
	})
	s.bench.Save("", nil)
	s.settle()
	entries, _ := s.bench.Journal.Read(-1)
	if len(entries) < 2 || !strings.Contains(entries[len(entries)-2].Text, "a bug in a panel") ||
		!strings.Contains(p.Read("scene.json"), `"coins": 5`) {
		t.Errorf("the console has %+v, and the scene is %s", entries, p.Read("scene.json"))
	}
}

// headless returns a context for a screen of 1920 by 1080 that draws nothing.
func headless(t testing.TB) *ui.UI {
	u := ui.New(1)
	t.Cleanup(u.Close)
	io := imgui.CurrentIO()
	io.SetDisplaySize(ui.XY(1920, 1080))
	io.SetBackendFlags(imgui.BackendFlagsRendererHasTextures)
	return u
}

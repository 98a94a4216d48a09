//go:build cgo

package app_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/molt-engine/molt/editor/internal/app"
	"github.com/molt-engine/molt/editor/internal/journal"
	"github.com/molt-engine/molt/internal/testing/need"
	"github.com/molt-engine/molt/internal/testing/testproject"
	"github.com/molt-engine/molt/internal/testing/xvfbtest"
)

func chest(coins string) string {
	return "{\"entities\": [\n  // mine\n  {\"id\": \"chest\", \"components\": {\"Gold\": {\"coins\": " + coins + "}}}\n]}\n"
}

func TestKeysTheClipboardAndTheQuestionsAboutFiles(t *testing.T) {
	x := xvfbtest.Start(t, 1280, 720)
	p := testproject.New(t, map[string]string{"game.lua": `molt.component("Gold", { coins = 0 })`, "scene.json": chest("1")})
	d := start(t, x, p.Dir)
	d.click("entity chest")

	d.stage("paste with an empty clipboard", func() {
		d.click("Gold.coins")
		d.until("the field has the keyboard", func(*app.App) bool { return imgui.CurrentIO().WantTextInput() })
		d.key("ctrl+v")
		d.key("Escape")
		d.move(d.find("Gold"))
		d.send("click", "3")
		d.click("Paste JSON")
		d.until("the user is told", func(a *app.App) bool {
			entries, _ := a.Workbench.Journal.Read(-1)
			return slices.ContainsFunc(entries, func(e journal.Entry) bool { return strings.Contains(e.Text, "nothing to paste") })
		})
	})
	d.stage("let go of Ctrl within the frame in which the letter goes down", func() {
		d.send("keydown", "ctrl")
		d.read(func(*app.App) { x.Do(d, "keydown", "d", "keyup", "ctrl", "keyup", "d") })
		d.entities(2)
		d.key("ctrl+z")
		d.entities(1)
	})
	d.stage("use Caps Lock as Ctrl", func() {
		if out, err := exec.Command(need.Program(d, "setxkbmap"), "us", "-option", "ctrl:nocaps").CombinedOutput(); err != nil {
			d.Fatalf("%v: %s", err, out)
		}
		const caps, letterY, letterZ = "66", "29", "52" // the keys' codes
		d.send("keydown", caps, "key", letterY, "keyup", caps)
		d.entities(2)
		d.send("keydown", caps, "key", letterZ, "keyup", caps)
		d.entities(1)
		d.until("Ctrl is up", func(*app.App) bool { return !imgui.CurrentIO().KeyCtrl() })
	})
	d.stage("load a change that was made elsewhere, or keep both", func() {
		d.click("entity chest")
		d.fill("Gold.coins", "2")
		d.expect("chest", "Gold.coins", "2")
		p.Write("scene.json", chest("3"))
		d.click("Load")
		d.expect("chest", "Gold.coins", "3")

		d.fill("Gold.coins", "4")
		d.expect("chest", "Gold.coins", "4")
		p.Write("scene.json", chest("5"))
		d.click("Not now")
		d.key("ctrl+q")
		d.click("Save", "Save mine as…")
		d.find("path")
		x.Do(d, "key", "Return")
		<-d.ended
		if p.Read("scene.json") != chest("5") || p.Read("scene-mine.json") != chest("4") {
			d.Errorf("the files hold %s and %s", p.Read("scene.json"), p.Read("scene-mine.json"))
		}
	})
}

func (d *driver) entities(n int) {
	d.Helper()
	d.until("the number of entities changes", func(a *app.App) bool { return a.Editor.View.World.Len() == n })
}

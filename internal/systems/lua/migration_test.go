package lua_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

func TestUnreadDespawnedEventsSurviveARenameOfTheirType(t *testing.T) {
	t.Parallel()
	const code = `molt.component("Health", { hp = 0 })
molt.startup("start", function() molt.spawn{ Health = { hp = 7 } } end)
molt.system("mourn", { "Events<Despawned<Health>>" }, function(fallen)
	for _, one in ipairs(fallen) do print("fell", one.value.hp) end
end)
molt.post_update("reap", { "Entity", "With<Health>" }, function(e) molt.despawn(e) end)
`
	g, save := open(t, files{"main.lua": code}, engine.Options{}).step(1), filepath.Join(t.TempDir(), "save.json")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(g.Save(save))
	g.Write("main.lua", strings.Replace(strings.ReplaceAll(code, "Health", "Vitals"), "0 })", `0 }):was("Health")`, 1))
	must(g.Reload())
	g.step(1).wantLog("fell 7")
	must(g.Load(save))
	g.log()
	g.step(1).wantLog("fell 7")
}

func TestAdviceAboutALuaTypeIsLua(t *testing.T) {
	t.Parallel()
	const code = `molt.resource("Old", { a = 1 }) molt.resource("Kept", { hp = 1, speed = 1 })`
	g := open(t, files{"main.lua": code}, engine.Options{}).step(1)
	testproject.Take[*event.Reload](g.events)
	g.Write("main.lua", `molt.resource("Kept", { life = 1, speed = 2 })`)
	if err := g.Reload(); err != nil {
		t.Fatal(err)
	}
	changes := strings.Join(testproject.Take[*event.Reload](g.events)[0].Changes, "\n")
	for _, want := range []string{`add :was("Old")`, `add :field_was("life", "hp") to its type:`, "add :reset_on_reload()"} {
		if !strings.Contains(changes, want) {
			t.Errorf("%s\ndoes not contain %s", changes, want)
		}
	}
}

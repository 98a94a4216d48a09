package lua_test

import (
	"os"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/engine"
)

const bodies = `#include <molt/molt.hpp>
struct Body { double x = 0, speed = 1; int bounces = 0; uint64_t luck = 0; };
struct Bounce { molt::Entity who; double at = 0; };
struct Tally { double sum = 0; };
void start(molt::Commands cmd) { for (int i = 0; i < 20; i++) cmd.spawn(Body{i * 0.1, 1 + i * 0.3}); }
void tally(molt::Events<Bounce> bounces, molt::Res<Tally> t) { for (const Bounce& b : bounces) t->sum += b.at; }
[[maybe_unused]] void rule(molt::Entity e, Body& b, molt::Time t, molt::Random random, molt::Emit<Bounce> emit) {
    b.x = b.x + b.speed * t.dt + t.elapsed / 1000;
    b.luck = random.next();
    if (b.x > 2) {
        emit(Bounce{e, b.x});
        b.x = random.range(-1.0, 1.0);
        b.bounces += random.range(1, 7);
    }
}
MOLT_MODULE(m) { m.startup<start>(); m.update<rule>(); m.post_update<tally>(); }
`

const rule = `
molt.system("rule", { "Entity", "Body", "Emit<Bounce>" }, function(e, b, emit)
	b.x = b.x + b.speed * molt.time.dt + molt.time.elapsed / 1000
	b.luck = molt.random.next()
	if b.x > 2 then
		emit{ who = e, at = b.x }
		b.x = molt.random.range(-1, 1)
		b.bounces = b.bounces + molt.random.integer(1, 7)
	end
end)`

func TestLuaAndCppShareOneWorld(t *testing.T) {
	t.Parallel()
	g := open(t, files{"game.cpp": bodies}, engine.Options{}).step(100)
	native := g.status().Hash
	if g.values("Tally") == "{sum:0}" {
		t.Fatal("nothing bounced")
	}

	g.Project.Edit("game.cpp", "m.update<rule>();", "")
	g.Write("main.lua", rule)
	g.must(g.Reload())
	g.must(g.Restart())
	if scripted := g.step(100).status().Hash; scripted != native {
		t.Errorf("the same rule gives %s in C++ and %s in Lua", native, scripted)
	}

	before := g.values("Body")
	g.Project.Edit("game.cpp", "double x = 0, speed = 1; int bounces = 0;",
		"short bounces = 0; char pad[3]; double speed = 1, x = 0;",
		"Body{i * 0.1, 1 + i * 0.3}", "Body{.speed = 1 + i * 0.3, .x = i * 0.1}")
	g.must(g.Reload())
	migrated := g.step(50).values("Tally")
	if !strings.Contains(g.values("Body"), "pad") || strings.Contains(before, "pad") {
		t.Error("the layout did not change")
	}
	g.must(g.Use(1))
	g.must(g.Restart())
	if want := g.step(150).values("Tally"); migrated != want {
		t.Errorf("across a change of layout the script reaches %s, and C++ alone %s", migrated, want)
	}
}

func TestExampleKeepsScore(t *testing.T) {
	t.Parallel()
	example := files{}
	for _, name := range []string{"movement.cpp", "rules.lua"} {
		text, err := os.ReadFile("../../../examples/lua-rules/" + name)
		if err != nil {
			t.Fatal(err)
		}
		example[name] = string(text)
	}
	g := open(t, example, engine.Options{})
	if score := g.step(900).values("Score"); strings.Contains(score, "bounces:0") || strings.Contains(score, "popped:0") {
		t.Errorf("the score is %s", score)
	}
}

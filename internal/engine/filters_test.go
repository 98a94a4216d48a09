//go:build linux

package engine_test

import (
	"testing"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

func TestSystemIsWokenByOthersWritesAndNotByItsOwn(t *testing.T) {
	t.Parallel()
	const scene = `{"entities": [{"id": "e", "components": {"Score": {}}}]}`
	inCpp := project(t, `
struct Score { int points = 0; };
struct Seen { int times = 0; };
void bonus(Score& s, molt::Changed<Score>) { s.points += 1; }
void earn(Score& s, molt::Time t) { if (t.tick == 4) s.points += 100; }
void watch(molt::Changed<Score>, molt::Res<Seen> seen) { seen->times++; }
MOLT_MODULE(m) { m.pre_update<watch>(); m.update<bonus, earn>(); }`)
	inCpp.Write("scene.json", scene)
	inLua := scripts(t, `
molt.component("Score", { points = 0 }) molt.resource("Seen", { times = 0 })
molt.pre_update("watch", { "Changed<Score>", "Res<Seen>" }, function(seen) seen.times = seen.times + 1 end)
molt.system("bonus", { "Score", "Changed<Score>" }, function(s) s.points = s.points + 1 end)
molt.system("earn", { "Score" }, function(s) if molt.time.tick == 4 then s.points = s.points + 100 end end)`, "scene.json", scene)
	for _, p := range []*testproject.Project{inCpp, inLua} {
		r := open(t, p, engine.Options{})
		r.step(10)
		equal(t, "points", r.get("e", "Score.points"), "102")
		equal(t, "changes that another saw", r.get("Seen.times"), "4") // at first, and after each of the three writes
		equal(t, "warnings", r.logs(), "")
	}
}

func TestFilterOnAResourceIsReported(t *testing.T) {
	t.Parallel()
	r := open(t, scripts(t, `molt.resource("Score", { points = 0 })
molt.system("show", { "Res<const Score>", "Changed<Score>" }, function() end)`), engine.Options{})
	has(t, r.logs(), "show will not run", "Changed<Score>", "Score is a resource")
}

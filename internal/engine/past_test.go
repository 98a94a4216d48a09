//go:build linux

package engine_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

func scripts(t testing.TB, code string, files ...string) *testproject.Project {
	p := testproject.New(t, map[string]string{"game.lua": code})
	for i := 0; i < len(files); i += 2 {
		p.Write(files[i], files[i+1])
	}
	return p
}

const spawning = `
molt.component("Enemy", { hp = 0 })
molt.system("wave", function() if molt.time.tick % 10 == 0 then molt.spawn_scene("enemy.json") end end)
`

func enemy(hp int) string {
	return fmt.Sprintf(`{"entities": [{"components": {"Enemy": {"hp": %d}}}]}`, hp)
}

func TestRewindSimulatesThePastWithThePrefabsThatItHad(t *testing.T) {
	t.Parallel()
	r := open(t, scripts(t, spawning, "enemy.json", enemy(1)), live)
	r.step(25)
	r.Write("enemy.json", enemy(2))
	r.step(30)
	want := r.status().Hash
	r.step(1500)
	r.Write("enemy.json", enemy(3))
	r.ok(r.Rewind(1500))
	equal(t, "hash", r.status().Hash, want)
	r.step(10)
	equal(t, "enemies", r.get("e3", "Enemy.hp")+r.get("e6", "Enemy.hp")+r.get("e7", "Enemy.hp"), "123")
}

func TestPastThatCannotBeSimulatedAgainIsRefused(t *testing.T) {
	t.Parallel()
	r := open(t, scripts(t, `
molt.resource("Waves", { timer = 0 })
local timer = 0
molt.system("waves", { "Res<Waves>" }, function(w) timer = timer + 1 w.timer = timer end)`), live)
	r.step(3000)
	var kept, next uint64
	var err error
	for tick := uint64(550); err == nil; tick++ { // one that happens to be a keyframe is true
		err = r.Seek(tick)
		if err == nil {
			equal(t, "a keyframe", r.get("Waves.timer"), fmt.Sprint(tick))
		}
	}
	fails(t, err, "cannot be reached", "not what it was", "a script's variable")
	equal(t, "the present", r.get("Waves.timer"), fmt.Sprint(r.status().Tick))
	_, named, _ := strings.Cut(err.Error(), "Ticks ")
	_, err = fmt.Sscanf(named, "%d and %d", &kept, &next)
	r.ok(err)
	r.ok(r.Seek(kept))
	equal(t, "the keyframe that was named", r.get("Waves.timer"), fmt.Sprint(kept))
}

func TestHistoryEndsAtTheOldestGenerationThatIsKept(t *testing.T) {
	t.Parallel()
	code := func(n int) string {
		return fmt.Sprintf(`molt.resource("V", { n = 0 }) molt.system("set", { "Res<V>" }, function(v) v.n = %d end)`, n)
	}
	r := open(t, scripts(t, code(0)), live)
	for n := 1; n <= 40; n++ {
		r.step(10)
		r.Write("game.lua", code(n))
		r.ok(r.Reload())
	}
	fails(t, r.Rewind(400), "to tick 91")
	r.ok(r.Rewind(305))
	equal(t, "n", r.get("V.n"), "9")
}

func TestClockGoesOnFromWhereItWasWhenTheTickRateChanges(t *testing.T) {
	t.Parallel()
	p := scripts(t, `molt.resource("Clock", { now = 0 })
molt.system("read", { "Res<Clock>" }, function(c) c.now = molt.time.elapsed end)`, "molt.toml", "tick_rate = 4")
	r := open(t, p, live)
	r.step(40)
	r.saved()
	r.Write("molt.toml", "tick_rate = 8")
	r.ok(r.Reload())
	r.step(2)
	equal(t, "in the run", r.get("Clock.now"), "10.125")
	r.ok(r.Rewind(22))
	r.step(2)
	equal(t, "after a rewind", r.get("Clock.now"), "5.125")

	resumed := open(t, p, engine.Options{Scene: p.Path("../saved.json")})
	resumed.step(2)
	equal(t, "from a save", resumed.get("Clock.now"), "10.125")
}

func TestPendingEventsSurviveLoadingAndSavingWithNoCode(t *testing.T) {
	t.Parallel()
	const code = `molt.event("Ping", { n = 0 }) molt.resource("Got", { n = 0, knob = 0 })
molt.pre_update("hear", { "Events<Ping>", "Res<Got>" }, function(pings, got) for _, p in ipairs(pings) do got.n = got.n + p.n end end)
molt.system("send", { "Emit<Ping>" }, function(emit) if molt.time.tick == 0 then emit{ n = 5 } end end)`
	p := scripts(t, code)
	first := open(t, p, engine.Options{})
	first.step(1)
	first.saved()

	p.Write("game.lua", "broken(")
	r := open(t, p, live)
	r.ok(r.Load(p.Path("../saved.json")))
	r.saved()
	r.ok(r.Load(p.Path("../saved.json")))
	p.Write("game.lua", code)
	r.ok(r.Reload())
	r.step(1)
	equal(t, "delivered", r.get("Got.n"), "5")
}

func TestWhatIsNoFileIsRefusedAtOnce(t *testing.T) {
	t.Parallel()
	r := open(t, scripts(t, spawning), live)
	r.ok(syscall.Mkfifo(r.Path("enemy.json"), 0o600))
	r.step(1)
	has(t, only(t, testproject.Take[*event.Error](r.events)).Message, "spawn_scene", "enemy.json")
	fails(t, r.Load(r.Path("enemy.json")), "enemy.json")
	fails(t, r.Replay(r.Path("enemy.json")), "enemy.json")
}

//go:build linux

package engine_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

var series = flag.Int("series", 5, "how many random series of disturbances to try")

// disturbed folds all that happens into Sums.order. The words in capitals differ between its versions.
const disturbed = `
molt.component("Body", { age = molt.field("int"), gold = molt.field("GOLD", 0), EXTRA })
molt.component("Ballast", { n = molt.field("double[32]") })
molt.resource("Sums", { order = 0, knob = 0 })
molt.event("Born", { n = 0 })
local function fold(s, n) s.order = (s.order * 31 + n) % 1000003 end
molt.startup("start", function() molt.spawn_many(16, { Ballast = {} }) end)
molt.on_load("load", { "Res<Sums>" }, function(s) LOAD end)
molt.pre_update("hear", { "Events<Born>", "Events<Despawned<Body>>", "Res<Sums>" }, function(born, dead, s)
  for _, b in ipairs(born) do fold(s, b.n) end
  for _, d in ipairs(dead) do fold(s, d.value.age) end
  fold(s, s.knob + (molt.input.down("space") and 7 or 0))
end)
molt.system("breed", { "Emit<Born>" }, function(emit)
  if molt.time.tick % 2 == 0 then molt.spawn_scene("body.json") end
  emit{ n = molt.time.tick }
end)
molt.system("age", { "Entity", "Body", "Res<Sums>" }, function(self, b, s)
  b.age = b.age + GAIN
  fold(s, b.age + b.gold)
  if molt.random.integer(0, 9) == 0 then molt.despawn(self) end
end)
molt.system("weigh", { "Ballast" }, function(b) b.n[1] = b.n[1] + 1 end)
molt.system("notice", { "Changed<Body>", "Res<Sums>" }, function(s) fold(s, 1) end)
molt.post_update("each", { "Res<Sums>" }, function(s) EACH end)
molt.action("turn", { "Res<Sums>" }, function(s) s.knob = s.knob + 1 end)
molt.action("crash", { "Res<Sums>" }, function(s) s.order = 0 error("planted") end)
`

func version(gain int, pairs ...string) string {
	pairs = append(pairs, "GAIN", fmt.Sprint(gain), "GOLD", "int", "EXTRA", "", "LOAD", "", "EACH", "")
	return strings.NewReplacer(pairs...).Replace(disturbed)
}

func prefab(gold int) string {
	return fmt.Sprintf(`{"entities": [{"components": {"Body": {"gold": %d}}}]}`, gold)
}

// lived is a tick as it finally happened: the edits before it, and all that it depended on.
type lived struct {
	edits      []command.Command
	gain, gold int
	down       bool
}

// disturbance drives one engine, and keeps what an undisturbed run must do to end up in the same place.
type disturbance struct {
	*run
	random *rand.Rand
	trail  []string

	past  []lived  // by tick; the last is the one to come
	sums  []string // by tick, as it was last seen
	keys  []bool   // of each tick that has run since the history was cleared, which a rewind keeps
	first int      // the first tick of the history
	now   lived
}

func TestDisturbedRunEndsWhereAnUndisturbedOneDoes(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*series) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			files := map[string]string{
				"game.lua": version(1), "body.json": prefab(1000), "molt.toml": "[limits]\nhistory = \"400KB\"\n",
			}
			d := &disturbance{
				run: open(t, testproject.New(t, files), live), random: rand.New(rand.NewPCG(seed, 0)),
				past: []lived{{}}, sums: []string{""}, now: lived{gain: 1, gold: 1000},
			}
			defer func() {
				if t.Failed() {
					t.Log(strings.Join(d.trail, "\n"))
				}
			}()
			d.SetInput(space(false))
			for range 60 {
				d.move()
			}
			d.reload(version(d.now.gain))
			d.steps(1)
			for _, e := range testproject.Take[*event.Error](d.events) {
				has(t, e.Message, "bad.json")
			}

			calm := open(t, testproject.New(t, files), engine.Options{})
			for tick, l := range d.past[:d.tick()] {
				for _, c := range l.edits {
					_, err := calm.Execute(c)
					calm.ok(err)
				}
				calm.Write("game.lua", version(l.gain))
				calm.Write("body.json", prefab(l.gold))
				calm.ok(calm.Reload())
				calm.SetInput(space(l.down))
				calm.step(1)
				if want := calm.get("Sums.order"); d.sums[tick+1] != want {
					t.Fatalf("at tick %d the sum was %s, and undisturbed it is %s", tick+1, d.sums[tick+1], want)
				}
			}
			equal(t, "hash", d.status().Hash, calm.status().Hash)
		})
	}
}

func (d *disturbance) tick() int { return len(d.past) - 1 }

func (d *disturbance) reload(code string) {
	d.Write("game.lua", code)
	d.ok(d.Reload())
}

func (d *disturbance) steps(n int) {
	for range n {
		d.step(1)
		l := &d.past[d.tick()]
		l.gain, l.gold = d.now.gain, d.now.gold
		if d.tick() == len(d.keys) {
			d.keys = append(d.keys, d.now.down)
		}
		l.down = d.keys[d.tick()]
		d.past, d.sums = append(d.past, lived{}), append(d.sums, d.get("Sums.order"))
	}
}

func (d *disturbance) edit() {
	n := d.random.IntN(100)
	c := []command.Command{
		{Verb: command.Set, Name: "Sums.knob", JSON: fmt.Sprint(n)},
		{Verb: command.Spawn, JSON: fmt.Sprintf(`{"Body": {"gold": %d}}`, n)},
		{Verb: command.Do, Name: "turn"},
	}[n%3]
	_, err := d.Execute(c)
	d.ok(err)
	d.past[d.tick()].edits = append(d.past[d.tick()].edits, c)
}

func (d *disturbance) move() {
	moves := strings.Fields("step step step edit keys prefab reload undone late action broken rewind rewind load bad compare")
	move, n := moves[d.random.IntN(len(moves))], d.random.IntN(30)
	d.trail = append(d.trail, fmt.Sprintf("%s %d at %d", move, n, d.tick()))
	unique := fmt.Sprintf("error('planted %d')", len(d.trail)) // or the code would be refused unseen
	switch move {
	case "step":
		d.steps(2 * n)
	case "edit":
		d.edit()
	case "keys":
		d.now.down = n%2 == 0
		d.SetInput(space(d.now.down))
	case "prefab":
		d.now.gold = 1000 + n
		d.Write("body.json", prefab(d.now.gold))
	case "reload":
		d.now.gain = 1 + n%3
		d.reload(version(d.now.gain, "EXTRA", strings.Repeat("extra = 5", n%2), "GOLD", []string{"int", "double"}[n/15]))
	case "undone":
		d.reload(version(9, "GOLD", "int8_t", "LOAD", "s.order = -1 molt.spawn{ Ballast = {} }", "EACH", unique))
		for range n % 3 {
			d.edit()
		}
		fails(d.t, d.Step(1), "planted")
	case "late":
		d.reload(version(d.now.gain, "EACH", fmt.Sprintf("if molt.time.tick == %d then s.order = 0 %s end", d.tick()+1+n, unique)))
		d.steps(1 + n)
		fails(d.t, d.Step(1), "planted")
		d.reload(version(d.now.gain))
	case "action":
		d.steps(1) // which ends any trial
		_, err := d.Execute(command.Command{Verb: command.Do, Name: "crash"})
		fails(d.t, err, "planted")
	case "broken":
		d.Write("game.lua", "this is not Lua")
		fails(d.t, d.Reload(), "build failed")
	case "rewind":
		d.rewind(min(n*n/4, d.tick()-d.first))
	case "load":
		d.saved()
		d.ok(d.Load(d.Path("../saved.json")))
		d.first, d.keys = d.tick(), d.keys[:d.tick()]
	case "bad":
		d.Write("bad.json", `{"entities": [{"components": {"Body": {}}}, {"components": {"Body": {"age": "old"}}}]}`)
		fails(d.t, d.Load(d.Path("bad.json")), "age")
	case "compare":
		_, _ = d.Compare(1) // the generation before may be one that faults
	}
	equal(d.t, "tick", d.status().Tick, uint64(d.tick()))
	if d.tick() > 0 {
		equal(d.t, "sum", d.get("Sums.order"), d.sums[d.tick()])
	}
	if d.t.Failed() {
		d.t.FailNow()
	}
}

func (d *disturbance) rewind(n int) {
	err := d.Rewind(n)
	if err != nil && strings.Contains(err.Error(), "the history goes back") {
		return
	}
	d.ok(err)
	d.past, d.sums = d.past[:len(d.past)-n], d.sums[:len(d.sums)-n]
}

//go:build linux

package engine_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

func (r *run) record() string {
	path := r.Path("../run.rec")
	r.ok(r.Record(path))
	return path
}

// replay plays a recording to its end, as `molt run --replay --ticks` does.
func replay(t *testing.T, p *testproject.Project, path string) (*run, error) {
	r := open(t, p, engine.Options{})
	r.ok(r.Replay(path))
	left, err := r.ReplayLeft()
	r.ok(err)
	return r, r.Step(left)
}

func TestReplayNeedsNoneOfTheFilesThatTheRunRead(t *testing.T) {
	t.Parallel()
	p := scripts(t, spawning+`molt.system("next", function() if molt.time.tick == 35 then molt.load_scene("next.json") end end)`,
		"next.json", enemy(9))
	r := open(t, p, live)
	path := r.record()
	r.step(5) // with the prefab missing
	for hp := range 2 {
		r.Write("enemy.json", enemy(hp))
		r.step(20)
	}
	r.ok(r.Stop())

	r.ok(errors.Join(os.Remove(p.Path("next.json")), os.WriteFile(p.Path("enemy.json"), []byte(enemy(7)), 0o666)))
	again, err := replay(t, p, path)
	again.ok(err)
	equal(t, "hash", again.status().Hash, r.status().Hash)
}

const crashing = `
molt.resource("Count", { n = 0 })
molt.system("count", { "Res<Count>" }, function(c) c.n = c.n + 1 end)
molt.system("bug", function() if molt.input.pressed("space") then error("oops") end end)
molt.action("poke", { "Res<Count>" }, function(c) c.n = 50 error("ouch") end)
`

func TestReplayReachesTheCrashWithItsInputAndThenItsFix(t *testing.T) {
	t.Parallel()
	p := scripts(t, crashing)
	r := open(t, p, live)
	path := r.record()
	r.step(9)
	r.SetInput(space(true))
	fails(t, r.Step(1), "oops")
	r.do(command.Set, "", "Count.n", "0")
	r.ok(r.Stop())

	again, err := replay(t, p, path)
	equal(t, "tick", again.fault(err).Tick, 9)
	p.Edit("game.lua", `error("oops")`, "")
	again.ok(again.Reload())
	again.step(5)
	has(t, again.logs(), "no longer happens", "ends at tick 10")
}

func TestReplayGoesOnPastFaultsThatTheRunOutlived(t *testing.T) {
	t.Parallel()
	p := scripts(t, crashing)
	r := open(t, p, live)
	path := r.record()
	r.step(3)
	_, err := r.Execute(command.Command{Verb: command.Do, Name: "poke"})
	fails(t, err, "ouch")
	r.SetInput(space(true))
	fails(t, r.Step(1), "oops")
	r.step(4)
	r.ok(r.Stop())

	again, err := replay(t, p, path)
	fails(t, err, "ouch")
	fails(t, again.Step(100), "oops")
	again.step(100)
	equal(t, "with the bugs", again.status().Hash, r.status().Hash)

	p.Edit("game.lua", `error("oops")`, "", `error("ouch")`, "")
	again, err = replay(t, p, path)
	again.ok(err)
	equal(t, "without them", again.status().Hash, r.status().Hash)
}

func TestEarlierRecordingStaysWhileTheBuildIsBroken(t *testing.T) {
	t.Parallel()
	const earlier = `{"molt_recording":1,"tick_rate":60}` + "\n"
	p := scripts(t, "broken(", "../run.rec", earlier)
	for _, mended := range []bool{false, true} {
		r := open(t, p, live)
		path := r.record()
		r.do(command.Spawn, "", "", `{"molt::Name": {"value": "early"}}`)
		equal(t, "the file", p.Read("../run.rec"), earlier)
		if mended {
			p.Write("game.lua", crashing)
			r.ok(r.Reload())
			r.step(2)
		}
		r.ok(r.Stop())
		equal(t, "kept", p.Read("../run.rec") == earlier, !mended)
		if mended {
			again, err := replay(t, p, path)
			again.ok(err)
			equal(t, "hash", again.status().Hash, r.status().Hash)
		}
	}
}

func TestBatchIsRecordedAsACommandAndToldToOnEdit(t *testing.T) {
	t.Parallel()
	p, options := scripts(t, crashing), live
	var sizes []int
	options.OnEdit = func(before, after *store.Snapshot) { sizes = append(sizes, before.Len(), after.Len()) }
	r := open(t, p, options)
	path := r.record()
	outcome, err := r.Perform(command.Command{Verb: command.Create, JSON: `{"molt::Name": {"value": "a"}}`, Seed: "x"})
	r.ok(err)
	r.step(1)
	_, err = r.Perform(command.Command{Verb: command.Set, Name: "Count.n", JSON: "7"}, command.Command{Verb: command.Set, Name: "No.n"})
	fails(t, err, "No")
	equal(t, "after a batch that failed", r.get("Count.n"), "1")
	_, err = r.Perform(outcome.Undo...)
	r.ok(err)
	r.step(1)
	r.ok(r.Stop())
	equal(t, "edits", fmt.Sprint(sizes), "[0 1 1 0]")
	equal(t, "copies of the world", strings.Count(p.Read("../run.rec"), `"world"`), 1)
	again, err := replay(t, p, path)
	again.ok(err)
	equal(t, "hash", again.status().Hash, r.status().Hash)
}

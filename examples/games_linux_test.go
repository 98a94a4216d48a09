package examples_test

import (
	"errors"
	"math"
	"os/exec"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/testing/need"
	"github.com/molt-engine/molt/nativesys"
)

func TestBreakoutIsPlayedLostRestartedAndWon(t *testing.T) {
	x := start(t, "breakout")
	x.hold("right")
	x.step(120)
	if paddle, ball := x.position("paddle"), x.position("ball"); paddle.X != 9.4 || ball.X != paddle.X {
		t.Fatalf("the paddle is at %v and the ball at %v, and not both by the wall", paddle, ball)
	}
	for _, pixel := range []float32{600, 560} {
		x.engine.SetInput(builtin.Input{Mouse: builtin.Vec2{X: pixel}, MouseWorld: builtin.Vec2{X: (pixel - 640) / 40}})
		x.step(1)
	}
	want(x, "paddle", "molt::Transform.position.x", -2.0)

	x.hold("space")
	for range 200 {
		if x.step(3); x.position("ball").X < x.position("paddle").X {
			x.hold("left")
		} else {
			x.hold("right")
		}
	}
	if score := get[int](x, "Game.score", ""); score < 30 || len(x.with("Solid")) > 61 {
		t.Fatalf("ten seconds of play scored %d", score)
	}
	want(x, "Game.lives_lost", "", 0)
	x.execute(command.Do, "", "add_ball", "")
	if balls := x.with("Ball"); len(balls) != 2 {
		t.Fatalf("the balls are %v", balls)
	}

	for range 3 {
		x.hold("space")
		x.step(1)
		x.execute(command.Set, "ball", "molt::Transform.position.y", "-11")
		x.step(1)
	}
	want(x, "Game.phase", "", "over")
	best := get[int](x, "Game.score", "")
	x.hold("space")
	x.step(1)
	want(x, "Game.phase", "", "serving")
	want(x, "Game.score", "", 0)
	want(x, "Game.best", "", best)
	if solids := x.with("Solid"); len(solids) != 64 {
		t.Fatalf("a new game has %d solids", len(solids))
	}

	x.execute(command.Set, "", "Tuning", `{"autopilot": true, "ball_speed": 40, "lives": 9}`)
	for ticks := 0; get[int](x, "Game.level", "") == 1; ticks += 200 {
		if x.step(200); ticks > 20_000 {
			t.Fatal("the autopilot does not clear the level")
		}
	}
	if score := get[int](x, "Game.score", ""); score < 2100 {
		t.Fatalf("a whole level scored %d", score)
	}
}

func TestScene3DCarriesTheMoonRoundWithItsPlanet(t *testing.T) {
	x := start(t, "scene3d")
	x.step(1)
	before := x.position("moon")
	x.step(120)
	if moon := x.position("moon"); apart(moon, before) < 2 || math.Abs(apart(moon, x.position("azure"))-0.86) > 0.01 {
		t.Fatalf("the moon went from %v to %v, and its planet is at %v", before, moon, x.position("azure"))
	}
}

func apart(a, b builtin.Vec3) float64 {
	return math.Hypot(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)), float64(a.Z-b.Z))
}

func TestBoidsGiveOneHashOnAnyNumberOfThreads(t *testing.T) {
	t.Parallel()
	p := copyOf(t, "boids")
	one, two := open(t, p, engine.Options{Threads: 1}), open(t, p, engine.Options{Threads: 2})
	one.step(12)
	two.step(12)
	if a, b := one.status(), two.status(); a.Hash != b.Hash || a.Entities != 100_002 {
		t.Fatalf("one thread gives %+v, and two give %+v", a, b)
	}
	two.execute(command.Set, "", "Flocking.alignment", "0")
	one.step(1)
	two.step(1)
	id := one.with("Boid")[0]
	if a, b := get[builtin.Vec2](one, id, "Boid.velocity"), get[builtin.Vec2](two, id, "Boid.velocity"); a == b {
		t.Fatalf("a boid flies at %v whether or not it follows its neighbours", a)
	}
}

func TestBox2DBodiesFallThroughAReloadAndAFault(t *testing.T) {
	need.Header(t, "box2d/box2d.h")
	x := start(t, "box2d")
	x.step(10)
	x.wantLogs("Box2D has 24 bodies")
	falling := func(ticks float64) {
		t.Helper()
		if speed := get[float64](x, "boulder", "Body.velocity.y"); math.Abs(speed+10*ticks/60) > 1e-3 {
			t.Fatalf("after %v ticks the boulder falls at %v", ticks, speed)
		}
	}
	falling(10)

	const stepping, crashing = "physics->world.Step(time.dt, 8, 3);", "if (time.tick == 20) __builtin_trap();"
	x.save("physics.cpp", stepping, stepping+crashing)
	if fault, ok := errors.AsType[*event.Fault](x.engine.Step(20)); !ok || fault.System != "step" {
		t.Fatalf("the fault is %v", fault)
	}
	falling(20)
	x.save("physics.cpp", crashing, "")
	x.step(10)
	falling(30)

	crate := x.position("crate-7-1")
	x.step(220)
	if boulder := x.position("boulder"); boulder.Y < 1 || boulder.Y > 3 || apart(crate, x.position("crate-7-1")) < 0.5 {
		t.Fatalf("the boulder is at %v, and the top crate went from %v to %v", boulder, crate, x.position("crate-7-1"))
	}
}

func TestCMakeBuildsALibraryThatLoadsAndReloads(t *testing.T) {
	need.Program(t, "cmake")
	t.Parallel()
	p := copyOf(t, "cmake")
	cmake := func(arguments ...string) {
		t.Helper()
		c := exec.CommandContext(t.Context(), "cmake", arguments...)
		c.Dir = p.Dir
		if output, err := c.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	must(t, nativesys.WriteSDK(p.Path("build/sdk")))
	cmake("-B", "build")
	cmake("--build", "build")
	x := open(t, p, engine.Options{})
	x.step(1)
	if logs := x.logs(); len(logs) != 1 || !strings.HasPrefix(logs[0], "This library was built by CMake ") {
		t.Fatalf("logged %q", logs)
	}

	p.Edit("src/game.cpp", `"This library was built by %s", BUILT_BY`, `"Again"`)
	cmake("--build", "build")
	must(t, x.engine.Reload())
	x.step(1)
	x.wantLogs("Again")
}

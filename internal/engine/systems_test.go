package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

func TestCommandsApplyInOrderAtTheEndOfThePhase(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, `
struct Cell { int age = 0; };
struct Fresh {};
struct Seen { int visits = 0, before_flush = 0, after_flush = 0; };
void start(molt::Commands cmd) { cmd.spawn_many(100, Cell{}, Fresh{}); }
void mature(molt::Entity self, Cell& cell, molt::With<Fresh>, molt::Commands cmd) { cell.age = 7; cmd.remove<Fresh>(self); }
void divide(molt::Entity self, const Cell& cell, molt::Commands cmd, molt::Res<Seen> seen) {
    seen->visits++;
    cmd.despawn(self);
    cmd.despawn(self);
    cmd.add(self, Fresh{});
    cmd.spawn(cell);
    cmd.add(cmd.spawn(Cell{}), Cell{cell.age + 1});
}
void before(molt::Query<const Cell> cells, molt::Res<Seen> seen) { seen->before_flush = int(cells.size()); }
void after(molt::Query<const Cell, molt::Without<Fresh>> cells, molt::Res<Seen> seen) {
    for (auto [cell] : cells) seen->after_flush += cell.age;
}
MOLT_MODULE(m) { m.startup<start>(); m.pre_update<mature>(); m.update<divide, before, molt::flush, after>(); }`),
		engine.Options{})
	r.step(1)
	equal(t, "seen", r.get("Seen"), `{"visits": 100, "before_flush": 100, "after_flush": 1500}`)
	equal(t, "entities", r.status().Entities, 200)
}

func TestOveralignedComponentsStayAlignedAsTheyGrow(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, `
struct alignas(64) Wide { char c = 1; };
struct alignas(256) Huge { molt::String s = "x"; };
struct Count { long good = 0, bad = 0; };
void grow(molt::Commands cmd) { cmd.spawn_many(9999, Wide{}); cmd.spawn(Wide{}, Huge{}); }
void check(const Wide& w, const Huge* h, molt::Res<Count> count) {
    volatile unsigned long a = (unsigned long)&w, b = (unsigned long)h;
    (a % 64 == 0 && b % 256 == 0 && w.c == 1 && (!h || h->s == "x") ? count->good : count->bad)++;
}
MOLT_MODULE(m) { m.update<grow>(); m.post_update<check>(); }`), engine.Options{})
	r.step(10)
	equal(t, "count", r.get("Count"), `{"good": 550000, "bad": 0}`)
}

const talking = `
struct Ping { int n = 0; molt::String from; };
struct Heard { molt::String early, late; bool deaf = false; };
void note(molt::String& into, molt::Events<Ping> pings) {
    for (const Ping& p : pings) { const char digit[] = {char('0' + p.n), 0}; into += p.from; into += digit; }
}
void early(molt::Events<Ping> pings, molt::Res<Heard> h) { note(h->early, pings); }
void send(molt::Emit<Ping> emit, molt::Time t) { emit(Ping{int(t.tick), "p"}); }
void late(molt::Events<Ping> pings, molt::Res<Heard> h) { note(h->late, pings); }
bool listening(molt::Res<const Heard> h) { return !h->deaf; }
MOLT_MODULE(m) { m.update<early, send>(); m.update<late>().run_if<listening>(); }
`

func TestEachReaderGetsEachEventOnceThroughReloadsSavesAndSkips(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, talking), engine.Options{})
	r.step(2)
	equal(t, "heard", r.get("Heard"), `{"early": "p0", "late": "p0p1", "deaf": false}`)

	reload := r.change("<early, send>", "<send, early>", "int n = 0;", "long n = 0;")
	has(t, strings.Join(reload.Changes, " "), "Unread events of Ping")
	r.step(1)
	equal(t, "after reordering", r.get("Heard.early"), `"p0p1p2"`)
	r.change("<send, early>", "<early, send>")
	r.do(command.Set, "", "Heard.deaf", "true")
	r.step(1)
	r.do(command.Set, "", "Heard.deaf", "false")

	r.saved()
	resumed := open(t, r.Project, engine.Options{Scene: r.Path("../saved.json")})
	resumed.step(1)
	equal(t, "after a save", resumed.get("Heard"), `{"early": "p0p1p2p3", "late": "p0p1p2p4", "deaf": false}`)
	resumed.do(command.Disable, "", "early", "")
	resumed.step(1)
	resumed.do(command.Enable, "", "early", "")
	resumed.step(1)
	equal(t, "after a tick disabled", resumed.get("Heard.early"), `"p0p1p2p3p5"`)
}

func TestSystemsReactToWhatHappenedSinceTheyLastRan(t *testing.T) {
	t.Parallel()
	p := project(t, `
struct Id { int n = 0; };
struct Health { int hp = 9; molt::String last; };
void added(const Id& id, molt::Added<Health>) { molt::log("+%d", id.n); }
void removed(const Id& id, molt::Removed<Health>) { molt::log("-%d", id.n); }
void changed(const Id& id, molt::Changed<Health>) { molt::log("~%d", id.n); }
void gone(molt::Events<molt::Despawned<Health>> events) {
    for (const auto& e : events) molt::log("x%d%s", e.value.hp, e.value.last.c_str());
}
void act(molt::Entity self, const Id& id, Health* h, molt::Time t, molt::Commands cmd) {
    if (t.tick == 1 && id.n == 1) *h = {4, "ow"};
    if (t.tick == 2 && id.n == 2) cmd.remove<Health>(self);
    if (t.tick == 2 && id.n == 3) cmd.add(self, Health{});
    if (t.tick == 3 && id.n == 1) cmd.despawn(self);
}
MOLT_MODULE(m) { m.pre_update<added, removed, changed, gone>(); m.update<act>(); }`)
	p.Write("scene.json", `{"entities": [
		{"components": {"Id": {"n": 1}, "Health": {}}}, {"components": {"Id": {"n": 2}, "Health": {}}},
		{"components": {"Id": {"n": 3}}}]}`)
	want := []string{"+1|+2|~1|~2", "", "~1", "+3|-2|~3", "x4ow", ""}
	r := open(t, p, engine.Options{})
	for tick, logs := range want {
		r.step(1)
		equal(t, fmt.Sprint("tick ", tick), r.logs(), logs)
		r.saved()
		r.ok(r.Load(r.Path("../saved.json")))
	}
	r.do(command.Disable, "", "changed", "")
	r.do(command.Set, "e3", "Health.hp", "1")
	r.step(3)
	r.do(command.Enable, "", "changed", "")
	r.step(2)
	equal(t, "a change made while the system was off", r.logs(), "~3")
}

func TestOrderingMovesTheSystemThatAsks(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, `
void a() { molt::log("a"); }
void b() { molt::log("b"); }
void c() { molt::log("c"); }
bool asked() { molt::log("?"); return true; }
MOLT_MODULE(m) {
    m.update<a>().after("c");
    m.update<b, c>().run_if<asked>();
    m.update<a>().named("first").before("b");
}`), engine.Options{})
	r.step(1)
	equal(t, "order", r.logs(), "a|?|b|c|a")
	for _, bad := range [][3]string{
		{`before("b")`, `before("bb")`, "Did you mean b?"},
		{`before("bb")`, `before("c").after("a")`, "circular"},
		{`.named("first")`, "", "two systems are named a"},
	} {
		r.Project.Edit("game.cpp", bad[0], bad[1])
		fails(t, r.Reload(), bad[2])
	}
}

func TestChildrenFollowTheirParentsAndDieWithThem(t *testing.T) {
	t.Parallel()
	p := project(t, `
struct Loop { molt::Entity to; };
void tie(molt::Entity self, const Loop& loop, molt::Commands cmd) { cmd.add(self, molt::Parent{loop.to}); }
MOLT_MODULE(m) { m.update<tie>(); }`)
	p.Write("scene.json", `{"entities": [
		{"id": "hand", "components": {"molt::Transform": {"position": [1, 0, 0]}, "molt::Parent": {"entity": "group"}}},
		{"id": "group", "components": {"molt::Parent": {"entity": "body"}}},
		{"id": "body", "components": {"molt::Transform": {"position": [0, 0, 5], "scale": [2, 2, 2], "rotation": [0, 0, 1, 0]}}},
		{"id": "other"}]}`)
	r := open(t, p, live)
	r.step(1)
	equal(t, "hand", r.get("hand", "molt::WorldTransform.position"), `{"x": -2, "y": 0, "z": 5}`)

	before := r.status().Hash
	_, err := r.Execute(command.Command{Verb: command.Add, ID: "body", Name: "molt::Parent", JSON: `{"entity": "hand"}`})
	fails(t, err, "cycle", "body")
	equal(t, "hash", r.status().Hash, before)
	r.do(command.Add, "body", "Loop", `{"to": "hand"}`)
	has(t, r.fault(r.Step(1)).Message, "cycle", "hand")

	r.do(command.Despawn, "body", "", "")
	equal(t, "entities", r.status().Entities, 1)
}

func TestSystemsCanSpawnPrefabsLoadScenesAndQuit(t *testing.T) {
	t.Parallel()
	p := project(t, `
struct Level { int n = 1; };
struct Link { molt::Entity to; };
void direct(molt::Res<const Level> level, molt::Time t, molt::Commands cmd, molt::Query<const Link> links) {
    molt::log("%d:%d", level->n, int(links.size()));
    if (level->n == 1 && t.tick == 0) { cmd.spawn_scene("pair.json"); cmd.spawn_scene("pair.json"); cmd.load_scene("none.json"); }
    if (level->n == 1 && t.tick == 1) cmd.load_scene("two.json");
    if (level->n == 2) cmd.quit();
}
void hello() { molt::log("load"); }
void bye(molt::Res<const Level> level) { molt::log("unload %d", level->n); }
void cheat(molt::Res<Level> level) { level->n = 9; }
MOLT_MODULE(m) { m.update<direct>(); m.on_load<hello>(); m.on_unload<bye>(); m.action<cheat>(); }`)
	p.Write("pair.json", `{"entities": [{"id": "a", "components": {"Link": {"to": "b"}}}, {"id": "b"}]}`)
	p.Write("two.json", `{"resources": {"Level": {"n": 2}}}`)
	r := open(t, p, engine.Options{})
	r.step(1)
	equal(t, "the second copy's link", r.get("e3", "Link.to"), `"e4"`)
	has(t, only(t, testproject.Take[*event.Error](r.events)).Message, "none.json")
	r.step(100)
	<-r.Quit()
	r.do(command.Do, "", "cheat", "")
	r.ok(r.Stop())
	equal(t, "log", r.logs(), "load|1:0|1:2|unload 1|load|2:0|unload 9")
}

const crowded = `#include <cmath>
struct Position { float x = 1, y = 0; };
struct Spin { float c = 0.8f, s = 0.6f; };
struct Follow { molt::Entity leader; };
struct Heat { double value = 0; };
struct Spark { molt::Entity from; molt::String why; };
struct Diary { molt::List<int> days; };
struct Tally { unsigned long order = 0; };
void start(molt::Commands cmd, molt::Random random) {
    molt::Entity last;
    for (int i = 0; i < 30011; ++i) {
        const molt::Entity e = cmd.spawn(Position{random.range(0.f, 9.f), 1}, Spin{}, Heat{});
        if (i % 3 == 0) cmd.add(e, Follow{last});
        if (i % 7 == 0) cmd.add(e, Diary{});
        if (i % 2 == 0) last = e;
    }
}
void rotate(Position& p, const Spin& r) { for (int i = 0; i < 9; ++i) p = {p.x * r.c - p.y * r.s, p.x * r.s + p.y * r.c}; }
void warm(molt::Entity self, Heat& h, Diary* diary, molt::Random random, molt::Emit<Spark> emit) {
    h.value += std::sin(random.range(0.0, 1.0));
    if (diary) diary->days.push_back(random.range(0, 100));
    if (random.range(0, 200) == 0) emit(Spark{self, "hot"});
}
void follow(Position& p, const Follow& f, molt::Query<const Position> all) {
    if (const Position* leader = all.get<const Position>(f.leader)) p.x = (p.x + leader->x) / 2;
}
void burn(molt::Events<Spark> sparks, molt::Commands cmd, molt::Res<Tally> tally) {
    for (const Spark& s : sparks) {
        tally->order = tally->order * 31 + s.from.bits() + s.why.size();
        cmd.despawn(s.from);
        cmd.spawn(Position{}, Spin{}, Heat{});
    }
}
MOLT_MODULE(m) { m.startup<start>(); m.update<rotate, warm, follow, burn>(); }
`

func TestHashDoesNotDependOnThreadsModeOrASave(t *testing.T) {
	t.Parallel()
	p := project(t, crowded)
	hash := func(options engine.Options, ticks int) string {
		r := open(t, p, options)
		defer r.Close()
		r.step(ticks)
		if options.Threads > 1 && !r.usedASecondThread() {
			t.Errorf("no work ran on a second thread with %+v", options)
		}
		r.saved()
		return r.status().Hash
	}
	want := hash(engine.Options{Threads: 1}, 40)
	equal(t, "3 threads", hash(engine.Options{Threads: 3}, 40), want)
	equal(t, "2 threads in-process", hash(engine.Options{Threads: 2, InProcess: true}, 40), want)
	hash(engine.Options{Threads: 1}, 17)
	equal(t, "resumed", hash(engine.Options{Threads: 1, Scene: p.Path("../saved.json")}, 23), want)
	if hash(engine.Options{Threads: 1, Seed: new(uint64(5))}, 40) == want {
		t.Error("another seed gives the same world")
	}

	schedule, err := open(t, p, engine.Options{}).Schedule()
	if err != nil {
		t.Fatal(err)
	}
	has(t, strings.Join(strings.Fields(schedule.Explain()), " "),
		"warm game may overlap those before it; may be split",
		"follow game waits for rotate: both write Position; not split: it writes Position, which its Query reads",
		"burn game waits for warm: both use the events Spark")
}

func TestFollowerSeesTheWritesOfThePlainLoop(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, `
struct Position { int x = 0; };
struct Follow { molt::Entity leader; };
void start(molt::Commands cmd) {
    molt::Entity last;
    for (int i = 0; i < 50000; ++i) last = cmd.spawn(Position{}, Follow{last});
}
void follow(Position& p, const Follow& f, molt::Query<const Position> all) {
    const Position* leader = all.get<const Position>(f.leader);
    p.x = (leader ? leader->x : p.x) + 1;
}
MOLT_MODULE(m) { m.startup<start>(); m.update<follow>(); }`), engine.Options{Threads: 3})
	r.step(5)
	equal(t, "the last in line", r.get("e50000", "Position.x"), "50004")
}

func TestChildOfAnEntityThatIsAlreadyDeadEndsWithTheTick(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, `
struct Boss { molt::Entity entity; };
struct Tag {};
void play(molt::Commands cmd, molt::Res<Boss> boss, molt::Time t) {
    if (t.tick == 0) cmd.despawn(boss->entity = cmd.spawn(Tag{}));
    if (t.tick == 1) cmd.spawn(molt::Parent{cmd.spawn(molt::Parent{boss->entity}, molt::Transform{})});
}
MOLT_MODULE(m) { m.update<play>(); }`), engine.Options{})
	r.step(2)
	equal(t, "entities", r.status().Entities, 0)
}

func TestRenamedComponentIsNotAddedAgain(t *testing.T) {
	t.Parallel()
	r := open(t, project(t, `
struct Health { int hp = 1; };
void start(molt::Commands cmd) { cmd.spawn(Health{}); }
void greet(molt::Added<Health>) { molt::log("new"); }
MOLT_MODULE(m) { m.startup<start>(); m.update<greet>(); /*hint*/ }`), live)
	r.step(1)
	r.change("Health", "Vitals", "/*hint*/", `m.type<Vitals>().was("Health");`)
	r.step(1)
	equal(t, "log", r.logs(), "new")
}

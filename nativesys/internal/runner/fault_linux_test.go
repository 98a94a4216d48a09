package runner_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/testing/need"
)

const faulty = `
#include <cassert>
#include <functional>
#include <map>
#include <string>
struct Fuse { int left = 1, spent = 0; };
struct Boss { int left = 0, spent = 0; };
struct Absent { int value = 0; };
struct Bag { molt::List<int> items{0, 1}; };

void traps(Fuse& f) { if (f.left == 0) __builtin_trap(); f.spent++; }
void asserts(Fuse& f) { assert(f.left != 0); f.spent++; }
void throws(Fuse& f) { if (f.left == 0) throw 1; f.spent++; }
void writes_null(Fuse& f) { if (f.left == 0) *static_cast<volatile int*>(nullptr) = 1; f.spent++; }
void indexes(Fuse& f, const Bag& bag) { f.spent = bag.items[f.left - 1]; }
void looks_up(molt::Entity e, Fuse& f, molt::Query<const Absent> q) { if (f.left == 0) f.spent = q.get<const Absent>(e)->value; }
void divides(Fuse& f, molt::Commands) { f.spent = (f.spent + 100) / f.left; }
void alone(Boss& b) { b.spent = (b.spent + 100) / b.left; }
void may_not_know(Fuse& f) { f.spent = (f.spent + 100) / f.left; }
void once(molt::Query<const Fuse>) { __builtin_trap(); }

using Table = std::map<std::string, std::map<std::string, int>>;
void deep(const Fuse& f, molt::Exclusive) {
    std::function<int(const Table&)> find = [](const Table& table) { return table.at("no").at("more"); };
    if (f.left == 0) find(Table{});
}

MOLT_MODULE(m) {
    m.update<traps, asserts, throws, writes_null, indexes, looks_up, divides, alone, may_not_know, once, deep>();
}
`

const fuses = `{"molt": 1, "entities": [
	{"id": "plain", "components": {"Fuse": {}, "Bag": {}, "Boss": {}}},
	{"id": "before", "components": {"Fuse": {}, "Bag": {}, "molt::Name": {}}},
	{"id": "culprit", "components": {"Fuse": {"left": 0}, "Bag": {}, "molt::Name": {}}},
	{"id": "after", "components": {"Fuse": {}, "Bag": {}, "molt::Name": {}}}
]}`

func TestAFaultNamesItsEntityAndHasAStackThatCanBeRead(t *testing.T) {
	need.EachCompiler(t, func(t *testing.T, cxx string) {
		t.Setenv("CXX", cxx)
		p := project(t, faulty)
		p.Write("scene.json", fuses)
		e := open(t, p, engine.Options{Threads: 1})
		// A loop that the compiler may have vectorised need not name the entity, but must name no other.
		for _, want := range [][]string{
			{"traps", "culprit"}, {"asserts", "culprit"}, {"throws", "culprit"}, {"writes_null", "culprit", ""},
			{"indexes", "culprit"}, {"looks_up", "culprit"}, {"divides", "culprit"}, {"alone", "plain"},
			{"may_not_know", "culprit", ""}, {"once", ""}, {"deep", "culprit"},
		} {
			system := want[0]
			fault, ok := errors.AsType[*event.Fault](e.Step(1))
			if !ok || fault.System != system || !slices.Contains(want[1:], fault.Entity) {
				t.Fatalf("%s gives %v", system, fault)
			}
			stack := strings.Join(fault.Stack, "\n")
			if system == "deep" && (!strings.Contains(stack, "std::map<…>::at") || strings.Contains(stack, "basic_string<")) {
				t.Errorf("the stack is:\n%s", stack)
			}
			_, err := e.Execute(command.Command{Verb: command.Disable, Name: system})
			must(t, err)
		}
	})
}

package build_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/testing/need"
	"github.com/molt-engine/molt/internal/testing/testproject"
)

var shop = map[string]string{
	"shop.hpp": `#pragma once
#include <molt/molt.hpp>
struct Till { int coins = 0, trap = 0; };
struct Coin { int worth = 1; };
struct Note { int worth = 5; };
struct Spare { int unused = 1; };
inline int never_called() { return 1; }
inline void trip(int* nowhere) {
    *nowhere = 1;
}
int absent();
void add_sales(molt::Module& m);
`,
	"sales.cpp": `#include "shop.hpp"
namespace {
struct Ledger { int total = 0; };
void sell(molt::Res<Till> till, molt::Scratch<Ledger> ledger) { till->coins += 1, ledger->total++; }
void mint(molt::Commands cmd) { cmd.spawn(Coin{2}); }
void audit(molt::Res<const Till> till, molt::Scratch<const Ledger> ledger) {
    static int* volatile nowhere;
    if (till->trap == 1) *nowhere = ledger->total;
    if (till->trap == 2) trip(nowhere);
}
}
void add_sales(molt::Module& m) { m.update<sell, mint, audit>(); }
`,
	"main.cpp": "#include \"shop.hpp\"\nMOLT_MODULE(m) { add_sales(m); }\n",
}

func shopWith(name, text string) map[string]string {
	files := maps.Clone(shop)
	files[name] = text
	return files
}

func TestLinesOfFaultsAreThoseOfTheLastSave(t *testing.T) {
	need.EachCompiler(t, func(t *testing.T, compiler string) {
		t.Setenv("CXX", compiler)
		g := start(t, shop)
		faultsAt := func(trap, file, text string) {
			t.Helper()
			g.set("Till.trap", trap)
			before, _, _ := strings.Cut(g.project.Read(file), text)
			fault, _ := errors.AsType[*event.Fault](g.Step(1))
			if fault == nil || filepath.Base(fault.File) != file || fault.Line != strings.Count(before, "\n")+1 {
				t.Errorf("got %+v, want the line of %q in %s", fault, text, file)
			}
		}
		g.edit("sales.cpp=skip main.cpp=skip", "shop.hpp", "struct Till", "// one\n\n/* two */ struct Till")
		faultsAt("2", "shop.hpp", "*nowhere = 1")
		g.edit("sales.cpp=patch", "sales.cpp", "coins += 1,", "coins += 2,\n\n")
		faultsAt("1", "sales.cpp", "*nowhere = ledger")
		g.edit("sales.cpp=patch", "sales.cpp", "ledger->total;", "ledger->total + 1;")
		g.edit("sales.cpp=skip", "sales.cpp", "namespace {", "\n\n\nnamespace {")
		faultsAt("1", "sales.cpp", "*nowhere = ledger")
	})
}

func TestAPatchOverAnotherUsesNoOldInlineFunction(t *testing.T) {
	need.EachCompiler(t, func(t *testing.T, compiler string) {
		t.Setenv("CXX", compiler)
		g := start(t, map[string]string{"game.cpp": `#include <molt/molt.hpp>
struct Seen { int first = 0, second = 0; };
[[gnu::noinline]] inline int shared(int n) { return n + 10; }
int helper(int n) { return shared(n); }
void one(molt::Res<Seen> seen) { seen->first = helper(seen->first); }
void two(molt::Res<Seen> seen) { seen->second = shared(seen->second); }
MOLT_MODULE(m) { m.update<one, two>(); }
`})
		g.edit("game.cpp=patch", "game.cpp", "return shared(n);", "return n + 1;")
		g.edit("game.cpp=patch", "game.cpp", "n + 10", "n + 20")
		g.ok(g.Step(1))
		if got := g.get("Seen.first") + " " + g.get("Seen.second"); got != "1 20" {
			t.Errorf("got %s, want 1 20", got)
		}
	})
}

func TestMistakesAreReportedAtTheSaveThatMakesThem(t *testing.T) {
	g := start(t, shopWith("molt.toml", "[[module]]\nflags = ['-Wall', '-Werror']"))
	g.mistake("oops", "shop.hpp", "return 1;", "return oops;")
	g.mistake("oops", "shop.hpp", "unused = 1", "unused = oops")
	g.mistake("oops", "sales.cpp", "coins += 1", "coins += oops")
	g.mistake("absent()", "sales.cpp", "coins += 1", "coins += absent()")
	g.mistake("not used", "sales.cpp", "void mint", "int spare() { return 1; }\nvoid mint")
	g.edit("sales.cpp=patch main.cpp=skip", "sales.cpp", "coins += 1", "coins += 3")
}

func TestDescriptionsFollowEditsOfBodies(t *testing.T) {
	g := start(t, shop)
	g.edit("sales.cpp=patch", "sales.cpp", "Coin{2}", "Coin{3}")
	for _, pairs := range [][]string{{"Coin{3}", "Coin{3}, Note{}"}, {"Coin{3}, Note{}", "Note{}"}} {
		done := g.edit("sales.cpp=whole", "sales.cpp", pairs...)
		if want := "mint in sales.cpp changed; its commands name other types"; done[0].Reason != want {
			t.Errorf("the reason is %q, want %q", done[0].Reason, want)
		}
	}
	// A function that nothing calls still puts the layouts of its commands in every object.
	g.edit("", "shop.hpp", "void add_sales", "inline void give(molt::Commands cmd) { cmd.spawn(Note{}); }\nvoid add_sales")
	g.edit("sales.cpp=whole main.cpp=whole", "shop.hpp", "worth = 5", "worth = 6, serial = 0")
	g.agreesWithACleanBuild(map[string]string{
		"shop.hpp": g.project.Read("shop.hpp"), "sales.cpp": g.project.Read("sales.cpp"), "main.cpp": shop["main.cpp"],
	})
}

func TestTimelineWorksAcrossPatches(t *testing.T) {
	g := start(t, shop)
	coins := func(ticks int, want string) {
		t.Helper()
		if ticks > 0 {
			g.ok(g.Step(ticks))
		}
		if got := g.get("Till.coins"); got != want {
			t.Errorf("got %s coins, want %s", got, want)
		}
	}
	coins(10, "10")
	g.edit("sales.cpp=patch", "sales.cpp", "coins += 1", "coins += 100")
	coins(10, "1010")
	g.awaitIdle() // the patch's objects give way to a whole one
	g.edit("sales.cpp=patch", "sales.cpp", "coins += 100", "coins += 10000")
	coins(1, "11010")
	_, err := g.Compare(1)
	g.ok(err)
	g.ok(g.Use(2))
	coins(1, "11110")
	g.ok(g.Rewind(7))
	coins(0, "510")
}

func TestWholeBuildsTakeNoShortcut(t *testing.T) {
	for _, setting := range []string{"whole_builds = true", "debug = true", "[[module]]\nflags = ['-ffast-math']"} {
		g := start(t, shopWith("molt.toml", setting))
		g.edit("sales.cpp=whole main.cpp=whole", "shop.hpp", "struct Till", "// moved\nstruct Till")
		g.Close()
	}
	g := start(t, shop)
	g.edit("sales.cpp=patch", "sales.cpp", "coins += 1", "coins += 2")
	g.project.Write("molt.toml", "whole_builds = true")
	g.edit("sales.cpp=whole", "sales.cpp", "coins += 2", "coins += 3")
}

func TestCatchingUpLeavesObjectsForTheNextRun(t *testing.T) {
	g := start(t, shop)
	g.edit("sales.cpp=skip main.cpp=skip", "shop.hpp", "struct Till", "// moved\nstruct Till")
	g.edit("sales.cpp=patch", "sales.cpp", "coins += 1", "coins += 2")
	g.awaitIdle()
	g.Close()
	again := open(t, g.project, g.options)
	if build := testproject.Await[*event.Build](t, &again.events); len(build.Compiled) > 0 {
		t.Errorf("compiled %+v", build.Compiled)
	}
}

func TestSavesGoOnAfterTheCacheAndTheBuildFolderAreDeleted(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the SDK and the runtime twice")
	}
	cache := t.TempDir()
	t.Setenv("MOLT_CACHE", cache)
	g := start(t, shop)
	g.ok(errors.Join(os.RemoveAll(cache), os.RemoveAll(g.project.Path(".molt"))))
	g.edit("sales.cpp=whole", "sales.cpp", "coins += 1", "coins += 2")
	g.awaitIdle()
	g.edit("sales.cpp=patch", "sales.cpp", "coins += 2", "coins += 3")
	g.ok(g.Step(1))
	if got := g.get("Till.coins"); got != "3" {
		t.Errorf("got %s coins", got)
	}
}

func TestIncludesAreReadEarlyOnlyIfThatChangesNothing(t *testing.T) {
	g := start(t, map[string]string{
		"molt.toml":      "[[module]]\ninclude = ['vendor']",
		"vendor/one.hpp": "#pragma once\ninline int pick(long) { return 1; }\n",
		"vendor/two.hpp": "#pragma once\ninline int pick(int) { return 2; }\n#define early 9\nnamespace two { struct Late {}; }\n",
		"game.cpp": `#include <molt/molt.hpp>
#include <one.hpp>
inline int early() { return 0; }
inline int opening() { return early() + 100; }
#include <two.hpp>
struct Seen { int n = 0; };
void look(molt::Res<Seen> seen) { seen->n = opening(); }
MOLT_MODULE(m) { m.update<look>(); }
`,
	})
	sees := func(want string) {
		t.Helper()
		g.ok(g.Step(1))
		if got := g.get("Seen.n"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	g.edit("game.cpp=patch", "game.cpp", "+ 100", "+ 200")
	sees("200")
	g.mistake("two", "game.cpp", "return 0;", "two::Late{}; return 0;")
	g.edit("game.cpp=whole", "game.cpp", "return 0;", "return pick(0);")
	sees("201")
	g.awaitIdle()
	g.edit("game.cpp=patch", "game.cpp", "+ 200", "+ 300")
	sees("301")
}

package sdk_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/molt-engine/molt/nativesys/internal/describe"
	"github.com/molt-engine/molt/nativesys/internal/notes"
)

const namedGame = `
namespace game { inline namespace v1 {
struct Gold { int coins = 0; };
enum class Slot { albedo, normal, diffuse = albedo, emissive = 1 << 9, last };
void earn(molt::Res<Gold>) {}
} }
inline namespace top { struct Purse { game::Slot slot{}; }; }
namespace other { struct Purse {}; }
template <class A, class B, game::Slot S> struct Pair {};
namespace { void spend(Purse&, Pair<other::Purse, Purse, game::Slot::normal>&) {} }
MOLT_MODULE(m) {
    m.update<game::earn, spend>();
    m.type<game::Gold>().was("Money");
}`

func TestInlineNamespacesAndEnumeratorsHaveTheSameNamesUnderEachCompiler(t *testing.T) {
	eachCompiler(t, func(t *testing.T, c *compiler) {
		game := writeGame(t, namedGame)
		must(0, os.WriteFile(game+".notes.cpp", notes.Source([]string{game}), 0o600))(t)
		_, description := c.describeGame(t, game, game+".notes.cpp")
		module := must(describe.Parse(description))(t)
		var got []string
		for _, decl := range module.Types {
			got = append(got, fmt.Sprint(decl.Type.Name, " ", decl.Type.Was, " ", shape(decl.Type)))
		}
		for _, def := range module.Systems {
			got = append(got, def.Name)
		}
		want := []string{
			"game::v1::Gold [game::Gold Money] {coins int32_t@0}",
			"top::Purse [Purse] " +
				"{slot game::v1::Slot:int32_t[{albedo 0} {normal 1} {diffuse 0} {emissive 512} {last 513}]@0}",
			"Pair<other::Purse, top::Purse, game::v1::Slot::normal> [Pair<other::Purse, Purse, game::Slot::normal>] {}",
			"game::v1::earn", "spend",
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

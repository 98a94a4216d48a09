package value

import (
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/molt-engine/molt/internal/ecs/store"
)

func TestEveryEntityHasANumberThatIsWrittenWhole(t *testing.T) {
	for generation := 1; generation <= store.MaxGeneration; generation++ {
		for _, slot := range []int{1, 1<<slotBits - 1} {
			e := store.MakeEntity(slot, generation)
			n := FromEntity(e)
			if back, ok := ToEntity(n); !ok || back != e || n.(lua.LNumber) >= 1e14 {
				t.Fatalf("generation %d of slot %d is %v in Lua, which is read as %v", generation, slot, n, back)
			}
		}
	}
}

package registry_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/registry"
)

func ExampleOf() {
	type Unit struct {
		_     struct{} `molt:"game::Unit"`
		MaxHP int32
		Speed float32 `molt:"pace"`
		Path  ecs.List[ecs.Vec2]
	}
	unit, err := registry.Of[Unit]()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(unit.Name(), unit.Size())
	for _, f := range unit.Fields() {
		fmt.Println(f.Offset, f.Name, f.Type.Kind(), f.Type.Name())
	}
	// Output:
	// game::Unit 24
	// 0 max_hp int int32_t
	// 4 pace float float
	// 8 path list molt::List<molt::Vec2>
}

func ExampleMarshal() {
	type Health struct{ Current, MaxHP int32 }
	health := Health{MaxHP: 10}
	if err := registry.Unmarshal([]byte(`{"current": 3}`), &health); err != nil {
		log.Fatal(err)
	}
	data, err := registry.Marshal(health)
	fmt.Println(string(data), err)
	// Output: {"current": 3, "max_hp": 10} <nil>
}

func TestHashIsFNV1a(t *testing.T) {
	if got := registry.Hash("a"); got != 0xaf63dc4c8601ec8c {
		t.Errorf("got %x", got)
	}
}

func TestDiffNamesWhatChanges(t *testing.T) {
	type Old struct{ HP int32 }
	type New struct{ HP, Armour int32 }
	from, _ := registry.Of[Old]()
	to, _ := registry.Of[New]()
	if diff := strings.Join(registry.Diff(from, to), " "); !strings.Contains(diff, "armour") {
		t.Errorf("the diff is %q", diff)
	}
	if diff := registry.Diff(from, from); len(diff) > 0 {
		t.Errorf("a type differs from itself: %q", diff)
	}
}

func TestBuiltInTypeHasItsEnumeratorsAndDefault(t *testing.T) {
	shape, _ := registry.Of[ecs.Shape]()
	kind := shape.Fields()[0].Type
	if kind.Kind() != registry.Enum || kind.Enumerators()["plane"] != int64(ecs.Plane) || kind.Elem().Size() != 4 {
		t.Errorf("the kind is the %s %v", kind.Kind(), kind.Enumerators())
	}
	if data := string(shape.DefaultJSON()); !strings.Contains(data, `"cube"`) {
		t.Errorf("the default is %s", data)
	}
}

func TestBadJSONLeavesTheValue(t *testing.T) {
	value := ecs.Vec2{X: 1}
	if err := registry.Unmarshal([]byte(`{"x": 2, "z": 3}`), &value); err == nil || value.X != 1 {
		t.Errorf("got %v, and the error %v", value, err)
	}
	if _, err := registry.Marshal(ecs.Name{}); err == nil || !strings.Contains(err.Error(), "scene.MarshalEntity") {
		t.Errorf("a string gave the error %v", err)
	}
}

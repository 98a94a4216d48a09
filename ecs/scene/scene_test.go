package scene_test

import (
	"bytes"
	"fmt"
	"log"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/ecs/scene"
)

type Follow struct {
	Leader   ecs.Entity
	MaxSpeed float32
}

func Example() {
	type Health struct{ MaxHP int32 }

	w, err := ecs.NewWorld()
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	const text = `{"molt": 1, "entities": [{"id": "hero", "components": {"Health": {"max_hp": 7}}}]}`
	if _, err := scene.Read(w, strings.NewReader(text)); err != nil {
		log.Fatal(err)
	}
	hero, _ := scene.Find(w, "hero")
	fmt.Println(ecs.Read[Health](w, hero))
	// Output: {7} true
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newWorld(t *testing.T) *ecs.World {
	w := must(ecs.NewWorld())
	t.Cleanup(w.Close)
	return w
}

func savedPair(t *testing.T) (*ecs.World, string) {
	w, path := newWorld(t), filepath.Join(t.TempDir(), "pair.json")
	leader := w.Spawn(ecs.Name{Value: ecs.NewString(w, "leader")})
	if err := scene.SetID(w, w.Spawn(Follow{leader, 2}), "dog"); err != nil {
		t.Fatal(err)
	}
	w.EndTick()
	ecs.Emit(w, Follow{MaxSpeed: 1})
	if err := scene.Save(w, path); err != nil {
		t.Fatal(err)
	}
	return w, path
}

func TestLoadedDataWakesAtItsTypesFirstUse(t *testing.T) {
	saved, path := savedPair(t)
	w := newWorld(t)
	must(scene.Load(w, path))
	dog, _ := scene.Find(w, "dog")
	follow, _ := ecs.Read[Follow](w, dog)
	if name, _ := ecs.Read[ecs.Name](w, follow.Leader); name.Value.Text(w) != "leader" || scene.ID(w, dog) != "dog" {
		t.Errorf("the dog is %s", scene.MarshalEntity(w, dog))
	}
	if w.Hash() != saved.Hash() || w.Tick() != 1 {
		t.Errorf("the world came back as %x at tick %d, from %x", w.Hash(), w.Tick(), saved.Hash())
	}
}

func TestSpawnedSceneRefersToItsOwnCopies(t *testing.T) {
	w, path := savedPair(t)
	copies := must(scene.Spawn(w, path))
	if follow, _ := ecs.Read[Follow](w, copies[1]); follow.Leader != copies[0] || w.Len() != 4 {
		t.Errorf("the copy follows %v, among %v", follow.Leader, copies)
	}
}

func TestEarlierNamesInTagsReadOlderScenes(t *testing.T) {
	type Chase struct {
		_      struct{} `molt:",was=Follow"`
		Leader ecs.Entity
		Limit  float32 `molt:",was=max_speed"`
	}
	_, path := savedPair(t)
	w := newWorld(t)
	if err := w.Register(Chase{}); err != nil {
		t.Fatal(err)
	}
	must(scene.Load(w, path))
	dog, _ := scene.Find(w, "dog")
	if chase, _ := ecs.Read[Chase](w, dog); chase.Limit != 2 {
		t.Errorf("the dog is %s", scene.MarshalEntity(w, dog))
	}
}

func TestEntityComesBackFromItsJSON(t *testing.T) {
	w, _ := savedPair(t)
	dog, _ := scene.Find(w, "dog")
	data := scene.MarshalEntity(w, dog)
	w.Despawn(dog)
	if scene.ID(w, dog) != "" || scene.SetID(w, dog, "ghost") == nil {
		t.Error("a dead entity has an id")
	}
	if again := scene.MarshalEntity(w, must(scene.UnmarshalEntity(w, data))); !bytes.Equal(again, data) {
		t.Errorf("%s came back as %s", data, again)
	}
}

func TestBadSceneChangesNothing(t *testing.T) {
	w, _ := savedPair(t)
	var text bytes.Buffer
	if err := scene.Write(w, &text); err != nil {
		t.Fatal(err)
	}
	hash := w.Hash()
	text.Truncate(text.Len() / 2)
	if _, err := scene.Read(w, &text); err == nil || w.Hash() != hash {
		t.Errorf("half a scene gave the error %v, and the hash %x for %x", err, w.Hash(), hash)
	}
}

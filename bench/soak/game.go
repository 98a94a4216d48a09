package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// version is one way to write the game. All versions that work do the same.
type version struct {
	serial  int
	fields  []string // of Body, in order
	renamed bool
	trouble string // C++ for the last system of the tick
	early   string // C++ for on_load
}

func firstVersion() version {
	return version{fields: []string{"int age = 0;", "float x = 0;", "molt::String name;", "molt::List<int> path;"}}
}

// reshuffled returns the version with its fields in another order, and others among them.
func (v version) reshuffled(random *rand.Rand) version {
	v.fields = firstVersion().fields
	for _, extra := range []string{"double ballast = 2;", `molt::String note = "n";`, "molt::Vec3 heading;"} {
		if random.IntN(2) == 0 {
			v.fields = append(v.fields, extra)
		}
	}
	v.fields[0] = []string{"int", "long", "short", "double"}[random.IntN(4)] + " age = 0;"
	random.Shuffle(len(v.fields), func(i, j int) { v.fields[i], v.fields[j] = v.fields[j], v.fields[i] })
	v.renamed = random.IntN(2) == 0
	return v
}

var troubles = []string{
	"*(volatile int*)8 = 1;", "__builtin_abort();", "throw 1;", "__builtin_exit(1);", "__builtin_trap();",
	"void* volatile p = __builtin_malloc(9); __builtin_free(p); __builtin_free(p);", "for (volatile int spin = 0;;) spin = 1;",
}

func (v version) source() string {
	text := fmt.Sprintf(`#include <molt/molt.hpp>
struct Body { %s };
struct Old {};
struct Died { molt::String name; };
struct Census { int deaths = 0; molt::String last; };
volatile int serial = %d;
void count(molt::Events<Died> died, molt::Res<Census> census) {
    for (const Died& d : died) { census->deaths++; census->last = d.name; }
}
void breed(molt::Commands cmd, molt::Random random) {
    Body body;
    body.name = random.range(0, 2) ? "left" : "right";
    cmd.spawn_many(random.range(20, 60), body);
}
void live(molt::Entity self, Body& b, molt::Random random, molt::Emit<Died> emit, molt::Commands cmd) {
    b.age += 1;
    b.x += random.range(-1.f, 1.f);
    b.path.push_back(int(b.x));
    if (b.age == 10) { b.name += " senior"; cmd.add(self, Old{}); }
    if (b.age > 10 && random.range(0, 20) == 0) { emit(Died{b.name}); cmd.despawn(self); }
}
void last() { static int runs = 0; [[maybe_unused]] const int run = runs++; %s }
void load() { %s }
MOLT_MODULE(m) {
    m.type<Body>().field_was("path", "trail");
    m.on_load<load>(); m.pre_update<count, breed>(); m.update<live>(); m.post_update<last>();
}
`, strings.Join(v.fields, " "), v.serial, v.trouble, v.early)
	if v.renamed {
		return strings.NewReplacer("path", "trail", "trail", "path").Replace(text)
	}
	return text
}

// Added, Removed and Changed run a system only for the entities to which that has happened since it last ran.
#include <molt/molt.hpp>

struct Health {
    int points = 10;
};

struct Burning {
    int ticks_left = 90;
};

void start(molt::Commands cmd) {
    cmd.spawn(molt::Name{"The barn"}, Health{}, Burning{});
    cmd.spawn(molt::Name{"The well"}, Health{});
}

void burn(molt::Entity self, Health& health, Burning& fire, molt::Commands cmd) {
    if (--fire.ticks_left % 30 == 0) health.points -= 1;
    if (fire.ticks_left <= 0) cmd.remove<Burning>(self);
}

void on_fire(const molt::Name& name, molt::Added<Burning>) { molt::log("%s catches fire", name.value.c_str()); }

void on_out(const molt::Name& name, molt::Removed<Burning>) { molt::log("%s stops burning", name.value.c_str()); }

// A new component counts as changed. Changed may give too many entities, so use it for work that is safe to repeat.
void on_health(const molt::Name& name, const Health& health, molt::Changed<Health>) {
    molt::log("%s has %d health", name.value.c_str(), health.points);
}

// Type `do ignite` in the console.
void ignite(molt::Entity self, molt::With<Health>, molt::Without<Burning>, molt::Commands cmd) {
    cmd.add(self, Burning{});
}

MOLT_MODULE(m) {
    m.startup<start>();
    m.update<burn, on_fire, on_out, on_health>();
    m.action<ignite>();
}

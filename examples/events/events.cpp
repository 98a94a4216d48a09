// Events let one system tell any number of others, without knowing of them.
#include <molt/molt.hpp>

struct Bell {
    int every = 60; // ticks
    int rings_left = 3;
};

struct Rang {
    molt::Entity bell;
};

struct Tally {
    int rings = 0;
};

void start(molt::Commands cmd) {
    cmd.spawn(molt::Name{"The small bell"}, Bell{40, 3});
    cmd.spawn(molt::Name{"The great bell"}, Bell{100, 2});
}

void ring(molt::Entity self, Bell& bell, molt::Emit<Rang> emit, molt::Commands cmd, molt::Time time) {
    if ((time.tick + 1) % bell.every != 0) return;
    emit(Rang{self});
    if (--bell.rings_left == 0) cmd.despawn(self);
}

// This is listed after `ring`, so it gets each event in the tick that sends it.
void listen(molt::Events<Rang> rings, molt::Query<const molt::Name> names) {
    for (const Rang& rang : rings) {
        if (const auto* name = names.get<const molt::Name>(rang.bell)) molt::log("%s rings", name->value.c_str());
    }
}

// This is listed before it, and gets the same events a tick later.
void count(molt::Events<Rang> rings, molt::Res<Tally> tally) { tally->rings += static_cast<int>(rings.size()); }

// The engine sends these, with the component's last value.
void mourn(molt::Events<molt::Despawned<molt::Name>> gone) {
    for (const auto& one : gone) molt::log("%s has cracked", one.value.value.c_str());
}

MOLT_MODULE(m) {
    m.startup<start>();
    m.update<count, ring, listen, mourn>();
}

// Two ant colonies find berries by laying trails of scent, while beetles hunt them and rain washes the trails away.
#include <molt/molt.hpp>

#include "creatures/creatures.h"

namespace colony::ui {
void registerOverlay(molt::Module& module);
}

MOLT_MODULE(module)
{
    using namespace colony;

    world::registerWeather(module);
    world::registerMeadow(module);
    world::registerScent(module);
    creatures::registerAnts(module);
    creatures::registerNests(module);
    creatures::registerCombat(module);
    ui::registerOverlay(module);

    module.type<Settings>().range("evaporation", 0, 1).range("diffusion", 0, 4).range("beetles", 0, 50).reset_on_reload();
}

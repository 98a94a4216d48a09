#include "../shared/balloon.hpp"

#include <cmath>

void blow(Balloon& balloon, molt::Time time) {
    balloon.velocity.x = balloon.lift * std::cos(static_cast<float>(time.elapsed));
}

MOLT_MODULE(m) { m.update<blow>().before("drift"); }

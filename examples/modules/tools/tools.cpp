// Only `molt edit` loads this module. Its systems run while the game is stopped too.
#include "../shared/balloon.hpp"

void show_velocity(const molt::Transform& at, const Balloon& balloon, molt::Draw draw) {
    draw.line(at.position, at.position + balloon.velocity, {0.4F, 1, 0.6F});
}

void line_up(molt::Transform& at, molt::With<Balloon>) { at.position.y = 0; }

MOLT_MODULE(m) {
    m.post_update<show_velocity>();
    m.action<line_up>();
}

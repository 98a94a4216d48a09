// Start `molt run` in this folder, change something here, and save: the ball carries on under the new code.
#include <molt/molt.hpp>

constexpr float gravity = 9.8F;
constexpr float bounce_speed = 9;
constexpr float radius = 0.5F;
constexpr float wall = 4.5F;

// A component is a plain struct. Add, remove or reorder its fields while the game runs.
struct Ball {
    molt::Vec3 velocity;
    int bounces = 0;
};

// A system is a function. This one runs once a tick for each entity that has a Transform and a Ball.
void fall(molt::Transform& at, Ball& ball, molt::Time time) {
    ball.velocity.y -= gravity * time.dt;
    at.position += ball.velocity * time.dt;
}

void bounce(molt::Transform& at, Ball& ball) {
    if (at.position.y < radius) {
        at.position.y = radius;
        ball.velocity.y = bounce_speed;
        ball.bounces += 1;
        molt::log("bounce %d at x = %.1f", ball.bounces, at.position.x);
    }
    const bool past_left = at.position.x < -wall && ball.velocity.x < 0;
    const bool past_right = at.position.x > wall && ball.velocity.x > 0;
    if (past_left || past_right) ball.velocity.x = -ball.velocity.x;
}

MOLT_MODULE(m) {
    m.update<fall, bounce>();
}

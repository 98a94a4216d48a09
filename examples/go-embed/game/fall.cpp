// The C++ half of the game. Change gravity while the Go program runs, and save.
#include <molt/molt.hpp>

struct Ball { float height = 0, speed = 0; };
struct Bounce { molt::Entity ball; float speed = 0; };

void fall(molt::Entity self, Ball& ball, molt::Time t, molt::Emit<Bounce> emit) {
    const float gravity = 9.8f;
    ball.speed -= gravity * t.dt;
    ball.height += ball.speed * t.dt;
    if (ball.height < 0 && ball.speed < 0) {
        ball.speed = -ball.speed;
        emit(Bounce{self, ball.speed});
    }
}

MOLT_MODULE(m) { m.update<fall>(); }

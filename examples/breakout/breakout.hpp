// The game's data. The walls, bricks, paddle and ball are in scene.json.
#pragma once

#include <molt/molt.hpp>

// Change these in the inspector, or change a default here and save: both work in the middle of a game.
struct Tuning {
    float ball_speed = 12;
    float speed_up = 0.12F; // for each level
    float paddle_speed = 22;
    int lives = 3;
    int sparks = 14;
    bool autopilot = false;
};

enum class Phase { serving, playing, over };

struct Game {
    Phase phase = Phase::serving;
    int score = 0, best = 0;
    int level = 1;
    int lives_lost = 0;
};

struct Paddle {
    float reach = 11;   // how far its ends may go from the middle
    molt::Vec2 pointer; // where the mouse last was
};

struct Ball {
    molt::Vec2 heading{0, 1};
    bool extra = false; // losing it costs no life
};

// A broken brick stays, unseen, so that the next level can bring it back.
struct Brick {
    int points = 10;
    int strength = 1;
    int damage = 0;
};

// Balls bounce off its sprite.
struct Solid {};

// An event: a ball has bounced.
struct Hit {
    molt::Entity target;
    molt::Vec3 at;
};

void add_looks(molt::Module& m);
